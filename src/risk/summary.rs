//! What independent replicas say together, and whether they can be believed.

use super::splitting::Replica;
use crate::stats::{Estimate, LogNormal};
use serde::Serialize;

const FEWEST_REPLICAS: u64 = 4;

/// How far an estimate can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reliability {
    /// The replicas agree, so the interval holds.
    Agree,
    /// A few replicas make most of the mean. That is the mark of a blind spot, and the truth may be
    /// far higher, so the interval has no upper end.
    Disagree,
    /// Fewer than four replicas were finished.
    TooFew,
    /// No walker lost. The chance is too small for the measures of danger to lead there, or is 0.
    NoLoss,
}

/// A player's risk in one case. All of it is estimated, not counted.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Risk {
    /// The chance to lose one game.
    pub loss_chance: Estimate,
    /// The mean length of a game with no turn limit.
    pub blocks_per_loss: Estimate,
    /// How far the chance can be trusted.
    pub reliability: Reliability,
    /// How many independent estimates it is the mean of.
    pub replicas: u64,
    /// The least and the greatest of their chances.
    pub replica_range: [f64; 2],
}

/// Sums over replicas. Their size does not grow with the number.
#[derive(Clone, Copy, Default)]
pub struct Replicas {
    chances: Moments,
    rates: Moments,
}

impl Replicas {
    pub fn add(&mut self, replica: Replica) {
        self.chances.add(replica.loss_chance);
        self.rates.add(replica.loss_rate);
    }

    pub fn count(&self) -> u64 {
        self.chances.count
    }

    /// Losses per block, unless there are too few replicas for a variance, or no loss.
    pub fn loss_rate(&self) -> Option<LogNormal> {
        (self.count() > 1 && self.rates.sum > 0.0).then(|| self.rates.mean())
    }

    pub fn risk(&self) -> Risk {
        let Estimate { value, low, high } = self.chances.estimate();
        let length = self.rates.estimate().reciprocal();
        // The losing block is not placed.
        let placed = |length: f64| (length - 1.0).max(0.0);
        Risk {
            loss_chance: Estimate { value, low, high: high.map(|high| high.min(1.0)) },
            blocks_per_loss: Estimate {
                value: length.value.map(placed),
                low: placed(length.low),
                high: length.high.map(placed),
            },
            reliability: self.chances.reliability(),
            replicas: self.count(),
            replica_range: [self.chances.least, self.chances.greatest],
        }
    }

    /// This player's blocks per loss over another's.
    pub fn ratio(&self, other: &Self) -> Estimate {
        let Some((own, others)) = self.loss_rate().zip(other.loss_rate()) else {
            return Estimate::UNKNOWN;
        };
        let ratio = LogNormal {
            value: others.value / own.value,
            log_variance: own.log_variance + others.log_variance,
        };
        ratio.interval(self.rates.effective_count().min(other.rates.effective_count()) as u64)
    }
}

#[derive(Clone, Copy, Default)]
struct Moments {
    count: u64,
    sum: f64,
    squares: f64,
    least: f64,
    greatest: f64,
}

impl Moments {
    fn add(&mut self, value: f64) {
        self.least = if self.count == 0 { value } else { self.least.min(value) };
        self.greatest = self.greatest.max(value);
        self.count += 1;
        self.sum += value;
        self.squares += value * value;
    }

    /// Kish's effective sample size: the count if all are equal, and 1 if one makes the whole sum.
    fn effective_count(&self) -> f64 {
        self.sum * self.sum / self.squares
    }

    fn reliability(&self) -> Reliability {
        if self.count > 0 && self.sum == 0.0 {
            Reliability::NoLoss
        } else if self.count < FEWEST_REPLICAS {
            Reliability::TooFew
        } else if self.effective_count() < (self.count as f64 / 3.0).clamp(3.0, 10.0) {
            Reliability::Disagree
        } else {
            Reliability::Agree
        }
    }

    /// The arithmetic mean, which alone is unbiased, with its relative variance.
    fn mean(&self) -> LogNormal {
        let count = self.count as f64;
        let log_variance = (count / self.effective_count() - 1.0).max(0.0) / (count - 1.0);
        LogNormal { value: self.sum / count, log_variance }
    }

    fn estimate(&self) -> Estimate {
        match self.reliability() {
            _ if self.sum == 0.0 => Estimate::UNKNOWN,
            // Skewed replicas tell less of their variance than their number suggests.
            Reliability::Agree => self.mean().interval(self.effective_count() as u64),
            // By Markov's inequality, the mean is 40 times too high in at most 2.5% of runs.
            _ => Estimate::new(self.mean().value, self.mean().value / 40.0, f64::INFINITY),
        }
    }
}

impl Risk {
    /// The chance to lose any of some games, each given with how often it is played. Cases whose
    /// replicas disagree leave the upper end open, unless they are too small to matter even so.
    pub(crate) fn any_loss(games: &[(Self, usize)]) -> Estimate {
        /// How many times its greatest replica an unreliable chance is allowed to be.
        const DOUBT: f64 = 30.0;
        let mut sums = [0.0; 3];
        let mut doubtful = 0.0;
        for (risk, count) in games {
            let Estimate { value, low, high } = risk.loss_chance;
            let worst = (DOUBT * risk.replica_range[1]).min(1.0);
            if risk.replicas == 0 {
                return Estimate::UNKNOWN;
            }
            doubtful += if high.is_none() { worst * *count as f64 } else { 0.0 };
            for (sum, chance) in
                sums.iter_mut().zip([value.unwrap_or(0.0), low, high.unwrap_or(worst)])
            {
                *sum += *count as f64 * (-chance).ln_1p();
            }
        }
        let [value, low, high] = sums.map(|log_of_winning: f64| -log_of_winning.exp_m1());
        if value == 0.0 {
            return Estimate::UNKNOWN;
        }
        Estimate::new(value, low, if doubtful > value { f64::INFINITY } else { high })
    }
}
