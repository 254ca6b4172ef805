//! A game turn by turn, whatever file it came from.

use crate::bot::evaluator::heuristic::Weights;
use crate::game::{Block, BlockSet, Pit, Placement, Size, Turn};
use crate::lab::common::text::counted;
use crate::lab::measure::arena::record::{Outcome, MAX_TURNS};
use crate::lab::measure::arena::referee::{self, Loss};
use crate::lab::measure::arena::Deal;
use anyhow::{ensure, Result};
use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

/// One turn of a game.
#[derive(Clone)]
pub struct Step {
    /// Before the move.
    pub pit: Pit,
    /// An index into the replay's blocks.
    pub block: usize,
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
    /// Whether the answer may have been meant for another turn, so that it gets no verdict.
    pub is_doubtful: bool,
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

    /// The layers that the move fills, from the floor up.
    pub fn full_layers(&self) -> Vec<usize> {
        self.placement.map_or(Vec::new(), |placement| full_layers(&self.pit, &placement))
    }

    /// The layers in use once the block has landed, before any clear.
    pub fn top(&self) -> usize {
        let stack = self.pit.layers().len();
        let Some(placement) = &self.placement else { return stack };
        stack.max(self.pit.landing(placement) + placement.layers().len())
    }
}

#[derive(Clone, Default)]
pub enum Ending {
    Known(Outcome),
    /// It ended early, and the file does not say why.
    UnknownLoss,
    #[default]
    Unknown,
}

impl Ending {
    pub(super) fn loss(cause: Loss) -> Self {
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
#[derive(Clone, Default)]
pub struct Replay {
    /// The case, and where the game comes from.
    pub origin: String,
    pub steps: Vec<Step>,
    pub ending: Ending,
    /// Only our own files know the set, the seed and the player.
    pub set: Option<BlockSet>,
    pub seed: Option<i32>,
    pub player: Option<String>,
    /// What a game from the board hangs from.
    pub deal: Option<Deal>,
    /// The weights of our heuristic, if it played alone.
    pub weights: Option<Weights>,
    /// The first turn to which the bot gave more than one line.
    pub surplus_turn: Option<u64>,
    /// The first turn that does not lead to the next one. Only text from a console opens with one.
    pub disagreement: Option<Disagreement>,
    /// The different blocks that came.
    pub blocks: Vec<Block>,
    pub(super) block_indices: HashMap<Block, usize>,
}

/// The file can be read, but tells of something that the rules do not allow.
#[derive(Clone, Debug, thiserror::Error)]
#[error("turn {turn} disagrees with the rules: {cause}")]
pub struct Disagreement {
    turn: usize,
    cause: String,
}

impl Replay {
    /// The input of the step at `index`. CodinGame's files lack the block of a turn with no answer.
    pub fn turn(&self, index: usize) -> Option<Turn<'_>> {
        let Step { pit, block, .. } = &self.steps[index];
        let block = &self.blocks[*block];
        if block.rotations().is_empty() {
            return None;
        }
        Some(Turn { pit, block })
    }

    pub fn title(&self) -> String {
        match &self.player {
            Some(player) => format!("{}, played by {player}", self.origin),
            None => self.origin.clone(),
        }
    }

    pub fn size(&self) -> Size {
        self.steps[0].pit.size()
    }

    /// Whether the game began before the file does.
    pub fn lacks_start(&self) -> bool {
        !self.steps[0].pit.layers().is_empty()
    }

    /// The same for two files of one game, whatever their times.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.title(), self.steps[0].pit.layers(), &self.blocks).hash(&mut hasher);
        for step in &self.steps {
            (step.block, &step.answer, step.pit.layers()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The index of a turn, of which the first is 1.
    pub fn index_of(&self, turn: usize) -> Result<usize> {
        let turns = self.steps.len();
        ensure!((1..=turns).contains(&turn), "the turns are 1 to {turns}, not {turn}");
        Ok(turn - 1)
    }

    pub fn blocks_placed(&self) -> u64 {
        self.steps.iter().filter_map(Step::result).count() as u64
    }

    pub fn layers_cleared(&self) -> u64 {
        self.steps.iter().filter_map(Step::result).map(|(_, cleared)| cleared as u64).sum()
    }

    pub fn summary(&self) -> String {
        let blocks = counted(self.blocks_placed(), "block");
        let layers = counted(self.layers_cleared(), "layer");
        format!("{blocks}, {layers}, {}", self.ending)
    }

    /// Adds a turn whose answer is not known yet.
    pub(super) fn push(&mut self, Turn { pit, block }: Turn) -> Result<&mut Step> {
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
            is_doubtful: false,
        });
        Ok(self.last_step())
    }

    pub(super) fn last_step(&mut self) -> &mut Step {
        self.steps.last_mut().expect("a turn was pushed")
    }

    /// Gives the last turn its answer, and judges that.
    pub(super) fn answer(&mut self, line: String) -> Result<(Pit, usize), Loss> {
        let placement =
            placement_of(self.turn(self.steps.len() - 1).expect("it has a block"), &line);
        let step = self.last_step();
        step.answer = Some(line);
        step.placement = placement.ok();
        let result = placement.and(step.result().ok_or(Loss::Overflow));
        step.loss = result.err();
        result
    }

    /// What is wrong with the last turn.
    pub(super) fn disagreement(&self, cause: impl Into<String>) -> Disagreement {
        Disagreement { turn: self.steps.len().max(1), cause: cause.into() }
    }
}

pub fn placement_of(turn: Turn, answer: &str) -> Result<Placement, Loss> {
    referee::placement(turn, referee::parse_answer(turn.block, answer)?)
}

/// The layers that a move fills, from the floor up. One that overflows clears none.
pub fn full_layers(pit: &Pit, placement: &Placement) -> Vec<usize> {
    let mut full = Vec::new();
    for (y, cubes) in (pit.landing(placement)..).zip(placement.layers()) {
        if pit.fits(placement) && pit.layer(y) | cubes == pit.size().floor.full_layer() {
            full.push(y);
        }
    }
    full
}
