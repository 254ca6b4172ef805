//! What the arena keeps of one player's games in one case. Its size does not grow with their number.

use super::luck::{Luck, LuckSums};
use crate::lab::referee::Loss;
use crate::lab::replay::Outcome;
use crate::lab::stats::{Estimate, Strength, Survival};
use serde::Serialize;
use std::collections::BTreeMap;
use std::time::Duration;

/// How many lost games are described.
const EXAMPLES: usize = 3;

#[derive(Clone, Default)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    pub layers: u64,
    pub survival: Survival,
    luck: LuckSums,
    pub causes: BTreeMap<Loss, u64>,
    pub answer_times: AnswerTimes,
    /// The first games that were lost.
    pub examples: Vec<LostGame>,
}

#[derive(Clone, Serialize)]
pub struct LostGame {
    pub game: u64,
    pub seed: i32,
    pub turn: u64,
    pub cause: Loss,
    pub detail: String,
    pub stderr: String,
}

impl Tally {
    pub fn add_game(&mut self, blocks: u64, outcome: &Outcome, luck: Luck) {
        let lost = matches!(outcome, Outcome::Loss { .. });
        self.games += 1;
        self.wins += u64::from(*outcome == Outcome::Win);
        self.survival += Survival::of_game(blocks, lost);
        self.luck.add_game(blocks, lost, luck);
        if let Outcome::Loss { cause, .. } = outcome {
            *self.causes.entry(*cause).or_default() += 1;
        }
    }

    pub fn add_example(&mut self, example: LostGame) {
        self.examples
            .insert(self.examples.partition_point(|other| other.game < example.game), example);
        self.examples.truncate(EXAMPLES);
    }

    pub fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.layers += other.layers;
        self.survival += other.survival;
        self.luck.merge(other.luck);
        for (cause, count) in other.causes {
            *self.causes.entry(cause).or_default() += count;
        }
        self.answer_times.merge(&other.answer_times);
        other.examples.into_iter().for_each(|example| self.add_example(example));
    }

    /// Without the luck, if that was measured.
    pub fn strength(&self) -> Strength {
        match self.luck.blocks_per_loss() {
            Some(estimate) => self.survival.strength_by(estimate),
            None => self.survival.strength(),
        }
    }

    /// Games that were cut short: neither won nor lost.
    pub fn censored(&self) -> u64 {
        self.games - self.wins - self.survival.losses
    }

    /// Among the games that came to an end.
    pub fn win_rate(&self) -> Estimate {
        Estimate::proportion(self.wins, self.survival.losses)
    }
}

/// A histogram whose bins are about 2% wide.
#[derive(Clone, Default)]
pub struct AnswerTimes {
    bins: Vec<u64>,
    pub slowest: Duration,
}

impl AnswerTimes {
    const BINS_PER_DOUBLING: f32 = 32.0;

    pub fn add(&mut self, time: Duration) {
        let nanos = time.as_secs_f32() * 1e9;
        self.add_to_bin((nanos.max(1.0).log2() * Self::BINS_PER_DOUBLING) as usize, 1);
        self.slowest = self.slowest.max(time);
    }

    fn add_to_bin(&mut self, bin: usize, count: u64) {
        self.bins.resize(self.bins.len().max(bin + 1), 0);
        self.bins[bin] += count;
    }

    fn merge(&mut self, other: &Self) {
        other.bins.iter().enumerate().for_each(|(bin, &count)| self.add_to_bin(bin, count));
        self.slowest = self.slowest.max(other.slowest);
    }

    pub fn median(&self) -> Duration {
        let (total, mut seen) = (self.bins.iter().sum::<u64>(), 0);
        let middle = self.bins.iter().position(|count| {
            seen += count;
            2 * seen >= total
        });
        let nanos = middle.map_or(0.0, |bin| ((bin as f32 + 0.5) / Self::BINS_PER_DOUBLING).exp2());
        Duration::from_nanos(nanos as u64).min(self.slowest)
    }
}
