//! What the arena keeps of one entrant's games in one case: a row for each, and a few examples.

use super::answers::Answers;
use super::record::Outcome;
use super::referee::Loss;
use crate::game::Game;
use crate::stats::{Duel, Estimate, GameRow, Luck, Strength};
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
    pub moves: u32,
    pub stderr: String,
}

/// One entrant's games.
#[derive(Clone, Default)]
pub struct Tally {
    pub rows: Vec<GameRow>,
    pub blocks: u64,
    pub wins: u64,
    pub layers: u64,
    pub causes: BTreeMap<Loss, u64>,
    pub answers: Answers,
    /// The first games that were lost, by their numbers.
    pub first_losses: BTreeMap<u64, LostGame>,
    /// The first games that ended otherwise than the first entrant's did.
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
        self.rows.push(GameRow {
            number: game as u32,
            seed: *seed,
            blocks: played.game.blocks(),
            lost: outcome.is_loss(),
            luck: played.luck,
            moves: played.moves,
        });
        self.blocks += played.game.blocks();
        self.wins += u64::from(*outcome == Outcome::Win);
        self.layers += played.game.layers();
        if let Outcome::Loss { cause, detail } = outcome.clone() {
            *self.causes.entry(cause).or_default() += 1;
            let (turn, stderr) = (played.game.blocks() + 1, played.stderr.clone());
            let lost = LostGame { game, seed: *seed, turn, cause, detail, stderr };
            keep_first(&mut self.first_losses, [(game, lost)]);
        }
    }

    /// Notes the game if it ended otherwise for the first entrant.
    pub fn compare(&mut self, game: u64, first: &Played, own: &Played) {
        let blocks = [first, own].map(|played| played.game.blocks());
        let lost = [first, own].map(|played| played.outcome.is_loss());
        let is_cut_short = [first, own].iter().any(|played| played.outcome == Outcome::Stopped);
        if (blocks[0] != blocks[1] || lost[0] != lost[1]) && !is_cut_short {
            let difference = Difference { game, seed: own.seed, blocks, lost };
            keep_first(&mut self.first_differences, [(game, difference)]);
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.blocks += other.blocks;
        self.wins += other.wins;
        self.layers += other.layers;
        for (cause, count) in other.causes {
            *self.causes.entry(cause).or_default() += count;
        }
        self.answers.merge(other.answers);
        keep_first(&mut self.first_losses, other.first_losses);
        keep_first(&mut self.first_differences, other.first_differences);
    }

    pub fn games(&self) -> u64 {
        self.rows.len() as u64
    }

    pub fn losses(&self) -> u64 {
        self.causes.values().sum()
    }

    /// Without the luck, if that was measured.
    pub fn blocks_per_loss(&self) -> Estimate {
        Strength::of(&self.rows).blocks_per_loss()
    }

    pub fn against(&self, other: &Self) -> Duel {
        Duel::new([&self.rows, &other.rows])
    }

    /// Games that were cut short: neither won nor lost.
    pub fn censored(&self) -> u64 {
        self.games() - self.wins - self.losses()
    }

    /// A game that is cut short is more likely a long one, so leaving it out would bias the rate.
    /// The interval allows for either end to each, and the value is given only if they are few.
    pub fn win_rate(&self) -> Estimate {
        let (wins, losses, censored) = (self.wins, self.losses(), self.censored());
        Estimate {
            value: Estimate::proportion(wins, losses)
                .value
                .filter(|_| 100 * censored <= self.games()),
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
