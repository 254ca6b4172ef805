//! How long work reports to whoever started it, and learns that it should stop.

use std::time::{Duration, Instant};

pub trait Monitor: Sync {
    /// Whether the work should end now, in good order.
    fn should_stop(&self) -> bool {
        false
    }

    /// `done` runs from 0 to 1.
    fn progress(&self, _done: f64, _status: String) {}

    /// A line that the user should see.
    fn note(&self, _message: String) {}
}

/// Never stops the work, and shows nothing.
pub struct Silent;

impl Monitor for Silent {}

/// Another monitor, which also stops the work at a deadline.
pub struct Until<'a> {
    pub deadline: Option<Instant>,
    pub outer: &'a dyn Monitor,
}

impl<'a> Until<'a> {
    /// Stops the work `time` from now. With no time, only `outer` stops it.
    pub fn after(time: Option<Duration>, outer: &'a dyn Monitor) -> Self {
        Self { deadline: time.map(|time| Instant::now() + time), outer }
    }
}

impl Monitor for Until<'_> {
    fn should_stop(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline) || self.outer.should_stop()
    }

    fn note(&self, message: String) {
        self.outer.note(message);
    }
}

/// The monitor of one part of some work, which shows its progress as that of the whole.
pub struct Part<'a> {
    /// The share of the whole that comes before it, and its own.
    pub from: f64,
    pub share: f64,
    pub outer: &'a dyn Monitor,
}

impl Monitor for Part<'_> {
    fn should_stop(&self) -> bool {
        self.outer.should_stop()
    }

    fn progress(&self, done: f64, status: String) {
        self.outer.progress(self.from + self.share * done.min(1.0), status);
    }

    fn note(&self, message: String) {
        self.outer.note(message);
    }
}

/// What a measurement may spend, and the random numbers that are its own.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    /// With no time, a measurement takes a fixed number of samples, and so repeats exactly.
    pub time: Option<Duration>,
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

impl<'a> Trial<'a> {
    /// A monitor that stops the work once the trial's time, counted from now, is up.
    pub fn until(&self) -> Until<'a> {
        Until::after(self.time, self.monitor)
    }
}
