use super::values::{self, Start, Threads, CASE_HELP, INTERRUPTED};
use crate::bot::agent::Settings;
use crate::bot::network::model::Width;
use crate::game::MAX_HEIGHT;
use crate::lab::arena::report::comparison;
use crate::lab::files;
use crate::lab::stats::Verdict;
use crate::lab::text::shell_word;
use crate::lab::train::Training;
use anyhow::Result;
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
  blockout train 4x4x5-extended --time 10m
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
        let mut old = Settings::shipped();
        if let Some(Start::File(path)) = &self.from {
            old.network = files::read_network(path)?;
        }
        old.weights = self.weights.as_deref().map_or(Ok(old.weights), files::read_weights)?;
        let Self { heights, time, seed, output, .. } = self;
        let training = Training {
            cases: values::cases(&self.cases)?,
            heights,
            old,
            from_zero: self.from == Some(Start::Zero),
            width: self.units,
            characters: self.characters.map(|count| count as usize),
            time,
            seed,
            output,
        };
        self.threads.start()?;
        let Some(results) = training.run()? else { return super::finish(INTERRUPTED) };
        let verdicts: Vec<Verdict> = results
            .iter()
            .map(|&[network, heuristic]| network.ratio(heuristic).verdict())
            .collect();
        let conclusion = match verdicts.contains(&Verdict::Better) && !verdicts.contains(&Verdict::Worse) {
            true => "The network beat the heuristic.",
            false => "The network failed to beat the heuristic clearly. Train for longer, or on a harder case.",
        };
        let file = shell_word(&training.output.to_string_lossy());
        super::finish(&format!(
            "{}{conclusion}\n\nThe best network is in {file}, and the learning curve in {file}.svg.\n\
             Play with it:   blockout arena CASE --network {file}\n\
             Upload it:      cp {file} weights/network.txt && cargo run --release -p bundler\n",
            comparison(&training.distinct_cases(), &results, ["network", "heuristic"]),
        ))
    }
}
