//! Bundles again whenever one of the files that went into the bundle changes.
//!
//! It polls their times. They are few, they may lie anywhere, and polling also works on the shared
//! folders where change events do not arrive.

use crate::source::Sources;
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(200);

/// Runs until the process is ended. A failed run is reported, and leaves the output as it was.
pub fn run(manifest: &Path, bundle: impl Fn(&mut Sources) -> Result<()>) -> ! {
    let mut sources = Sources::default();
    sources.exists(manifest);
    loop {
        sources.renew();
        if let Err(error) = bundle(&mut sources) {
            crate::report(&error);
        }
        while !sources.have_changed() {
            std::thread::sleep(INTERVAL);
        }
    }
}
