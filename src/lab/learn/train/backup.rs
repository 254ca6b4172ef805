//! The Bellman backup, which labels a pit: the mean, over the blocks, of the risk of the best
//! reply.

use super::task::Task;
use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::evaluator::network::model::Model;
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::{Candidate, Evaluator};
use crate::bot::moves::Moves;
use crate::game::Pit;
use crate::lab::common::random::Random;
use rand::seq::IndexedRandom;
use smallvec::SmallVec;
use std::sync::Arc;

/// The most replies to a block that the network is asked about.
const REPLIES: usize = 8;
/// A set with at most this many blocks is not sampled, as that would add much noise and save
/// little.
const FEW_BLOCKS: usize = 8;

/// A block, by its moves, and the risk of the best reply to it.
pub struct BlockRisk<'a> {
    pub moves: &'a Moves,
    pub risk: f64,
}

pub struct Backup<'a> {
    pub task: &'a Task,
    pub network: Network,
    heuristic: Heuristic,
    candidates: Vec<Candidate>,
    /// How many of the blocks each backup samples.
    blocks: usize,
}

impl<'a> Backup<'a> {
    pub fn new(task: &'a Task, model: &Arc<Model>, blocks: usize) -> Self {
        let all = task.simulator.blocks.len();
        let blocks = if all <= FEW_BLOCKS { all } else { blocks };
        let heuristic = task.heuristic.clone();
        Self { task, network: task.network(model), heuristic, candidates: Vec::new(), blocks }
    }

    /// A random sample of the blocks, each with the risk of its best reply. `usual` is the risk that
    /// the network gives the pit.
    pub fn risks(
        &mut self,
        pit: &Pit,
        usual: f64,
        random: &mut Random,
    ) -> SmallVec<[BlockRisk<'a>; 64]> {
        let sample = self.task.simulator.blocks.choose_multiple(random, self.blocks);
        sample.map(|moves| BlockRisk { moves, risk: self.best_reply(pit, moves, usual) }).collect()
    }

    /// A cutoff: once a reply is safer than the pit's `usual` risk, this block adds little to the
    /// mean, and a still better reply would hardly change it.
    fn best_reply(&mut self, pit: &Pit, moves: &Moves, usual: f64) -> f64 {
        self.heuristic.rank(pit, moves, REPLIES, &mut self.candidates);
        let mut least = self.network.loss();
        for candidate in &self.candidates {
            least = least.min(self.network.cost(pit, &moves.placements[candidate.placement]));
            if least < usual {
                break;
            }
        }
        least
    }
}
