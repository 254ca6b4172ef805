//! What the arena keeps of one entrant's games in one case: a row for each, and a few examples.

use super::answers::Answers;
use super::losing_turn::{Fault, LosingTurn};
use super::play::FinishedGame;
use super::record::{Outcome, Record};
use super::referee::Loss;
use crate::lab::common::stats::{Duel, Estimate, GameRow, Strength};
use serde::Serialize;
use std::collections::BTreeMap;

/// How many games of a kind are described.
const EXAMPLES: usize = 3;
/// How many whole lost games of a case are kept.
pub const KEPT_GAMES: usize = 10;

/// For each case, each entrant's tally.
pub type Tallies = Vec<Vec<Tally>>;

/// One entrant against another, in each case.
pub fn duels(tallies: &Tallies, first: usize, second: usize) -> Vec<Duel> {
    tallies.iter().map(|tallies| Duel::new([&tallies[first].rows, &tallies[second].rows])).collect()
}

/// One entrant's games.
#[derive(Clone, Default)]
pub struct Tally {
    pub rows: Vec<GameRow>,
    pub blocks: u64,
    pub wins: u64,
    pub layers: u64,
    /// The cubes and holes of the pit before each turn, added up.
    pub solid_cells: u64,
    pub causes: BTreeMap<Loss, u64>,
    pub answers: Answers,
    /// The first games that were lost, by their numbers.
    pub first_losses: BTreeMap<u64, LostGame>,
    /// One fault of each cause.
    pub faults: BTreeMap<Loss, Fault>,
    /// Some whole lost games, if the arena keeps them.
    pub lost_games: Vec<Record>,
    /// The first games that ended otherwise than the first entrant's did.
    pub first_differences: BTreeMap<u64, Difference>,
    pub first_parting: Option<PartingTurn>,
}

#[derive(Clone, Serialize)]
pub struct LostGame {
    pub game: u64,
    pub seed: i32,
    #[serde(flatten)]
    pub losing_turn: LosingTurn,
}

/// Where two entrants first answer differently.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct PartingTurn {
    pub game: u64,
    pub seed: i32,
    pub turn: u64,
}

#[derive(Clone, Serialize)]
pub struct Difference {
    pub game: u64,
    pub seed: i32,
    /// The first turn in which the two entrants answered differently.
    pub turn: Option<u64>,
    /// These two pairs are as the JSON has them: the first entrant's, then this one's.
    pub blocks: [u64; 2],
    pub lost: [bool; 2],
}

impl Tally {
    /// Games are numbered from 1.
    pub fn add_game(&mut self, game: u64, played: &FinishedGame) {
        self.rows.push(played.row(game));
        self.blocks += played.game.blocks();
        self.wins += u64::from(played.outcome == Outcome::Win);
        self.layers += played.game.layers();
        self.solid_cells += played.solid_cells;
        if let Some(losing_turn) = played.losing_turn.clone() {
            *self.causes.entry(losing_turn.cause).or_default() += 1;
            if losing_turn.cause.is_fault() {
                self.faults.entry(losing_turn.cause).or_insert(losing_turn.clone());
            }
            self.first_losses.insert(game, LostGame { game, seed: played.seed, losing_turn });
            keep_first(&mut self.first_losses);
        }
    }

    /// Notes the game if the first entrant played it otherwise.
    pub fn compare(&mut self, game: u64, first: &FinishedGame, own: &FinishedGame) {
        let turn = first.parting_turn(own);
        if let Some(turn) = turn {
            self.note_parting(PartingTurn { game, seed: own.seed, turn });
        }
        let is_cut_short = first.outcome == Outcome::Stopped || own.outcome == Outcome::Stopped;
        let end_alike = first.game.blocks() == own.game.blocks()
            && first.outcome.is_loss() == own.outcome.is_loss();
        if is_cut_short || end_alike {
            return;
        }
        let blocks = [first.game.blocks(), own.game.blocks()];
        let lost = [first.outcome.is_loss(), own.outcome.is_loss()];
        self.first_differences
            .insert(game, Difference { game, seed: own.seed, turn, blocks, lost });
        keep_first(&mut self.first_differences);
    }

    fn note_parting(&mut self, parting: PartingTurn) {
        if self.first_parting.is_none_or(|first| parting < first) {
            self.first_parting = Some(parting);
        }
    }

    pub fn merge(&mut self, other: Self) {
        if let Some(parting) = other.first_parting {
            self.note_parting(parting);
        }
        self.rows.extend(other.rows);
        self.blocks += other.blocks;
        self.wins += other.wins;
        self.layers += other.layers;
        self.solid_cells += other.solid_cells;
        for (cause, count) in other.causes {
            *self.causes.entry(cause).or_default() += count;
        }
        self.answers.merge(other.answers);
        self.first_losses.extend(other.first_losses);
        keep_first(&mut self.first_losses);
        for (cause, fault) in other.faults {
            self.faults.entry(cause).or_insert(fault);
        }
        self.lost_games.extend(other.lost_games);
        self.lost_games.truncate(KEPT_GAMES);
        self.first_differences.extend(other.first_differences);
        keep_first(&mut self.first_differences);
    }

    /// How much of a budget of blocks it has used. A game that places nothing counts as one block,
    /// or a broken bot would never end.
    pub(super) fn budget_spent(&self) -> u64 {
        self.blocks.max(self.games())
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

    /// Games that were cut short: neither won nor lost.
    pub fn censored(&self) -> u64 {
        self.games() - self.wins - self.losses()
    }

    /// A game that is cut short is more likely a long one, so leaving it out would bias the rate.
    /// The interval allows for either end to each, and the value is given only if they are few.
    pub fn win_rate(&self) -> Estimate {
        let wins = self.wins;
        let losses = self.losses();
        let censored = self.censored();
        let are_few = 100 * censored <= self.games();
        Estimate {
            value: if are_few { Estimate::proportion(wins, losses).value } else { None },
            low: Estimate::proportion(wins, losses + censored).low,
            high: Estimate::proportion(wins + censored, losses).high,
        }
    }
}

fn keep_first<T>(examples: &mut BTreeMap<u64, T>) {
    while examples.len() > EXAMPLES {
        examples.pop_last();
    }
}
