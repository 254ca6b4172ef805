//! Argument values that several subcommands share.

use super::terminal::Terminal;
use crate::arena::Case;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::files::nearest_feature;
use crate::game::quote;
use anyhow::{anyhow, Result};
use std::time::Duration;

pub const CASE_HELP: &str = "An official number (1 to 15), `official`, `hard`, a name such as 4x4x6-extended \
(width x depth x height; sets: simple, flat, basic, extended, tetris, classic), a name with a seed such as \
4x4x6-extended@7, or the referee's string `seed;W H D;block;...`";

pub fn cases(arguments: &[String]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for text in arguments {
        cases.extend(Case::parse(text).map_err(|cause| anyhow!("case {}: {cause}", quote(text)))?);
    }
    Ok(cases)
}

/// The different pits and sets among the cases, or with none the official ones.
pub fn kinds(arguments: &[String]) -> Result<Vec<Case>> {
    let mut kinds = Vec::<Case>::new();
    for case in if arguments.is_empty() { Case::official_kinds() } else { cases(arguments)? } {
        if !kinds.iter().any(|kind| kind.is_same_kind(&case)) {
            kinds.push(case);
        }
    }
    Ok(kinds)
}

/// A feature's number.
pub fn feature(text: &str) -> Result<usize, String> {
    let name = text.trim().to_lowercase();
    let feature = FEATURE_NAMES.iter().position(|known| *known == name);
    feature.ok_or_else(|| {
        format!("unknown feature {}; did you mean `{}`?", quote(text), nearest_feature(&name))
    })
}

pub fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e12);
    number.ok_or_else(|| format!("expected a number such as -1.5, found {}", quote(text)))
}

/// Reads `-3..0`. Either end may be left open.
pub fn range(text: &str) -> Result<[f64; 2], String> {
    let (low, high) = text
        .split_once("..")
        .ok_or_else(|| format!("expected a range such as -3..0, found {}", quote(text)))?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { number(text) };
    let range = [end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?];
    (range[0] <= range[1])
        .then_some(range)
        .ok_or_else(|| format!("the range {} is empty", quote(text)))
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

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Sets up a long run: the threads, the progress bar, and Ctrl-C as a request to stop.
    pub fn start(&self) -> Result<Terminal> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?;
        Terminal::start()
    }
}
