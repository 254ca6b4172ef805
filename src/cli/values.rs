//! Argument values that several subcommands share.

use crate::lab::case::Case;
use crate::lab::interrupt;
use anyhow::{anyhow, Result};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

pub const CASE_HELP: &str = "An official number (1 to 15), `official`, `hard`, a name such as 4x4x6-extended \
(width x depth x height; sets: simple, flat, basic, extended, tetris, classic), a name with a seed such as \
4x4x6-extended@7, or the referee's string `seed;W H D;block;...`";

pub const INTERRUPTED: &str =
    "Interrupted. The output is saved, and the same command resumes the run.\n";

pub fn cases(arguments: &[String]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for text in arguments {
        cases.extend(
            Case::parse(text)
                .map_err(|cause| anyhow!("case {}: {cause}", crate::game::quote(text)))?,
        );
    }
    Ok(cases)
}

/// Reads `90`, `90s`, `2m` or `1.5h`.
pub fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let units = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds = units
        .iter()
        .find_map(|(unit, size)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * size));
    let seconds = seconds.filter(|seconds| (0.001..=3.6e7).contains(seconds));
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
    /// Sets up a long run: the threads, and Ctrl-C as a request to stop.
    pub fn start(&self) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?;
        Ok(interrupt::listen()?)
    }
}

/// What `--from` names.
#[derive(Clone, PartialEq)]
pub enum Start {
    Zero,
    File(PathBuf),
}

impl From<OsString> for Start {
    fn from(text: OsString) -> Self {
        if text.eq_ignore_ascii_case("zero") {
            Self::Zero
        } else {
            Self::File(text.into())
        }
    }
}
