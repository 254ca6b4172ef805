//! The grades' intervals, against the mean over many seeds.

use super::Grading;
use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Silent, Trial};
use crate::lab::common::stats::Estimate;
use crate::lab::measure::arena::Entrant;

const RUNS: u64 = 20;

/// The truth is the mean of all the estimates, which is over 4 times as exact as one of them.
#[track_caller]
fn assert_cover(estimates: &[Estimate]) {
    let sum: f64 = estimates.iter().map(|estimate| estimate.value.unwrap()).sum();
    let truth = sum / RUNS as f64;
    let mut missed = 0;
    let mut width = 0.0;
    for estimate in estimates {
        let high = estimate.high.unwrap();
        missed += usize::from(truth < estimate.low || high < truth);
        width += (high - estimate.low) / RUNS as f64;
    }
    // Of 20 honest intervals, more than 3 miss once in 60 times.
    assert!(missed <= 3, "{missed} miss {truth}");
    assert!(width < truth.abs(), "they say too little: {width} about {truth}");
}

#[test]
fn intervals_cover_over_many_seeds() {
    // A small network in a low pit finds positions fastest.
    let network = include_str!("../../../../tests/samples/network-2.txt").parse().unwrap();
    let judge = &Settings { network, ..Settings::shipped(Limit::Depth(0)) };
    let entrants = &[-3.0, 0.5].map(|holes| {
        let text = format!("blockout-weights 1\n[3x3]\nholes = {holes}\nlanding_height = -1");
        let weights = text.parse().unwrap();
        Entrant::ours(Settings { weights, network: Default::default(), ..judge.clone() })
    });
    let cases = &["3x3x4-basic".parse().unwrap()];
    // The first player is far better, so as a side effect each run ends after its first round.
    let grading = Grading { judge, cases, entrants, is_side_effect: true };
    let mut errors = Vec::new();
    let mut differences = Vec::new();
    let mut ratios = Vec::new();
    for seed in 0..RUNS {
        let grades = grading.run(Trial { time: None, seed, monitor: &Silent }).unwrap();
        errors.push(grades.error(None, 1));
        differences.push(grades.difference(None, 1, 0));
        ratios.push(grades.compare(None, 1, 0).ratio);
    }
    assert_cover(&errors);
    assert_cover(&differences);
    assert_cover(&ratios);
}
