//! DAgger (Ross et al., 2011): each fit plays, and the next one also learns from the positions that
//! it got into.

use super::{Dataset, Fit, Limits};
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::grade::Sampler;

const ROUNDS: u64 = 5;

/// Fits round after round, as long as the monitor allows. `None` if not even one was finished.
pub fn learn(
    sampler: &Sampler,
    limits: &Limits,
    seed: u64,
    monitor: &dyn Monitor,
) -> Option<(Dataset, Fit)> {
    let mut dataset = Dataset::default();
    let mut fit: Option<Fit> = None;
    for round in 0..ROUNDS {
        dataset.gather(sampler, fit.as_ref().map(|fit| &fit.weights), seed, round, monitor);
        if dataset.examples.is_empty() {
            break;
        }
        fit = Some(Fit::new(&dataset, limits, fit.as_ref()));
        if monitor.should_stop() {
            break;
        }
    }
    Some((dataset, fit?))
}
