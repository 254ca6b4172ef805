//! The flags of `tune`.

use crate::lab::cli::shared::learning::Learning;
use crate::lab::cli::shared::player_flags::{Eval, OwnBot, Timeouts};
use crate::lab::cli::shared::values::{self, Cases};
use crate::lab::parameters::Change;
use clap::{value_parser, Args};
use std::path::PathBuf;
use std::time::Duration;

/// Improve our heuristic's weights, or the parameters of your own bot
#[derive(Args)]
#[command(after_help = "\
The result is tested on fresh seeds, and replaces the output only if it is better. Else it is kept \
in OUTPUT.last. After Ctrl-C or a kill, the same command resumes. With no case, the time goes to \
the riskiest official ones.

Examples:
  blockout tune
  blockout tune 6x6x6-extended --from zero --time 20s -o mine.txt
  blockout tune 8 --bot \"python3 bot.py\" --param holes=4 --param bumps=1:0..3
  blockout tune 8 --bot \"python3 bot.py\" --from params.txt")]
pub struct Arguments {
    #[command(flatten)]
    pub cases: Cases,
    /// How long to run, such as 90s or 5m [default: 2m]
    #[arg(long, value_parser = values::duration)]
    pub time: Option<Duration>,
    /// Stop after N rounds of the search in each case, which repeats exactly
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        value_parser = value_parser!(u64).range(1..)
    )]
    pub generations: Option<u64>,
    /// Where the result goes [default: tuned.txt, or params.txt for a --bot]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub learning: Learning,
    /// Keep a weight or a parameter where it starts, or at VALUE
    #[arg(long, value_name = "NAME[=VALUE]", value_delimiter = ',', hide_short_help = true)]
    pub hold: Vec<String>,
    /// Keep one within a range, of which either end may be left open
    #[arg(long, value_name = "NAME=LOW..HIGH", value_delimiter = ',', hide_short_help = true)]
    pub bound: Vec<String>,
    /// Tune only these, and those that have a --bound
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', hide_short_help = true)]
    pub only: Vec<String>,
    #[command(flatten, next_help_heading = "Our heuristic")]
    pub ours: Ours,
    #[command(flatten, next_help_heading = "Your own bot")]
    pub own: OwnBot,
    /// A parameter to tune, such as holes=4 or bumps=0.5:0..3
    ///
    /// The bot gets it as an environment variable, and in place of {NAME} in its command. A range
    /// may end in :whole or :log, or be a choice, as in mode=fast:fast,safe. With --from,
    /// NAME=LOW..HIGH changes only the range.
    #[arg(long, value_name = "NAME=START[:RANGE]", requires = "bot")]
    pub param: Vec<Change>,
    #[command(flatten)]
    pub timeouts: Timeouts,
}

#[derive(Args)]
#[group(conflicts_with = "bot")]
pub struct Ours {
    /// Tune for the heuristic alone, or for the network that it picks moves for [default:
    /// heuristic]
    #[arg(long, ignore_case = true, hide_short_help = true)]
    pub eval: Option<Eval>,
    /// Tune for a player that looks N blocks ahead, which is far slower [default: 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=6))]
    pub depth: Option<u8>,
    /// Test the result in both uploads just as they play, and not at depth 1. It needs more time
    #[arg(long, hide_short_help = true)]
    pub as_uploaded: bool,
    /// Leave out the features that weigh 0 at the start
    #[arg(long, hide_short_help = true)]
    pub keep_zeros: bool,
    /// Precision of each candidate's measurement, as a number of losses. More is slower and less
    /// noisy [default: 60]
    #[arg(
        long,
        value_name = "N",
        hide_short_help = true,
        value_parser = value_parser!(u64).range(1..=100_000)
    )]
    pub losses: Option<u64>,
}
