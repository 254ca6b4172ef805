//! The intervals and tests, on simulated games whose truth is known.

use super::*;
use crate::lab::common::random::{random_stream, Random};
use rand::Rng;
use statrs::distribution::{ContinuousCDF, Normal};

fn row(number: u32, blocks: u64, lost: bool) -> GameRow {
    GameRow {
        number,
        seed: number as i32,
        blocks,
        lost,
        luck: Luck::default(),
        moves: blocks as u32,
    }
}

/// A game that is lost with a chance of 1 in `mean + 1` a block, and cut short at 150.
fn game(number: u32, random: &mut Random, mean: f64) -> GameRow {
    let blocks = (random.random::<f64>().ln() / (mean / (mean + 1.0)).ln()) as u64;
    GameRow { moves: random.random(), ..row(number, blocks.min(150), blocks < 150) }
}

/// Two players' games on the same seeds.
#[derive(Clone, Default)]
struct Games {
    first: Vec<GameRow>,
    second: Vec<GameRow>,
}

impl Games {
    /// Adds games of players with these means. With the chance `alike`, both play the first's.
    fn add(mut self, count: usize, random: &mut Random, means: [f64; 2], alike: f64) -> Self {
        for _ in 0..count {
            let number = self.first.len() as u32;
            let [first, second] = means.map(|mean| game(number, random, mean));
            self.first.push(first);
            self.second.push(if random.random_bool(alike) { first } else { second });
        }
        self
    }

    fn duel(&self) -> Duel {
        Duel::new([&self.first, &self.second])
    }
}

/// Values whose mean is 1, and whose logarithms have this standard deviation.
fn log_normal(count: usize, spread: f64, random: &mut Random) -> Vec<f64> {
    let normal = Normal::new(-spread * spread / 2.0, spread).unwrap();
    (0..count).map(|_| normal.inverse_cdf(random.random()).exp()).collect()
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
            let won = Games::default().add(count, random, [100.0, 50.0], 0.0);
            let lost = Games::default().add(count, random, [80.0, 160.0], 0.0);
            held[0] += usize::from(holds(Strength::of(&won.first).blocks_per_loss(), 100.0));
            held[1] += usize::from(holds(won.duel().ratio(), 2.0));
            let overall = (1.0 / 50.0 + 1.0 / 160.0) / (1.0 / 100.0 + 1.0 / 80.0);
            held[2] += usize::from(holds(Duel::overall(&[won.duel(), lost.duel()]), overall));
        }
        assert!(held.iter().all(|held| (368..=396).contains(held)), "{held:?}");
    }
}

#[test]
fn pairing_narrows_the_interval_and_still_holds_the_truth() {
    let random = &mut random_stream(2, 0);
    let mut held = 0;
    for _ in 0..400 {
        let [apart, alike] = [0.0, 0.9]
            .map(|alike| Games::default().add(1000, random, [100.0; 2], alike).duel().ratio());
        assert!(alike.low / alike.high.unwrap() > (apart.low / apart.high.unwrap()).sqrt());
        held += usize::from(holds(alike, 1.0));
    }
    assert!((368..=396).contains(&held), "{held}");
}

#[test]
fn cases_that_share_most_games_still_hold_the_truth() {
    let random = &mut random_stream(4, 0);
    let mut held = 0;
    for _ in 0..400 {
        let shared = Games::default().add(180, random, [100.0; 2], 0.0);
        let cases = [(); 4].map(|()| shared.clone().add(20, random, [100.0; 2], 0.0).duel());
        held += usize::from(holds(Duel::overall(&cases), 1.0));
    }
    assert!((368..=396).contains(&held), "{held}");
}

