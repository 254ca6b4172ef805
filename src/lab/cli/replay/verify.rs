//! `replay --verify`.

use crate::lab::cli::shared::{finish, note};
use crate::lab::common::files;
use crate::lab::common::text::{counted, printable};
use crate::lab::study::replay::{Disagreement, Replay, Step};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A file that disagrees with the rules fails the check. One that cannot be read is an error.
pub fn verify_all(paths: &[PathBuf]) -> Result<ExitCode> {
    let mut code = ExitCode::SUCCESS;
    for path in paths {
        let label =
            if paths.len() > 1 { format!("{}: ", files::name(path)) } else { String::new() };
        match verify(path) {
            Ok(summary) => {
                finish(&printable(&format!("{label}{summary}\n")))?;
            }
            Err(error) if error.is::<Disagreement>() => {
                note(format!("{error:#}"));
                code = ExitCode::FAILURE;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(code)
}

fn verify(path: &Path) -> Result<String> {
    let replay = Replay::open(path, None)?;
    if let Some(disagreement) = replay.disagreement {
        return Err(disagreement).context(files::name(path));
    }
    let is_inferred = |step: &&Step| step.answer.is_none() && step.placement.is_some();
    let inferred = replay.steps.iter().filter(is_inferred).count();
    if inferred > 0 {
        note(format!(
            "{}: for {} the text has no answer, so only the pits are checked.",
            files::name(path),
            counted(inferred as u64, "turn")
        ));
    }
    Ok(replay.summary())
}
