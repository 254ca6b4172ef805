//! Blocks per loss, with 95% intervals. `docs/arena.md` explains the methods.

mod estimate;
mod paired;

pub use estimate::{Estimate, Verdict};
pub use paired::{Decision, Pairs, Sprt};

use estimate::TAIL;
use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};
use std::ops::AddAssign;

/// From this many losses on, the games' own spread is a better guide than the Poisson model's.
pub const MANY_LOSSES: u64 = 30;

/// Sums over games, each of which was lost or ended some other way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

    pub fn strength(self) -> Strength {
        let blocks = self.blocks as f64;
        let losses = self.losses as f64;
        let value = blocks / losses;
        let residuals = self.blocks_squared as f64 - 2.0 * value * self.blocks_in_lost_games as f64
            + value * blocks;
        self.strength_by(LogNormal { value, log_variance: residuals.max(0.0) / blocks.powi(2) })
    }

    /// With another estimate from the same games, which is trusted only if they have many losses.
    pub fn strength_by(self, estimate: LogNormal) -> Strength {
        let Self { blocks, losses, .. } = self;
        Strength {
            blocks,
            losses,
            spread: (losses >= MANY_LOSSES && blocks > 0).then_some(estimate),
        }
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

/// An estimate whose logarithm has a normal error.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct LogNormal {
    pub value: f64,
    pub log_variance: f64,
}

impl LogNormal {
    /// With Student's t, for a variance that was estimated from so many samples.
    pub fn interval(self, samples: u64) -> Estimate {
        let t =
            StudentsT::new(0.0, 1.0, (samples.clamp(2, 1000) - 1) as f64).expect("it is positive");
        let factor = (t.inverse_cdf(1.0 - TAIL) * self.log_variance.sqrt()).exp();
        Estimate::new(self.value, self.value / factor, self.value * factor)
    }
}

/// What some games say about a player.
#[derive(Clone, Copy)]
pub struct Strength {
    blocks: u64,
    pub losses: u64,
    /// With too few losses to measure this, they are taken to follow the Poisson model.
    spread: Option<LogNormal>,
}

impl Strength {
    pub fn blocks_per_loss(self) -> Estimate {
        if let Some(spread) = self.spread {
            return spread.interval(self.losses);
        }
        let blocks = self.blocks as f64;
        let losses = self.losses as f64;
        Estimate::new(
            blocks / losses,
            blocks / poisson_mean(losses + 1.0, 1.0 - TAIL),
            blocks / poisson_mean(losses, TAIL),
        )
    }

    /// This player's blocks per loss over another's, if both have many losses.
    pub fn independent_ratio(self, other: Self) -> Option<Estimate> {
        let (mine, theirs) = self.spread.zip(other.spread)?;
        let log_variance = mine.log_variance + theirs.log_variance;
        let ratio = LogNormal { value: mine.value / theirs.value, log_variance };
        Some(ratio.interval(self.losses.min(other.losses)))
    }
}

/// The mean at which a Poisson count reaches `count` with the chance `p`.
fn poisson_mean(count: f64, p: f64) -> f64 {
    if count > MANY_LOSSES as f64 {
        // Wilson and Hilferty's approximation, as the exact search is slow for a large count.
        let z = Normal::standard().inverse_cdf(p);
        return count * (1.0 - 1.0 / (9.0 * count) + z / (3.0 * count.sqrt())).powi(3);
    }
    ChiSquared::new(2.0 * count).map_or(0.0, |chi| chi.inverse_cdf(p) / 2.0)
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

#[cfg(test)]
mod tests;
