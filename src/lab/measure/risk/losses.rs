//! How a contestant's walkers were lost.

use crate::lab::measure::arena::record::Record;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Fault, KEPT_GAMES};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Losses {
    /// The weight of the walkers that each cause lost.
    pub weights: BTreeMap<Loss, f64>,
    /// The first fault of each cause.
    pub faults: BTreeMap<Loss, Fault>,
    /// A sample of the lost games, by falling key.
    pub games: Vec<SampledGame>,
}

pub struct SampledGame {
    /// A random number that grows with the game's weight. The games with the largest are kept.
    pub key: f64,
    pub record: Record,
}

impl Losses {
    pub fn would_keep(&self, key: f64) -> bool {
        self.games.get(KEPT_GAMES - 1).is_none_or(|least| key > least.key)
    }

    pub fn keep(&mut self, game: SampledGame) {
        self.games.push(game);
        self.games.sort_by(|a, b| b.key.total_cmp(&a.key));
        self.games.truncate(KEPT_GAMES);
    }

    pub fn merge(&mut self, other: Self) {
        for (cause, weight) in other.weights {
            *self.weights.entry(cause).or_default() += weight;
        }
        for (cause, fault) in other.faults {
            self.faults.entry(cause).or_insert(fault);
        }
        for game in other.games {
            self.keep(game);
        }
    }
}