#[test]
fn the_sequential_test_errs_about_once_in_20_either_way() {
    let random = &mut random_stream(3, 0);
    // The games that a decision takes go with the inverse square of the gain, so most are large.
    // With games that are mostly alike, a large one is decided so early that it hardly ever errs.
    let trials = [
        (1.5, [100.0, 100.0], 0.0, Decision::Accepted),
        (1.5, [150.0, 100.0], 0.0, Decision::Rejected),
        (1.5, [1500.0, 1000.0], 0.0, Decision::Rejected),
        (1.1, [100.0, 100.0], 0.8, Decision::Accepted),
    ];
    for (ratio, means, alike, wrong) in trials {
        let sprt = Sprt { ratio };
        let mut errors = 0;
        for _ in 0..600 {
            let mut games = Games::default();
            let mut decision = Decision::Open;
            while decision == Decision::Open {
                let batch = 8.max(games.first.len() / 16);
                games = games.add(batch, random, means, alike);
                decision = sprt.decide(&[games.duel()]);
            }
            errors += usize::from(decision == wrong);
        }
        // 5% of 600 is 30, with a standard deviation of 5. Looking only now and then lowers it.
        assert!((8..=42).contains(&errors), "{errors} with {means:?} and {alike}");
    }
}

#[test]
fn no_loss_gives_a_lower_bound_and_no_verdict() {
    let unbeaten = row(1, 36_891, false);
    assert_eq!(Strength::of(&[unbeaten]).blocks_per_loss().to_string(), "> 10,000");
    assert_eq!(
        Duel::new([&[unbeaten], &[GameRow { moves: 0, ..unbeaten }]]).ratio(),
        Estimate::UNKNOWN
    );
}

#[test]
fn a_player_that_never_places_a_block_has_an_upper_bound_and_is_worse() {
    assert_eq!(Strength::of(&[row(1, 0, true)]).blocks_per_loss().to_string(), "< 39.0");
    let duel = Duel::new([&[row(1, 200, false)], &[row(1, 0, true)]]);
    assert_eq!(Duel::comparison(&[duel]).verdict(), Verdict::Better);
}

#[test]
fn intervals_are_right_at_any_count() {
    for trials in [8_000_000, 1 << 36] {
        // With no failure, the lower end is 0.025 to the power of 1 / trials.
        let missing = 1.0 - Estimate::proportion(trials, 0).low;
        assert!((missing * trials as f64 / 3.689 - 1.0).abs() < 0.01, "{missing}");
        assert!(holds(Estimate::proportion(trials, trials), 0.5));
        let blocks = Strength::of(&[row(1, trials, false)]).blocks_per_loss().low;
        assert!((blocks * 3.689 / trials as f64 - 1.0).abs() < 0.01, "{blocks}");
    }
}

#[test]
fn skewed_values_agree_and_miss_about_once_in_20_at_most() {
    const RUNS: usize = 2000;
    let random = &mut random_stream(5, 0);
    for count in [4, 8, 32] {
        for spread in [0.3, 0.6, 1.0, 1.5, 2.0] {
            let mut agreed = 0;
            let mut missed = 0;
            for _ in 0..RUNS {
                let mean = skewed_mean(&log_normal(count, spread, random));
                agreed += usize::from(mean.is_bounded());
                missed += usize::from(mean.is_bounded() && !holds(mean, 1.0));
            }
            let place = format!("{missed} of {agreed} miss, with {count} at a spread of {spread}");
            assert!(missed <= RUNS * 7 / 100, "{place}");
            assert!(spread > 0.6 || count < 8 || agreed >= RUNS * 9 / 10, "{place}");
        }
    }
}

#[test]
fn a_rough_bound_misses_once_in_40_at_most() {
    let random = &mut random_stream(6, 0);
    for (count, spread) in [(4, 1.0), (4, 3.0), (8, 3.0), (32, 2.0), (32, 3.0)] {
        let mut missed = 0;
        for _ in 0..2000 {
            let values = log_normal(count, spread, random);
            missed += usize::from(rough_bound(&values).unwrap() < 1.0);
        }
        assert!(missed <= 70, "{missed} with {count} at a spread of {spread}");
    }
}

/// A stack moves by -1, 0 or 2 a turn, stays above 0, and loses at 20. Games are cut short at 70
/// turns. The luck is measured with a risk that is only roughly right.
fn lucky_games(count: u32, seed: u64) -> Vec<GameRow> {
    let random = &mut random_stream(seed, 0);
    let mut games = Vec::new();
    for number in 0..count {
        let mut game = row(number, 0, false);
        let mut stack = 0;
        while !game.lost && game.blocks < 70 {
            let next = [-1, 0, 2].map(|step: i16| (stack + step).max(0));
            let risks = next.map(|stack| f32::from(stack + 5) / 30.0);
            let drawn = random.random_range(0..3);
            game.luck.in_risk += risks[drawn] - risks.iter().sum::<f32>() / 3.0;
            game.luck.in_log_risk +=
                risks[drawn].ln() - risks.iter().map(|risk| risk.ln()).sum::<f32>() / 3.0;
            stack = next[drawn];
            game.lost = stack >= 20;
            game.blocks += u64::from(!game.lost);
        }
        games.push(game);
    }
    games
}

