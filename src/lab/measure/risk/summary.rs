//! What independent replicas say together, and whether they can be believed.

use super::danger::LEVELS;
use super::splitting::Replica;
use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::lab::common::stats::{
    rough_bound, skewed_mean, values_needed, Comparison, Estimate, Method, FEWEST_VALUES,
};
use crate::lab::measure::arena::Tally;
use serde::Serialize;

/// Between two players that both lose a game less often than this, no difference matters.
pub const TOO_SAFE: f64 = 1e-9;

/// How far an estimate can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reliability {
    /// The replicas agree, so the interval holds.
    Agree,
    /// The replicas spread too widely for their number. The truth may be far higher than their
    /// mean, so the interval has no upper end.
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
    /// The upper end of the chance's interval. Without one, a rough bound: a safety factor on the
    /// chance of the greatest danger that any walker reached.
    pub at_most: Option<f64>,
    /// How far the chance can be trusted.
    pub reliability: Reliability,
    /// How many independent estimates it is the mean of.
    pub replicas: u64,
    /// The least and the greatest of their chances.
    pub replica_range: [f64; 2],
}

/// One player's replicas in one case.
#[derive(Clone, Default)]
pub struct Replicas(pub Vec<Replica>);

impl Replicas {
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    fn column(&self, value: impl Fn(&Replica) -> f64) -> Vec<f64> {
        self.0.iter().map(value).collect()
    }

    /// Losses per block. Where the chance is negligible, no replica can vouch for it.
    pub fn loss_rate(&self) -> Estimate {
        let rate = skewed_mean(&self.column(|replica| replica.loss_rate));
        Estimate { high: rate.high.filter(|&high| high * 1000.0 >= NEGLIGIBLE), ..rate }
    }

    pub fn risk(&self) -> Risk {
        let chances = self.column(|replica| replica.loss_chance);
        let mut chance = skewed_mean(&chances);
        chance.high = chance.high.map(|high| high.min(1.0));
        let length = self.loss_rate().reciprocal();
        // The losing block is not placed.
        let placed = |length: f64| (length - 1.0).max(0.0);
        let greatest = chances.iter().copied().fold(0.0, f64::max);
        Risk {
            loss_chance: chance,
            blocks_per_loss: Estimate {
                value: length.value.map(placed),
                low: placed(length.low),
                high: length.high.map(placed),
            },
            at_most: chance.high.or_else(|| self.least_climb()),
            reliability: self.reliability(chance),
            replicas: self.count(),
            replica_range: [chances.iter().copied().fold(greatest, f64::min), greatest],
        }
    }

    fn reliability(&self, chance: Estimate) -> Reliability {
        if chance.value.is_none() && self.count() > 0 {
            Reliability::NoLoss
        } else if self.count() < FEWEST_VALUES as u64 {
            Reliability::TooFew
        } else if chance.high.is_none() {
            Reliability::Disagree
        } else {
            Reliability::Agree
        }
    }

    /// A rough upper bound on the chance of a loss, from the level of danger that is reached least.
    fn least_climb(&self) -> Option<f64> {
        let bound_at = |level: usize| {
            rough_bound(&self.column(|replica| replica.climbs.as_flattened()[level].into()))
        };
        let least = (0..2 * LEVELS).filter_map(bound_at).reduce(f64::min);
        least.filter(|&least| least < 1.0)
    }

    /// This player beside another. The ratio has the doubt of both: unless both figures are
    /// reliable, it is known only as far as one's rough bound lies clear of the other's interval.
    pub fn compare(&self, other: &Self) -> Comparison {
        let mut ratio = other.loss_rate().over(self.loss_rate());
        let own = self.risk();
        let others = other.risk();
        if !self.loss_rate().is_bounded() || !other.loss_rate().is_bounded() {
            ratio.low = own.least_lead(&others).unwrap_or(0.0);
            ratio.high = others.least_lead(&own).map(f64::recip);
        }
        let figures = Some([own.reliable_length(), others.reliable_length()]);
        let are_safe = own.is_under(TOO_SAFE) && others.is_under(TOO_SAFE);
        Comparison { are_safe, ..Comparison::new(Method::Splitting, figures, ratio) }
    }

    /// About how many replicas it would take for them to agree.
    pub fn needed(&self) -> f64 {
        values_needed(&self.column(|replica| replica.loss_chance))
    }
}

impl Risk {
    /// From games that were really played. It has no replicas.
    pub(crate) fn counted(tally: &Tally) -> Self {
        let losses = tally.losses();
        let mut chance = Estimate::proportion(losses, tally.wins);
        if losses == 0 {
            chance.value = None;
        }
        Self {
            loss_chance: chance,
            blocks_per_loss: tally.blocks_per_loss(),
            at_most: chance.high,
            reliability: if losses == 0 { Reliability::NoLoss } else { Reliability::Agree },
            replicas: 0,
            replica_range: [0.0; 2],
        }
    }

    /// Whether the chance is shown to be under a limit.
    pub(crate) fn is_under(&self, limit: f64) -> bool {
        self.at_most.is_some_and(|most| most < limit)
    }

    /// The blocks per loss, or nothing where they cannot be believed.
    pub(crate) fn reliable_length(&self) -> Estimate {
        let is_known = self.blocks_per_loss.is_bounded() && !self.is_under(NEGLIGIBLE);
        if is_known {
            self.blocks_per_loss
        } else {
            Estimate::UNKNOWN
        }
    }

    /// At least how many times as often a player with a reliable figure loses, if it surely does.
    fn least_lead(&self, other: &Self) -> Option<f64> {
        let lead = other.loss_chance.low / self.at_most?;
        if other.reliability == Reliability::Agree && lead > 1.0 {
            Some(lead)
        } else {
            None
        }
    }

    /// How far above its estimate the chance may lie.
    pub(crate) fn margin(&self) -> f64 {
        (self.at_most.unwrap_or(1.0) - self.loss_chance.value.unwrap_or(0.0)).max(0.0)
    }
}
