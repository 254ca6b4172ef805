//! Which blocks may come next. The protocol does not say, so the bot infers it from those it saw.

use super::moves::Moves;
use super::simd::Isa;
use crate::game::{Block, BlockSet, Floor, Size};
use std::sync::Arc;

/// A set stays in play while it is at least this likely, relative to the likeliest one.
const PLAUSIBLE: f64 = 0.02;
/// The prior odds that a game draws from only some blocks of a set. No official case does, and
/// so a named set is mistaken for a part of itself in about this share of the games.
const SUBSET_ODDS: f64 = 1e-6;
/// The number of different blocks after which the belief starts again.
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

impl Hypothesis {
    fn is_possible(&self, memory: Memory) -> bool {
        memory.seen & !self.members == 0
    }
}

pub struct Belief {
    pub size: Size,
    isa: Isa,
    hypotheses: Vec<Hypothesis>,
    /// The different blocks that have come, in any game.
    known: Vec<(Block, Arc<Moves>)>,
}

impl Belief {
    /// Weighs the named sets, and those of `own_sets` that are for this floor.
    pub fn new(size: Size, isa: Isa, own_sets: &[(Floor, BlockSet)]) -> Self {
        let mut belief = Self { size, isa, hypotheses: Vec::new(), known: Vec::new() };
        for (_, set) in BlockSet::NAMED {
            belief.consider(set);
        }
        for (floor, set) in own_sets {
            if *floor == size.floor {
                belief.consider(set);
            }
        }
        belief
    }

    fn consider(&mut self, set: &BlockSet) {
        if !self.hypotheses.iter().any(|hypothesis| hypothesis.set == *set) {
            let blocks = set.blocks(self.size);
            self.hypotheses.push(Hypothesis {
                set: set.clone(),
                blocks,
                moves: Vec::new(),
                members: 0,
            });
        }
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
            let is_member = block.is_among(&hypothesis.blocks);
            hypothesis.members =
                hypothesis.members & !(1 << index) | u128::from(is_member) << index;
        }
        self.known.push((block.clone(), self.moves_of(block)));
        index
    }

    /// The hypothesis to plan for: the largest set that is still plausible, because larger sets
    /// hold the harder blocks. `None` if the blocks seen fit no set.
    pub fn cautious_guess(&self, memory: Memory) -> Option<usize> {
        let smallest = self.smallest(memory);
        let mut guess = None;
        let mut largest = 0;
        for (index, hypothesis) in self.hypotheses.iter().enumerate() {
            // Each turn, a set of n blocks had a chance of 1 in n to give the block that came.
            let size = hypothesis.blocks.len();
            let likelihood = (smallest as f64 / size as f64).powi(memory.turns.min(999));
            if hypothesis.is_possible(memory) && likelihood >= PLAUSIBLE && size >= largest {
                guess = Some(index);
                largest = size;
            }
        }
        guess
    }

    /// Whether the bot plans for the likeliest blocks.
    pub fn is_settled(&self, memory: Memory) -> bool {
        let guess = self.cautious_guess(memory);
        guess.is_none_or(|guess| self.hypotheses[guess].blocks.len() == self.smallest(memory))
    }

    /// One more hypothesis: that the blocks seen are all that there are. It shares its prior with
    /// the other subsets of their number. The guess still picks the evaluator, as it has all these
    /// blocks.
    fn is_subset(&self, memory: Memory) -> bool {
        let [seen, all] = [memory.seen.count_ones() as usize, self.smallest(memory)];
        let mut odds = SUBSET_ODDS * (all as f64 / seen as f64).powi(memory.turns.min(9999));
        for chosen in 0..seen {
            odds *= (chosen + 1) as f64 / (all - chosen) as f64;
        }
        odds > 1.0
    }

    /// The size of the smallest set that has all the blocks seen.
    fn smallest(&self, memory: Memory) -> usize {
        let mut smallest = usize::MAX;
        for hypothesis in &self.hypotheses {
            if hypothesis.is_possible(memory) {
                smallest = smallest.min(hypothesis.blocks.len());
            }
        }
        smallest
    }

    pub fn set(&self, guess: Option<usize>) -> Option<&BlockSet> {
        Some(&self.hypotheses[guess?].set)
    }

    /// The moves of each block that may come: those of the guess, or else those seen.
    pub fn next_blocks(&mut self, memory: Memory) -> Vec<Arc<Moves>> {
        let mut blocks = Vec::new();
        let Some(guess) = self.cautious_guess(memory).filter(|_| !self.is_subset(memory)) else {
            for (index, (_, moves)) in self.known.iter().enumerate() {
                if memory.seen >> index & 1 == 1 {
                    blocks.push(moves.clone());
                }
            }
            return blocks;
        };
        for index in 0..self.hypotheses[guess].blocks.len() {
            if index == self.hypotheses[guess].moves.len() {
                let moves = self.moves_of(&self.hypotheses[guess].blocks[index]);
                self.hypotheses[guess].moves.push(moves);
            }
            blocks.push(self.hypotheses[guess].moves[index].clone());
        }
        blocks
    }

    fn moves_of(&self, block: &Block) -> Arc<Moves> {
        for Hypothesis { blocks, moves, .. } in &self.hypotheses {
            for index in 0..moves.len() {
                if blocks[index] == *block {
                    return moves[index].clone();
                }
            }
        }
        Arc::new(Moves::new(self.isa, self.size.floor, block))
    }
}
