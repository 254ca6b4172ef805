//! Early stopping: keeps the weights from a run's best stage, so that drift loses nothing.
//!
//! The replicas that find dangerous pits also estimate the model's rate of losses. One is far too
//! noisy to judge by, so they are averaged over a stage, which is a fixed share of the run.

use serde::{Deserialize, Serialize};

/// The share of a run that one stage takes.
const STAGE: f64 = 0.075;
/// A task counts in a comparison of two stages if it has this many replicas in both.
const FEWEST_REPLICAS: u32 = 4;
/// Later weights have learnt more than these few replicas show, so they are given up only if they
/// lose this many times as often.
const DRIFT: f64 = 2.0;

/// One task's replicas in one stage.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Replicas {
    count: u32,
    /// Of the logarithms of their rates of losses.
    sum: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Stage {
    tasks: Vec<Replicas>,
    /// Those that it ended with.
    weights: Vec<f32>,
}

impl Stage {
    /// How many times as often it loses, as a geometric mean over the tasks. 1 if that is unknown.
    fn losses_beside(&self, other: &Self) -> f64 {
        let mut sum = 0.0;
        let mut tasks = 0;
        for (own, others) in self.tasks.iter().zip(&other.tasks) {
            if own.count.min(others.count) >= FEWEST_REPLICAS {
                sum += own.sum / f64::from(own.count) - others.sum / f64::from(others.count);
                tasks += 1;
            }
        }
        (sum / f64::from(tasks.max(1))).exp()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct BestStage {
    best: Stage,
    current: Stage,
    /// How many stages have ended.
    ended: u32,
    has_drifted: bool,
}

impl BestStage {
    pub fn add_replica(&mut self, task: usize, loss_rate: f64) {
        let tasks = &mut self.current.tasks;
        tasks.resize(tasks.len().max(task + 1), Replicas::default());
        tasks[task].count += 1;
        tasks[task].sum += loss_rate.ln();
    }

    /// Ends the current stage, if its share of the time is `spent`.
    pub fn advance(&mut self, spent: f64, weights: &[f32]) {
        let ended = (spent / STAGE) as u32;
        if ended <= self.ended {
            return;
        }
        self.ended = ended;
        let stage = Stage { weights: weights.into(), ..std::mem::take(&mut self.current) };
        let losses = stage.losses_beside(&self.best);
        self.has_drifted = losses > DRIFT;
        if losses <= 1.0 {
            self.best = stage;
        }
    }

    /// Empty until a stage has ended.
    pub fn best_weights(&self) -> &[f32] {
        &self.best.weights
    }

    /// The best stage's weights, if the latest stage is clearly worse.
    pub fn weights_before_drift(&self) -> Option<&[f32]> {
        if self.has_drifted && !self.best.weights.is_empty() {
            Some(&self.best.weights)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each stage's only weight is its index.
    fn kept_of(loss_rates: &[f64], replicas: u32) -> Option<f32> {
        let mut stages = BestStage::default();
        for (index, &rate) in loss_rates.iter().enumerate() {
            for _ in 0..replicas {
                stages.add_replica(0, rate);
            }
            stages.advance((index as f64 + 1.5) * STAGE, &[index as f32]);
        }
        stages.weights_before_drift().map(|weights| weights[0])
    }

    #[test]
    fn only_a_clear_and_lasting_drift_goes_back_to_the_best_stage() {
        assert_eq!(kept_of(&[9.0, 1.0, 1.5, 2.5, 4.0], 5), Some(1.0));
        assert_eq!(kept_of(&[9.0, 1.0, 1.5], 5), None);
        assert_eq!(kept_of(&[1.0, 9.0, 1.2], 5), None);
        assert_eq!(kept_of(&[1.0, 9.0], 1), None);
    }
}
