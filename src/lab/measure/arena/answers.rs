//! How long a player's answers took, and how deep it searched for them.

use hdrhistogram::Histogram;
use std::time::Duration;

#[derive(Clone)]
pub struct Answers {
    /// In nanoseconds, exact to 1%. A game's first turn has a limit of its own, and is not among
    /// them.
    times: Histogram<u64>,
    pub slowest_first: Duration,
    depths: Histogram<u64>,
}

#[derive(serde::Serialize)]
pub struct DepthReached {
    pub mean: f64,
    pub max: u64,
}

impl Default for Answers {
    fn default() -> Self {
        let empty = Histogram::new(2).expect("two digits are within its range");
        Self { times: empty.clone(), slowest_first: Duration::ZERO, depths: empty }
    }
}

impl Answers {
    pub fn add_first_time(&mut self, time: Duration) {
        self.slowest_first = self.slowest_first.max(time);
    }

    pub fn add_later_time(&mut self, time: Duration) {
        self.times += time.as_nanos() as u64;
    }

    pub fn add_depth(&mut self, depth: usize) {
        self.depths += depth as u64;
    }

    pub fn merge(&mut self, other: Self) {
        self.times += other.times;
        self.slowest_first = self.slowest_first.max(other.slowest_first);
        self.depths += other.depths;
    }

    /// `None` before any game's second turn.
    pub fn mean(&self) -> Option<Duration> {
        if self.times.is_empty() {
            return None;
        }
        Some(Duration::from_nanos(self.times.mean() as u64))
    }

    pub fn median_ms(&self) -> f64 {
        self.times.value_at_quantile(0.5) as f64 / 1e6
    }

    pub fn slowest_ms(&self) -> f64 {
        self.times.max() as f64 / 1e6
    }

    /// The share of the answers that took longer.
    pub fn share_over(&self, time: Duration) -> f64 {
        if self.times.is_empty() {
            return 0.0;
        }
        1.0 - self.times.quantile_below(time.as_nanos() as u64)
    }

    /// `None` unless the player tells how deep it searched.
    pub fn depth(&self) -> Option<DepthReached> {
        if self.depths.is_empty() {
            return None;
        }
        Some(DepthReached { mean: self.depths.mean(), max: self.depths.max() })
    }
}
