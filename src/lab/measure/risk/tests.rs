//! The estimator against pits so small that the chance to lose can be computed exactly.

use super::summary::Replicas;
use super::*;
use crate::bot::evaluator::heuristic::{Heuristic, WeightsFile};
use crate::bot::ranking::best_move;
use crate::game::Pit;
use crate::lab::common::monitor::Silent;
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::Verdict;
use crate::lab::measure::arena::Simulator;
use std::collections::BTreeMap;

const TURNS: u64 = 20;

/// Dynamic programming over the distribution of pits.
fn exact_loss_chance(simulator: &Simulator, heuristic: &mut Heuristic) -> f64 {
    let mut pits = BTreeMap::from([(Vec::new(), (Pit::empty(simulator.case.size), 1.0))]);
    let mut lost = 0.0;
    for _ in 0..TURNS {
        let mut next = BTreeMap::new();
        for (pit, chance) in pits.into_values() {
            let chance = chance / simulator.blocks.len() as f64;
            for moves in &simulator.blocks {
                let Some(best) = best_move(heuristic, &pit, moves, &mut Vec::new()) else {
                    lost += chance;
                    continue;
                };
                let after = moves.after(&pit, best.placement);
                next.entry(after.layers().to_vec()).or_insert((after, 0.0)).1 += chance;
            }
        }
        pits = next;
    }
    lost
}

#[test]
fn intervals_and_bounds_miss_an_exact_chance_about_as_often_as_they_claim() {
    const RUNS: u64 = 60;
    let weights: WeightsFile =
        "blockout-weights 1\n[2x2]\nholes = -4\nlanding_height = -1\nslopes = -0.3"
            .parse()
            .unwrap();
    for case in [
        "0;2 16 2;1 1 1 #;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...",
        "0;2 7 2;1 1 1 #;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...",
        "0;3 3 2;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...",
        "4x1x6-classic",
    ] {
        let simulator = Simulator::new(&case.parse().unwrap());
        let heuristic = &mut Heuristic::new(weights.weights(simulator.case.size, None));
        let exact = exact_loss_chance(&simulator, heuristic);
        let mut agreed = 0;
        let mut missed = 0;
        let mut mean = 0.0;
        for seed in 0..RUNS {
            let danger = [Danger::Shape, Danger::Volume][seed as usize % 2];
            let splitting =
                Splitting { horizon: TURNS, ..Splitting::for_game(TURNS, DEFAULT_WALKERS, danger) };
            let random = &mut random_stream(seed, 0);
            let replica = |_| {
                Direct::new(&simulator, heuristic, 0).replica(
                    splitting,
                    None,
                    random,
                    &Silent,
                    &mut |_| {},
                )
            };
            let risk = Replicas((0..20).filter_map(replica).collect()).risk();
            agreed += u64::from(risk.reliability == Reliability::Agree);
            missed += u64::from(
                exact < risk.loss_chance.low || risk.at_most.is_some_and(|most| most < exact),
            );
            mean += risk.loss_chance.value.unwrap_or(0.0) / RUNS as f64;
        }
        // Of 60 honest intervals, more than 8 miss once in 350 times.
        // In the first pit, one of the two measures is too blind for its replicas to agree.
        assert!(agreed >= RUNS / 3 && missed <= 8, "{case}: {missed} of {agreed} miss {exact}");
        assert!((mean / exact - 1.0).abs() < 0.12, "{case}: {mean} against {exact}");
    }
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
    assert_eq!(sound.compare(&replicas(&SOUND.map(|it| it * 9.0), 0.0)).verdict(), Verdict::Better);
    for doubtful in [replicas(&BLIND, 0.0), replicas(&[1e-3; 3], 0.0), replicas(&[0.0; 9], 0.0)] {
        assert_eq!(sound.compare(&doubtful).verdict(), Verdict::NotShown);
        assert_eq!(doubtful.compare(&sound).verdict(), Verdict::NotShown);
        assert_eq!(Risk::any_loss(&[(sound.risk(), 2), (doubtful.risk(), 1)]).high, None);
    }
    assert_eq!(replicas(&[0.0; 9], 1e-14).compare(&sound).verdict(), Verdict::Better);
    let total = Risk::any_loss(&[(sound.risk(), 2), (replicas(&[0.0; 9], 1e-11).risk(), 2)]);
    assert!((total.value.unwrap() / 3.5e-9 - 1.0).abs() < 1e-6, "{total}");
    assert!(
        total.high.unwrap() > Risk::any_loss(&[(sound.risk(), 2)]).high.unwrap() + 4e-10,
        "{total}"
    );
}
