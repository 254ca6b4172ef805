use super::values::{self, Start, Threads, CASE_HELP, INTERRUPTED};
use crate::bot::heuristic::WeightsFile;
use crate::lab::arena::report::comparison;
use crate::lab::files;
use crate::lab::text::shell_word;
use crate::lab::tune::Tuning;
use anyhow::Result;
use clap::{value_parser, Args};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(120);

/// Fit the heuristic's weights with CMA-ES
#[derive(Args)]
#[command(after_help = "\
One set of weights is fitted to all the cases together. After a kill, the same command resumes.

Examples:
  blockout tune 4x4x6-extended --time 5m
  blockout tune 3x3x6-basic --from zero --generations 100 -o mine.txt")]
pub struct Arguments {
    #[arg(value_name = "CASE", default_value = "3x3x6-basic", help = CASE_HELP)]
    cases: Vec<String>,
    /// Start from a weights file, or from `zero` [default: the shipped weights]
    #[arg(long, value_name = "FILE")]
    from: Option<Start>,
    /// A budget of time, such as 90s or 5m [default: 2m, unless --generations is given]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// A budget of generations
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// How many losses a candidate is judged on by the end; a run starts at a tenth of it
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=100_000))]
    losses: u64,
    /// Decides the blocks and the candidates
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Where the weights go; FILE.svg gets the learning curve
    #[arg(short, long, value_name = "FILE", default_value = "tuned.txt")]
    output: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let tuning = Tuning {
            cases: values::cases(&self.cases)?,
            old: match &self.from {
                Some(Start::File(path)) => files::read_weights(path)?,
                _ => WeightsFile::shipped(),
            },
            from_zero: self.from == Some(Start::Zero),
            time: self.time.or(self.generations.is_none().then_some(DEFAULT_TIME)),
            generations: self.generations,
            losses: self.losses,
            seed: self.seed,
            output: self.output,
        };
        self.threads.start()?;
        let Some(results) = tuning.run()? else { return super::finish(INTERRUPTED) };
        let file = shell_word(&tuning.output.to_string_lossy());
        super::finish(&format!(
            "{}\nThe weights are in {file}, and the learning curve in {file}.svg.\n\
             Play with them:   blockout arena hard --eval heuristic --weights {file}\n\
             Upload them:      cp {file} weights/heuristic.txt && cargo run --release -p bundler\n",
            comparison(&tuning.cases, &results, ["new", "old"]),
        ))
    }
}
