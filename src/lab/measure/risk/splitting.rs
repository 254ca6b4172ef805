//! Weighted ensemble splitting (Huber and Kim, 1996). `docs/methods.md` explains it.
//!
//! Many games, the walkers, are played side by side, and each has a weight: its probability. After
//! each turn, those in dangerous pits are split and those in safe ones thinned out, in a way that
//! keeps the weight of every bin. The weight that overflows is the chance to lose.

use super::danger::{Bins, Danger, LEVELS};
use crate::bot::evaluator::network::{Network, NEGLIGIBLE};
use crate::game::{Game, Pit, Size};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::Random;
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::Case;
use anyhow::Result;
use rand::seq::SliceRandom;
use rand::Rng;
use std::collections::BTreeMap;

pub const DEFAULT_WALKERS: u32 = 16;
/// The most turns that a replica plays. The rate of losses has settled well before.
const LONGEST_HORIZON: u64 = 1000;

/// What moves the walkers.
pub trait Policy {
    /// What the policy remembers of a walker's game. It is copied when the walker is split.
    type Past: Clone + Default;

    /// Plays one of the case's blocks, and returns whether the game goes on.
    fn play(&mut self, walker: &mut Walker<Self::Past>, block: usize) -> Result<bool>;
}

#[derive(Clone)]
pub struct Walker<P> {
    pub game: Game,
    pub weight: f64,
    pub past: P,
    bins: Bins,
    levels: [usize; 2],
}

#[derive(Clone, Copy)]
pub struct Splitting {
    /// The length of the game whose chance of a loss is wanted.
    pub turns: u64,
    /// How many turns are played. Past that, losses are taken to go on at the rate of the later
    /// half.
    pub horizon: u64,
    /// How many walkers each bin of each measure gets.
    pub walkers: u32,
    pub danger: Danger,
    /// No walker is split below this weight, and lighter ones play Russian roulette for it. That
    /// keeps the estimate unbiased, and spends no time on chances that nobody cares for.
    pub lightest: f64,
}

/// For each measure and level of danger, how often a game rises to it, or is lost from below it. No
/// game is lost without that, so each is an upper bound on the chance.
pub type Climbs = [[f32; LEVELS]; 2];

/// One independent estimate.
#[derive(Clone, Copy, Debug)]
pub struct Replica {
    pub loss_chance: f64,
    /// One over the mean length of a game with no turn limit, counting its losing block.
    pub loss_rate: f64,
    pub climbs: Climbs,
}

impl Splitting {
    pub fn for_game(turns: u64, walkers: u32, danger: Danger) -> Self {
        let horizon = turns.clamp(TURNS_TO_WIN, LONGEST_HORIZON);
        Self { turns, horizon, walkers, danger, lightest: NEGLIGIBLE / 100.0 }
    }

    /// The shortest replica that measures a pit's rate of losses, however small.
    pub fn brief(size: Size, walkers: u32, danger: Danger) -> Self {
        let horizon = settling_turns(size);
        Self { turns: horizon, horizon, walkers, danger, lightest: 1e-140 }
    }

    /// About how many moves a replica takes. The number of bins grows with the pit's height.
    pub fn moves(self, size: Size) -> f64 {
        let turns = self.horizon.max(settling_turns(size));
        4.0 * f64::from(self.walkers) * size.height as f64 * turns as f64
    }

    /// `None` if the monitor stopped it. `visit` sees each pit that a walker reaches.
    pub fn replica<P: Policy>(
        self,
        case: &Case,
        policy: &mut P,
        mut network: Option<&mut Network>,
        random: &mut Random,
        monitor: &dyn Monitor,
        visit: &mut dyn FnMut(&Pit),
    ) -> Result<Option<Replica>> {
        let mut walkers = self.first_walkers(case.size);
        let mut survivors = Vec::new();
        let mut deck: Vec<usize> = (0..case.blocks.len()).collect();
        let mut curve: Vec<TurnWeights> = Vec::new();
        let mut climbs = [[0.0; LEVELS]; 2];
        let settled = if self.horizon < TURNS_TO_WIN { 0 } else { settling_turns(case.size) };
        for turn in 0..self.horizon.max(settled) {
            // Past the horizon it plays on only for the rate of losses, if there is one to speak
            // of.
            if turn == self.horizon && weight_lost(&curve) < NEGLIGIBLE {
                break;
            }
            // Stratified sampling: the copies of a walker lie side by side, and get different
            // blocks.
            deck.shuffle(random);
            let mut weights = TurnWeights { alive: 0.0, lost: 0.0 };
            for (mut walker, &block) in walkers.drain(..).zip(deck.iter().cycle()) {
                weights.alive += walker.weight;
                let goes_on = policy.play(&mut walker, block)?;
                if monitor.should_stop() {
                    return Ok(None);
                }
                let levels_before = walker.levels;
                if goes_on {
                    visit(walker.game.pit());
                    walker.bins = self.danger.bins(walker.game.pit(), network.as_deref_mut());
                    walker.levels = self.danger.levels(walker.bins, network.as_deref());
                } else {
                    walker.levels = [LEVELS - 1; 2];
                    weights.lost += walker.weight;
                }
                if turn < self.turns {
                    add_climbs(&mut climbs, levels_before, &walker);
                }
                if goes_on {
                    survivors.push(walker);
                }
            }
            curve.push(weights);
            self.resample(&survivors, &mut walkers, random);
            survivors.clear();
        }
        Ok(Some(self.read_off(&curve, climbs)))
    }

