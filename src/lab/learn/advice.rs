//! What a user should do after a learning run.

use super::gate::Ruling;
use crate::lab::common::files;
use crate::lab::common::files::upload::{self, UploadFile};
use std::path::Path;
use std::time::Duration;

/// What a run starts from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin<'a> {
    /// The file that the upload is made of.
    Upload,
    Zero,
    File(&'a Path),
}

/// How a result that the gate took gets into the upload.
pub enum UploadStep {
    /// It is where it belongs, or in no file.
    Nothing,
    /// It is in the upload's file, so only the bundler is left to run.
    Bundle,
    /// It must first beat what the upload's file holds.
    TestAgainstUpload,
    CopyAndBundle,
    /// Outside a clone no upload can be made, but the tools play with the folder's file.
    CopyIntoFolder,
}

/// The time for another try, after a run that gained nothing.
pub fn time_to_retry(run_time: Duration) -> Duration {
    4 * run_time
}

/// The time for a run that only tests the candidate, after a run that could not judge it. That is
/// at least about twice what the gate had.
pub fn time_to_judge(ruling: &Ruling, run_time: Option<Duration>) -> Duration {
    ruling.time_needed.max(2 * run_time.unwrap_or_default() / 3)
}

/// Whether the same command would resume an interrupted run.
pub fn can_resume(output: &Path) -> bool {
    files::companion(output, "checkpoint").is_file()
}

/// Unless a result has met the upload's own file, as its start or as its output, it goes through
/// the gate once more.
pub fn upload_step(file: &UploadFile, origin: Origin, output: &Path) -> UploadStep {
    if !output.is_file() {
        return UploadStep::Nothing;
    }
    let target = Path::new(file.path);
    if files::is_same_file(output, target) {
        return if upload::is_in_clone() { UploadStep::Bundle } else { UploadStep::Nothing };
    }
    let has_met_target = match origin {
        Origin::Upload => true,
        Origin::Zero => false,
        Origin::File(start) => files::is_same_file(start, target),
    };
    let is_target_foreign = target.exists() && !file.is_in_folder();
    if !has_met_target || is_target_foreign {
        UploadStep::TestAgainstUpload
    } else if upload::is_in_clone() {
        UploadStep::CopyAndBundle
    } else {
        UploadStep::CopyIntoFolder
    }
}
