//! What the arena keeps of one entrant's games in one case: a row for each, and a few examples.

use super::answers::Answers;
use super::contestant::Fault;
use super::record::Outcome;
use super::referee::Loss;
use crate::game::Game;
use crate::lab::common::stats::{Estimate, GameRow, Luck, Strength};
use serde::Serialize;
use std::collections::BTreeMap;

/// How many games of a kind are described.
const EXAMPLES: usize = 3;
/// How far into a game two players' answers are compared.
const COMPARED_TURNS: usize = 100_000;

/// A game that has ended.
pub struct Played {
    pub seed: i32,
    pub game: Game,
    pub outcome: Outcome,
    pub luck: Luck,
    /// Why it was lost.
    pub fault: Option<Fault>,
    /// A hash of all the answers, and each of the first ones.
    moves: u32,
    answers: Vec<[i32; 3]>,
}

impl Played {
    /// It counts as cut short until it has another outcome.
    pub fn new(seed: i32, game: Game) -> Self {
        Self {
            seed,
            game,
            outcome: Outcome::Stopped,
            luck: [0.0; 2],
            fault: None,
            moves: 0,
            answers: Vec::new(),
        }
    }

    pub fn add_answer(&mut self, numbers: [i32; 3]) {
        for number in numbers {
            self.moves = (self.moves ^ number as u32).wrapping_add(1).wrapping_mul(0x0100_0193);
        }
        if self.answers.len() < COMPARED_TURNS {
            self.answers.push(numbers);
        }
    }

    pub fn row(&self, number: u64) -> GameRow {
        let Self { seed, luck, moves, .. } = *self;
        GameRow {
            number: number as u32,
            seed,
            blocks: self.game.blocks(),
            lost: self.outcome.is_loss(),
            luck,
            moves,
        }
    }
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
    pub first_parting: Option<PartingTurn>,
}

#[derive(Clone, Serialize)]
pub struct LostGame {
    pub game: u64,
    pub seed: i32,
    #[serde(flatten)]
    pub fault: Fault,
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
    /// The first on which they answered differently.
    pub turn: Option<u64>,
    /// The first entrant's, then this one's.
    pub blocks: [u64; 2],
    pub lost: [bool; 2],
}

impl Tally {
    /// Games are numbered from 1.
    pub fn add_game(&mut self, game: u64, played: &Played) {
        self.rows.push(played.row(game));
        self.blocks += played.game.blocks();
        self.wins += u64::from(played.outcome == Outcome::Win);
        self.layers += played.game.layers();
        if let Some(fault) = played.fault.clone() {
            *self.causes.entry(fault.cause).or_default() += 1;
            keep_first(
                &mut self.first_losses,
                [(game, LostGame { game, seed: played.seed, fault })],
            );
        }
    }

    /// Notes the game if the first entrant played it otherwise.
    pub fn compare(&mut self, game: u64, first: &Played, own: &Played) {
        let turn = first
            .answers
            .iter()
            .zip(&own.answers)
            .position(|(a, b)| a != b)
            .map(|it| it as u64 + 1);
        self.note_parting(turn.map(|turn| PartingTurn { game, seed: own.seed, turn }));
        let blocks = [first, own].map(|played| played.game.blocks());
        let lost = [first, own].map(|played| played.outcome.is_loss());
        let is_cut_short = [first, own].iter().any(|played| played.outcome == Outcome::Stopped);
        if (blocks[0] != blocks[1] || lost[0] != lost[1]) && !is_cut_short {
            let difference = Difference { game, seed: own.seed, turn, blocks, lost };
            keep_first(&mut self.first_differences, [(game, difference)]);
        }
    }

    fn note_parting(&mut self, parting: Option<PartingTurn>) {
        self.first_parting = self.first_parting.into_iter().chain(parting).min();
    }

    pub fn merge(&mut self, other: Self) {
        self.note_parting(other.first_parting);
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
