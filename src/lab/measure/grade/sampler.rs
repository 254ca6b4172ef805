//! Positions for the judge to grade: what the fit, `grade` and users' own tools work on.

use crate::bot::evaluator::Evaluator;
use crate::game::Pit;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::Random;
use crate::lab::measure::arena::{Case, Position, Simulator};
use crate::lab::measure::judge::{Grade, Judge, JudgeSource};
use crate::lab::measure::risk::{Danger, Direct, Splitting};
use rand::seq::IndexedRandom;
use rand::Rng;

const WALKERS: u32 = 3;
/// In a tall pit, higher stacks than this share of the height are left out. They are so seldom
/// reached that weights which suit them are weaker.
const HIGHEST_STACK: f64 = 0.6;
/// Up to this height, no stack is left out.
const LOW_PIT: f64 = 6.0;
/// The turns of a replica that only has to reach every degree of danger.
const QUICK_TURNS: u64 = 110;

/// The judge's score of a move means nothing without a network.
#[derive(Debug, thiserror::Error)]
#[error("no network covers {0}, so its moves cannot be graded")]
pub struct NoNetwork(pub Case);

pub struct Sampler<'a> {
    source: &'a JudgeSource,
    pub simulator: Simulator,
}

impl<'a> Sampler<'a> {
    pub fn new(source: &'a JudgeSource, case: &Case) -> Result<Self, NoNetwork> {
        Self::check(source, case)?;
        Ok(Self { source, simulator: Simulator::new(case) })
    }

    /// Refuses a case whose moves cannot be graded.
    pub fn check(source: &JudgeSource, case: &Case) -> Result<(), NoNetwork> {
        if !source.covers(case.size, &case.set) {
            return Err(NoNetwork(case.clone()));
        }
        Ok(())
    }

    pub fn case(&self) -> &Case {
        &self.simulator.case
    }

    pub fn judge(&self) -> Judge {
        let Case { size, set, .. } = self.case();
        self.source.judge(*size, Some(set), self.simulator.blocks.clone())
    }

    /// Positions that `player` gets into, or else our bot. None if it is stopped.
    pub fn positions(
        &self,
        player: Option<&mut dyn Evaluator>,
        count: usize,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Vec<Position> {
        let splitting = Splitting::brief(self.case().size, WALKERS, Danger::Shape);
        let pits = self.pits(splitting, player, random, monitor);
        let mut positions = Vec::new();
        for _ in 0..count {
            let pit = pits.choose(random).copied();
            let block = random.random_range(0..self.case().blocks.len());
            if let Some(pit) = pit {
                positions.push(Position { pit, block });
            }
        }
        positions
    }

    /// Pits for a bot to play on from. Those of one call are related to each other.
    pub fn starts(&self, random: &mut Random, monitor: &dyn Monitor) -> Vec<Pit> {
        let splitting = Splitting::brief(self.case().size, WALKERS, Danger::Shape);
        self.pits(Splitting { horizon: QUICK_TURNS, ..splitting }, None, random, monitor)
    }

    /// The pits of one small replica of the estimator, whose walkers spread evenly over all
    /// degrees of danger.
    fn pits(
        &self,
        splitting: Splitting,
        player: Option<&mut dyn Evaluator>,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Vec<Pit> {
        let Case { size, set, .. } = self.case();
        let mut own = self.source.player.evaluator(*size, Some(set));
        let mut network = self.source.player.network(*size, Some(set));
        let highest = (HIGHEST_STACK * size.height as f64).max(LOW_PIT) as usize;
        let mut pits = vec![Pit::empty(*size)];
        let keep = &mut |pit: &Pit| {
            if pit.layers().len() <= highest {
                pits.push(*pit);
            }
        };
        let player: &mut dyn Evaluator = match player {
            Some(player) => player,
            None => &mut *own,
        };
        let mut policy = Direct::new(&self.simulator, player, 0);
        let replica = policy.replica(splitting, network.as_mut(), random, monitor, keep);
        replica.map_or(Vec::new(), |_| pits)
    }

    /// Every move that fits, the best first.
    pub fn grade_all(&self, judge: &mut Judge, Position { pit, block }: &Position) -> Vec<Grade> {
        let moves = &self.simulator.blocks[*block];
        judge.rank(pit, moves, 0..moves.placements.len()).grades
    }
}
