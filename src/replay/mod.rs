//! Opens a game from any of its file forms, and shows it.

mod codingame;
mod console;
pub mod explain;
pub mod page;
pub mod picture;
mod record;
mod rerun;
pub mod terminal;

pub use record::{Outcome, Record, RecordedTurn, MAX_TURNS};

use super::files::{self, Format};
use super::referee::{self, Loss};
use crate::game::{Block, Pit, Placement, Turn};
use anyhow::{ensure, Context, Result};
use serde::de::IgnoredAny;
use serde::Deserialize;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;

const MAX_FILE_MIB: u64 = 512;

/// One turn of a game.
pub struct Step {
    /// Before the move.
    pub pit: Pit,
    block: usize,
    pub answer: Option<String>,
    /// `None` if the answer is unknown or no legal move. It may overflow.
    pub placement: Option<Placement>,
    pub ms: Option<f64>,
    pub stderr: String,
}

impl Step {
    /// The pit after the move, and the layers that it cleared, unless it lost.
    pub fn result(&self) -> Option<(Pit, usize)> {
        let mut after = self.pit;
        after.place(&self.placement?).map(|cleared| (after, cleared))
    }

    /// The block's cubes in layer `y`, once it has landed.
    pub fn block_layer(&self, y: usize) -> u64 {
        let layer = |placement: Placement| {
            placement.layers().get(y.checked_sub(self.pit.landing(&placement))?).copied()
        };
        self.placement.and_then(layer).unwrap_or(0)
    }
}

/// A game with at least one turn.
#[derive(Default)]
pub struct Replay {
    pub title: String,
    pub steps: Vec<Step>,
    pub result: String,
    /// A turn that does not lead to the next one. Only turns copied from a console may have gaps.
    pub gap: Option<Disagreement>,
    blocks: Vec<Block>,
    block_indices: HashMap<Block, usize>,
}

/// The file can be read, but tells of something that the rules do not allow.
#[derive(Clone, Debug)]
pub struct Disagreement {
    turn: usize,
    cause: String,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "turn {} disagrees with the rules: {}", self.turn, self.cause)
    }
}

impl std::error::Error for Disagreement {}

impl Replay {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, MAX_FILE_MIB)?).with_context(|| files::name(path))
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Keys {
            format: Option<IgnoredAny>,
        }
        let replay = if !text.trim_start().starts_with('{') {
            console::read(text)?
        } else if files::parse_json::<Keys>(text)?.format.is_some() {
            rerun::read(Record::from_json(text)?)?
        } else {
            codingame::read(text)?
        };
        ensure!(!replay.steps.is_empty(), "there is no turn of BlockOut in it");
        Ok(replay)
    }

    /// The input of the step at `index`.
    pub fn turn(&self, index: usize) -> Turn<'_> {
        Turn { pit: &self.steps[index].pit, block: &self.blocks[self.steps[index].block] }
    }

    /// Blocks, layers and result.
    pub fn summary(&self) -> String {
        let cleared = self.steps.iter().filter_map(Step::result).map(|(_, cleared)| cleared);
        let (blocks, layers) =
            cleared.fold((0, 0), |(blocks, layers), cleared| (blocks + 1, layers + cleared));
        format!("{blocks} blocks, {layers} layers, {}", self.result)
    }

    /// Adds a turn whose answer is not known yet.
    fn push(&mut self, Turn { pit, block }: Turn) -> Result<&mut Step> {
        ensure!(self.steps.len() < MAX_TURNS as usize, "a replay has at most {MAX_TURNS} turns");
        if !self.block_indices.contains_key(block) {
            self.block_indices.insert(block.clone(), self.blocks.len());
            self.blocks.push(block.clone());
        }
        let block = self.block_indices[block];
        self.steps.push(Step {
            pit: *pit,
            block,
            answer: None,
            placement: None,
            ms: None,
            stderr: String::new(),
        });
        Ok(self.steps.last_mut().expect("one was just added"))
    }

    /// Gives the last turn its answer, and judges that.
    fn answer(&mut self, line: String) -> Result<(Pit, usize), Loss> {
        let index = self.steps.len() - 1;
        let turn = self.turn(index);
        let placement = referee::parse_answer(turn, &line)
            .and_then(|numbers| referee::placement(turn, numbers));
        let step = &mut self.steps[index];
        (step.answer, step.placement) = (Some(line), placement.ok());
        placement.and(step.result().ok_or(Loss::Overflow))
    }

    /// A fault in the last turn.
    fn disagreement(&self, cause: impl Into<String>) -> Disagreement {
        Disagreement { turn: self.steps.len().max(1), cause: cause.into() }
    }
}
