use super::*;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Games that are lost with a chance of 1 in `mean + 1` a block, and cut short at 150.
fn games(random: &mut Pcg64Mcg, count: usize, mean: f64) -> Strength {
    let mut game = || (0..150).find(|_| random.random_bool(1.0 / (mean + 1.0)));
    (0..count)
        .map(|_| game())
        .map(|lost_at| Survival::of_game(lost_at.unwrap_or(150), lost_at.is_some()))
        .sum::<Survival>()
        .strength()
}

#[test]
fn intervals_hold_the_truth_about_95_times_in_100() {
    let holds = |estimate: Estimate, truth| {
        estimate.low <= truth && estimate.high.is_none_or(|high| truth <= high)
    };
    let random = &mut Pcg64Mcg::seed_from_u64(1);
    for count in [15, 200] {
        let (mut alone, mut compared) = (0, 0);
        for _ in 0..400 {
            let (strong, weak) = (games(random, count, 100.0), games(random, count, 50.0));
            alone += usize::from(holds(strong.blocks_per_loss(), 100.0));
            compared += usize::from(holds(strong.ratio(weak), 2.0));
        }
        assert!(
            (368..=396).contains(&alone) && (368..=396).contains(&compared),
            "{alone} {compared}"
        );
    }
}

#[test]
fn no_loss_gives_a_lower_bound_and_no_verdict() {
    let unbeaten = Survival::of_game(36_889, false).strength();
    assert_eq!(unbeaten.blocks_per_loss().to_string(), "> 10,000");
    assert_eq!(unbeaten.ratio(unbeaten).verdict(), Verdict::Unclear);
}

#[test]
fn a_player_that_never_places_a_block_is_worse() {
    let (good, broken) = (Survival::of_game(200, false), Survival::of_game(0, true));
    assert_eq!(good.strength().ratio(broken.strength()).verdict(), Verdict::Better);
}
