//! The grades' intervals, against the mean over many seeds.

use super::{Grading, Sampler};
use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Silent, Trial};
use crate::lab::common::stats::Estimate;
use crate::lab::measure::arena::Entrant;
use crate::lab::measure::judge::JudgeSource;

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
    let source = JudgeSource::of_player(judge.clone());
    let grading = Grading {
        sampler: &Sampler::new(&source, &"3x3x4-basic".parse().unwrap()).unwrap(),
        entrants,
        has_whole_games: false,
        is_enough: &|grades| grades.batches() >= 8,
    };
    let mut errors = Vec::new();
    let mut differences = Vec::new();
    for seed in 0..RUNS {
        let grades = grading.run(Trial { time: None, seed, monitor: &Silent }).unwrap();
        errors.push(grades.error(1));
        differences.push(grades.difference(1, 0));
    }
    assert_cover(&errors);
    assert_cover(&differences);
}
