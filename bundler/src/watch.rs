//! Bundles again whenever one of the files that went into the bundle changes.
//!
//! It polls their times. They are few, they may lie anywhere, and polling also works on the shared
//! folders where change events do not arrive.

use crate::source::Sources;
use std::path::Path;
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub fn forever(manifest: &Path, bundle_once: impl Fn(&mut Sources)) -> ! {
    let mut sources = Sources::default();
    sources.watch(manifest);
    loop {
        sources.start_again();
        bundle_once(&mut sources);
        while !sources.have_changed() {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
