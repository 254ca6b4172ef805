//! The estimator against pits so small that the chance to lose can be computed exactly.

use super::summary::Replicas;
use super::*;
use crate::bot::evaluator::heuristic::{Heuristic, WeightsFile};
use crate::bot::ranking::best_move;
use crate::game::Pit;
use crate::lab::common::monitor::Silent;
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::{Estimate, Verdict};
use crate::lab::measure::arena::{Case, Simulator};
use std::collections::BTreeMap;

const TURNS: u64 = 20;

/// A pit, and the chance that a game has come to it.
struct Reached {
    pit: Pit,
    chance: f64,
}

/// Dynamic programming over the distribution of pits.
fn exact_loss_chance(simulator: &Simulator, heuristic: &mut Heuristic) -> f64 {
    let mut pits = vec![Reached { pit: Pit::empty(simulator.case.size), chance: 1.0 }];
    let mut lost = 0.0;
    let mut ranked = Vec::new();
    for _ in 0..TURNS {
        let mut next = BTreeMap::new();
        for Reached { pit, chance } in pits {
            let chance = chance / simulator.blocks.len() as f64;
            for moves in &simulator.blocks {
                let Some(best) = best_move(heuristic, &pit, moves, &mut ranked) else {
                    lost += chance;
                    continue;
                };
                let after = moves.after(&pit, best.placement);
                let unreached = Reached { pit: after, chance: 0.0 };
                next.entry(after.layers().to_vec()).or_insert(unreached).chance += chance;
            }
        }
        pits = next.into_values().collect();
    }
    lost
}

/// How much is played for one estimate.
#[derive(Clone, Copy)]
struct Effort {
    walkers: u32,
    replicas: usize,
}

fn estimate(simulator: &Simulator, heuristic: &mut Heuristic, effort: Effort, seed: u64) -> Risk {
    let danger = [Danger::Shape, Danger::Volume][seed as usize % 2];
    let usual = Splitting::for_game(TURNS, effort.walkers, danger);
    let splitting = Splitting { horizon: TURNS, ..usual };
    let random = &mut random_stream(seed, 0);
    let mut replicas = Vec::new();
    for _ in 0..effort.replicas {
        let mut policy = Direct::new(simulator, heuristic, 0);
        replicas.extend(policy.replica(splitting, None, random, &Silent, &mut |_| {}));
    }
    Replicas(replicas).risk()
}

/// Asserts that the estimates are unbiased, and that at most `most_misses` of them miss.
#[track_caller]
fn assert_honest(case: &str, effort: Effort, runs: u64, most_misses: u64) {
    let text = "blockout-weights 1\n[2x2]\nholes = -4\nlanding_height = -1\nslopes = -0.3";
    let weights: WeightsFile = text.parse().unwrap();
    let simulator = Simulator::new(&case.parse().unwrap());
    let heuristic = &mut Heuristic::new(weights.weights(simulator.case.size, None));
    let exact = exact_loss_chance(&simulator, heuristic);
    let mut agreed = 0;
    let mut missed = 0;
    let mut mean = 0.0;
    for seed in 0..runs {
        let risk = estimate(&simulator, heuristic, effort, seed);
        let is_too_high = exact < risk.loss_chance.low;
        let is_too_low = risk.at_most.is_some_and(|most| most < exact);
        agreed += u64::from(risk.reliability == Reliability::Agree);
        missed += u64::from(is_too_high || is_too_low);
        mean += risk.loss_chance.value.unwrap_or(0.0) / runs as f64;
    }
    assert!(agreed >= runs / 3, "{case}: the replicas of {agreed} runs agree");
    assert!(missed <= most_misses, "{case}: {missed} miss {exact}");
    assert!((mean / exact - 1.0).abs() < 0.12, "{case}: {mean} against {exact}");
}

#[test]
fn intervals_miss_an_exact_chance_about_as_often_as_they_claim() {
    for case in [
        "0;2 7 2;1 1 1 #;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...",
        "0;3 3 2;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...",
        "4x1x5-classic",
    ] {
        // Of 60 honest intervals, more than 8 miss once in 350 times.
        assert_honest(case, Effort { walkers: 4, replicas: 12 }, 60, 8);
    }
}

/// The chance is 4e-10. One of the two measures is too blind here for its replicas to agree.
#[test]
fn intervals_and_rough_bounds_hold_a_tiny_chance_too() {
    let case = "0;2 16 2;1 1 1 #;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...";
    // Of 30 honest intervals, more than 5 miss once in 300 times.
    assert_honest(case, Effort { walkers: DEFAULT_WALKERS, replicas: 20 }, 30, 5);
}

/// Replicas with these chances, which all rise to some level with the chance `climb`.
fn replicas(chances: &[f64], climb: f64) -> Replicas {
    let replica = |&loss_chance: &f64| {
        let climbs =
            [std::array::from_fn(|level| if level == 5 { climb } else { loss_chance } as f32); 2];
        Replica { loss_chance, loss_rate: loss_chance / 200.0, climbs }
    };
    Replicas(chances.iter().map(replica).collect())
}

const SOUND: [f64; 4] = [2e-9, 2e-9, 1e-9, 2e-9];
const BLIND: [f64; 6] = [1e-9, 2e-9, 1e-8, 3e-5, 4e-9, 2e-7];

#[test]
fn replicas_that_disagree_have_only_a_rough_bound() {
    let blind = replicas(&BLIND, 0.0).risk();
    assert_eq!((blind.reliability, blind.loss_chance.high), (Reliability::Disagree, None));
    assert!(blind.blocks_per_loss.low == 0.0 && blind.at_most.unwrap() > 30.0 * 3e-5);
    assert_eq!(replicas(&SOUND, 0.0).risk().reliability, Reliability::Agree);
    assert_eq!(replicas(&[1e-9; 3], 0.0).risk().reliability, Reliability::TooFew);
    let unbeaten = replicas(&[0.0; 9], 0.0).risk();
    assert_eq!((unbeaten.reliability, unbeaten.loss_chance.value), (Reliability::NoLoss, None));
}

#[test]
fn a_ratio_and_a_total_inherit_the_doubt_of_their_parts() {
    let sound = replicas(&SOUND, 0.0);
    let riskier = replicas(&SOUND.map(|chance| chance * 9.0), 0.0);
    assert_eq!(sound.compare(&riskier).verdict(), Verdict::Better);
    for doubtful in [replicas(&BLIND, 0.0), replicas(&[1e-3; 3], 0.0), replicas(&[0.0; 9], 0.0)] {
        assert_eq!(sound.compare(&doubtful).verdict(), Verdict::NotShown);
        assert_eq!(doubtful.compare(&sound).verdict(), Verdict::NotShown);
        assert!(failure(&sound, &doubtful).high.unwrap() > 1e-3);
    }
    assert_eq!(replicas(&[0.0; 9], 1e-14).compare(&sound).verdict(), Verdict::Better);
    let total = failure(&sound, &replicas(&[0.0; 9], 1e-11));
    assert!((total.value.unwrap() / (13.0 * 1.75e-9) - 1.0).abs() < 1e-6, "{total}");
    let with_a_safer_case = failure(&sound, &replicas(&[0.0; 9], 1e-14));
    assert!(total.high.unwrap() > with_a_safer_case.high.unwrap() + 4e-10, "{total}");
}

/// The chance that a submission fails, with the same risk in every kind but the last.
fn failure(usual: &Replicas, last: &Replicas) -> Estimate {
    let mut risks = [usual.risk(); 8];
    risks[7] = last.risk();
    Submission::of(&Case::official_kinds(), &risks).unwrap().failure
}
