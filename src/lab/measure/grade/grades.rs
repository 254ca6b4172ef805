//! Some bots' mean errors in one case, with intervals.
//!
//! Positions from one replica of the estimator are related, so their errors are no independent
//! samples. Each batch therefore draws from a replica of its own, and the intervals rest on the
//! batches' means (cluster sampling).

use super::graded_play::GradedMoves;
use crate::lab::common::stats::{plain_mean, Estimate};
use crate::lab::measure::arena::Fault;

pub struct Grades {
    /// For each bot, its mean error in each batch.
    pub batch_means: Vec<Vec<f64>>,
    /// How many each bot made.
    pub moves: u64,
    /// For each bot, the rollouts that it lost, other than by their starts.
    pub losses: Vec<u64>,
    /// Each bot's first.
    pub faults: Vec<Option<Fault>>,
}

impl Grades {
    pub fn new(bots: usize) -> Self {
        Self {
            batch_means: vec![Vec::new(); bots],
            moves: 0,
            losses: vec![0; bots],
            faults: vec![None; bots],
        }
    }

    /// The batches of several cases together.
    pub fn pooled<'a>(bots: usize, cases: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self::new(bots);
        for case in cases {
            all.moves += case.moves;
            for (means, more) in all.batch_means.iter_mut().zip(&case.batch_means) {
                means.extend(more);
            }
        }
        all
    }

    /// Takes each bot's moves, as far as all of them have played.
    pub(super) fn add_batch(&mut self, batch: Vec<GradedMoves>) {
        let shared = batch.iter().map(|moves| moves.errors.len()).min().unwrap_or(0);
        self.moves += shared as u64;
        for (bot, moves) in batch.into_iter().enumerate() {
            self.losses[bot] += moves.losses;
            if shared > 0 {
                let sum: f64 = moves.errors[..shared].iter().sum();
                self.batch_means[bot].push(sum / shared as f64);
            }
            if self.faults[bot].is_none() {
                self.faults[bot] = moves.faults.into_iter().next();
            }
        }
    }

    pub fn batches(&self) -> usize {
        self.batch_means[0].len()
    }

    pub fn error(&self, bot: usize) -> Estimate {
        let mean = plain_mean(&self.batch_means[bot]);
        Estimate { low: mean.low.max(0.0), ..mean }
    }

    /// By how much a bot's mean error is above another's. Its lower end may be negative.
    pub fn difference(&self, bot: usize, other: usize) -> Estimate {
        let pairs = self.batch_means[bot].iter().zip(&self.batch_means[other]);
        let differences: Vec<f64> = pairs.map(|(own, others)| own - others).collect();
        plain_mean(&differences)
    }
}
