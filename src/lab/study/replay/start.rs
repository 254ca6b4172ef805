//! Makes a turn of a replay the start of other games.

use super::Replay;
use crate::game::{Block, BlockSet};
use crate::lab::measure::arena::{Case, Position, StartPosition};
use anyhow::{anyhow, bail, ensure, Result};
use std::ops::Range;

/// How many turns before a position our bot is shown, to learn the set from.
pub const RECALLED_TURNS: usize = 12;

/// The indices of the turns that a player is shown before the one at `index`.
pub(super) fn recalled_turns(index: usize) -> Range<usize> {
    index.saturating_sub(RECALLED_TURNS)..index
}

impl Replay {
    /// The case of the game, and a turn of it as a start for others. Without a `set`, the blocks
    /// seen are all that come.
    pub fn position(&self, turn: usize, set: Option<BlockSet>) -> Result<(Case, StartPosition)> {
        let index = self.index_of(turn)?;
        let set = set.unwrap_or_else(|| self.set_of_blocks_seen());
        let case = Case::new(self.size(), set, self.seed).map_err(|cause| anyhow!(cause))?;
        let block_at = |index: usize| case.number_of(self.turn(index)?.block);
        let mut blocks = Vec::new();
        for (later, step) in self.steps.iter().enumerate().skip(index) {
            let Some(block) = block_at(later) else { break };
            blocks.push(block);
            if step.is_before_gap {
                break;
            }
        }
        ensure!(!blocks.is_empty(), "the file lacks the block of turn {turn}");
        let mut history = Vec::new();
        for earlier in recalled_turns(index) {
            if let Some(block) = block_at(earlier) {
                history.push(Position { pit: self.steps[earlier].pit, block });
            }
        }
        let pit = self.steps[index].pit;
        Ok((case, StartPosition { pit, turns_before: index as u64, history, blocks }))
    }

    /// A block that came, and that a set lacks.
    pub fn block_outside(&self, set: &BlockSet) -> Option<&Block> {
        let members = set.blocks(self.size());
        let is_outside =
            |block: &&Block| !block.rotations().is_empty() && !block.is_among(&members);
        self.blocks.iter().find(is_outside)
    }

    /// Names the set that the blocks came from, unless there is none to name.
    pub fn with_set(mut self, set: Option<&BlockSet>) -> Result<Self> {
        let Some(set) = set else { return Ok(self) };
        if let Some(block) = self.block_outside(set) {
            bail!("the set {set} lacks its block `{}`", block.rotations()[0]);
        }
        if self.set.as_ref() != Some(set) {
            // A seed draws other blocks from another set.
            self.seed = None;
            self.deal = None;
        }
        self.set = Some(set.clone());
        Ok(self)
    }

    fn set_of_blocks_seen(&self) -> BlockSet {
        let shapes = self.blocks.iter().filter_map(|block| block.rotations().first());
        BlockSet::Custom(shapes.copied().collect())
    }
}
