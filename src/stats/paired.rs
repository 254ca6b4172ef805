//! Compares two players on the same games. Where they end alike, the luck of the draw cancels.

use super::{Estimate, LogNormal, Survival, MANY_LOSSES};
use nalgebra::{Matrix4, Vector4};

/// Sums over games that both players got.
#[derive(Clone, Copy, Default)]
pub struct Pairs {
    totals: [Survival; 2],
    /// The sums of all products of: the first player's blocks and losses, and the second's.
    products: Matrix4<f64>,
    /// Games that both lost at the same turn. The other losses are the discordant ones.
    shared_losses: u64,
    pub games_with_other_moves: u64,
}

impl Pairs {
    pub fn add(&mut self, [first, second]: [Survival; 2], has_same_moves: bool) {
        let game =
            Vector4::new(first.blocks, first.losses, second.blocks, second.losses).cast::<f64>();
        self.merge(Self {
            totals: [first, second],
            products: game * game.transpose(),
            shared_losses: if first == second { first.losses } else { 0 },
            games_with_other_moves: (!has_same_moves).into(),
        });
    }

    pub fn merge(&mut self, other: Self) {
        self.totals[0] += other.totals[0];
        self.totals[1] += other.totals[1];
        self.products += other.products;
        self.shared_losses += other.shared_losses;
        self.games_with_other_moves += other.games_with_other_moves;
    }

    pub fn are_identical(&self) -> bool {
        self.games_with_other_moves == 0 && self.totals[0] != Survival::default()
    }

    pub fn losses(&self) -> u64 {
        self.totals[0].losses + self.totals[1].losses
    }

    /// A player that lost without placing a block is credited with one.
    fn blocks(&self) -> [f64; 2] {
        self.totals.map(|total| total.blocks.max(total.losses.min(1)) as f64)
    }

    fn discordant(&self) -> [u64; 2] {
        self.totals.map(|total| total.losses - self.shared_losses)
    }

    /// The variance of a sum over the games, given each game's weights.
    fn variance(&self, weights: [f64; 4]) -> f64 {
        let weights = Vector4::from(weights);
        weights.dot(&(self.products * weights)).max(0.0)
    }

    /// The first player's blocks per loss over the second's.
    pub fn ratio(&self) -> Estimate {
        let [first, second] = self.discordant();
        if self.are_identical() {
            return Estimate::new(1.0, 1.0, 1.0);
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
        let [blocks, other_blocks] = self.blocks();
        let [losses, other_losses] = self.totals.map(|total| total.losses as f64);
        let log_variance =
            self.variance([1.0 / blocks, -1.0 / losses, -1.0 / other_blocks, 1.0 / other_losses]);
        let value = blocks / losses / (other_blocks / other_losses);
        self.discordant()
            .iter()
            .all(|&count| count >= MANY_LOSSES)
            .then_some(LogNormal { value, log_variance })
    }

    /// The ratio in a form that is finite with any losses, and can be averaged over cases.
    fn smoothed_ratio(&self) -> LogNormal {
        if let Some(ratio) = self.by_delta_method() {
            return ratio;
        }
        let mut log_variance = 0.0;
        for (total, discordant) in
            self.totals.iter().zip(self.discordant()).filter(|_| !self.are_identical())
        {
            log_variance += (discordant as f64 + 0.5) / (total.losses as f64 + 0.5).powi(2);
        }
        LogNormal { value: self.totals[0].smoothed() / self.totals[1].smoothed(), log_variance }
    }

    /// The geometric mean of the ratios, over the cases in which someone lost.
    pub fn overall(cases: &[Self]) -> Estimate {
        let telling: Vec<&Self> = cases.iter().filter(|pairs| pairs.losses() > 0).collect();
        match (&telling[..], cases) {
            ([only], _) => return only.ratio(),
            ([], _) if cases.iter().all(Self::are_identical) => {
                return Estimate::new(1.0, 1.0, 1.0)
            }
            ([], _) => return Estimate::UNKNOWN,
            _ => {}
        }
        let count = telling.len() as f64;
        let mut mean = LogNormal { value: 1.0, log_variance: 0.0 };
        for ratio in telling.iter().map(|pairs| pairs.smoothed_ratio()) {
            mean.value *= ratio.value.powf(1.0 / count);
            mean.log_variance += ratio.log_variance / (count * count);
        }
        mean.interval(u64::MAX)
    }
}

/// Wald's sequential probability ratio test of "the first player lasts `ratio` times as long"
/// against "they last equally long", with a 5% chance of either error.
#[derive(Clone, Copy)]
pub struct Sprt {
    pub ratio: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accepted,
    Rejected,
    Open,
}

impl Sprt {
    /// ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944;
    /// The dispersion starts at 1, with the weight of so many losses.
    const PRIOR_LOSSES: f64 = 10.0;

    pub fn percent(self) -> f64 {
        ((self.ratio - 1.0) * 1e8).round() / 1e6
    }

    /// Given all the losses, the second player's share of them is binomial. Pairing, and games that
    /// end more regularly than by chance, narrow its spread, so the log-likelihood ratio is divided
    /// by the dispersion that the games show (a quasi-likelihood).
    pub fn log_likelihood_ratio(self, pairs: &Pairs) -> f64 {
        let [first, second] = pairs.blocks();
        let losses = pairs.losses() as f64;
        if losses == 0.0 || first == 0.0 || second == 0.0 {
            return 0.0;
        }
        let share = second / (first + second);
        let binomial = pairs.totals[1].losses as f64 * self.ratio.ln()
            - losses * (1.0 + share * (self.ratio - 1.0)).ln();
        let rate = losses / (first + second);
        let variance = pairs.variance([rate * share, -share, -rate * (1.0 - share), 1.0 - share]);
        let dispersion = (variance / (share * (1.0 - share)) + Self::PRIOR_LOSSES)
            / (losses + Self::PRIOR_LOSSES);
        binomial / dispersion
    }

    pub fn decide(self, log_likelihood_ratio: f64) -> Decision {
        if log_likelihood_ratio >= Self::BOUND {
            Decision::Accepted
        } else if log_likelihood_ratio <= -Self::BOUND {
            Decision::Rejected
        } else {
            Decision::Open
        }
    }
}
