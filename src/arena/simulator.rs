//! Play by an evaluator alone, with no referee and a known set: for tuning, training and review.

use super::Case;
use crate::bot::evaluator::{Candidate, Evaluator, CHILD_CANDIDATES};
use crate::bot::moves::Moves;
use crate::bot::simd::Isa;
use crate::game::{Game, Pit};
use crate::random::random_stream;
use rand::Rng;

pub struct Simulator {
    pub case: Case,
    /// The moves of each of the case's blocks.
    pub blocks: Vec<Moves>,
}

impl Simulator {
    pub fn new(case: &Case) -> Self {
        let blocks =
            case.blocks.iter().map(|block| Moves::new(Isa::detect(), case.size.floor, block));
        Self { case: case.clone(), blocks: blocks.collect() }
    }

    /// For each block, the cost of its best placement in a pit.
    pub fn best_costs(&self, evaluator: &mut dyn Evaluator, pit: &Pit) -> Vec<f64> {
        let mut ranked = Vec::<Candidate>::new();
        let mut costs = Vec::with_capacity(self.blocks.len());
        for moves in &self.blocks {
            evaluator.rank(pit, moves, CHILD_CANDIDATES, &mut ranked);
            costs.push(ranked.first().map_or(evaluator.loss(), |best| best.cost));
        }
        costs
    }

    /// Pits and blocks from the middle of an evaluator's games, always the same ones.
    pub fn positions(&self, evaluator: &mut dyn Evaluator, count: usize) -> Vec<(Pit, usize)> {
        const STRIDE: usize = 7;
        let random = &mut random_stream(0, 0);
        let mut game = Game::new(self.case.size);
        let mut positions = Vec::new();
        for _ in 0..count * STRIDE {
            let block = random.random_range(0..self.blocks.len());
            positions.push((*game.pit(), block));
            let moves = &self.blocks[block];
            let best = evaluator.greedy(game.pit(), moves, &mut Vec::new());
            if best.and_then(|best| game.place(&moves.placements[best.placement])).is_none() {
                game = Game::new(self.case.size);
            }
        }
        positions.into_iter().step_by(STRIDE).collect()
    }
}
