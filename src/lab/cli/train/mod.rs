//! `train`.

use super::shared::learning::{Learning, LearningRun, Parts};
use super::shared::player_flags::{BotFlags, GREEDY};
use super::shared::values::{self, Cases};
use super::shared::{next_step, Notes, Typed};
use crate::bot::evaluator::network::model::Width;
use crate::game::MAX_HEIGHT;
use crate::lab::common::files::upload;
use crate::lab::common::text::shell_word;
use crate::lab::learn::train::Training;
use crate::lab::measure::judge::{JudgeSource, OWN_NETWORK_PATH};
use anyhow::{ensure, Result};
use clap::Args;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Train our network for one size of floor, by letting it play against itself
#[derive(Args)]
#[command(after_help = "\
The new model is tested on fresh seeds, and replaces the output only if it is better. Else it is \
kept in OUTPUT.last. After Ctrl-C or a kill, the same command resumes. The default case is \
3x3x6-basic.

Examples:
  blockout train 7x7x5-extended --time 10m --characters 3000
  blockout train 4x4x6-extended 4x4x6-basic --from zero -o mine.txt")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How long to run, such as 90s or 5m
    #[arg(long, default_value = "5m", value_parser = values::duration)]
    time: Duration,
    /// Where the result goes
    #[arg(short, long, value_name = "FILE", default_value = "trained.txt")]
    output: PathBuf,
    #[command(flatten)]
    learning: Learning,
    /// About how much of the upload the model may take [default: as much as the old one, or 5500]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    characters: Option<u32>,
    /// Also play some games at these heights, such as 6-12, so that the model covers them
    #[arg(long, value_name = "LOW-HIGH", hide_short_help = true, value_parser = heights)]
    heights: Option<RangeInclusive<usize>>,
    /// Cover only these cases, and drop the old model's other sets and heights
    #[arg(long, hide_short_help = true)]
    drop_others: bool,
    /// Test the result just as the upload plays, and not at depth 0. It needs far more time
    #[arg(long, conflicts_with = "judge", hide_short_help = true)]
    as_uploaded: bool,
    /// Train the judge's own network, which also learns the pits that careless players leave
    #[arg(long, conflicts_with = "weights", hide_short_help = true)]
    judge: bool,
    /// The weights of the heuristic, which picks the moves that the network ranks [default:
    /// weights/heuristic.txt if it is there]
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    weights: Option<PathBuf>,
    /// The model's width: 32, 64, ... 256. Wider is slower, and a narrower one starts from zero
    /// [default: the old one, or 64]
    #[arg(long, value_name = "N", hide_short_help = true)]
    units: Option<Width>,
    /// How much of a small risk still counts one block earlier. More sees slower ways to lose, but
    /// may not settle [default: the old model's, or 86; at least 96 from 6x6 up]
    #[arg(
        long,
        value_name = "PERCENT",
        hide_short_help = true,
        value_parser = clap::value_parser!(u8).range(50..=99)
    )]
    discount: Option<u8>,
}

fn heights(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (low, high) = text.split_once('-').unwrap_or_default();
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low), Ok(high)) if 1 <= low && low <= high && high <= MAX_HEIGHT => Ok(low..=high),
        _ => Err(format!("expected a range such as 6-12, within 1-{MAX_HEIGHT}")),
    }
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let cases = self.cases.or("3x3x6-basic")?;
        ensure!(
            cases.iter().all(|case| case.size.floor == cases[0].size.floor),
            "a run trains the model of one floor; train each floor in turn, with --from"
        );
        let network = self.learning.start_file().map(Into::into);
        let old = BotFlags {
            weights: self.weights,
            network,
            as_uploaded: self.as_uploaded,
            ..BotFlags::default()
        };
        let mut old = old.settings(GREEDY)?;
        let judge = JudgeSource::load(None, &Notes)?;
        if self.judge {
            old.weights = judge.player.weights.clone();
            if self.learning.start_file().is_none() {
                old = judge.own_settings();
            }
        }
        let training = Training {
            cases,
            heights: self.heights,
            drops_others: self.drop_others,
            old,
            is_from_zero: self.learning.is_from_zero(),
            is_for_judge: self.judge,
            width: self.units,
            characters: self.characters.map(|count| count as usize),
            discount: self.discount.map(usize::from),
            seed: self.learning.run.seed,
        };
        let run = LearningRun {
            flags: &self.learning,
            typed,
            time: Some(self.time),
            output: &self.output,
            noun: "network",
        };
        run.drive(&training, &training.subject(&judge), |_| {
            let next_step = if self.judge {
                let output = shell_word(&self.output.to_string_lossy());
                let check = format!("cp {output} {OWN_NETWORK_PATH} && cargo bench --bench judge");
                next_step("To build it in, and hold it to play-outs", check)
            } else {
                run.upload_step(&upload::NETWORK, "cargo run --release -p bundler")
            };
            Ok(Parts { next_step, ..Parts::default() })
        })
    }
}
