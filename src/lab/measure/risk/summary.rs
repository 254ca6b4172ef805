//! What independent replicas say together, and whether they can be believed.

use super::danger::LEVELS;
use super::splitting::Replica;
use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::lab::common::stats::{
    rough_bound, skewed_mean, values_needed, Comparison, Estimate, Measure, FEWEST_VALUES,
};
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
            reliability: match chance {
                Estimate { value: None, .. } if !chances.is_empty() => Reliability::NoLoss,
                _ if chances.len() < FEWEST_VALUES => Reliability::TooFew,
                Estimate { high: None, .. } => Reliability::Disagree,
                _ => Reliability::Agree,
            },
            replicas: self.count(),
            replica_range: [chances.iter().copied().fold(greatest, f64::min), greatest],
        }
    }

    fn least_climb(&self) -> Option<f64> {
        let climbs = |index: usize| self.column(|it| it.climbs.as_flattened()[index].into());
        let bounds = (0..2 * LEVELS).filter_map(|index| rough_bound(&climbs(index)));
        bounds.reduce(f64::min).filter(|&least| least < 1.0)
    }

    /// This player beside another. The ratio has the doubt of both: unless both figures are reliable,
    /// it is known only as far as one's rough bound lies clear of the other's interval.
    pub fn compare(&self, other: &Self) -> Comparison {
        let mut ratio = other.loss_rate().over(self.loss_rate());
        let [own, others] = [self.risk(), other.risk()];
        if !self.loss_rate().is_bounded() || !other.loss_rate().is_bounded() {
            ratio.low = own.least_lead(&others).unwrap_or(0.0);
            ratio.high = others.least_lead(&own).map(f64::recip);
        }
        let figures = Some([own, others].map(|risk| risk.reliable_length()));
        let are_safe = own.is_under(TOO_SAFE) && others.is_under(TOO_SAFE);
        Comparison { are_safe, ..Comparison::new(Measure::Estimated, figures, ratio) }
    }

    /// About how many replicas it would take for them to agree.
    pub fn needed(&self) -> f64 {
        values_needed(&self.column(|replica| replica.loss_chance))
    }
}

impl Risk {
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
        (other.reliability == Reliability::Agree && lead > 1.0).then_some(lead)
    }

    /// How far above its estimate the chance may lie.
    pub(crate) fn margin(&self) -> f64 {
        (self.at_most.unwrap_or(1.0) - self.loss_chance.value.unwrap_or(0.0)).max(0.0)
    }

    /// The chance to lose any of some games, each given with how often it is played. The margins of
    /// the reliable cases add in squares, and those of the others in full. If the others could
    /// double it, it has no upper end.
    pub(crate) fn any_loss(games: &[(Self, usize)]) -> Estimate {
        let mut log_of_winning = 0.0;
        let mut squares = [0.0; 2];
        let mut doubts = [0.0; 2];
        for (risk, count) in games {
            let count = *count as f64;
            let value = risk.loss_chance.value.unwrap_or(0.0);
            log_of_winning += count * (-value).ln_1p();
            let above = if risk.at_most.is_some() { risk.margin() } else { f64::INFINITY };
            for (side, margin) in [value - risk.loss_chance.low, above].into_iter().enumerate() {
                match risk.reliability {
                    Reliability::Agree => squares[side] += (count * margin).powi(2),
                    _ => doubts[side] += count * margin,
                }
            }
        }
        let [below, above] = [0, 1].map(|side| squares[side].sqrt() + doubts[side]);
        // On the scale of the sum of the chances, which a game that is surely lost leaves finite.
        let sum: f64 = games
            .iter()
            .map(|(risk, count)| risk.loss_chance.value.unwrap_or(0.0) * *count as f64)
            .sum();
        let value = -f64::exp_m1(log_of_winning);
        let is_trusted = doubts[1] <= value.max(NEGLIGIBLE) || value > 0.5 && doubts[1].is_finite();
        let high = is_trusted.then_some((value + above).min(1.0));
        Estimate {
            value: (value > 0.0).then_some(value),
            low: (value * (1.0 - below / sum)).max(0.0),
            high,
        }
    }
}
