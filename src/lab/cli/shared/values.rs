//! The values that every command reads alike: cases, features, times and seeds.
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::game::{quote, BlockSet};
use crate::lab::common::files::nearest_feature;
use crate::lab::measure::arena::Case;
use anyhow::{anyhow, bail, Result};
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
        let typed = self.typed();
        if typed.is_empty() {
            return cases(&[default.into()]);
        }
        cases(&typed)
    }

    /// Their different pits and sets, by default the official ones.
    pub fn kinds(&self) -> Result<Vec<Case>> {
        Ok(Case::kinds(self.or("official")?))
    }

    pub fn one_or(&self, default: &str) -> Result<Case> {
        match &self.or(default)?[..] {
            [case] => Ok(case.clone()),
            cases => bail!("this takes one case, not {}", cases.len()),
        }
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
        text.parse().or_else(|_| humantime::parse_duration(&text).map(|time| time.as_secs_f64()));
    match seconds {
        Ok(seconds @ 0.001..=3.6e7) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a time such as 90s, 2m or 1.5h, up to 10000h".into()),
    }
}

/// Reads a seed. A negative one wraps around.
pub fn seed(text: &str) -> Result<u64, String> {
    if let Ok(seed) = text.trim().parse() {
        return Ok(seed);
    }
    let negative: i64 = text.trim().parse().map_err(|_| "expected a whole number")?;
    Ok(negative.cast_unsigned())
}

#[derive(Args)]
pub struct SetFlag {
    /// The set that a game's blocks came from, such as flat, where its file does not say
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    pub set: Option<BlockSet>,
}
