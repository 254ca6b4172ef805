//! Time management.

use std::time::{Duration, Instant};

/// How long the bot thinks, from the arrival of a turn's first line. CodinGame allows 150 ms; the
/// rest is for its stalls of up to 20 ms, and for the last step of the search in a slow build.
pub const TURN_BUDGET: Duration = Duration::from_millis(100);

/// The time since the turn began. Tests replace it.
pub trait Clock {
    fn elapsed(&self) -> Duration;
}

impl Clock for Instant {
    fn elapsed(&self) -> Duration {
        Instant::elapsed(self)
    }
}

/// What ends the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time(Duration),
    /// So many unknown blocks ahead, whatever the clock says.
    #[cfg_attr(not(feature = "lab"), allow(dead_code))] // The upload always uses the clock.
    Depth(usize),
}

impl Limit {
    pub fn is_up(self, clock: &dyn Clock) -> bool {
        matches!(self, Self::Time(budget) if clock.elapsed() >= budget)
    }
}
