//! How good a candidate's weights are, on games that are hard enough to tell.

use crate::bot::heuristic::{Heuristic, Weights};
use crate::bot::judge::Judge;
use crate::lab::case::Case;
use crate::lab::practice::{random_stream, Practice};
use crate::lab::stats::{geometric_mean, Survival};
use crate::lab::text::Progress;
use rayon::prelude::*;

/// Above this many blocks per loss, losses are too slow to collect, and the pit is lowered.
const TOO_EASY: f64 = 3000.0;
/// How many losses it takes to size up a case.
const PROBE_LOSSES: f64 = 32.0;

pub fn judge(weights: &Weights) -> Judge<'static> {
    Judge { heuristic: Heuristic::new(weights), network: None }
}

struct Exercise<'a> {
    case: &'a Case,
    practice: Practice,
    /// What the current weights reach here.
    blocks_per_loss: f64,
}

impl Exercise<'_> {
    fn name(&self) -> String {
        Case { size: self.practice.size, ..self.case.clone() }.to_string()
    }

    fn probe(&mut self, weights: &Weights, seed: u64) {
        const STREAMS: u64 = 4;
        // A surprise means that the probe was too short to trust, so repeat it at the new length.
        loop {
            let expected = self.blocks_per_loss;
            let turns = (expected * PROBE_LOSSES) as u64 / STREAMS;
            let play = |stream| {
                self.practice
                    .play(&judge(weights), random_stream(!seed, stream), |turn| turn > turns)
            };
            let total: Survival = (0..STREAMS).into_par_iter().map(play).sum();
            self.blocks_per_loss = total.smoothed().clamp(1.0, TOO_EASY);
            if self.blocks_per_loss < 2.0 * expected {
                return;
            }
        }
    }
}

pub struct Fitness<'a> {
    exercises: Vec<Exercise<'a>>,
    losses: f64,
    /// Every candidate of a generation gets the same blocks.
    seed: u64,
}

impl<'a> Fitness<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let exercise =
            |case| Exercise { case, practice: Practice::new(case), blocks_per_loss: 10.0 };
        Self { exercises: cases.iter().map(exercise).collect(), losses: 0.0, seed: 0 }
    }

    /// Sets up a generation around the current weights, and returns how they do in each pit.
    pub fn prepare(
        &mut self,
        current: &Weights,
        losses: f64,
        seed: u64,
        progress: &Progress,
    ) -> Vec<(String, f64)> {
        (self.losses, self.seed) = (losses, seed);
        for exercise in &mut self.exercises {
            let height = exercise.practice.size.height;
            exercise.probe(current, seed);
            while exercise.blocks_per_loss >= TOO_EASY && exercise.practice.size.height > 1 {
                exercise.practice.size.height -= 1;
                exercise.probe(current, seed);
            }
            if exercise.practice.size.height < height {
                let (case, height) = (exercise.case, exercise.practice.size.height);
                progress.note(format!(
                    "{case}: losses are too rare, so tuning goes on in a lower pit, {height} high"
                ));
            }
        }
        self.exercises.iter().map(|exercise| (exercise.name(), exercise.blocks_per_loss)).collect()
    }

    pub fn of(&self, weights: &Weights) -> f64 {
        geometric_mean(self.exercises.iter().map(|exercise| {
            let turns = (exercise.blocks_per_loss * self.losses) as u64;
            exercise
                .practice
                .play(&judge(weights), random_stream(self.seed, 0), |turn| turn > turns)
                .smoothed()
        }))
    }
}
