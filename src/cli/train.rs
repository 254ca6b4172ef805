use super::console::note;
use super::learning::{Run, Start};
use super::players::{BotFlags, GREEDY};
use super::risk_report::comparison;
use super::values::{self, Threads, CASE_HELP};
use crate::bot::evaluator::network::model::Width;
use crate::game::MAX_HEIGHT;
use crate::learn::train::Training;
use crate::learn::verdict::Comparison;
use crate::stats::Verdict;
use crate::text::shell_word;
use anyhow::{ensure, Result};
use clap::Args;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Learn the network for one floor by self-play
#[derive(Args)]
#[command(after_help = "\
The output is the network that the run started from, with a new model for the cases' floor. That
model covers these cases only. After a kill, the same command resumes.

Examples:
  blockout train 7x7x5-extended --time 10m --characters 3000
  blockout train 4x4x6-extended 4x4x6-basic --heights 6-12 --from zero -o mine.txt")]
pub struct Arguments {
    #[arg(value_name = "CASE", default_value = "3x3x6-basic", help = CASE_HELP)]
    cases: Vec<String>,
    /// Also play some games at these heights, such as 6-12, so that the model covers them
    #[arg(long, value_name = "LOW-HIGH", value_parser = heights)]
    heights: Option<RangeInclusive<usize>>,
    /// Start from a network file, or from `zero` [default: the shipped network]
    #[arg(long, value_name = "FILE")]
    from: Option<Start>,
    /// The heuristic's weights, which pick the candidates [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The model's width: 32, 64, ... 256. A new width starts from zero [default: the old one, or 64]
    #[arg(long, value_name = "N")]
    units: Option<Width>,
    /// About how much of the upload the model may take [default: as much as the old one]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1000..))]
    characters: Option<u32>,
    /// How much of a small risk counts one block earlier. More sees further, but may not converge [default: the old model's, or 86]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(50..=99))]
    discount: Option<u8>,
    /// A budget of time, such as 90s or 5m
    #[arg(long, default_value = "5m", value_parser = values::duration)]
    time: Duration,
    /// Decides the blocks and the first weights
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Where the best network goes; FILE.svg gets the learning curve
    #[arg(short, long, value_name = "FILE", default_value = "trained.txt")]
    output: PathBuf,
}

fn heights(text: &str) -> Result<RangeInclusive<usize>, String> {
    let range = text
        .split_once('-')
        .and_then(|(low, high)| Some(low.trim().parse().ok()?..=high.trim().parse().ok()?));
    let range = range
        .filter(|range| !range.is_empty() && *range.start() >= 1 && *range.end() <= MAX_HEIGHT);
    range.ok_or(format!("expected a range such as 6-12, within 1-{MAX_HEIGHT}"))
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let start = self.from.clone().unwrap_or_default();
        let old = BotFlags {
            weights: self.weights.clone(),
            network: start.path().map(Into::into),
            ..BotFlags::default()
        };
        let cases = values::cases(&self.cases)?;
        let floor = cases[0].size.floor;
        ensure!(
            cases.iter().all(|case| case.size.floor == floor),
            "a run trains the model of one floor; train each floor in turn, with --from"
        );
        let training = Training {
            cases,
            heights: self.heights.clone(),
            old: old.settings(GREEDY)?,
            origin: start.origin(&self.output),
            width: self.units,
            characters: self.characters.map(|count| count as usize),
            discount: self.discount.map(usize::from),
            seed: self.seed,
        };
        let mut warning = String::new();
        for kind in training.uncovered_kinds()? {
            warning += &format!(
                "warning: the new network will not cover the official {kind}, and the heuristic would play it. \
                 To keep it covered, add {kind} to the cases.\n"
            );
        }
        if !warning.is_empty() {
            note(warning.trim_end());
        }
        let run = Run {
            time: Some(self.time),
            seed: self.seed,
            threads: &self.threads,
            output: &self.output,
        };
        run.drive(&training, |verdict| Ok(self.conclude(verdict) + &warning))
    }

    fn conclude(&self, Comparison { cases, findings, .. }: &Comparison) -> String {
        let verdicts: Vec<Verdict> = findings
            .iter()
            .map(|both| both[0].replicas.ratio(&both[1].replicas).verdict())
            .collect();
        let mut text = comparison(cases, findings, 1, ["network", "heuristic"]);
        text += match verdicts.contains(&Verdict::Better) && !verdicts.contains(&Verdict::Worse) {
            true => "The network beat the heuristic.\n",
            false => "The network failed to beat the heuristic clearly. Train for longer.\n",
        };
        if !self.output.is_file() {
            return text;
        }
        let file = shell_word(&self.output.to_string_lossy());
        format!(
            "{text}\nThe best network is in {file}, and the learning curve in {file}.svg.\n\
             Compare it with the shipped one:  blockout risk --network {file} --against '' -- {}\n\
             Upload it:  cp {file} weights/network.txt && cargo run --release -p bundler\n",
            shell_word(&cases[0].with_seed(0)),
        )
    }
}
