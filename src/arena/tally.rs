//! What the arena keeps of one case's games. Its size does not grow with their number.

use super::answers::Answers;
use super::luck::{Luck, LuckSums};
use super::record::Outcome;
use super::referee::Loss;
use crate::game::Game;
use crate::stats::{Estimate, Pairs, Strength, Survival};
use serde::Serialize;
use std::collections::BTreeMap;

/// How many games of a kind are described.
const EXAMPLES: usize = 3;

/// A game that has ended.
pub struct Played {
    pub seed: i32,
    pub game: Game,
    pub outcome: Outcome,
    pub luck: Luck,
    /// A hash of all the answers.
    pub moves: u64,
    pub stderr: String,
}

impl Played {
    fn survival(&self) -> Survival {
        Survival::of_game(self.game.blocks(), self.outcome.is_loss())
    }
}

/// One entrant's games.
#[derive(Clone, Default)]
pub struct Tally {
    pub games: u64,
    pub wins: u64,
    pub layers: u64,
    pub survival: Survival,
    luck: LuckSums,
    pub causes: BTreeMap<Loss, u64>,
    pub answers: Answers,
    /// The first games that were lost, by their numbers.
    pub first_losses: BTreeMap<u64, LostGame>,
    /// Against the first entrant.
    pub pairs: Pairs,
    /// The first games that ended otherwise than that entrant's did.
    pub first_differences: BTreeMap<u64, Difference>,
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

#[derive(Clone, Serialize)]
pub struct Difference {
    pub game: u64,
    pub seed: i32,
    /// The first entrant's, then this one's.
    pub blocks: [u64; 2],
    pub lost: [bool; 2],
}

impl Tally {
    /// Games are numbered from 1.
    pub fn add_game(&mut self, game: u64, played: &Played) {
        let Played { seed, outcome, .. } = played;
        self.games += 1;
        self.wins += u64::from(*outcome == Outcome::Win);
        self.layers += played.game.layers();
        self.survival += played.survival();
        self.luck.add_game(played.game.blocks(), outcome.is_loss(), played.luck);
        if let Outcome::Loss { cause, detail } = outcome.clone() {
            *self.causes.entry(cause).or_default() += 1;
            let (turn, stderr) = (played.game.blocks() + 1, played.stderr.clone());
            let lost = LostGame { game, seed: *seed, turn, cause, detail, stderr };
            keep_first(&mut self.first_losses, [(game, lost)]);
        }
    }

    /// Either may be missing, if its entrant's budget had run out.
    pub fn add_pair(&mut self, game: u64, first: Option<&Played>, own: Option<&Played>) {
        let survivals =
            [first, own].map(|played| played.map_or(Survival::default(), Played::survival));
        let Some((first, own)) = first.zip(own) else { return self.pairs.add(survivals, false) };
        self.pairs.add(survivals, first.moves == own.moves);
        let is_cut_short = [first, own].iter().any(|played| played.outcome == Outcome::Stopped);
        if survivals[0] != survivals[1] && !is_cut_short {
            let blocks = survivals.map(|survival| survival.blocks);
            let lost = survivals.map(|survival| survival.losses > 0);
            keep_first(
                &mut self.first_differences,
                [(game, Difference { game, seed: own.seed, blocks, lost })],
            );
        }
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
        self.answers.merge(other.answers);
        self.pairs.merge(other.pairs);
        keep_first(&mut self.first_losses, other.first_losses);
        keep_first(&mut self.first_differences, other.first_differences);
    }

    /// Without the luck, if that was measured.
    pub fn strength(&self) -> Strength {
        match self.luck.blocks_per_loss() {
            Some(estimate) => self.survival.strength_by(estimate),
            None => self.survival.strength(),
        }
    }

    /// The first entrant's blocks per loss over this one's.
    pub fn ratio(&self, first: &Self) -> Estimate {
        let without_luck =
            first.luck.blocks_per_loss().and(first.strength().independent_ratio(self.strength()));
        without_luck.filter(|_| !self.pairs.are_identical()).unwrap_or_else(|| self.pairs.ratio())
    }

    /// Games that were cut short: neither won nor lost.
    pub fn censored(&self) -> u64 {
        self.games - self.wins - self.survival.losses
    }

    /// A game that is cut short is more likely a long one, so leaving it out would bias the rate.
    /// The interval allows for either end to each, and the value is given only if they are few.
    pub fn win_rate(&self) -> Estimate {
        let (wins, losses, censored) = (self.wins, self.survival.losses, self.censored());
        Estimate {
            value: Estimate::proportion(wins, losses)
                .value
                .filter(|_| 100 * censored <= self.games),
            low: Estimate::proportion(wins, losses + censored).low,
            high: Estimate::proportion(wins + censored, losses).high,
        }
    }
}

fn keep_first<T>(examples: &mut BTreeMap<u64, T>, more: impl IntoIterator<Item = (u64, T)>) {
    examples.extend(more);
    while examples.len() > EXAMPLES {
        examples.pop_last();
    }
}
