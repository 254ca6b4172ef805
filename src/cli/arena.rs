use super::arena_report::Report;
use super::players::{Players, GREEDY};
use super::retry;
use super::terminal::{finish, note};
use super::values::{self, Threads, CASE_HELP};
use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{Arena, Saving, Tally, MAX_GAMES};
use crate::bot::settings::Settings;
use crate::files;
use crate::stats::Sprt;
use crate::text::counted;
use anyhow::{ensure, Result};
use clap::{value_parser, Args};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const HARD_GAMES: u64 = 100;
const HARD_BLOCKS: u64 = 1_000_000;

/// Play games against the local referee, and measure or compare players
#[derive(Args)]
#[command(after_help = "\
The built-in bot plays at --depth 0 unless told otherwise. `hard` has no turn limit, and without a
budget plays 100 games or 1,000,000 blocks a case.

Examples:
  blockout arena
  blockout arena hard --eval heuristic
  blockout arena 4x4x6-extended --turns 0 --against \"--eval heuristic\" --sprt 10
  blockout arena 8 --bot \"python3 bots/starter.py\" --save games
  blockout arena --from replays/4x4x6-extended-loss.json --turn 20 --games 100")]
pub struct Arguments {
    #[arg(value_name = "CASE", default_value = "official", help = CASE_HELP)]
    cases: Vec<String>,
    /// Games for each case [default: 1, or as many as the budget allows]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Blocks that win a game; 0 is no limit [default: 200]
    #[arg(long, value_name = "N")]
    turns: Option<u64>,
    /// A budget of blocks for each case and player
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    blocks: Option<u64>,
    /// A budget of time for the whole run, such as 90s or 5m
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Play until a sequential test decides between "the first player lasts PERCENT longer than the
    /// second" and "they last equally long"
    #[arg(long, value_name = "PERCENT", requires = "against", conflicts_with = "cancel_luck", value_parser = sprt)]
    sprt: Option<Sprt>,
    /// Decides the games' seeds
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: i64,
    #[command(flatten)]
    threads: Threads,
    /// Write a replay of each game into DIR
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Save only the games that were lost
    #[arg(long, requires = "save")]
    losses_only: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Take the luck of the draw out of blocks per loss: far narrower intervals for a slow player
    #[arg(long)]
    cancel_luck: bool,
    /// Play on from a turn of this game: with the blocks that really came, and with --games also
    /// with fresh ones
    #[arg(long, value_name = "GAME", requires = "turn", conflicts_with_all = ["cases", "cancel_luck"])]
    from: Option<PathBuf>,
    /// That turn; the first is 1
    #[arg(long, value_name = "N", requires = "from")]
    turn: Option<usize>,
    #[command(flatten)]
    players: Players,
}

fn sprt(text: &str) -> Result<Sprt, String> {
    let percent =
        text.trim().trim_end_matches('%').parse().ok().filter(|it| (0.1..=10_000.0).contains(it));
    percent
        .map(|percent: f64| Sprt { ratio: 1.0 + percent / 100.0 })
        .ok_or("expected a percentage from 0.1 to 10000".into())
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let mut arena = self.arena()?;
        if let Some(folder) = &self.save {
            files::check_folder(folder)?;
        }
        let terminal = self.threads.start()?;
        self.players.warn_of_crowding()?;
        if let Some((game, turn)) = self.from.as_ref().zip(self.turn) {
            let is_counted = arena.games != Some(1);
            return finish(&retry::run(&mut arena, game, turn, is_counted, self.json, terminal)?);
        }
        let tallies = arena.run(&terminal)?;
        let interrupted = terminal.close();
        if interrupted {
            note("Interrupted: these are the results so far.");
        }
        if let Some(folder) = &self.save {
            let saved =
                |tally: &Tally| if self.losses_only { tally.losses() } else { tally.games() };
            note(match tallies.iter().flatten().map(saved).sum() {
                0 => "No game was lost, so no replay was saved.".into(),
                count => format!("Saved {} in {}.", counted(count, "replay"), folder.display()),
            });
        }
        let report = Report { arena: &arena, tallies: &tallies };
        finish(&if self.json { format!("{:#}\n", report.json(interrupted)) } else { report.text() })
    }

    fn arena(&self) -> Result<Arena<'static>> {
        ensure!(
            self.sprt.is_none() || self.players.against.len() == 1,
            "--sprt decides between two players; give one --against"
        );
        let is_hard = self.cases.iter().any(|case| case.trim().eq_ignore_ascii_case("hard"));
        let has_budget =
            self.games.or(self.blocks).is_some() || self.time.is_some() || self.sprt.is_some();
        let (games, blocks) = match (has_budget, is_hard) {
            (true, _) => (self.games, self.blocks),
            (false, true) => (Some(HARD_GAMES), Some(HARD_BLOCKS)),
            (false, false) => (Some(1), None),
        };
        let turns = self.turns.unwrap_or(if is_hard { 0 } else { TURNS_TO_WIN });
        let cases = values::cases(&self.cases)?;
        let entrants = self.players.entrants()?;
        let all_games = games.unwrap_or(0).saturating_mul((cases.len() * entrants.len()) as u64);
        ensure!(all_games <= MAX_GAMES, "a run has at most {} in all", counted(MAX_GAMES, "game"));
        Ok(Arena {
            cases,
            entrants,
            games,
            turns: (turns > 0).then_some(turns),
            blocks,
            time: self.time,
            sprt: self.sprt,
            seed: self.seed,
            luck_source: self.cancel_luck.then(|| Settings::shipped(GREEDY)),
            save: self.save.clone().map(|folder| Saving { folder, losses_only: self.losses_only }),
            ..Arena::default()
        })
    }
}
