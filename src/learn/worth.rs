//! What each of the heuristic's features is worth, by ablation: play without it, and measure.

use crate::arena::referee::TURNS_TO_WIN;
use crate::arena::{Case, Entrant, Simulator};
use crate::bot::evaluator::heuristic::{Heuristic, Weights, FEATURE_COUNT};
use crate::bot::settings::Settings;
use crate::monitor::{Monitor, Until};
use crate::risk::{Danger, Splitting, Survey};
use crate::stats::Estimate;
use anyhow::Result;
use std::time::{Duration, Instant};

const WALKERS: u32 = 8;
const TIMED_POSITIONS: usize = 200;
/// The share of the budget that goes into timing. One feature is only a few percent of the time.
const TIMING_SHARE: f64 = 0.1;

pub struct Worth {
    pub feature: usize,
    pub weight: f64,
    /// Blocks per loss without it, over those with it. The other weights are not tuned again.
    pub strength_without: Estimate,
    /// The share of the scoring time that goes without it.
    pub time_share: f64,
}

/// One for each feature that has a weight.
pub fn measure(
    case: &Case,
    player: &Settings,
    time: Duration,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<Worth>> {
    let weights = *player.weights.weights(case.size, Some(&case.set));
    let features: Vec<usize> =
        (0..FEATURE_COUNT).filter(|&feature| weights[feature] != 0.0).collect();
    let mut variants = vec![weights];
    for &feature in &features {
        variants
            .push(std::array::from_fn(|other| if other == feature { 0.0 } else { weights[other] }));
    }
    let start = Instant::now();
    let timing = Until { deadline: start.checked_add(time.mul_f64(TIMING_SHARE)), outer: monitor };
    let times = scoring_times(case, &variants, &timing);
    let mut entrants = Vec::new();
    for &variant in &variants {
        let mut player = player.clone();
        player.weights.set_weights(case.size, &case.set, variant);
        entrants.push(Entrant::in_process(String::new(), move || player.clone().into_agent()));
    }
    let survey = Survey {
        cases: vec![case.clone()],
        guides: vec![player.clone(); entrants.len()],
        entrants,
        splitting: Splitting::for_game(TURNS_TO_WIN, WALKERS, Danger::Shape),
        replicas: None,
        time: Some(time.saturating_sub(start.elapsed())),
        seed,
        keeps_games: false,
    };
    let findings = survey.run(monitor)?.remove(0);
    let mut worths = Vec::new();
    for (variant, feature) in (1..).zip(features) {
        let strength_without = findings[variant].replicas.ratio(&findings[0].replicas);
        let time_share = 1.0 - times[variant] / times[0];
        worths.push(Worth { feature, weight: weights[feature], strength_without, time_share });
    }
    Ok(worths)
}

/// Each variant's fastest time for the same positions. They take turns, so noise hits them alike.
fn scoring_times(case: &Case, variants: &[Weights], monitor: &dyn Monitor) -> Vec<f64> {
    let simulator = Simulator::new(case);
    let positions = simulator.positions(&mut Heuristic::new(&variants[0]), TIMED_POSITIONS);
    let mut fastest = vec![f64::INFINITY; variants.len()];
    loop {
        for (variant, fastest) in variants.iter().zip(&mut fastest) {
            let mut heuristic = Heuristic::new(variant);
            let start = Instant::now();
            for (pit, block) in &positions {
                std::hint::black_box(heuristic.score_all(pit, &simulator.blocks[*block]));
            }
            *fastest = fastest.min(start.elapsed().as_secs_f64());
        }
        if monitor.should_stop() {
            return fastest;
        }
    }
}
