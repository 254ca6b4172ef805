//! Ctrl-C as a request to stop, so that long runs can end in good order.

use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn listen() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(request)
}

pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