    fn first_walkers<P: Clone + Default>(self, size: Size) -> Vec<Walker<P>> {
        let walker = Walker {
            game: Game::new(size),
            weight: 1.0 / f64::from(self.walkers),
            past: P::default(),
            bins: [0; 2],
            levels: [0; 2],
        };
        vec![walker; self.walkers as usize]
    }

    /// Systematic resampling within each cell, which is a pair of bins. A cell gets its share of
    /// both bins' walkers and at least one, so their number grows with the bins' sum, not product.
    fn resample<P: Clone>(
        self,
        survivors: &[Walker<P>],
        walkers: &mut Vec<Walker<P>>,
        random: &mut Random,
    ) {
        let mut order: Vec<&Walker<P>> = survivors.iter().collect();
        order.sort_by_key(|walker| walker.bins);
        // The weight in each bin of the first measure, and of the second.
        let mut first_weights = BTreeMap::<i32, f64>::new();
        let mut second_weights = BTreeMap::<i32, f64>::new();
        for walker in &order {
            let [first, second] = walker.bins;
            *first_weights.entry(first).or_default() += walker.weight;
            *second_weights.entry(second).or_default() += walker.weight;
        }
        for cell in order.chunk_by(|a, b| a.bins == b.bins) {
            let total: f64 = cell.iter().map(|walker| walker.weight).sum();
            let [first, second] = cell[0].bins;
            let share = total / first_weights[&first] + total / second_weights[&second];
            let weight = (total / (f64::from(self.walkers) * share).ceil()).max(self.lightest);
            let mut credit: f64 = random.random();
            for &walker in cell {
                credit += walker.weight / weight;
                while credit >= 1.0 {
                    walkers.push(Walker { weight, ..walker.clone() });
                    credit -= 1.0;
                }
            }
        }
    }

    /// Works the estimate out from the turns that were played. Beyond those, losses are taken to go
    /// on at the rate of the later half.
    fn read_off(self, curve: &[TurnWeights], climbs: Climbs) -> Replica {
        let later_half = &curve[curve.len() / 2..];
        let late_rate = weight_lost(later_half) / weight_alive(later_half).max(f64::MIN_POSITIVE);
        let surviving = curve.last().map_or(1.0, |turn| turn.alive - turn.lost).max(0.0);
        let turns_to_come = if surviving > 0.0 { surviving / late_rate } else { 0.0 };
        let mean_length = weight_alive(curve) + turns_to_come;

        let within_game = &curve[..curve.len().min(self.turns as usize)];
        let turns_left = self.turns.saturating_sub(curve.len() as u64) as f64;
        let lost_later = -surviving * (turns_left * (-late_rate.min(0.999)).ln_1p()).exp_m1();
        let to_whole_game = (1.0 + turns_left / curve.len() as f64) as f32;
        Replica {
            loss_chance: (weight_lost(within_game) + lost_later).min(1.0),
            loss_rate: 1.0 / mean_length,
            climbs: climbs.map(|levels| levels.map(|climbs| climbs * to_whole_game)),
        }
    }
}

/// Adds a walker's weight to each level that it has just risen to or past.
fn add_climbs<P>(climbs: &mut Climbs, levels_before: [usize; 2], walker: &Walker<P>) {
    for (measure, by_level) in climbs.iter_mut().enumerate() {
        let reached = &mut by_level[..=walker.levels[measure]];
        for climbs in reached.iter_mut().skip(levels_before[measure] + 1) {
            *climbs += walker.weight as f32;
        }
    }
}

/// In a tall pit most losses take hundreds of blocks to build up, and a shorter replica would see
/// only the quick ones.
fn settling_turns(size: Size) -> u64 {
    (35 * size.height.max(6) - 100) as u64
}

/// The weight that was alive at the start of a turn, and that which the turn lost.
struct TurnWeights {
    alive: f64,
    lost: f64,
}

fn weight_alive(turns: &[TurnWeights]) -> f64 {
    turns.iter().map(|turn| turn.alive).sum()
}

fn weight_lost(turns: &[TurnWeights]) -> f64 {
    turns.iter().map(|turn| turn.lost).sum()
}
