//! A moment of a game, and the blocks that follow it.

use super::referee::JavaRandom;
use crate::game::Pit;

/// A pit, and the block that falls into it.
#[derive(Clone, Copy)]
pub struct Position {
    pub pit: Pit,
    /// The block's index among its case's blocks.
    pub block: usize,
}

/// A turn of another game, from which games start.
#[derive(Clone)]
pub struct StartPosition {
    pub pit: Pit,
    pub turns_before: u64,
    /// The last few turns before it.
    pub history: Vec<Position>,
    /// The blocks that come first. The seed draws the later ones.
    pub blocks: Vec<usize>,
}

impl JavaRandom {
    /// The indices of a game's blocks, without end, from a set of `count`.
    pub fn blocks(
        mut self,
        count: usize,
        start: Option<&StartPosition>,
    ) -> impl Iterator<Item = usize> + '_ {
        let turns_before = start.map_or(0, |start| start.turns_before as usize);
        let given = start.map_or(&[][..], |start| &start.blocks);
        let drawn = std::iter::repeat_with(move || self.below(count));
        given.iter().copied().chain(drawn.skip(turns_before + given.len()))
    }
}
