//! One player's blocks per loss.

use super::{Estimate, LogNormal};
use nalgebra::{Matrix3, Vector3};
use serde::{Deserialize, Serialize};

/// From this many losses on, the games' own spread is a better guide than the binomial model's.
pub const MANY_LOSSES: u64 = 30;

/// The luck of a game's draws. It is zero unless it was measured. Files store it as a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 2]", into = "[f32; 2]")]
pub struct Luck {
    /// It suits pits where losses are rare.
    pub in_risk: f32,
    /// It suits pits that fill up steadily.
    pub in_log_risk: f32,
}

impl From<[f32; 2]> for Luck {
    fn from([in_risk, in_log_risk]: [f32; 2]) -> Self {
        Self { in_risk, in_log_risk }
    }
}

impl From<Luck> for [f32; 2] {
    fn from(luck: Luck) -> Self {
        [luck.in_risk, luck.in_log_risk]
    }
}

/// A game that was lost, won or cut short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameRow {
    /// From 1. Two players' games with the same number have the same blocks.
    pub number: u32,
    pub seed: i32,
    pub blocks: u64,
    pub lost: bool,
    pub luck: Luck,
    /// A hash of all the answers.
    pub moves: u32,
}

impl GameRow {
    pub(super) fn losses(&self) -> f64 {
        u8::from(self.lost).into()
    }
}

/// What some games say about a player.
pub struct Strength {
    pub blocks: u64,
    pub losses: u64,
    /// `None` with too few losses.
    pub(super) rate: Option<Rate>,
}

/// Blocks per loss, and each game's influence: its share of the error of their logarithm. Squares
/// of influences add up to a variance, and differences of them pair two players (the delta method).
pub(super) struct Rate {
    pub value: f64,
    pub influences: Vec<f64>,
}

impl Strength {
    pub fn of(games: &[GameRow]) -> Self {
        let blocks = games.iter().map(|game| game.blocks).sum();
        let losses = games.iter().filter(|game| game.lost).count() as u64;
        let mut rate = None;
        if losses >= MANY_LOSSES && blocks > 0 {
            rate = Some(without_luck(games).unwrap_or_else(|| plain(games, blocks, losses)));
        }
        Self { blocks, losses, rate }
    }

    /// The influence of the game at `index`, or 0 with too few losses.
    pub(super) fn influence(&self, index: usize) -> f64 {
        self.rate.as_ref().map_or(0.0, |rate| rate.influences[index])
    }

    /// Its blocks. A player that lost without placing a block is credited with one.
    pub(super) fn credited_blocks(&self) -> f64 {
        self.blocks.max(self.losses.min(1)) as f64
    }

    pub fn blocks_per_loss(&self) -> Estimate {
        if let Some(Rate { value, influences }) = &self.rate {
            let log_variance = influences.iter().map(|influence| influence * influence).sum();
            return LogNormal { value: *value, log_variance }.interval(self.losses);
        }
        // Each turn is a trial, which places a block or loses.
        let share = Estimate::proportion(self.losses, self.blocks);
        let odds = |share: f64| (1.0 - share) / share;
        let value = self.blocks as f64 / self.losses as f64;
        Estimate::new(value, odds(share.high.unwrap_or(1.0)), odds(share.low))
    }
}

fn plain(games: &[GameRow], blocks: u64, losses: u64) -> Rate {
    let value = blocks as f64 / losses as f64;
    let influence = |game: &GameRow| (game.blocks as f64 - value * game.losses()) / blocks as f64;
    Rate { value, influences: games.iter().map(influence).collect() }
}

/// A control variate: fits `blocks = a x luck + b x lost`, so that the errors sum to zero and do
/// not follow the luck. Then `b` is the blocks per loss. `None` if there was no luck to go by.
fn without_luck(games: &[GameRow]) -> Option<Rate> {
    let mut products = Matrix3::zeros();
    let mut targets = Vector3::zeros();
    for game in games {
        products += instruments(game) * causes(game).transpose();
        targets += instruments(game) * game.blocks as f64;
    }
    let solver = products.try_inverse()?;
    let fit = solver * targets;
    let mut influences = Vec::new();
    for game in games {
        let error = game.blocks as f64 - fit.dot(&causes(game));
        influences.push((solver * instruments(game)).z * error / fit.z);
    }
    if fit.z > 0.0 && fit.z.is_finite() {
        Some(Rate { value: fit.z, influences })
    } else {
        None
    }
}

fn instruments(game: &GameRow) -> Vector3<f64> {
    Vector3::new(1.0, game.luck.in_risk.into(), game.luck.in_log_risk.into())
}

fn causes(game: &GameRow) -> Vector3<f64> {
    Vector3::new(game.luck.in_risk.into(), game.luck.in_log_risk.into(), game.losses())
}
