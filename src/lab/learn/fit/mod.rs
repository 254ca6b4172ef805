//! Fits the heuristic to the network's ranking of moves, as chess engines fit an evaluation to
//! graded positions (Texel tuning). It needs no games, so it takes seconds.

mod lessons;
mod newton;
mod sharpen;

pub use lessons::Lessons;
pub use newton::{Fit, Limits, FREE};

use crate::lab::common::monitor::Monitor;
use crate::lab::measure::grade::Sampler;

/// Rounds of DAgger: from the second on, the positions are those that the student gets into.
const ROUNDS: u64 = 5;

/// Fits round after round, as long as the monitor allows. `None` if not even one was finished.
pub fn learn(
    sampler: &Sampler,
    limits: &Limits,
    seed: u64,
    monitor: &dyn Monitor,
) -> Option<(Lessons, Fit)> {
    let mut lessons = Lessons::default();
    let mut fit: Option<Fit> = None;
    for round in 0..ROUNDS {
        lessons.gather(sampler, fit.as_ref().map(|fit| &fit.weights), seed, round, monitor);
        if lessons.0.is_empty() {
            break;
        }
        fit = Some(Fit::new(&lessons, limits, fit.as_ref()));
        if monitor.should_stop() {
            break;
        }
    }
    Some((lessons, fit?))
}
