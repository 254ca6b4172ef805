//! Play by an evaluator alone, with no referee and a known set: for tuning and training.

use super::{Case, Position};
use crate::bot::evaluator::Evaluator;
use crate::bot::moves::Moves;
use crate::bot::ranking::best_move;
use crate::bot::simd::Isa;
use crate::game::Game;
use crate::lab::common::random::random_stream;
use rand::Rng;
use std::sync::Arc;

pub struct Simulator {
    pub case: Case,
    /// The moves of each of the case's blocks.
    pub blocks: Vec<Arc<Moves>>,
}

impl Simulator {
    pub fn new(case: &Case) -> Self {
        let blocks =
            case.blocks.iter().map(|block| Moves::new(Isa::detect(), case.size.floor, block));
        Self { case: case.clone(), blocks: blocks.map(Arc::new).collect() }
    }

    /// Pits and blocks from the middle of an evaluator's games, always the same ones.
    pub fn positions(&self, evaluator: &mut dyn Evaluator, count: usize) -> Vec<Position> {
        const STRIDE: usize = 7;
        let random = &mut random_stream(0, 0);
        let mut game = Game::new(self.case.size);
        let mut positions = Vec::new();
        for _ in 0..count * STRIDE {
            let block = random.random_range(0..self.blocks.len());
            positions.push(Position { pit: *game.pit(), block });
            let moves = &self.blocks[block];
            let best = best_move(evaluator, game.pit(), moves, &mut Vec::new());
            let cleared = best.and_then(|best| game.place(&moves.placements[best.placement]));
            if cleared.is_none() {
                game = Game::new(self.case.size);
            }
        }
        positions.into_iter().step_by(STRIDE).collect()
    }
}
