//! Pits that careless players leave. The judge must know them, though our bot never gets there.

use super::task::Task;
use crate::bot::evaluator::heuristic::Heuristic;
use crate::bot::evaluator::{Candidate, Evaluator};
use crate::bot::moves::Moves;
use crate::game::{Pit, Placement};
use crate::lab::common::random::Random;
use rand::seq::IndexedRandom;
use rand::Rng;

/// A game stops here even if its stack is still low, as a decent habit may never raise it.
const MAX_BLOCKS: usize = 150;
/// The share of the games that begin in one of our own bot's pits, and last only a few blocks.
const SLIP_SHARE: f64 = 0.25;

/// One way to pick a move.
#[derive(Clone, Copy)]
enum Habit {
    Random,
    /// Drops near one cell.
    Tower {
        x: usize,
        z: usize,
        may_rotate: bool,
    },
    /// Plays well, but leaves these columns open.
    Well {
        columns: u64,
    },
    /// Drops as low as it can, and ignores holes.
    Lowest,
    /// Picks at random among the heuristic's best few.
    Decent {
        choices: usize,
    },
}

/// Plays a game with a random mix of two habits, up to a random height.
pub fn sloppy_pit(task: &Task, height: usize, random: &mut Random) -> Pit {
    let mut pit = Pit::empty(task.case().size).with_height(height);
    let mut blocks = MAX_BLOCKS;
    if random.random_bool(SLIP_SHARE) {
        pit = task.starts.choose(random).map_or(pit, |start| start.with_height(height));
        blocks = random.random_range(1..=4);
    }
    let first_habit = Habit::draw(&pit, random);
    let second_habit = Habit::draw(&pit, random);
    let share_of_first = random.random_range(0.5..1.2_f64).min(1.0);
    let stop_height = random.random_range(1..=pit.size().height);
    let mut blocks_at_that_height = random.random_range(1..=6);
    let mut heuristic = task.heuristic.clone();
    for _ in 0..blocks {
        let moves = task.simulator.blocks.choose(random).expect("a case has a block");
        let habit = if random.random_bool(share_of_first) { first_habit } else { second_habit };
        let Some(placement) = habit.pick(&pit, moves, &mut heuristic, random) else { break };
        pit.place(&placement);
        if pit.layers().len() >= stop_height {
            blocks_at_that_height -= 1;
        }
        if blocks_at_that_height == 0 {
            break;
        }
    }
    pit
}

impl Habit {
    fn draw(pit: &Pit, random: &mut Random) -> Self {
        let floor = pit.size().floor;
        let x = random.random_range(0..floor.width);
        let z = random.random_range(0..floor.depth);
        match random.random_range(0..6) {
            0 => Self::Random,
            1 | 2 => Self::Tower { x, z, may_rotate: random.random() },
            3 => {
                let neighbour = (x + random.random_range(0..2)).min(floor.width - 1);
                Self::Well { columns: floor.bit(x, z) | floor.bit(neighbour, z) }
            }
            4 => Self::Lowest,
            _ => Self::Decent { choices: random.random_range(2..=8) },
        }
    }

    /// A placement that does not overflow, if the habit finds one.
    fn pick(
        self,
        pit: &Pit,
        moves: &Moves,
        heuristic: &mut Heuristic,
        random: &mut Random,
    ) -> Option<Placement> {
        let mut ranked: Vec<Candidate> = Vec::new();
        match self {
            Self::Random => cheapest(pit, moves, |_| random.random()),
            Self::Lowest => {
                let noise = if random.random() { 1.0 } else { 0.0 };
                let counts_top = random.random();
                cheapest(pit, moves, |placement| {
                    let rise = if counts_top { placement.layers().len() } else { 0 };
                    (pit.landing(placement) + rise) as f64 + noise * random.random::<f64>()
                })
            }
            Self::Tower { x, z, may_rotate } => cheapest(pit, moves, |placement| {
                let is_unwanted_rotation = !may_rotate && placement.mv.rotation != 0;
                let distance = usize::from(placement.mv.x).abs_diff(x.saturating_sub(1))
                    + usize::from(placement.mv.z).abs_diff(z.saturating_sub(1));
                (distance + 100 * usize::from(is_unwanted_rotation)) as f64 + random.random::<f64>()
            }),
            Self::Well { columns } => {
                heuristic.rank(pit, moves, 64, &mut ranked);
                let mut placements = ranked.iter().map(|best| moves.placements[best.placement]);
                placements.find(|placement| placement.layers().iter().all(|y| y & columns == 0))
            }
            Self::Decent { choices } => {
                heuristic.rank(pit, moves, choices, &mut ranked);
                ranked.choose(random).map(|candidate| moves.placements[candidate.placement])
            }
        }
    }
}

/// The placement of least cost among those that do not overflow.
fn cheapest(
    pit: &Pit,
    moves: &Moves,
    mut cost_of: impl FnMut(&Placement) -> f64,
) -> Option<Placement> {
    let mut best = None;
    let mut least = f64::INFINITY;
    for placement in &moves.placements {
        let cost = cost_of(placement);
        if cost < least && pit.fits(placement) {
            best = Some(*placement);
            least = cost;
        }
    }
    best
}
