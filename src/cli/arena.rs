use super::play::BotFlags;
use super::values::{self, Threads, CASE_HELP};
use crate::bot::agent::Settings;
use crate::bot::clock::Limit;
use crate::lab::arena::report::Report;
use crate::lab::arena::{Arena, Entrant, Saving, TimeLimits};
use crate::lab::interrupt;
use crate::lab::referee::TURNS_TO_WIN;
use crate::lab::text::{note, shell_word};
use anyhow::{anyhow, Context, Result};
use clap::{value_parser, Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_LIMIT: Limit = Limit::Depth(0);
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
  blockout arena 4x4x6-extended --turns 0 --games 200 --depth 1 --against \"--depth 0\"
  blockout arena 8 --bot \"python3 bots/starter.py\" --save games")]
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
    /// Compare with a second player, given by its flags; it inherits --eval and --depth or --time-ms
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    against: Option<String>,
    /// Take the luck of the draw out of blocks per loss: far narrower intervals for a slow player
    #[arg(long)]
    cancel_luck: bool,
    /// The time that a command has for a turn, in milliseconds
    #[arg(long, value_name = "N", default_value_t = 150)]
    timeout_ms: u32,
    /// The same for its first turn [default: 1000, or --timeout-ms if that is more]
    #[arg(long, value_name = "N")]
    first_timeout_ms: Option<u32>,
    #[command(flatten, next_help_heading = "Player")]
    player: PlayerFlags,
}

#[derive(Args)]
struct PlayerFlags {
    /// Play with this shell command instead of the built-in bot
    #[arg(long, value_name = "COMMAND", conflicts_with = "BotFlags")]
    bot: Option<String>,
    #[command(flatten)]
    built_in: BotFlags,
}

#[derive(Parser)]
#[command(name = "--against", no_binary_name = true, disable_help_flag = true)]
struct Against {
    #[command(flatten)]
    player: PlayerFlags,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let arena = self.arena()?;
        self.threads.start()?;
        let report = Report { arena: &arena, tallies: &arena.run()? };
        if interrupt::requested() {
            note("Interrupted: these are the results so far.");
        }
        if let Some(folder) = &self.save {
            note(format!("Replays are in {}.", folder.display()));
        }
        super::finish(&if self.json {
            format!("{:#}\n", report.json(interrupt::requested()))
        } else {
            report.text()
        })
    }

    fn arena(&self) -> Result<Arena> {
        let is_hard = self.cases.iter().any(|case| case.trim().eq_ignore_ascii_case("hard"));
        let (games, blocks) = match (self.games, self.blocks, self.time) {
            (None, None, None) if is_hard => (Some(HARD_GAMES), Some(HARD_BLOCKS)),
            (None, None, None) => (Some(1), None),
            _ => (self.games, self.blocks),
        };
        let mut entrants = vec![self.entrant(&self.player)?];
        if let Some(flags) = &self.against {
            entrants.push(self.entrant(&self.opponent(flags)?)?);
        }
        Ok(Arena {
            cases: values::cases(&self.cases)?,
            entrants,
            games,
            turns: Some(self.turns.unwrap_or(if is_hard { 0 } else { TURNS_TO_WIN }))
                .filter(|&turns| turns > 0),
            blocks,
            time: self.time,
            seed: self.seed,
            luck_judge: self.cancel_luck.then(Settings::shipped),
            save: self.save.clone().map(|folder| Saving { folder, losses_only: self.losses_only }),
        })
    }

    fn opponent(&self, flags: &str) -> Result<PlayerFlags> {
        let words = shlex::split(flags).context("--against: a quote is not closed")?;
        let mut player = Against::try_parse_from(words)
            .map_err(|error| {
                anyhow!("--against: {}", error.to_string().trim_start_matches("error: ").trim_end())
            })?
            .player;
        let (first, second) = (&self.player.built_in, &mut player.built_in);
        if second.depth.is_none() && second.time_ms.is_none() {
            (second.depth, second.time_ms) = (first.depth, first.time_ms);
        }
        second.eval = second.eval.or(first.eval);
        Ok(player)
    }

    fn entrant(&self, PlayerFlags { bot, built_in }: &PlayerFlags) -> Result<Entrant> {
        let Some(command) = bot else {
            return Ok(Entrant::built_in(
                built_in.spelled(DEFAULT_LIMIT),
                built_in.settings(DEFAULT_LIMIT)?,
            ));
        };
        let (first, later) =
            (self.first_timeout_ms.unwrap_or(self.timeout_ms.max(1000)), self.timeout_ms);
        let mut flags = format!("--bot {}", shell_word(command));
        if (first, later) != (1000, 150) {
            flags += &format!(" --timeout-ms {later} --first-timeout-ms {first}");
        }
        let [first_turn, later_turns] = [first, later].map(|ms| Duration::from_millis(ms.into()));
        Entrant::command(flags, command.clone(), TimeLimits { first_turn, later_turns })
    }
}
