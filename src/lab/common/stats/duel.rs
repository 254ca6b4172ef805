//! Compares two players on the same games. Where they end alike, the luck of the draw cancels.

use super::{Comparison, Estimate, GameRow, LogNormal, Measure, Strength, MANY_LOSSES};
use std::collections::BTreeMap;

/// Two players in one case.
pub struct Duel {
    pub(super) players: [Strength; 2],
    /// Games that both lost at the same turn. The other losses are the discordant ones.
    shared_losses: u64,
    /// Whether they answered alike in every game, of which there is at least one.
    pub is_identical: bool,
    /// The variance of the ratio's logarithm, if both have many losses.
    log_variance: f64,
    /// For each seed, how far its games speak for the first player if both are equally strong: the
    /// score residual.
    pub(super) residuals: BTreeMap<i32, f64>,
}

impl Duel {
    /// A player may lack some of the other's games, if its budget ran out.
    pub fn new(games: [&[GameRow]; 2]) -> Self {
        let players = games.map(Strength::of);
        let blocks = credited_blocks(&players);
        let all_blocks = (blocks[0] + blocks[1]).max(1.0);
        let rate = (players[0].losses + players[1].losses) as f64 / all_blocks;
        let mut pairs = BTreeMap::<u32, ([Option<&GameRow>; 2], f64)>::new();
        let mut residuals = BTreeMap::new();
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            for (index, game) in games[side].iter().enumerate() {
                let (pair, influence) = pairs.entry(game.number).or_default();
                pair[side] = Some(game);
                *influence +=
                    players[side].rate.as_ref().map_or(0.0, |it| sign * it.influences[index]);
                let spared = rate * game.blocks as f64 - game.losses();
                *residuals.entry(game.seed).or_default() +=
                    sign * spared * blocks[1 - side] / all_blocks;
            }
        }
        let is_identical = !pairs.is_empty();
        let mut duel =
            Self { players, shared_losses: 0, is_identical, log_variance: 0.0, residuals };
        for ([first, second], influence) in pairs.into_values() {
            duel.log_variance += influence * influence;
            duel.is_identical &= first.zip(second).is_some_and(|(a, b)| a.moves == b.moves);
            let is_shared =
                first.zip(second).is_some_and(|(a, b)| a.lost && b.lost && a.blocks == b.blocks);
            duel.shared_losses += u64::from(is_shared);
        }
        duel
    }

    pub fn losses(&self) -> u64 {
        self.players[0].losses + self.players[1].losses
    }

    pub(super) fn blocks(&self) -> [f64; 2] {
        credited_blocks(&self.players)
    }

    fn discordant(&self) -> [u64; 2] {
        self.players.each_ref().map(|player| player.losses - self.shared_losses)
    }

    /// The first player's blocks per loss over the second's.
    pub fn ratio(&self) -> Estimate {
        let [first, second] = self.discordant();
        if self.is_identical {
            return Estimate::ONE;
        }
        if let Some(ratio) = self.by_delta_method() {
            return ratio.interval(first.min(second));
        }
        // As in McNemar's test: given the discordant losses, each player's share is binomial.
        let share = Estimate::proportion(second, first);
        Estimate::new(
            self.ratio_at(share.value.unwrap_or(0.5)),
            self.ratio_at(share.low),
            self.ratio_at(share.high.unwrap_or(1.0)),
        )
    }

    /// The ratio if the second player had this share of the discordant losses.
    fn ratio_at(&self, share: f64) -> f64 {
        let [first, second] = self.blocks();
        let shared = self.shared_losses as f64;
        // With none so far, the next loss might still have been one.
        let discordant = (self.losses() as f64 - 2.0 * shared).max(shared.min(3.0));
        first / second * (shared + share * discordant) / (shared + (1.0 - share) * discordant)
    }

    /// `None` unless each player has many discordant losses.
    fn by_delta_method(&self) -> Option<LogNormal> {
        let value = self.players[0].rate.as_ref()?.value / self.players[1].rate.as_ref()?.value;
        let has_many = self.discordant().iter().all(|&count| count >= MANY_LOSSES);
        has_many.then_some(LogNormal { value, log_variance: self.log_variance })
    }

    /// The ratio in a form that is finite with any losses, and can be averaged over cases.
    fn smoothed_ratio(&self) -> LogNormal {
        if let Some(ratio) = self.by_delta_method() {
            return ratio;
        }
        let mut log_variance = 0.0;
        if !self.is_identical {
            for (player, discordant) in self.players.iter().zip(self.discordant()) {
                log_variance += (discordant as f64 + 0.5) / (player.losses as f64 + 0.5).powi(2);
            }
        }
        LogNormal { value: self.players[0].smoothed() / self.players[1].smoothed(), log_variance }
    }

    /// The two players over some cases. In a single one, each has a figure too.
    pub fn comparison(cases: &[Self]) -> Comparison {
        let figures = match cases {
            [duel] => Some(duel.players.each_ref().map(Strength::blocks_per_loss)),
            _ => None,
        };
        Comparison::new(Measure::Counted, figures, Self::overall(cases))
    }

    /// The geometric mean of the ratios, over the cases in which someone lost.
    pub fn overall(cases: &[Self]) -> Estimate {
        let telling: Vec<&Self> = cases.iter().filter(|duel| duel.losses() > 0).collect();
        let Some(first) = telling.first() else {
            let are_identical = !cases.is_empty() && cases.iter().all(|duel| duel.is_identical);
            return if are_identical { Estimate::ONE } else { Estimate::UNKNOWN };
        };
        if telling
            .iter()
            .all(|duel| duel.ratio() == first.ratio() && duel.residuals == first.residuals)
        {
            return first.ratio();
        }
        let count = telling.len() as f64;
        let mut value = 1.0;
        let mut errors = Vec::new();
        for duel in telling {
            let ratio = duel.smoothed_ratio();
            value *= ratio.value.powf(1.0 / count);
            errors.push((duel, ratio.log_variance.sqrt() / count));
        }
        LogNormal { value, log_variance: variance_of_sum(&errors) }.interval(u64::MAX)
    }

    pub(super) fn residual_variance(&self) -> f64 {
        self.residuals.values().map(|residual| residual * residual).sum()
    }

    /// Cases share their seeds, so their games can be alike, or the very same. A negative
    /// correlation is taken for chance.
    fn correlation(&self, other: &Self) -> f64 {
        let mut covariance = 0.0;
        for (seed, residual) in &self.residuals {
            covariance += residual * other.residuals.get(seed).unwrap_or(&0.0);
        }
        let scale = (self.residual_variance() * other.residual_variance()).sqrt();
        if scale > 0.0 {
            (covariance / scale).max(0.0)
        } else {
            0.0
        }
    }
}

/// The variance of a sum with a term for each case, given each term's standard error.
pub(super) fn variance_of_sum(errors: &[(&Duel, f64)]) -> f64 {
    let mut variance = 0.0;
    for (index, (duel, error)) in errors.iter().enumerate() {
        variance += error * error;
        for (other, other_error) in &errors[..index] {
            variance += 2.0 * duel.correlation(other) * error * other_error;
        }
    }
    variance
}

/// A player that lost without placing a block is credited with one.
fn credited_blocks(players: &[Strength; 2]) -> [f64; 2] {
    players.each_ref().map(|player| player.blocks.max(player.losses.min(1)) as f64)
}
