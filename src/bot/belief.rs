//! Which blocks may come next. The protocol does not say, so the bot infers it from those it saw.

use super::heuristic::Moves;
use super::vector::Isa;
use crate::game::{Block, BlockSet, Size};
use std::sync::Arc;

/// A set stays in play while it is at least this likely, relative to the likeliest one.
const PLAUSIBLE: f64 = 0.02;
/// Bounds the memory: after so many different blocks, the belief starts again.
const MAX_SEEN: usize = 100;

/// A set that the referee may be drawing from.
struct Hypothesis {
    set: BlockSet,
    blocks: Vec<Block>,
    /// Built when first needed.
    moves: Vec<Arc<Moves>>,
    ruled_out: bool,
}

impl Hypothesis {
    fn has(&self, block: &Block) -> bool {
        self.blocks.iter().any(|member| member.id() == block.id())
    }
}

pub struct Belief {
    pub size: Size,
    isa: Isa,
    hypotheses: Vec<Hypothesis>,
    turns: i32,
    /// The different blocks of this game, and their moves.
    seen: Vec<Block>,
    seen_moves: Vec<Arc<Moves>>,
}

impl Belief {
    pub fn new(size: Size, isa: Isa, sets: Vec<BlockSet>) -> Self {
        let hypothesis = |set: BlockSet| Hypothesis {
            blocks: set.blocks(size),
            set,
            moves: Vec::new(),
            ruled_out: false,
        };
        let hypotheses = sets.into_iter().map(hypothesis).collect();
        Self { size, isa, hypotheses, turns: 0, seen: Vec::new(), seen_moves: Vec::new() }
    }

    pub fn forget(&mut self) {
        self.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.ruled_out = false);
        self.turns = 0;
        self.seen.clear();
        self.seen_moves.clear();
    }

    /// Takes in a turn's block, and returns its moves.
    pub fn observe(&mut self, block: &Block) -> Arc<Moves> {
        self.turns = self.turns.saturating_add(1);
        let index = self.seen.iter().position(|seen| seen.id() == block.id());
        match index {
            Some(index) if self.seen[index] == *block => return self.seen_moves[index].clone(),
            // The same rotations in another order have other numbers.
            Some(_) => return self.moves_of(block),
            None if self.seen.len() == MAX_SEEN => self.forget(),
            None => {}
        }
        for hypothesis in &mut self.hypotheses {
            hypothesis.ruled_out |= !hypothesis.has(block);
        }
        let moves = self.moves_of(block);
        self.seen.push(block.clone());
        self.seen_moves.push(moves.clone());
        moves
    }

    /// The hypothesis to plan for: the largest set that is still plausible, because larger sets
    /// hold the harder blocks. `None` if the blocks seen fit no set.
    pub fn cautious_guess(&self) -> Option<usize> {
        let possible =
            self.hypotheses.iter().enumerate().filter(|(_, hypothesis)| !hypothesis.ruled_out);
        let sizes = possible.map(|(index, hypothesis)| (index, hypothesis.blocks.len()));
        let smallest = sizes.clone().map(|(_, size)| size).min()?;
        // Each turn, a set of n blocks had a chance of 1 in n to give the block that came.
        let plausible = |&(_, size): &(usize, usize)| {
            (smallest as f64 / size as f64).powi(self.turns.min(999)) >= PLAUSIBLE
        };
        sizes.filter(plausible).max_by_key(|&(_, size)| size).map(|(index, _)| index)
    }

    pub fn set(&self, guess: Option<usize>) -> Option<&BlockSet> {
        guess.map(|guess| &self.hypotheses[guess].set)
    }

    /// The moves of each block that may come under a guess.
    pub fn next_blocks(&mut self, guess: Option<usize>) -> &[Arc<Moves>] {
        let Some(guess) = guess else { return &self.seen_moves };
        if self.hypotheses[guess].moves.is_empty() {
            self.hypotheses[guess].moves =
                self.hypotheses[guess].blocks.iter().map(|block| self.moves_of(block)).collect();
        }
        &self.hypotheses[guess].moves
    }

    fn moves_of(&self, block: &Block) -> Arc<Moves> {
        let mut built = self
            .hypotheses
            .iter()
            .flat_map(|hypothesis| hypothesis.blocks.iter().zip(&hypothesis.moves));
        match built.find(|(known, _)| *known == block) {
            Some((_, moves)) => moves.clone(),
            None => Arc::new(Moves::new(self.isa, self.size.floor, block)),
        }
    }
}
