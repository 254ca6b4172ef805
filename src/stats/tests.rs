use super::*;
use crate::random::{random_stream, Random};
use rand::Rng;

/// A game that is lost with a chance of 1 in `mean + 1` a block, and cut short at 150.
fn game(random: &mut Random, mean: f64) -> Survival {
    let blocks = (random.random::<f64>().ln() / (mean / (mean + 1.0)).ln()) as u64;
    Survival::of_game(blocks.min(150), blocks < 150)
}

/// Adds a game of two players with these means. With the chance `alike`, both play the first's game.
fn add_pair(pairs: &mut Pairs, random: &mut Random, means: [f64; 2], alike: f64) {
    let first = game(random, means[0]);
    let is_alike = random.random_bool(alike);
    pairs.add([first, if is_alike { first } else { game(random, means[1]) }], is_alike);
}

fn holds(estimate: Estimate, truth: f64) -> bool {
    estimate.low <= truth && estimate.high.is_none_or(|high| truth <= high)
}

#[test]
fn intervals_hold_the_truth_about_95_times_in_100() {
    let random = &mut random_stream(1, 0);
    for count in [15, 200] {
        let mut held = [0; 3];
        for _ in 0..400 {
            let mut alone = Survival::default();
            let mut cases = [Pairs::default(); 2];
            for _ in 0..count {
                alone += game(random, 100.0);
                add_pair(&mut cases[0], random, [100.0, 50.0], 0.0);
                add_pair(&mut cases[1], random, [80.0, 160.0], 0.0);
            }
            held[0] += usize::from(holds(alone.strength().blocks_per_loss(), 100.0));
            held[1] += usize::from(holds(cases[0].ratio(), 2.0));
            held[2] += usize::from(holds(Pairs::overall(&cases), 1.0));
        }
        assert!(held.iter().all(|held| (368..=396).contains(held)), "{held:?}");
    }
}

#[test]
fn pairing_narrows_the_interval_and_still_holds_the_truth() {
    let random = &mut random_stream(2, 0);
    let mut held = 0;
    for _ in 0..400 {
        let [mut apart, mut alike] = [Pairs::default(); 2];
        for _ in 0..1000 {
            add_pair(&mut apart, random, [100.0; 2], 0.0);
            add_pair(&mut alike, random, [100.0; 2], 0.9);
        }
        assert!(
            alike.ratio().low / alike.ratio().high.unwrap()
                > (apart.ratio().low / apart.ratio().high.unwrap()).sqrt()
        );
        held += usize::from(holds(alike.ratio(), 1.0));
    }
    assert!((368..=396).contains(&held), "{held}");
}

#[test]
fn the_sequential_test_errs_about_once_in_20_either_way() {
    let sprt = Sprt { ratio: 1.2 };
    let random = &mut random_stream(3, 0);
    let trials = [
        ([100.0, 100.0], 0.0, Decision::Accepted),
        ([120.0, 100.0], 0.0, Decision::Rejected),
        ([2400.0, 2000.0], 0.0, Decision::Rejected),
        ([100.0, 100.0], 0.8, Decision::Accepted),
    ];
    for (means, alike, wrong) in trials {
        let mut errors = 0;
        for _ in 0..600 {
            let mut pairs = Pairs::default();
            while sprt.decide(sprt.log_likelihood_ratio(&pairs)) == Decision::Open {
                (0..8).for_each(|_| add_pair(&mut pairs, random, means, alike));
            }
            errors += usize::from(sprt.decide(sprt.log_likelihood_ratio(&pairs)) == wrong);
        }
        // 5% of 600 is 30, with a standard deviation of 5. Looking only now and then lowers it.
        assert!((8..=42).contains(&errors), "{errors} with {means:?} and {alike}");
    }
}

#[test]
fn no_loss_gives_a_lower_bound_and_no_verdict() {
    let unbeaten = Survival::of_game(36_889, false);
    assert_eq!(unbeaten.strength().blocks_per_loss().to_string(), "> 10,000");
    let mut pairs = Pairs::default();
    pairs.add([unbeaten; 2], false);
    assert_eq!(pairs.ratio(), Estimate::UNKNOWN);
}

#[test]
fn a_player_that_never_places_a_block_is_worse() {
    let mut pairs = Pairs::default();
    pairs.add([Survival::of_game(200, false), Survival::of_game(0, true)], false);
    assert_eq!(pairs.ratio().verdict(), Verdict::Better);
}

#[test]
fn intervals_are_right_at_any_count() {
    for trials in [8_000_000, 1 << 36] {
        // With no failure, the lower end is 0.025 to the power of 1 / trials.
        let missing = 1.0 - Estimate::proportion(trials, 0).low;
        assert!((missing * trials as f64 / 3.689 - 1.0).abs() < 0.01, "{missing}");
        assert!(holds(Estimate::proportion(trials, trials), 0.5));
    }
}