#[test]
fn without_the_luck_the_estimate_holds_the_truth_and_is_nearer_than_a_plain_count() {
    let plain_count = |strength: &Strength| strength.blocks as f64 / strength.losses as f64;
    let truth = plain_count(&Strength::of(&lucky_games(400_000, 0)));
    let mut held = 0;
    let mut error_without_luck = 0.0;
    let mut plain_error = 0.0;
    for seed in 1..=400 {
        let strength = Strength::of(&lucky_games(100, seed));
        held += usize::from(holds(strength.blocks_per_loss(), truth));
        error_without_luck += (strength.blocks_per_loss().value.unwrap() / truth).ln().powi(2);
        plain_error += (plain_count(&strength) / truth).ln().powi(2);
    }
    assert!((364..=396).contains(&held), "{held}");
    assert!(4.0 * error_without_luck < plain_error, "{error_without_luck} against {plain_error}");
}

#[test]
fn each_verdict_needs_its_own_evidence() {
    for (low, high, are_safe, verdict) in [
        (1.01, f64::INFINITY, false, Verdict::Better),
        (0.0, 0.99, false, Verdict::Worse),
        (0.92, 1.09, false, Verdict::Level),
        (0.883, 1.131, false, Verdict::NotShown),
        (0.99, 3.0, false, Verdict::NotShown),
        (0.0, f64::INFINITY, true, Verdict::Level),
    ] {
        let comparison = Comparison::new(Method::Splitting, None, Estimate::new(1.0, low, high));
        assert_eq!(Comparison { are_safe, ..comparison }.verdict(), verdict, "{low} to {high}");
    }
}

#[test]
fn a_case_that_seldom_loses_does_not_dilute_one_that_does() {
    let random = &mut random_stream(7, 0);
    let risky = Games::default().add(400, random, [150.0, 50.0], 0.0).duel();
    let safe = Games::default().add(400, random, [10_000.0; 2], 0.0).duel();
    let overall = Duel::overall(&[risky, safe]);
    assert!(overall.low > 2.3 && holds(overall, 2.97), "{overall}");
}

#[test]
fn a_case_that_nothing_is_known_of_widens_the_whole_as_far_as_its_risk_goes() {
    let known = CaseRatio { ratio: Estimate::new(2.0, 1.8, 2.2), risk: 1.0, risk_doubt: 0.1 };
    let low_beside = |risk| {
        let unknown = CaseRatio { ratio: Estimate::UNKNOWN, risk, risk_doubt: 1.0 };
        weighted_by_risk(&[known, unknown], |_, _| 0.0).low
    };
    assert!(low_beside(0.01) > 1.7);
    assert!(low_beside(1.0) < 1.0);
}

#[test]
fn the_sequential_test_ends_at_once_for_a_lopsided_pair() {
    let random = &mut random_stream(8, 0);
    for (means, decision) in
        [([6000.0, 50.0], Decision::Accepted), ([50.0, 6000.0], Decision::Rejected)]
    {
        let games = Games::default().add(16, random, means, 0.0);
        assert_eq!(Sprt { ratio: 1.1 }.decide(&[games.duel()]), decision);
    }
}

#[test]
fn a_side_effect_is_worse_only_beyond_its_margin() {
    for (value, low, high, verdict) in [
        (0.9, 0.85, 0.95, Verdict::Level),
        (0.85, 0.75, 0.96, Verdict::NotShown),
        (0.7, 0.5, 0.98, Verdict::Worse),
    ] {
        let comparison = Comparison::new(Method::Count, None, Estimate::new(value, low, high));
        assert_eq!(comparison.verdict(), Verdict::Worse);
        assert_eq!(Comparison { is_side_effect: true, ..comparison }.verdict(), verdict);
    }
}
