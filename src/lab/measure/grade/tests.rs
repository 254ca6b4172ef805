use super::Grading;
use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Silent, Trial};
use crate::lab::common::stats::Estimate;
use crate::lab::measure::arena::Entrant;

/// The truth is the mean over all seeds, which is over 4 times as exact as one of them.
#[test]
fn intervals_cover_over_many_seeds() {
    const RUNS: u64 = 20;
    // A small network in a low pit finds positions fastest.
    let network = include_str!("../../../../tests/samples/network-2.txt").parse().unwrap();
    let judge = &Settings { network, ..Settings::shipped(Limit::Depth(0)) };
    let entrants = &[0.5, -3.0].map(|holes| {
        let weights = format!("blockout-weights 1\n[3x3]\nholes = {holes}\nlanding_height = -1")
            .parse()
            .unwrap();
        Entrant::ours(Settings { weights, network: Default::default(), ..judge.clone() })
    });
    let grading = Grading {
        judge,
        cases: &["3x3x4-basic".parse().unwrap()],
        entrants,
        is_side_effect: false,
    };
    let mut figures = [(); 3].map(|()| Vec::<Estimate>::new());
    for seed in 0..RUNS {
        let grades = grading.run(Trial { time: None, seed, monitor: &Silent }).unwrap();
        figures[0].push(grades.error(None, 0));
        figures[1].push(grades.difference(None, 0, 1));
        figures[2].push(grades.compare(None, 0, 1).ratio);
    }
    for estimates in figures {
        let truth = estimates.iter().map(|it| it.value.unwrap()).sum::<f64>() / RUNS as f64;
        let missed =
            estimates.iter().filter(|it| truth < it.low || it.high.unwrap() < truth).count();
        // Of 20 honest intervals, more than 3 miss once in 60 times.
        assert!(missed <= 3, "{missed} miss {truth}");
        let width = estimates.iter().map(|it| it.high.unwrap() - it.low).sum::<f64>() / RUNS as f64;
        assert!(width < truth.abs(), "they say too little: {width} about {truth}");
    }
}
