//! Compares two players on the same games. Where they end alike, the luck of the draw cancels.

use super::{Comparison, Estimate, GameRow, LogNormal, Measure, Strength, MANY_LOSSES};
use std::collections::BTreeMap;

/// Two players in one case.
pub struct Duel {
    pub(super) first: Strength,
    pub(super) second: Strength,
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

/// The two players' games with one number.
#[derive(Default)]
struct GamePair<'a> {
    first: Option<&'a GameRow>,
    second: Option<&'a GameRow>,
    /// The pair's share of the error of the ratio's logarithm.
    influence: f64,
}

/// A term of a sum over cases.
pub(super) struct CaseTerm<'a> {
    pub duel: &'a Duel,
    pub standard_error: f64,
}

impl Duel {
    /// A player may lack some of the other's games, if its budget ran out.
    pub fn new([first_games, second_games]: [&[GameRow]; 2]) -> Self {
        let first = Strength::of(first_games);
        let second = Strength::of(second_games);
        let mut pairs = BTreeMap::<u32, GamePair>::new();
        for (index, game) in first_games.iter().enumerate() {
            let pair = pairs.entry(game.number).or_default();
            pair.first = Some(game);
            pair.influence += first.influence(index);
        }
        for (index, game) in second_games.iter().enumerate() {
            let pair = pairs.entry(game.number).or_default();
            pair.second = Some(game);
            pair.influence -= second.influence(index);
        }
        let mut duel = Self {
            first,
            second,
            shared_losses: 0,
            is_identical: !pairs.is_empty(),
            log_variance: 0.0,
            residuals: BTreeMap::new(),
        };
        for pair in pairs.values() {
            duel.add_pair(pair);
        }
        duel.add_residuals(first_games, second_games);
        duel
    }

    fn add_pair(&mut self, pair: &GamePair) {
        self.log_variance += pair.influence * pair.influence;
        let (Some(first), Some(second)) = (pair.first, pair.second) else {
            self.is_identical = false;
            return;
        };
        if first.moves != second.moves {
            self.is_identical = false;
        }
        if first.lost && second.lost && first.blocks == second.blocks {
            self.shared_losses += 1;
        }
    }

    fn add_residuals(&mut self, first_games: &[GameRow], second_games: &[GameRow]) {
        let first_blocks = self.first.credited_blocks();
        let second_blocks = self.second.credited_blocks();
        let all_blocks = (first_blocks + second_blocks).max(1.0);
        let loss_rate = self.losses() as f64 / all_blocks;
        let losses_spared = |game: &GameRow| loss_rate * game.blocks as f64 - game.losses();
        for game in first_games {
            let residual = self.residuals.entry(game.seed).or_default();
            *residual += losses_spared(game) * second_blocks / all_blocks;
        }
        for game in second_games {
            let residual = self.residuals.entry(game.seed).or_default();
            *residual -= losses_spared(game) * first_blocks / all_blocks;
        }
    }

    pub fn losses(&self) -> u64 {
        self.first.losses + self.second.losses
    }

    /// How many of a player's losses the other did not share.
    fn discordant(&self, player: &Strength) -> u64 {
        player.losses - self.shared_losses
    }

    fn fewest_discordant(&self) -> u64 {
        self.discordant(&self.first).min(self.discordant(&self.second))
    }

    /// The first player's blocks per loss over the second's.
    pub fn ratio(&self) -> Estimate {
        if self.is_identical {
            return Estimate::ONE;
        }
        if let Some(ratio) = self.by_delta_method() {
            return ratio.interval(self.fewest_discordant());
        }
        // As in McNemar's test: given the discordant losses, each player's share is binomial.
        let share =
            Estimate::proportion(self.discordant(&self.second), self.discordant(&self.first));
        Estimate::new(
            self.ratio_at(share.value.unwrap_or(0.5)),
            self.ratio_at(share.low),
            self.ratio_at(share.high.unwrap_or(1.0)),
        )
    }

    /// The ratio if the second player had this share of the discordant losses.
    fn ratio_at(&self, share: f64) -> f64 {
        let block_ratio = self.first.credited_blocks() / self.second.credited_blocks();
        let shared = self.shared_losses as f64;
        // With no discordant loss so far, the next loss might still have been one.
        let discordant = (self.losses() as f64 - 2.0 * shared).max(shared.min(3.0));
        block_ratio * (shared + share * discordant) / (shared + (1.0 - share) * discordant)
    }

    /// `None` unless each player has many discordant losses.
    fn by_delta_method(&self) -> Option<LogNormal> {
        if self.fewest_discordant() < MANY_LOSSES {
            return None;
        }
        let value = self.first.rate.as_ref()?.value / self.second.rate.as_ref()?.value;
        Some(LogNormal { value, log_variance: self.log_variance })
    }

    /// The ratio in a form that is finite with any losses, and can be averaged over cases.
    fn smoothed_ratio(&self) -> LogNormal {
        if let Some(ratio) = self.by_delta_method() {
            return ratio;
        }
        let mut log_variance = 0.0;
        if !self.is_identical {
            for player in [&self.first, &self.second] {
                log_variance +=
                    (self.discordant(player) as f64 + 0.5) / (player.losses as f64 + 0.5).powi(2);
            }
        }
        LogNormal { value: self.first.smoothed() / self.second.smoothed(), log_variance }
    }

    /// The two players over some cases. In a single one, each has a figure too.
    pub fn comparison(cases: &[Self]) -> Comparison {
        let figures = match cases {
            [duel] => Some([duel.first.blocks_per_loss(), duel.second.blocks_per_loss()]),
            _ => None,
        };
        Comparison::new(Measure::Counted, figures, Self::overall(cases))
    }

    /// The geometric mean of the ratios, over the cases in which someone lost.
    pub fn overall(cases: &[Self]) -> Estimate {
        let with_losses: Vec<&Self> = cases.iter().filter(|duel| duel.losses() > 0).collect();
        let Some(first) = with_losses.first() else {
            let are_identical = !cases.is_empty() && cases.iter().all(|duel| duel.is_identical);
            return if are_identical { Estimate::ONE } else { Estimate::UNKNOWN };
        };
        let repeats_first =
            |duel: &&Self| duel.ratio() == first.ratio() && duel.residuals == first.residuals;
        if with_losses.iter().all(repeats_first) {
            return first.ratio();
        }
        let count = with_losses.len() as f64;
        let mut value = 1.0;
        let mut terms = Vec::new();
        for duel in with_losses {
            let ratio = duel.smoothed_ratio();
            value *= ratio.value.powf(1.0 / count);
            terms.push(CaseTerm { duel, standard_error: ratio.log_variance.sqrt() / count });
        }
        LogNormal { value, log_variance: variance_of_sum(&terms) }.interval(u64::MAX)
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

/// The variance of a sum whose terms are correlated as their cases are.
pub(super) fn variance_of_sum(terms: &[CaseTerm]) -> f64 {
    let mut variance = 0.0;
    for (index, term) in terms.iter().enumerate() {
        variance += term.standard_error * term.standard_error;
        for other in &terms[..index] {
            let correlation = term.duel.correlation(other.duel);
            variance += 2.0 * correlation * term.standard_error * other.standard_error;
        }
    }
    variance
}
