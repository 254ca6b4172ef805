use super::learning::{Run, Start};
use super::players::{Eval, GREEDY};
use super::risk_report::comparison;
use super::values::{self, Threads, CASE_HELP};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::files;
use crate::learn::tune::Tuning;
use crate::learn::verdict::{differing_moves, Comparison};
use crate::text::{count, shell_word};
use anyhow::Result;
use clap::{value_parser, Args};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(120);

/// Fit the heuristic's weights with CMA-ES
#[derive(Args)]
#[command(after_help = "\
One set of weights is fitted to all the cases together, at their real heights. With no case, each of
the 8 official kinds gets its own, in turn. After a kill, the same command resumes.

Examples:
  blockout tune --time 20m
  blockout tune 4x4x6-extended --eval network --time 5m
  blockout tune 3x3x6-basic --from zero --generations 100 -o mine.txt")]
pub struct Arguments {
    #[arg(value_name = "CASE", help = CASE_HELP)]
    cases: Vec<String>,
    /// The player to tune for: the heuristic alone, or the network with the heuristic's candidates
    #[arg(long, ignore_case = true, default_value = "heuristic")]
    eval: Eval,
    /// Start from a weights file, or from `zero` [default: the shipped weights]
    #[arg(long, value_name = "FILE")]
    from: Option<Start>,
    /// Leave out the features that weigh 0 at the start, so that they still cost no time
    #[arg(long)]
    keep_zeros: bool,
    /// A budget of time, such as 90s or 5m [default: 2m, unless --generations is given]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// A budget of generations, for each set of weights
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    generations: Option<u64>,
    /// How exactly a candidate is measured by the end: about as by so many counted losses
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
        let start = self.from.clone().unwrap_or_default();
        anyhow::ensure!(
            start != Start::Zero || !self.keep_zeros,
            "--from zero with --keep-zeros leaves nothing to tune"
        );
        let network = if self.eval == Eval::Network {
            files::read_network(None)?
        } else {
            NetworkFile::default()
        };
        let groups = match &self.cases[..] {
            [] => values::kinds(&[])?.into_iter().map(|kind| vec![kind]).collect(),
            cases => vec![values::cases(cases)?],
        };
        let tuning = Tuning {
            groups,
            player: Settings {
                weights: files::read_weights(start.path())?,
                network,
                limit: GREEDY,
                isa: Isa::detect(),
            },
            origin: start.origin(&self.output),
            generations: self.generations,
            losses: self.losses,
            keeps_zeros: self.keep_zeros,
            seed: self.seed,
        };
        let time = self.time.or(self.generations.is_none().then_some(DEFAULT_TIME));
        Run { time, seed: self.seed, threads: &self.threads, output: &self.output }
            .drive(&tuning, |verdict| self.conclude(verdict))
    }

    fn conclude(&self, Comparison { cases, players, findings }: &Comparison) -> Result<String> {
        let file = shell_word(&self.output.to_string_lossy());
        let (player, flags, bundler) = match self.eval {
            Eval::Heuristic => (
                "The heuristic alone",
                " --eval heuristic",
                " -- --bin blockout-heuristic -o heuristic.rs",
            ),
            Eval::Network => ("The network with the heuristic's candidates", "", ""),
        };
        let mut text = format!(
            "{player}, at depth 0 on fresh seeds:\n{}\n",
            comparison(cases, findings, 1, ["new", "old"])
        );
        let uploads = [
            ("heuristic upload", NetworkFile::default(), ""),
            (
                "default upload",
                files::read_network(None)?,
                " Its network has the last word, so the weights only pick its candidates.",
            ),
        ];
        for (upload, network, remark) in uploads {
            let (differing, all) = differing_moves(
                cases,
                &players.clone().map(|it| Settings { network: network.clone(), ..it }),
            );
            text += &format!(
                "In the {upload}, {} of {} moves differ.{remark}\n",
                count(differing as u64),
                count(all as u64)
            );
        }
        if !self.output.is_file() {
            return Ok(text);
        }
        let cases: String =
            self.cases.iter().map(|case| format!(" {}", shell_word(case))).collect();
        let old = self.from.as_ref().and_then(Start::path).map_or(String::new(), |path| {
            format!("--weights {}", shell_word(&path.to_string_lossy()))
        });
        Ok(format!(
            "{text}\nThe weights are in {file}, and the learning curve in {file}.svg.\n\
             Compare for longer:  blockout risk{flags} --weights {file} --against {} --time 5m{}{cases}\n\
             Upload them:         cp {file} weights/heuristic.txt && cargo run --release -p bundler{bundler}\n",
            shell_word(&old),
            if cases.is_empty() { "" } else { " --" },
        ))
    }
}
