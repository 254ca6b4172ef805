use super::learning::{upload_file, Run, Start, UPLOAD_NETWORK, UPLOAD_WEIGHTS};
use super::players::{BotFlags, Eval, GREEDY};
use super::tune_bot::BotArguments;
use super::tune_report::Report;
use super::values::{self, Threads, CASE_HELP};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::files;
use crate::learn::tune::{Steering, Tuning};
use anyhow::Result;
use clap::{value_parser, Args};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(120);

/// Improve the heuristic's weights, or the parameters of your own bot
#[derive(Args)]
#[command(after_help = "\
Each case gets weights of its own: first fitted to the network's ranking of moves, then evolved with
CMA-ES. They are written only if they hold on fresh seeds. With no case, the time goes to the official
cases that decide a submission. After a kill, the same command resumes.

Examples:
  blockout tune
  blockout tune 6x6x6-extended --from zero --time 20s -o mine.txt
  blockout tune 3x3x8-flat --hold holes=-4 --bound peaks=0.. --time 1m
  blockout tune 6x6x6-extended --bot \"python3 bot.py\" --param holes=4 --param bumps=0.5:0..3")]
pub struct Arguments {
    #[arg(value_name = "CASE", help = CASE_HELP)]
    pub cases: Vec<String>,
    /// A budget of time, such as 90s or 5m [default: 2m, unless --generations is given]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// A budget of CMA-ES's generations, for each case
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub generations: Option<u64>,
    /// Decides the blocks and the candidates
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Where the result goes; FILE.svg gets the learning curve [default: tuned.txt, or params.txt for a --bot]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub ours: Ours,
    #[command(flatten)]
    theirs: BotArguments,
}

#[derive(Args)]
#[command(next_help_heading = "Our heuristic")]
pub struct Ours {
    /// The player to tune for: the heuristic alone, or the network with the heuristic's candidates [default: heuristic]
    #[arg(long, ignore_case = true)]
    pub eval: Option<Eval>,
    /// Start from a weights file, or from `zero` [default: weights/heuristic.txt, or else the shipped weights]
    #[arg(long, value_name = "FILE")]
    from: Option<Start>,
    /// Keep a weight where it starts, or at VALUE
    #[arg(long, value_name = "FEATURE[=VALUE]", value_delimiter = ',', value_parser = hold)]
    hold: Vec<(usize, Option<f64>)>,
    /// Keep a weight within a range, of which either end may be left open
    #[arg(long, value_name = "FEATURE=LOW..HIGH", value_delimiter = ',', value_parser = bound)]
    bound: Vec<(usize, [f64; 2])>,
    /// Tune only these weights, and those that have a --bound
    #[arg(long, value_name = "FEATURE,...", value_delimiter = ',', value_parser = values::feature)]
    only: Vec<usize>,
    /// Leave out the features that weigh 0 at the start
    #[arg(long)]
    keep_zeros: bool,
    /// How exactly CMA-ES measures a candidate by the end: as exactly as counting N losses would [default: 60]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=100_000))]
    losses: Option<u64>,
}

fn hold(text: &str) -> Result<(usize, Option<f64>), String> {
    match text.split_once('=') {
        Some((name, value)) => Ok((values::feature(name)?, Some(values::number(value)?))),
        None => Ok((values::feature(text)?, None)),
    }
}

fn bound(text: &str) -> Result<(usize, [f64; 2]), String> {
    let (name, range) =
        text.split_once('=').ok_or("expected a feature and a range, such as holes=-5..-1")?;
    Ok((values::feature(name)?, values::range(range)?))
}

/// What the default upload would play with now, at depth 0.
pub fn upload() -> Result<Settings> {
    let [weights, network] =
        [UPLOAD_WEIGHTS, UPLOAD_NETWORK].map(|name| upload_file(name).map(Into::into));
    BotFlags { weights, network, ..BotFlags::default() }.settings(GREEDY)
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let default = if self.theirs.is_given() { "params.txt" } else { "tuned.txt" };
        let output = self.output.as_deref().unwrap_or(Path::new(default));
        let time = self.time.or(self.generations.is_none().then_some(DEFAULT_TIME));
        let run = Run { time, seed: self.seed, threads: &self.threads, output };
        if self.theirs.is_given() {
            return self.theirs.tune(&self, run);
        }
        let tuning = self.tuning(output)?;
        run.drive(&tuning, |tuned| {
            Ok(Report { arguments: &self, tuning: &tuning, tuned, output }.text())
        })
    }

    fn tuning(&self, output: &Path) -> Result<Tuning> {
        let Ours { eval, from, hold, bound, only, keep_zeros, losses } = &self.ours;
        let start = from.clone().unwrap_or_default();
        let file = files::read_weights_text(start.path().or(upload_file(UPLOAD_WEIGHTS)))?;
        let teacher = upload()?;
        let network = if *eval == Some(Eval::Network) {
            teacher.network.clone()
        } else {
            NetworkFile::default()
        };
        Ok(Tuning {
            cases: values::kinds(&self.cases)?,
            is_submission: self
                .cases
                .iter()
                .all(|case| case.trim().eq_ignore_ascii_case("official")),
            player: Settings { weights: file.weights.clone(), network, ..teacher },
            file,
            teacher,
            origin: start.origin(output),
            steering: Steering {
                only: only.clone(),
                held: hold.clone(),
                bounds: bound.clone(),
                keeps_zeros: *keep_zeros,
            },
            generations: self.generations,
            losses: losses.unwrap_or(60),
            seed: self.seed,
        })
    }
}
