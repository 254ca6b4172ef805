//! How much of the time of scoring each feature takes.

use crate::bot::evaluator::heuristic::{Heuristic, Weights, FEATURE_COUNT};
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::{Case, Position, Simulator};
use statrs::statistics::{Data, Median};
use std::time::Instant;

const POSITIONS: usize = 200;
const POSITIONS_PER_BATCH: usize = 8;

/// Each of the `features`' share of the time, when they and those that weigh in `own` are scored.
///
/// Each feature is timed alone, against scoring with no feature. The two take turns on a few
/// positions at a time, so that noise hits them alike, and the median of their ratios counts.
pub fn time_shares(
    case: &Case,
    own: &Weights,
    features: &[usize],
    monitor: &dyn Monitor,
) -> Vec<f64> {
    let simulator = Simulator::new(case);
    let positions = simulator.positions(&mut Heuristic::new(own), POSITIONS);
    let is_timed = |feature: &usize| own[*feature] != 0.0 || features.contains(feature);
    let mut ratios = vec![Vec::new(); FEATURE_COUNT];
    for batch in positions.chunks(POSITIONS_PER_BATCH).cycle() {
        for feature in (0..FEATURE_COUNT).filter(is_timed) {
            let mut heuristic = Heuristic::only(feature);
            heuristic.weights[feature] = 0;
            let without = seconds_to_score(&mut heuristic, &simulator, batch);
            heuristic.weights[feature] = 1;
            let with = seconds_to_score(&mut heuristic, &simulator, batch);
            ratios[feature].push(with / without.max(1e-9));
        }
        if monitor.should_stop() {
            break;
        }
    }
    shares_of(ratios, features)
}

/// `ratios` has each feature's times, as multiples of the time with no feature.
fn shares_of(ratios: Vec<Vec<f64>>, features: &[usize]) -> Vec<f64> {
    // In units of the time with no feature. A feature that was not timed has no median, and costs
    // 0.
    let cost_of = |ratios: Vec<f64>| (Data::new(ratios).median() - 1.0).max(0.0);
    let costs: Vec<f64> = ratios.into_iter().map(cost_of).collect();
    let total = 1.0 + costs.iter().sum::<f64>();
    features.iter().map(|&feature| costs[feature] / total).collect()
}

fn seconds_to_score(heuristic: &mut Heuristic, simulator: &Simulator, batch: &[Position]) -> f64 {
    let mut score_batch = || {
        for Position { pit, block } in batch {
            std::hint::black_box(heuristic.score_all(pit, &simulator.blocks[*block]));
        }
    };
    // The first run only trains the caches and the branch predictor.
    score_batch();
    let started = Instant::now();
    score_batch();
    started.elapsed().as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_follows_the_median_ratio_whatever_the_stalls() {
        let stalled_once = vec![1.75, 90.0, 1.75];
        let light = vec![1.25, 1.25, 0.1];
        let lost_in_noise = vec![0.99];
        let ratios = vec![stalled_once, light, lost_in_noise, Vec::new()];
        assert_eq!(shares_of(ratios, &[1, 0, 2, 3]), [0.125, 0.375, 0.0, 0.0]);
    }
}
