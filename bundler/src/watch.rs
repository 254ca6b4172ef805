//! Bundles again whenever one of the files that went into the bundle changes.
//!
//! It polls their times. They are few, they may lie anywhere, and polling also works on the shared
//! folders where change events do not arrive.

use crate::source::Sources;
use std::path::Path;
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(200);

/// Runs until the process is ended.
pub fn run(manifest: &Path, bundle: impl Fn(&mut Sources)) -> ! {
    let mut sources = Sources::default();
    sources.exists(manifest);
    loop {
        sources.renew();
        bundle(&mut sources);
        while !sources.have_changed() {
            std::thread::sleep(INTERVAL);
        }
    }
}
