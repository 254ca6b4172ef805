//! Keeps two runs from writing one file.

use super::input::companion;
use super::output::{cannot_write, Output};
use anyhow::{bail, Context, Result};
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

/// Keeps other runs off an output. The system frees it however this process ends.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` for an output that is no file, and so needs no lock.
    pub fn take(output: &Output) -> Result<Option<Self>> {
        let Some(target) = output.file() else { return Ok(None) };
        let path = companion(target, "lock");
        let file = File::options()
            .append(true)
            .create(true)
            .open(&path)
            .with_context(|| cannot_write(&path))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!(
                "another run is writing {}; wait for it, or choose another file",
                output.path.display()
            );
        }
        Ok(Some(Self { path, _file: file }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // If it stays, it is only an empty file.
        let _ = fs::remove_file(&self.path);
    }
}
