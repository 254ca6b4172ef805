//! Weighted ensemble splitting (Huber and Kim, 1996). `docs/risk.md` explains it.
//!
//! Many games, the walkers, are played side by side, and each has a weight: its probability. After
//! each turn, those in dangerous pits are split and those in safe ones thinned out, in a way that
//! keeps the weight of every bin. The weight that overflows is the chance to lose.

use super::danger::{Bins, Danger};
use crate::arena::Case;
use crate::bot::evaluator::network::Network;
use crate::game::{Game, Pit, Size};
use crate::monitor::Monitor;
use crate::random::Random;
use anyhow::Result;
use rand::seq::SliceRandom;
use rand::Rng;
use std::collections::BTreeMap;

/// Lighter walkers are dropped, so that the square of any result is still a number.
const LIGHTEST: f64 = 1e-140;

/// What moves the walkers.
pub trait Policy {
    /// What a walker carries beside its game. Its copies get copies.
    type Baggage: Clone + Default;

    /// Plays one of the case's blocks, and returns whether the game goes on.
    fn play(&mut self, walker: &mut Walker<Self::Baggage>, block: usize) -> Result<bool>;
}

#[derive(Clone)]
pub struct Walker<B> {
    pub game: Game,
    pub weight: f64,
    pub baggage: B,
    bins: Bins,
}

#[derive(Clone, Copy)]
pub struct Splitting {
    /// The length of the game whose chance of a loss is wanted.
    pub turns: u64,
    /// How many turns are played. Past that, losses are taken to go on at the rate of the later half.
    pub horizon: u64,
    /// How many walkers each bin of each measure gets.
    pub walkers: u32,
    pub danger: Danger,
}

/// One independent estimate.
#[derive(Clone, Copy, Debug)]
pub struct Replica {
    pub loss_chance: f64,
    /// One over the mean length of a game with no turn limit, counting its losing block.
    pub loss_rate: f64,
}

impl Splitting {
    /// The shortest replica that measures a pit's rate of losses.
    pub fn brief(size: Size, walkers: u32, danger: Danger) -> Self {
        Self { turns: 0, horizon: settling_turns(size), walkers, danger }
    }

    /// Plays on until the rate of losses has settled.
    pub fn settled_in(self, size: Size) -> Self {
        Self { horizon: self.horizon.max(settling_turns(size)), ..self }
    }

    /// `None` if the monitor stopped it. `visit` sees each pit that a walker reaches.
    pub fn replica<P: Policy>(
        self,
        case: &Case,
        policy: &mut P,
        mut guide: Option<&mut Network>,
        random: &mut Random,
        monitor: &dyn Monitor,
        visit: &mut dyn FnMut(&Pit),
    ) -> Result<Option<Replica>> {
        let weight = 1.0 / f64::from(self.walkers);
        let first = Walker {
            game: Game::new(case.size),
            weight,
            baggage: P::Baggage::default(),
            bins: [0; 2],
        };
        let mut walkers = vec![first; self.walkers as usize];
        let mut survivors = Vec::new();
        let mut deck: Vec<usize> = (0..case.blocks.len()).collect();
        let mut curve = Vec::new();
        for _ in 0..self.horizon {
            // Stratified sampling: the copies of a walker lie side by side, and get different blocks.
            deck.shuffle(random);
            let mut weights = Weights { before: 0.0, lost: 0.0 };
            for (mut walker, &block) in walkers.drain(..).zip(deck.iter().cycle()) {
                weights.before += walker.weight;
                let goes_on = policy.play(&mut walker, block)?;
                if monitor.should_stop() {
                    return Ok(None);
                }
                if goes_on {
                    visit(walker.game.pit());
                    walker.bins = self.danger.bins(walker.game.pit(), guide.as_deref_mut());
                    survivors.push(walker);
                } else {
                    weights.lost += walker.weight;
                }
            }
            curve.push(weights);
            self.resample(&survivors, &mut walkers, random);
            survivors.clear();
        }
        Ok(Some(self.read_off(&curve)))
    }

    /// Systematic resampling within each cell, which is a pair of bins. A cell gets its share of
    /// both bins' walkers and at least one, so their number grows with the bins' sum, not product.
    fn resample<B: Clone>(
        self,
        survivors: &[Walker<B>],
        walkers: &mut Vec<Walker<B>>,
        random: &mut Random,
    ) {
        let mut order: Vec<&Walker<B>> =
            survivors.iter().filter(|it| it.weight > LIGHTEST).collect();
        order.sort_by_key(|walker| walker.bins);
        let mut bin_weights = [BTreeMap::<i32, f64>::new(), BTreeMap::new()];
        for walker in &order {
            for (weights, bin) in bin_weights.iter_mut().zip(walker.bins) {
                *weights.entry(bin).or_default() += walker.weight;
            }
        }
        for cell in order.chunk_by(|a, b| a.bins == b.bins) {
            let total: f64 = cell.iter().map(|walker| walker.weight).sum();
            let [first, second] = cell[0].bins;
            let share = total / bin_weights[0][&first] + total / bin_weights[1][&second];
            let weight = total / (f64::from(self.walkers) * share).ceil();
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

    fn read_off(self, curve: &[Weights]) -> Replica {
        let late = &curve[curve.len() / 2..];
        let late_live: f64 = late.iter().map(|turn| turn.before).sum();
        let late_rate = late.iter().map(|turn| turn.lost).sum::<f64>() / late_live.max(LIGHTEST);
        let alive = curve.last().map_or(1.0, |turn| turn.before - turn.lost).max(0.0);
        let played: f64 = curve.iter().map(|turn| turn.before).sum();
        let to_come = if alive > 0.0 { alive / late_rate } else { 0.0 };

        let lost: f64 =
            curve.iter().take(self.turns.min(self.horizon) as usize).map(|turn| turn.lost).sum();
        let turns_left = self.turns.saturating_sub(self.horizon) as f64;
        let lost_later = -alive * (turns_left * (-late_rate.min(0.999)).ln_1p()).exp_m1();
        Replica { loss_chance: (lost + lost_later).min(1.0), loss_rate: 1.0 / (played + to_come) }
    }
}

/// In a tall pit most losses take hundreds of blocks to build up, and a shorter replica would see
/// only the quick ones.
fn settling_turns(size: Size) -> u64 {
    (35 * size.height.max(6) - 100) as u64
}

/// The weight that was alive at the start of a turn, and that which the turn lost.
struct Weights {
    before: f64,
    lost: f64,
}
