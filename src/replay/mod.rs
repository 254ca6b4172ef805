//! Opens a game from any of its file forms, reviews it, and shows it.

mod codingame;
mod console;
pub mod explain;
pub mod page;
pub mod picture;
mod rerun;
pub mod review;

use crate::arena::record::{Outcome, Record, MAX_TURNS};
use crate::arena::referee::{self, Loss};
use crate::files::{self, Format};
use crate::game::{Block, BlockSet, Pit, Placement, Size, Turn};
use crate::text::counted;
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
    /// The line that the bot gave, if the file has it.
    pub answer: Option<String>,
    /// `None` if the move is unknown or illegal. It may overflow. With no answer, it was worked out
    /// from the next pit.
    pub placement: Option<Placement>,
    pub loss: Option<Loss>,
    pub ms: Option<f64>,
    pub stderr: String,
    /// Whether turns are missing after this one.
    pub is_before_gap: bool,
}

impl Step {
    /// The pit after the move, and the layers that it cleared, unless it lost.
    pub fn result(&self) -> Option<(Pit, usize)> {
        let mut after = self.pit;
        after.place(&self.placement?).map(|cleared| (after, cleared))
    }

    /// The block's cubes in layer `y`, once it has landed.
    pub fn block_layer(&self, y: usize) -> u64 {
        let Some(placement) = &self.placement else { return 0 };
        let layer = y.checked_sub(self.pit.landing(placement));
        layer.and_then(|layer| placement.layers().get(layer)).copied().unwrap_or(0)
    }

    /// The layers in use once the block has landed, before any clear.
    pub fn top(&self) -> usize {
        let block = self.placement.map_or(0, |it| self.pit.landing(&it) + it.layers().len());
        block.max(self.pit.layers().len())
    }
}

#[derive(Default)]
pub enum Ending {
    Known(Outcome),
    /// It ended early, and the file does not say why.
    UnknownLoss,
    #[default]
    Unknown,
}

impl Ending {
    fn loss(cause: Loss) -> Self {
        Self::Known(Outcome::Loss { cause, detail: String::new() })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(outcome) => outcome.fmt(f),
            Self::UnknownLoss => {
                f.write_str("loss: cause unknown (a timeout or a malformed answer)")
            }
            Self::Unknown => f.write_str("result unknown"),
        }
    }
}

/// A game with at least one turn.
#[derive(Default)]
pub struct Replay {
    pub title: String,
    pub steps: Vec<Step>,
    pub ending: Ending,
    /// Only our own files name it.
    pub set: Option<BlockSet>,
    /// The first turn that does not lead to the next one. Only text from a console opens with one.
    pub disagreement: Option<Disagreement>,
    blocks: Vec<Block>,
    block_indices: HashMap<Block, usize>,
}

/// The file can be read, but tells of something that the rules do not allow.
#[derive(Clone, Debug, thiserror::Error)]
#[error("turn {turn} disagrees with the rules: {cause}")]
pub struct Disagreement {
    turn: usize,
    cause: String,
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, MAX_FILE_MIB)?).with_context(|| files::name(path))
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Keys {
            format: Option<IgnoredAny>,
        }
        let keys = text.trim_start().starts_with('{').then(|| files::parse_json::<Keys>(text));
        let replay = match keys {
            None => console::read(text)?,
            Some(Ok(Keys { format: Some(_) })) => rerun::read(Record::from_json(text)?)?,
            Some(Ok(_)) => codingame::read(text)?,
            // A bot's debug line may start with a brace too.
            Some(Err(error)) => {
                console::read(text).ok().filter(|it| !it.steps.is_empty()).ok_or(error)?
            }
        };
        let has_only_cr = text.contains('\r') && !text.contains('\n');
        ensure!(!replay.steps.is_empty() || !has_only_cr, "line 1: {}", crate::game::CR_ALONE);
        ensure!(!replay.steps.is_empty(), "there is no turn of BlockOut in it");
        Ok(replay)
    }

    /// The input of the step at `index`. CodinGame's files lack the block of a turn with no answer.
    pub fn turn(&self, index: usize) -> Option<Turn<'_>> {
        let Step { pit, block, .. } = &self.steps[index];
        Some(Turn { pit, block: &self.blocks[*block] })
            .filter(|turn| !turn.block.rotations().is_empty())
    }

    pub fn size(&self) -> Size {
        self.steps[0].pit.size()
    }

    /// The blocks placed and the layers cleared.
    pub fn score(&self) -> [usize; 2] {
        let cleared = self.steps.iter().filter_map(Step::result).map(|(_, cleared)| cleared);
        [cleared.clone().count(), cleared.sum()]
    }

    pub fn summary(&self) -> String {
        let [blocks, layers] = self.score();
        format!(
            "{}, {}, {}",
            counted(blocks as u64, "block"),
            counted(layers as u64, "layer"),
            self.ending
        )
    }

    /// Adds a turn whose answer is not known yet.
    fn push(&mut self, Turn { pit, block }: Turn) -> Result<&mut Step> {
        ensure!(self.steps.len() < MAX_TURNS as usize, "a replay has at most {MAX_TURNS} turns");
        if !self.block_indices.contains_key(block) {
            self.block_indices.insert(block.clone(), self.blocks.len());
            self.blocks.push(block.clone());
        }
        self.steps.push(Step {
            pit: *pit,
            block: self.block_indices[block],
            answer: None,
            placement: None,
            loss: None,
            ms: None,
            stderr: String::new(),
            is_before_gap: false,
        });
        Ok(self.last_step())
    }

    fn last_step(&mut self) -> &mut Step {
        self.steps.last_mut().expect("a turn was pushed")
    }

    /// Gives the last turn its answer, and judges that.
    fn answer(&mut self, line: String) -> Result<(Pit, usize), Loss> {
        let placement = judge(self.turn(self.steps.len() - 1).expect("it has a block"), &line);
        let step = self.last_step();
        step.answer = Some(line);
        step.placement = placement.ok();
        let result = placement.and(step.result().ok_or(Loss::Overflow));
        step.loss = result.err();
        result
    }

    /// A fault in the last turn.
    fn disagreement(&self, cause: impl Into<String>) -> Disagreement {
        Disagreement { turn: self.steps.len().max(1), cause: cause.into() }
    }
}

fn judge(turn: Turn, answer: &str) -> Result<Placement, Loss> {
    referee::placement(turn, referee::parse_answer(turn.block, answer)?)
}
