//! How long a player's answers took, and how deep it searched for them.

use hdrhistogram::Histogram;
use std::time::Duration;

#[derive(Clone)]
pub struct Answers {
    /// In nanoseconds, exact to 1%. A game's first turn has a limit of its own, and is not among them.
    times: Histogram<u64>,
    pub slowest_first: Duration,
    depths: Histogram<u64>,
}

impl Default for Answers {
    fn default() -> Self {
        let empty = Histogram::new(2).expect("two digits are within its range");
        Self { times: empty.clone(), slowest_first: Duration::ZERO, depths: empty }
    }
}

impl Answers {
    pub fn add(&mut self, time: Duration, is_first: bool, depth: Option<usize>) {
        if is_first {
            self.slowest_first = self.slowest_first.max(time);
        } else {
            self.times += time.as_nanos() as u64;
        }
        if let Some(depth) = depth {
            self.depths += depth as u64;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.times += other.times;
        self.slowest_first = self.slowest_first.max(other.slowest_first);
        self.depths += other.depths;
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

    /// The mean and the greatest, if the player tells.
    pub fn depth(&self) -> Option<(f64, u64)> {
        (!self.depths.is_empty()).then(|| (self.depths.mean(), self.depths.max()))
    }
}
