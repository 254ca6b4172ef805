//! Compares two players on the same games. Where they end alike, the luck of the draw cancels.

use super::{
    weighted_by_risk, CaseRatio, Comparison, Estimate, GameRow, LogNormal, Method, Strength,
    MANY_LOSSES,
};
use std::collections::BTreeMap;

/// Players that answered alike are taken for the same once they have lost a game, or have played
/// this many blocks. In a few calm turns, different players agree too.
const ENOUGH_ALIKE: u64 = 3000;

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
        if self.is_identical && (self.shared_losses > 0 || self.first.blocks >= ENOUGH_ALIKE) {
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

    /// The two players over some cases. In a single one, each has a figure too.
    pub fn comparison(cases: &[Self]) -> Comparison {
        let figures = match cases {
            [duel] => Some([duel.first.blocks_per_loss(), duel.second.blocks_per_loss()]),
            _ => None,
        };
        Comparison::new(Method::Count, figures, Self::overall(cases))
    }

    /// The ratio over several cases, weighted by their losses.
    pub fn overall(cases: &[Self]) -> Estimate {
        let ratios: Vec<CaseRatio> = cases.iter().map(Self::case_ratio).collect();
        weighted_by_risk(&ratios, |a, b| cases[a].correlation(&cases[b]))
    }

    pub fn case_ratio(&self) -> CaseRatio {
        let loss_rate =
            |player: &Strength| player.losses as f64 / player.credited_blocks().max(1.0);
        CaseRatio {
            ratio: self.ratio(),
            risk: loss_rate(&self.first) + loss_rate(&self.second),
            risk_doubt: 2.0 / (self.losses().max(1) as f64).sqrt(),
        }
    }

    pub(super) fn residual_variance(&self) -> f64 {
        self.residuals.values().map(|residual| residual * residual).sum()
    }

    /// Cases share their seeds, so their games can be alike, or the very same. A negative
    /// correlation is taken for chance.
    pub(super) fn correlation(&self, other: &Self) -> f64 {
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
