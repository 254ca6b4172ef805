//! The estimator against a pit so small that the chance to lose can be computed exactly.

use super::*;
use crate::bot::evaluator::heuristic::{Heuristic, WeightsFile};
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
                let Some(best) = heuristic.greedy(&pit, moves, &mut Vec::new()) else {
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
fn intervals_cover_an_exact_chance_about_as_often_as_they_claim() {
    let weights: WeightsFile =
        "blockout-weights 1\n[2x2]\nholes = -4\nlanding_height = -1\nslopes = -0.3"
            .parse()
            .unwrap();
    let case: Case = "0;2 16 2;1 1 1 #;2 1 1 ##;2 2 1 ###.;2 2 2 ###.#...".parse().unwrap();
    let simulator = Simulator::new(&case);
    let heuristic = &mut Heuristic::new(weights.weights(case.size, None));
    let exact = exact_loss_chance(&simulator, heuristic);
    assert!(0.0 < exact && exact < 1e-9, "{exact}");
    let mut claims = 0;
    let mut held = 0;
    let mut mean = 0.0;
    for seed in 0..100 {
        let danger = [Danger::Shape, Danger::Volume][seed as usize % 2];
        let splitting =
            Splitting { turns: TURNS, horizon: TURNS, walkers: DEFAULT_WALKERS, danger };
        let random = &mut random_stream(seed, 0);
        let mut replicas = Replicas::default();
        for _ in 0..10 {
            let replica =
                splitting.greedy_replica(&simulator, heuristic, None, random, &Silent, &mut |_| {});
            replicas.add(replica.unwrap());
        }
        let chance = replicas.risk().loss_chance;
        claims += usize::from(chance.high.is_some());
        held += usize::from(chance.low <= exact && chance.high.is_some_and(|high| exact <= high));
        mean += chance.value.unwrap() / 100.0;
    }
    // Of 100 honest intervals, fewer than 89 hold once in 200 times.
    assert!(claims >= 95 && held + 11 >= claims, "{held} of {claims} hold {exact}");
    assert!((mean / exact - 1.0).abs() < 0.06, "{mean} against {exact}");
}

#[test]
fn replicas_that_disagree_give_no_upper_bound() {
    let risk = |chances: &[f64]| {
        let mut replicas = Replicas::default();
        chances.iter().for_each(|&loss_chance| {
            replicas.add(Replica { loss_chance, loss_rate: loss_chance / 200.0 })
        });
        replicas.risk()
    };
    let blind = risk(&[1e-9, 2e-9, 1e-8, 3e-5, 4e-9, 2e-7]);
    assert_eq!(
        (blind.reliability, blind.loss_chance.high, blind.blocks_per_loss.low),
        (Reliability::Disagree, None, 0.0)
    );
    let sound = risk(&[1e-9, 2e-9, 1e-9, 3e-9]);
    assert_eq!(
        (sound.reliability, risk(&[1e-9; 3]).reliability),
        (Reliability::Agree, Reliability::TooFew)
    );
    assert_eq!(
        (risk(&[0.0; 9]).reliability, risk(&[0.0; 9]).loss_chance.value),
        (Reliability::NoLoss, None)
    );

    let both = Risk::any_loss(&[(sound, 2), (risk(&[1e-20, 1e-30]), 1)]);
    assert!((both.value.unwrap() / 3.5e-9 - 1.0).abs() < 1e-6 && both.high.is_some());
    assert_eq!(Risk::any_loss(&[(sound, 2), (blind, 1)]).high, None);
}
