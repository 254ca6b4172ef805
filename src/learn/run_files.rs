//! The files of one learning run.

use super::checkpoint::Checkpoint;
use super::learner::Learner;
use crate::files::{self, upload, Lock, Output};
use crate::monitor::Monitor;
use crate::plot::SIGNATURE;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The output, and unless that is a stream, the files beside it. All are checked before the work starts.
pub struct RunFiles {
    pub output: Output,
    pub last: Option<Output>,
    curve: Option<Output>,
    pub checkpoint: Option<PathBuf>,
    _lock: Option<Lock>,
}

impl RunFiles {
    pub fn open(path: &Path) -> Result<Self> {
        let output = Output::open(path)?;
        let _lock = Lock::take(&output)?;
        let [last, curve, checkpoint] = ["last", "svg", "checkpoint"].map(|ending| {
            output.is_file().then(|| Output::open(&files::companion(path, ending))).transpose()
        });
        let mut curve = curve?;
        curve.iter_mut().for_each(|curve| curve.adopt_if(|svg| svg.starts_with(SIGNATURE)));
        Ok(Self { output, last: last?, curve, checkpoint: checkpoint?.map(|it| it.path), _lock })
    }

    /// What the output holds. In place of a missing file of the upload, the shipped one plays.
    pub fn held(&self) -> Option<String> {
        let mut uploads = [&upload::WEIGHTS, &upload::NETWORK].into_iter();
        let shipped = uploads.find(|it| files::is_same_file(Path::new(it.path), &self.output.path));
        self.output.read(upload::MAX_MIB).or(shipped.map(|it| it.shipped.into()))
    }

    pub fn is_last(&self, path: &Path) -> bool {
        self.last.as_ref().is_some_and(|last| files::is_same_file(&last.path, path))
    }

    /// Beside a stream there is no place for a candidate, so it goes among the temporary files.
    pub fn keep(&mut self, candidate: String, monitor: &dyn Monitor) -> Result<PathBuf> {
        let Some(last) = &mut self.last else {
            let (_, path) =
                tempfile::Builder::new().prefix("blockout-").suffix(".last").tempfile()?.keep()?;
            return Ok(files::replace(&path, &candidate).map(|()| path)?);
        };
        last.write(candidate, monitor)?;
        Ok(last.path.clone())
    }

    pub fn save<L: Learner>(
        &mut self,
        checkpoint: &Checkpoint,
        state: &impl serde::Serialize,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let Some((path, curve)) = self.checkpoint.as_ref().zip(self.curve.as_mut()) else {
            return Ok(());
        };
        files::replace(path, &checkpoint.to_json::<L>(state))
            .with_context(|| format!("cannot write {}", path.display()))?;
        if !checkpoint.curves.is_empty() {
            curve.write(checkpoint.curves.to_svg(L::MEASURE)?, monitor)?;
        }
        Ok(())
    }
}
