//! One line of the page's tree: a deal, and the answers so far.

use crate::game::{Game, Turn};
use crate::lab::measure::arena::record::{Outcome, Record, RecordedStart, RecordedTurn};
use crate::lab::measure::arena::referee::{self, JavaRandom};
use crate::lab::measure::arena::{Case, Deal};
use crate::lab::study::replay::{Replay, RECALLED_TURNS};
use anyhow::{ensure, Context, Result};
use serde::Deserialize;

const PLAYER: &str = "a player on the board";

#[derive(Clone, Deserialize)]
pub struct Line {
    pub deal: Deal,
    pub answers: Vec<String>,
}

/// A line after the referee has played it.
pub struct PlayedLine {
    pub case: Case,
    pub record: Record,
    /// The game after its last answer, and the index of the block that comes next.
    pub game: Game,
    pub next_block: usize,
}

impl Line {
    pub fn whole(&self) -> Result<PlayedLine> {
        self.play(0)
    }

    /// Its record has only the turns that our bot recalls, so a long game is as quick as a short one.
    pub fn recent(&self) -> Result<PlayedLine> {
        self.play(self.answers.len().saturating_sub(RECALLED_TURNS))
    }

    /// The record leaves out the first `skipped` turns.
    fn play(&self, skipped: usize) -> Result<PlayedLine> {
        let case = self.deal.case()?;
        let start = self.deal.start(&case)?;
        let seed = case.seed.unwrap_or(0);
        let mut record = Record::named(&case, Some(seed), PLAYER);
        if self.deal.pit.is_some() {
            record = record.starting_at(Some(&start));
        }
        record.seeded &= self.deal.blocks.is_empty() && skipped == 0;
        let mut game = Game::from_pit(start.pit);
        let mut blocks = JavaRandom::new(seed).blocks(case.blocks.len(), Some(&start));
        let mut next_block = || blocks.next().expect("the seed draws without end");
        for (index, answer) in self.answers.iter().enumerate() {
            ensure!(record.outcome == Outcome::Stopped, "the game is over");
            if index == skipped && skipped > 0 {
                let turn = start.turns_before + index as u64 + 1;
                record.start = Some(RecordedStart { pit: game.pit().to_string(), turn });
            }
            let drawn = next_block();
            let block = &case.blocks[drawn];
            let numbers = referee::parse_answer(block, answer);
            let landing = numbers.and_then(|numbers| referee::play(&mut game, block, numbers));
            if index >= skipped {
                record.push(RecordedTurn {
                    block: drawn,
                    answer: Some(answer.clone()),
                    landing: landing.ok(),
                    ms: None,
                    stderr: String::new(),
                });
            }
            match landing {
                Err(cause) => record.outcome = Outcome::Loss { cause, detail: String::new() },
                Ok(_) if game.blocks() == self.deal.length => record.outcome = Outcome::Win,
                Ok(_) => {}
            }
        }
        let next_block = next_block();
        Ok(PlayedLine { case, record, game, next_block })
    }
}

impl PlayedLine {
    /// The turn that waits for a move, unless the game is over.
    pub fn open_turn(&self) -> Option<Turn<'_>> {
        if self.record.outcome != Outcome::Stopped {
            return None;
        }
        Some(Turn { pit: self.game.pit(), block: &self.case.blocks[self.next_block] })
    }

    /// Its last step is the open turn, if there is one.
    pub fn replay(&self) -> Result<Replay> {
        Replay::with_open_turn(self.record.clone(), self.open_turn())
    }

    /// The same, for a question about the open turn.
    pub fn open_replay(&self) -> Result<Replay> {
        self.open_turn().context("the game is over")?;
        self.replay()
    }
}
