//! Which blocks may come next. The protocol does not say, so the bot infers it from those it saw.

use super::moves::Moves;
use super::simd::Isa;
use crate::game::{Block, BlockSet, Size};
use std::sync::Arc;

/// A set stays in play while it is at least this likely, relative to the likeliest one.
const PLAUSIBLE: f64 = 0.02;
/// After so many different blocks, the belief starts again.
const MAX_BLOCKS: usize = 128;

/// All that an [`Agent`](crate::Agent) remembers of one game. The default is a new game.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// A bit for each of the belief's known blocks that has come.
    seen: u128,
    turns: i32,
}

impl Memory {
    pub(super) fn is_first_turn(self) -> bool {
        self.turns == 1
    }
}

/// A set that the referee may be drawing from.
struct Hypothesis {
    set: BlockSet,
    blocks: Vec<Block>,
    /// Built when first needed.
    moves: Vec<Arc<Moves>>,
    /// A bit for each of the belief's known blocks that is in the set.
    members: u128,
}

pub struct Belief {
    pub size: Size,
    isa: Isa,
    hypotheses: Vec<Hypothesis>,
    /// The different blocks that have come, in any game.
    known: Vec<(Block, Arc<Moves>)>,
}

impl Belief {
    pub fn new(size: Size, isa: Isa, sets: Vec<BlockSet>) -> Self {
        let mut hypotheses = Vec::new();
        for set in sets {
            hypotheses.push(Hypothesis {
                blocks: set.blocks(size),
                set,
                moves: Vec::new(),
                members: 0,
            });
        }
        Self { size, isa, hypotheses, known: Vec::new() }
    }

    /// Takes in a turn's block, and returns its moves.
    pub fn observe(&mut self, block: &Block, memory: &mut Memory) -> Arc<Moves> {
        let index = self.known.iter().position(|(known, _)| known.id() == block.id());
        let index = index.unwrap_or_else(|| self.learn(block, memory));
        memory.seen |= 1 << index;
        memory.turns = memory.turns.saturating_add(1);
        let (known, moves) = &self.known[index];
        // The same rotations in another order have other numbers.
        if known == block {
            moves.clone()
        } else {
            self.moves_of(block)
        }
    }

    fn learn(&mut self, block: &Block, memory: &mut Memory) -> usize {
        if self.known.len() == MAX_BLOCKS {
            self.known.clear();
            *memory = Memory::default();
        }
        let index = self.known.len();
        for hypothesis in &mut self.hypotheses {
            let is_member = hypothesis.blocks.iter().any(|member| member.id() == block.id());
            hypothesis.members =
                hypothesis.members & !(1 << index) | u128::from(is_member) << index;
        }
        self.known.push((block.clone(), self.moves_of(block)));
        index
    }

    /// The hypothesis to plan for: the largest set that is still plausible, because larger sets
    /// hold the harder blocks. `None` if the blocks seen fit no set.
    pub fn cautious_guess(&self, memory: Memory) -> Option<usize> {
        let possible =
            self.hypotheses.iter().enumerate().filter(|(_, it)| memory.seen & !it.members == 0);
        let smallest = possible.clone().map(|(_, it)| it.blocks.len()).min()?;
        let mut guess = None;
        let mut largest = 0;
        for (index, hypothesis) in possible {
            // Each turn, a set of n blocks had a chance of 1 in n to give the block that came.
            let size = hypothesis.blocks.len();
            let likelihood = (smallest as f64 / size as f64).powi(memory.turns.min(999));
            if likelihood >= PLAUSIBLE && size >= largest {
                guess = Some(index);
                largest = size;
            }
        }
        guess
    }

    pub fn set(&self, guess: Option<usize>) -> Option<&BlockSet> {
        Some(&self.hypotheses[guess?].set)
    }

    /// The moves of each block that may come: those of the guess, or else those seen.
    pub fn next_blocks(&mut self, memory: Memory) -> Vec<Arc<Moves>> {
        let Some(guess) = self.cautious_guess(memory) else {
            let seen = (0..self.known.len()).filter(|index| memory.seen >> index & 1 == 1);
            return seen.map(|index| self.known[index].1.clone()).collect();
        };
        if self.hypotheses[guess].moves.is_empty() {
            let moves = self.hypotheses[guess].blocks.iter().map(|block| self.moves_of(block));
            self.hypotheses[guess].moves = moves.collect();
        }
        self.hypotheses[guess].moves.clone()
    }

    fn moves_of(&self, block: &Block) -> Arc<Moves> {
        for hypothesis in &self.hypotheses {
            for (known, moves) in hypothesis.blocks.iter().zip(&hypothesis.moves) {
                if known == block {
                    return moves.clone();
                }
            }
        }
        Arc::new(Moves::new(self.isa, self.size.floor, block))
    }
}
