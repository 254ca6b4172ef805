//! The flags that every command takes alike: cases, times, seeds and threads.

use super::terminal::Terminal;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::game::quote;
use crate::lab::common::files::nearest_feature;
use crate::lab::measure::arena::Case;
use anyhow::{anyhow, Result};
use clap::Args;
use std::time::Duration;

const CASE_HELP: &str = "\
What to play: one of
  1 to 15            an official case
  official           all 15 of them
  hard               five pits in which even our bot loses
  4x4x6-extended     width x depth x height, and a set of blocks:
                     simple, flat, basic, extended, tetris, classic
  4x4x6-extended@7   the same, with the first game's seed
  'SEED;W H D;...'   the referee's own string, with any blocks";

#[derive(Args)]
pub struct Cases {
    /// What to play, such as 8 (an official case) or 4x4x6-extended
    #[arg(value_name = "CASE", long_help = CASE_HELP)]
    cases: Vec<String>,
    #[arg(long, value_name = "CASE", hide = true)]
    case: Vec<String>,
}

impl Cases {
    pub fn typed(&self) -> Vec<String> {
        [&self.cases[..], &self.case].concat()
    }

    pub fn has(&self, word: &str) -> bool {
        self.typed().iter().any(|case| case.trim().eq_ignore_ascii_case(word))
    }

    /// Those that were typed, or else the default.
    pub fn or(&self, default: &str) -> Result<Vec<Case>> {
        cases(&Some(self.typed()).filter(|it| !it.is_empty()).unwrap_or(vec![default.into()]))
    }

    /// Their different pits and sets, by default the official ones.
    pub fn kinds(&self) -> Result<Vec<Case>> {
        Ok(Case::kinds(self.or("official")?))
    }

    pub fn one_or(&self, default: &str) -> Result<Case> {
        let cases = <[Case; 1]>::try_from(self.or(default)?);
        cases
            .map(|[case]| case)
            .map_err(|cases| anyhow!("this takes one case, not {}", cases.len()))
    }
}

pub fn cases(arguments: &[String]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for text in arguments {
        cases.extend(Case::parse(text).map_err(|cause| anyhow!("case {}: {cause}", quote(text)))?);
    }
    Ok(cases)
}

/// A feature's number.
pub fn feature(text: &str) -> Result<usize, String> {
    let name = text.trim().to_lowercase();
    let feature = FEATURE_NAMES.iter().position(|known| *known == name);
    feature.ok_or_else(|| {
        format!("unknown feature {}; did you mean `{}`?", quote(text), nearest_feature(&name))
    })
}

/// Reads `90`, `90s`, `1.5h` or `1h 30m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let seconds =
        text.parse().or_else(|_| humantime::parse_duration(&text).map(|it| it.as_secs_f64()));
    let seconds = seconds.ok().filter(|seconds| (0.001..=3.6e7).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a time such as 90s, 2m or 1.5h, up to 10000h".into())
}

#[derive(Args)]
pub struct Seed {
    /// Another number gives other blocks
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, hide_short_help = true, value_parser = seed)]
    pub seed: u64,
}

/// A negative one wraps around.
pub fn seed(text: &str) -> Result<u64, String> {
    text.trim()
        .parse()
        .or_else(|_| text.trim().parse().map(i64::cast_unsigned))
        .map_err(|_| "expected a whole number".into())
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", hide_short_help = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn set_up(&self) -> Result<()> {
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?)
    }

    /// Sets up a long run: the threads, the progress bar, and Ctrl-C as a request to stop.
    pub fn start(&self) -> Result<Terminal> {
        self.set_up()?;
        Terminal::start()
    }
}
