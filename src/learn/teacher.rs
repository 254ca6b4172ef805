//! Positions whose moves the judge has graded: what the fit, the critic and users' own tools learn from.

use crate::arena::{Case, Simulator};
use crate::bot::evaluator::Evaluator;
use crate::bot::settings::Settings;
use crate::game::Pit;
use crate::judge::{Grade, Judge};
use crate::monitor::Monitor;
use crate::random::Random;
use crate::risk::{Danger, Splitting};
use rand::seq::IndexedRandom;
use rand::Rng;

const WALKERS: u32 = 3;
/// In a tall pit, higher stacks than this share of the height are left out. They are so seldom
/// reached that weights which suit them are weaker.
const HIGHEST_STACK: f64 = 0.6;
/// Up to this height, no stack is left out.
const LOW_PIT: f64 = 6.0;

/// A pit, and the number of the case's block that falls into it.
pub type Position = (Pit, usize);

pub struct Teacher<'a> {
    pub settings: &'a Settings,
    pub simulator: Simulator,
}

impl<'a> Teacher<'a> {
    pub fn new(settings: &'a Settings, case: &Case) -> Self {
        Self { settings, simulator: Simulator::new(case) }
    }

    pub fn judge(&self) -> Judge {
        let Case { size, set, .. } = &self.simulator.case;
        Judge::of_set(self.settings, *size, set)
    }

    /// Positions from one small replica of the risk estimator, whose walkers spread evenly over all
    /// degrees of danger. They are moved by `player`, or else by the teacher. None if it is stopped.
    pub fn positions(
        &self,
        player: Option<&mut dyn Evaluator>,
        count: usize,
        random: &mut Random,
        monitor: &dyn Monitor,
    ) -> Vec<Position> {
        let Case { size, set, blocks, .. } = &self.simulator.case;
        let mut own = self.settings.evaluator(*size, Some(set));
        let mut guide = self.settings.network(*size, Some(set));
        let highest = (HIGHEST_STACK * size.height as f64).max(LOW_PIT) as usize;
        let mut pits = Vec::new();
        let keep = &mut |pit: &Pit| pits.extend((pit.layers().len() <= highest).then_some(*pit));
        let splitting = Splitting::brief(*size, WALKERS, Danger::Shape);
        let player: &mut dyn Evaluator = match player {
            Some(player) => player,
            None => &mut *own,
        };
        if splitting
            .greedy_replica(&self.simulator, player, guide.as_mut(), random, monitor, keep)
            .is_none()
        {
            return Vec::new();
        }
        pits.push(Pit::empty(*size));
        let position = |_| {
            (*pits.choose(random).expect("there is a pit"), random.random_range(0..blocks.len()))
        };
        (0..count).map(position).collect()
    }

    /// Every move that fits, the best first.
    pub fn grade_all(&self, judge: &mut Judge, (pit, block): &Position) -> Vec<Grade> {
        let moves = &self.simulator.blocks[*block];
        judge.rank(pit, moves, 0..moves.placements.len()).grades
    }
}
