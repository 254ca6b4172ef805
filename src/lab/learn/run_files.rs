//! The files of one learning run.

use super::checkpoint::Checkpoint;
use super::learner::Learner;
use crate::game::words::trim;
use crate::lab::common::files::{self, upload, Lock, Output};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::plot::SIGNATURE;
use crate::lab::common::random::checksum;
use crate::lab::learn::gate::Subject;
use anyhow::{anyhow, Context, Result};
use std::path::{Path, PathBuf};

/// The output and the files beside it. All are checked before the work starts.
pub struct RunFiles {
    pub output: Output,
    /// `None` if the output is a stream, such as standard output.
    companions: Option<Companions>,
    _lock: Option<Lock>,
}

struct Companions {
    /// Holds the candidate until the output takes it.
    last: Output,
    curve: Output,
    checkpoint: PathBuf,
}

impl RunFiles {
    pub fn open(path: &Path) -> Result<Self> {
        let output = Output::open(path)?;
        let _lock = Lock::take(&output)?;
        let mut companions = None;
        if output.is_file() {
            let open = |ending| Output::open(&files::companion(path, ending));
            let mut curve = open("svg")?;
            curve.adopt_if(|svg| svg.starts_with(SIGNATURE));
            let checkpoint = open("checkpoint")?.path;
            companions = Some(Companions { last: open("last")?, curve, checkpoint });
        }
        Ok(Self { output, companions, _lock })
    }

    /// What the output holds, unless that is nothing. In place of a missing file of the upload, the
    /// shipped one plays. An output that cannot be read is an error, as it may hold the best
    /// result.
    pub fn read_output<S: Subject>(&self, subject: &S) -> Result<Option<S::Content>> {
        let path = &self.output.path;
        let mut text = String::new();
        if self.output.is_file() && path.exists() {
            text = files::read_text(path, upload::MAX_MIB)?;
        }
        if trim(&text).is_empty() {
            let Some(file) = upload::UploadFile::at(path) else { return Ok(None) };
            text = file.shipped.into();
        }
        let content = subject.read(&text).map_err(|cause| {
            let advice = "The result must beat this output, so mend it or choose another";
            anyhow!("{}: {cause:#}\n{advice}.", path.display())
        })?;
        Ok(Some(content))
    }

    pub fn is_last(&self, path: &Path) -> bool {
        self.companions.as_ref().is_some_and(|own| files::is_same_file(&own.last.path, path))
    }

    /// Lets a resumed run replace its own earlier candidate, which has this checksum, with no copy.
    pub fn adopt_last(&mut self, own_checksum: Option<u64>) {
        if let Some(companions) = &mut self.companions {
            companions.last.adopt_if(|text| own_checksum == Some(checksum(text.as_bytes())));
        }
    }

    /// Saves a candidate, and returns where. Beside a stream it goes among the temporary files.
    pub fn keep(&mut self, candidate: String, monitor: &dyn Monitor) -> Result<PathBuf> {
        if let Some(Companions { last, .. }) = &mut self.companions {
            last.write(candidate, monitor)?;
            return Ok(last.path.clone());
        }
        let temporary = tempfile::Builder::new().prefix("blockout-").suffix(".last").tempfile()?;
        let (_, path) = temporary.keep()?;
        files::replace(&path, &candidate)?;
        Ok(path)
    }

    pub fn existing_checkpoint(&self) -> Option<PathBuf> {
        let path = self.companions.as_ref().map(|companions| companions.checkpoint.clone());
        path.filter(|path| path.exists())
    }

    /// Whether the checkpoint has come no further than the candidate that is saved beside it.
    pub fn is_checkpoint_of_last(&self) -> bool {
        let Some(Companions { last, checkpoint, .. }) = &self.companions else { return false };
        let Ok(candidate) = std::fs::read(&last.path) else { return false };
        Checkpoint::saved_candidate(checkpoint) == Some(checksum(&candidate))
    }

    pub fn delete_checkpoint(&self) -> Result<()> {
        if let Some(path) = self.existing_checkpoint() {
            std::fs::remove_file(path)?;
        }
        Ok(())
    }

    /// Writes the checkpoint and the learning curve.
    pub fn save<L: Learner>(
        &mut self,
        checkpoint: &Checkpoint,
        state: &impl serde::Serialize,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let Some(Companions { curve, checkpoint: path, .. }) = &mut self.companions else {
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
