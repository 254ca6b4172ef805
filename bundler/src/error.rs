//! The two kinds of error, and their exit codes.

use std::process::ExitCode;

/// The package could be read, but it or its bundle fails a check. Any other error is bad input.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CheckFailed(pub String);

pub fn exit_code(error: &anyhow::Error) -> ExitCode {
    if error.is::<CheckFailed>() {
        ExitCode::from(1)
    } else {
        ExitCode::from(2)
    }
}
