//! Blocks per loss, with 95% intervals. `docs/arena.md` explains the methods.

use super::text::figure;
use serde::{Deserialize, Serialize};
use statrs::distribution::{Beta, ChiSquared, ContinuousCDF, StudentsT};
use std::fmt;
use std::ops::AddAssign;

/// From this many losses on, the games' own spread is a better guide than the Poisson model's.
const MANY_LOSSES: u64 = 30;
const TAIL: f64 = 0.025;

/// A figure and its interval. `None` stands for no finite value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: f64,
    pub high: Option<f64>,
}

impl Estimate {
    fn new(value: f64, low: f64, high: f64) -> Self {
        let finite = |value: f64| value.is_finite().then_some(value);
        Self { value: finite(value), low: finite(low).unwrap_or(0.0), high: finite(high) }
    }

    fn log_normal(value: f64, log_variance: f64, losses: u64) -> Self {
        let t =
            StudentsT::new(0.0, 1.0, (losses - 1).min(1000) as f64).expect("there are many losses");
        let factor = (t.inverse_cdf(1.0 - TAIL) * log_variance.sqrt()).exp();
        Self::new(value, value / factor, value * factor)
    }

    /// The share of successes, with Clopper and Pearson's exact interval.
    pub fn proportion(successes: u64, failures: u64) -> Self {
        let (yes, no) = (successes as f64, failures as f64);
        let quantile = |a, b, p, edge| Beta::new(a, b).map_or(edge, |beta| beta.inverse_cdf(p));
        Self::new(
            yes / (yes + no),
            quantile(yes, no + 1.0, TAIL, 0.0),
            quantile(yes + 1.0, no, 1.0 - TAIL, 1.0),
        )
    }

    /// Reads a ratio of two players' blocks per loss.
    pub fn verdict(self) -> Verdict {
        match self {
            Self { low, .. } if low > 1.0 => Verdict::Better,
            Self { high: Some(high), .. } if high < 1.0 => Verdict::Worse,
            _ => Verdict::Unclear,
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.value, self.high) {
            (Some(value), Some(high)) => {
                write!(f, "{} ({} to {})", figure(value), figure(self.low), figure(high))
            }
            _ if self.low > 0.0 => write!(f, "> {}", figure(self.low)),
            _ => f.write_str("unknown"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Unclear,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Unclear => "not clearly different",
        })
    }
}

/// Sums over games, each of which was lost or ended some other way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Survival {
    pub blocks: u64,
    pub losses: u64,
    blocks_squared: u128,
    blocks_in_lost_games: u64,
}

impl Survival {
    pub fn of_game(blocks: u64, lost: bool) -> Self {
        let losses = u64::from(lost);
        Self {
            blocks,
            losses,
            blocks_squared: u128::from(blocks).pow(2),
            blocks_in_lost_games: blocks * losses,
        }
    }

    /// Blocks per loss, nudged so that it is finite and positive: for curves and for ranking.
    pub fn smoothed(self) -> f64 {
        (self.blocks as f64 + 0.5) / (self.losses as f64 + 0.5)
    }

    pub fn blocks_per_loss(self) -> Estimate {
        let (blocks, losses) = (self.blocks as f64, self.losses as f64);
        if let Some(variance) = self.log_variance() {
            return Estimate::log_normal(blocks / losses, variance, self.losses);
        }
        let losses_at = |count: f64, p| {
            ChiSquared::new(2.0 * count).map_or(0.0, |chi| chi.inverse_cdf(p) / 2.0)
        };
        Estimate::new(
            blocks / losses,
            blocks / losses_at(losses + 1.0, 1.0 - TAIL),
            blocks / losses_at(losses, TAIL),
        )
    }

    /// This player's blocks per loss over another's.
    pub fn ratio(self, other: Self) -> Estimate {
        let exposure = self.blocks as f64 / other.blocks as f64;
        let value = exposure * other.losses as f64 / self.losses as f64;
        if let Some((mine, theirs)) = self.log_variance().zip(other.log_variance()) {
            return Estimate::log_normal(value, mine + theirs, self.losses.min(other.losses));
        }
        // Given all the losses, the other player's share of them is binomial.
        let share = Estimate::proportion(other.losses, self.losses);
        let ratio = |share: f64| exposure * share / (1.0 - share);
        let estimate = Estimate::new(value, ratio(share.low), ratio(share.high.unwrap_or(1.0)));
        match (self.blocks, other.blocks) {
            // The other player lost without placing a block, so credit it with one.
            (1.., 0) if other.losses > 0 => self.ratio(Self { blocks: 1, ..other }),
            _ => estimate,
        }
    }

    /// The variance of the logarithm of blocks per loss, if there are enough losses to tell.
    fn log_variance(self) -> Option<f64> {
        let (blocks, losses) = (self.blocks as f64, self.losses as f64);
        let mean = blocks / losses;
        let residuals = self.blocks_squared as f64 - 2.0 * mean * self.blocks_in_lost_games as f64
            + mean * blocks;
        (self.losses >= MANY_LOSSES && self.blocks > 0).then(|| residuals.max(0.0) / blocks.powi(2))
    }
}

impl AddAssign for Survival {
    fn add_assign(&mut self, other: Self) {
        self.blocks += other.blocks;
        self.losses += other.losses;
        self.blocks_squared += other.blocks_squared;
        self.blocks_in_lost_games += other.blocks_in_lost_games;
    }
}

impl std::iter::Sum for Survival {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    /// Games that are lost with a chance of 1 in `mean + 1` a block, and cut short at 150.
    fn games(random: &mut Pcg64Mcg, count: usize, mean: f64) -> Survival {
        let mut game = || (0..150).find(|_| random.random_bool(1.0 / (mean + 1.0)));
        (0..count)
            .map(|_| game())
            .map(|lost_at| Survival::of_game(lost_at.unwrap_or(150), lost_at.is_some()))
            .sum()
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
        let unbeaten = Survival::of_game(36_889, false);
        assert_eq!(unbeaten.blocks_per_loss().to_string(), "> 10,000");
        assert_eq!(unbeaten.ratio(unbeaten).verdict(), Verdict::Unclear);
    }

    #[test]
    fn a_player_that_never_places_a_block_is_worse() {
        let (good, broken) = (Survival::of_game(200, false), Survival::of_game(0, true));
        assert_eq!(good.ratio(broken).verdict(), Verdict::Better);
    }
}
