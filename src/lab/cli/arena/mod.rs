//! `arena`.

mod comparison;
mod report;
mod retry;

use super::shared::players::Players;
use super::shared::run_flags::MeasureFlags;
use super::shared::values::{self, Cases};
use super::shared::{finish, finish_json, note, Notes, Typed};
use crate::lab::common::files::{self};
use crate::lab::common::stats::Sprt;
use crate::lab::common::text::counted;
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Arena, Saving, Tallies, Tally, MAX_GAMES};
use crate::lab::measure::judge::JudgeSource;
use anyhow::{ensure, Result};
use clap::{value_parser, Args};
use report::ArenaReport;
use retry::RetryFlags;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const HARD_GAMES: u64 = 100;
const HARD_BLOCKS: u64 = 1_000_000;

/// Play games against a local copy of the referee, and count the losses
#[derive(Args)]
#[command(mut_arg("set", |set| set.requires("from")))]
#[command(after_help = "\
With no case, it plays the 15 official ones. Our bot does not look ahead unless told to.

Examples:
  blockout arena
  blockout arena 8 --bot \"python3 bots/starter.py\" --save games
  blockout arena hard --against \"--eval heuristic\"
  blockout arena --from replays/4x4x6-extended-loss.json --turn 20 --games 100")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// Games for each case [default: 1, or as many as --time or --blocks allow; 100 for `hard`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Blocks that win a game; 0 is no limit [default: 200; 0 for `hard`]
    #[arg(long, value_name = "N")]
    turns: Option<u64>,
    /// How long to run, such as 90s or 5m
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Write a replay of each game into DIR
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Save only the games that were lost
    #[arg(long, requires = "save", hide_short_help = true)]
    losses_only: bool,
    /// Stop after N blocks for each case and player
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        value_parser = value_parser!(u64).range(1..)
    )]
    blocks: Option<u64>,
    /// Play until it is clear whether the first player lasts PERCENT longer than the second, or no
    /// longer
    #[arg(
        long,
        value_name = "PERCENT",
        requires = "against",
        conflicts_with = "cancel_luck",
        hide_short_help = true,
        value_parser = sprt
    )]
    sprt: Option<Sprt>,
    /// Take the luck of the draw out of blocks per loss, so that a slow player needs far fewer
    /// games
    #[arg(long, hide_short_help = true)]
    cancel_luck: bool,
    /// Play on from a turn of this game: with the blocks that really came, and with --games also
    /// with fresh ones
    #[arg(
        long,
        value_name = "GAME",
        requires = "turn",
        conflicts_with_all = ["cases", "case", "cancel_luck"],
        hide_short_help = true
    )]
    from: Option<PathBuf>,
    /// The turn of that game; the first is 1
    #[arg(long, value_name = "N", requires = "from", hide_short_help = true)]
    turn: Option<usize>,
    #[command(flatten)]
    set: values::SetFlag,
    #[command(flatten)]
    measure: MeasureFlags,
    #[command(flatten)]
    players: Players,
}

fn sprt(text: &str) -> Result<Sprt, String> {
    match text.trim().trim_end_matches('%').parse::<f64>() {
        Ok(percent @ 0.1..=10_000.0) => Ok(Sprt { ratio: 1.0 + percent / 100.0 }),
        _ => Err("expected a percentage from 0.1 to 10000".into()),
    }
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let arena = self.arena()?;
        if let Some(folder) = &self.save {
            files::check_folder(folder)?;
        }
        let terminal = self.measure.run.threads.start()?;
        self.players.check(&arena.entrants, &arena.cases)?;
        if let (Some(game), Some(turn)) = (&self.from, self.turn) {
            let retry = RetryFlags {
                game,
                turn,
                set: self.set.set.as_ref(),
                has_turns: self.turns.is_some(),
                as_json: self.measure.json,
            };
            return retry.run(arena, terminal);
        }
        let start = Instant::now();
        let tallies = arena.run(&terminal)?;
        let interrupted = terminal.close();
        if let Some(saving) = &arena.save {
            note_saved(saving, &tallies);
        }
        let report = ArenaReport { arena: &arena, tallies: &tallies };
        if self.measure.json {
            return finish_json(comparison::json(&report, interrupted));
        }
        let next_step = comparison::next_step(&report, typed, start.elapsed());
        finish(&(comparison::text(&report) + &next_step))
    }

    fn arena(&self) -> Result<Arena<'static>> {
        ensure!(
            self.sprt.is_none() || self.players.against.len() == 1,
            "--sprt decides between two players; give one --against"
        );
        let mut arena = Arena {
            cases: self.cases.or("official")?,
            entrants: self.players.entrants()?,
            games: self.games,
            blocks: self.blocks,
            time: self.time,
            sprt: self.sprt,
            seed: self.measure.run.seed.cast_signed(),
            save: self.save.clone().map(|folder| Saving { folder, losses_only: self.losses_only }),
            ..Arena::default()
        };
        let is_hard = self.cases.has("hard");
        arena.turns = match self.turns {
            Some(0) => None,
            Some(turns) => Some(turns),
            None if is_hard => None,
            None => Some(TURNS_TO_WIN),
        };
        if !self.has_budget() {
            if is_hard {
                arena.games = Some(HARD_GAMES);
                arena.blocks = Some(HARD_BLOCKS);
            } else {
                arena.games = Some(1);
            }
        }
        let all_games = arena.games.unwrap_or(0).saturating_mul(arena.tally_count());
        ensure!(all_games <= MAX_GAMES, "a run has at most {} in all", counted(MAX_GAMES, "game"));
        if self.cancel_luck {
            arena.luck_source = Some(JudgeSource::load(None, &Notes)?.player);
        }
        Ok(arena)
    }

    fn has_budget(&self) -> bool {
        self.games.is_some() || self.blocks.is_some() || self.time.is_some() || self.sprt.is_some()
    }
}

fn note_saved(saving: &Saving, tallies: &Tallies) {
    let saved_of = if saving.losses_only { Tally::losses } else { Tally::games };
    note(match tallies.iter().flatten().map(saved_of).sum() {
        0 => "No game was lost, so no replay was saved.".into(),
        count => format!("Saved {} in {}.", counted(count, "replay"), saving.folder.display()),
    });
}
