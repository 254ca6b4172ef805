//! CMA-ES on a vector of named numbers. A fitness says what they mean.

use crate::lab::common::bounds::Bounds;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::{random_stream, Random};
use anyhow::{anyhow, ensure, Result};
use cmaes::{CMAESOptions, DVector, Mode, TerminationReason, CMAES};
use nalgebra::DMatrix;
use rand::Rng;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// Polyak averaging takes the games' noise out of the result. The n-th mean gets a share of about
/// this over n, so that the early ones fade.
const AVERAGING: f64 = 3.0;
/// While all candidates tie, each generation takes steps this many times as long as the last.
const WIDENING: f64 = 4.0;
/// After this many generations in a row whose candidates all tie, the fitness is taken to be
/// constant.
const FLAT_GENERATIONS: i32 = 8;

/// By name, so that a checkpoint outlives a new feature.
pub type Named = BTreeMap<String, f64>;

/// What outlives a kill. The covariance does not: a resumed run learns it again.
#[derive(Clone, Serialize, Deserialize)]
pub struct SearchProgress {
    pub generation: u64,
    pub mean: Named,
    pub step: f64,
    /// A moving average of the mean.
    pub result: Named,
}

impl SearchProgress {
    pub fn new(mean: Named, step: f64) -> Self {
        Self { generation: 0, result: mean.clone(), mean, step }
    }

    pub fn check(&self) -> Result<()> {
        let mut values = self.mean.values().chain(self.result.values()).chain([&self.step]);
        let is_in_range = values.all(|value| value.abs() < 1e100) && self.generation < 1 << 32;
        ensure!(is_in_range && self.step > 0.0, "a value is out of range");
        Ok(())
    }
}

/// Where the search may go.
pub struct Space {
    pub names: Vec<String>,
    /// One for each number.
    pub bounds: Vec<Bounds>,
    /// A column for each direction of the search, as long as a step of 1 is.
    pub axes: DMatrix<f64>,
    pub population: usize,
    /// "Mutate large, inherit small": near a good start, the mean should move only a share of the
    /// way to the best candidates. Else the noise of their fitness walks it off.
    pub inheritance: f64,
}

impl Space {
    pub fn values(&self, named: &Named) -> Vec<f64> {
        self.names.iter().map(|name| named.get(name).copied().unwrap_or(0.0)).collect()
    }

    fn point(&self, origin: &[f64], steps: &DVector<f64>) -> Vec<f64> {
        let shift = &self.axes * steps;
        (0..origin.len()).map(|i| self.bounds[i].clamp(origin[i] + shift[i])).collect()
    }
}

/// What all candidates of a generation share.
#[derive(Clone, Copy, Default)]
pub struct Generation {
    pub number: u64,
    pub seed: u64,
    /// How much of the search's budget is spent, from 0 to 1.
    pub spent: f64,
}

impl Generation {
    /// The same generation on other random numbers, for a fair measurement of what it has chosen.
    pub fn held_out(self) -> Self {
        Self { seed: !self.seed, ..self }
    }
}

/// A point's fitness in a generation. Higher is better.
pub type Fitness<'a> = &'a (dyn Fn(&[f64], Generation) -> Result<f64> + Sync);

type Objective<'a> = Box<dyn Fn(&DVector<f64>) -> f64 + Sync + 'a>;

/// What the library's threads share with the loop around them.
#[derive(Default)]
struct Round {
    generation: Generation,
    results: Vec<Result<f64>>,
}

/// The library's optimiser, and the point that it counts its steps from.
struct RunningCmaes<'a> {
    cmaes: CMAES<Objective<'a>>,
    origin: Vec<f64>,
}

pub struct Evolution<'a> {
    space: &'a Space,
    fitness: Fitness<'a>,
    /// `None` until it is started, or started again.
    running: Option<RunningCmaes<'a>>,
    round: Arc<Mutex<Round>>,
    random: Random,
    /// For how many generations in a row all candidates have tied.
    ties: i32,
}

impl<'a> Evolution<'a> {
    pub fn new(
        space: &'a Space,
        fitness: Fitness<'a>,
        progress: &SearchProgress,
        seed: u64,
    ) -> Self {
        Self {
            space,
            fitness,
            running: None,
            round: Arc::default(),
            random: random_stream(seed, progress.generation),
            ties: 0,
        }
    }

    /// Whether the fitness cannot tell any candidates apart, or there is nothing to vary.
    pub fn is_flat(&self) -> bool {
        self.ties >= FLAT_GENERATIONS || self.space.axes.ncols() == 0
    }

    /// Runs one generation. `None` if the search is over: if it is flat, if the monitor stops it,
    /// or if its time (of which a share is spent) or its generations are used up.
    pub fn step(
        &mut self,
        progress: &mut SearchProgress,
        time_spent: f64,
        generations: Option<u64>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Generation>> {
        let generations_spent =
            generations.map_or(0.0, |all| progress.generation as f64 / all as f64);
        let spent = time_spent.max(generations_spent);
        if spent >= 1.0 || self.is_flat() {
            return Ok(None);
        }
        let RunningCmaes { mut cmaes, origin } = match self.running.take() {
            Some(running) => running,
            None => self.start(progress)?,
        };
        let generation =
            Generation { number: progress.generation, seed: self.random.random(), spent };
        self.round.lock().expect("no thread panics").generation = generation;
        // The library's other reasons to stop mistake noise for convergence, so the budget decides.
        let has_failed =
            cmaes.next_parallel().is_some_and(|end| end.reasons.iter().any(is_failure));
        let results = std::mem::take(&mut self.round.lock().expect("no thread panics").results);
        let values = results.into_iter().collect::<Result<Vec<f64>>>()?;
        if monitor.should_stop() {
            return Ok(None);
        }
        progress.generation += 1;
        if values.iter().all(|&value| value == values[0]) {
            // On a plateau, the next generation starts again from the mean, with wider steps.
            self.ties += 1;
            return Ok(Some(generation));
        }
        self.ties = 0;
        // A long run can wear its covariance out. Then too it starts again from the mean.
        if !has_failed {
            let variance = cmaes.covariance_matrix().trace() / self.space.axes.ncols() as f64;
            progress.step = (cmaes.sigma() * variance.sqrt()).clamp(1e-12, 1e12);
            average_in(progress, self.space, &self.space.point(&origin, cmaes.mean()));
            self.running = Some(RunningCmaes { cmaes, origin });
        }
        Ok(Some(generation))
    }

    fn start(&mut self, progress: &SearchProgress) -> Result<RunningCmaes<'a>> {
        let Self { space, fitness, .. } = *self;
        let round = self.round.clone();
        let origin = space.values(&progress.mean);
        let centre = origin.clone();
        let objective: Objective = Box::new(move |steps| {
            let generation = round.lock().expect("no thread panics").generation;
            let result = fitness(&space.point(&centre, steps), generation);
            let value = result.as_ref().map_or(0.0, |value| *value);
            round.lock().expect("no thread panics").results.push(result);
            value
        });
        let step = progress.step * WIDENING.powi(self.ties);
        let options = CMAESOptions::new(vec![0.0; space.axes.ncols()], step)
            .mode(Mode::Maximize)
            .population_size(space.population)
            .cm(space.inheritance)
            .seed(self.random.random());
        let cmaes =
            options.build(objective).map_err(|error| anyhow!("cannot start CMA-ES: {error:?}"))?;
        Ok(RunningCmaes { cmaes, origin })
    }
}

fn is_failure(reason: &TerminationReason) -> bool {
    matches!(reason, TerminationReason::InvalidFunctionValue | TerminationReason::PosDefCov)
}

fn average_in(progress: &mut SearchProgress, space: &Space, mean: &[f64]) {
    let share = AVERAGING / (progress.generation as f64 - 1.0 + AVERAGING);
    for (name, &value) in space.names.iter().zip(mean) {
        progress.mean.insert(name.clone(), value);
        let result = progress.result.entry(name.clone()).or_insert(value);
        *result += (value - *result) * share;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::common::monitor::Silent;

    /// Only one of the two directions matters, so the covariance grows ever more lopsided.
    #[test]
    fn a_long_run_outlives_its_covariance() {
        let space = Space {
            names: vec!["x".into(), "y".into()],
            bounds: vec![Bounds::OPEN; 2],
            axes: DMatrix::identity(2, 2),
            population: 6,
            inheritance: 1.0,
        };
        let fitness = |point: &[f64], _| Ok(-(point[0] + point[1] - 3.0).abs());
        let mut progress = SearchProgress::new(Named::new(), 1.0);
        let mut evolution = Evolution::new(&space, &fitness, &progress, 1);
        let mut restarts = 0;
        for _ in 0..1000 {
            evolution.step(&mut progress, 0.0, None, &Silent).unwrap();
            restarts += usize::from(evolution.running.is_none());
        }
        assert!(
            restarts > 0 && (progress.mean["x"] + progress.mean["y"] - 3.0).abs() < 1e-3,
            "{restarts}"
        );
    }

    #[test]
    fn a_search_that_starts_on_a_plateau_widens_its_steps() {
        let space = Space {
            names: vec!["x".into()],
            bounds: vec![Bounds { low: 0.0, high: 5000.0 }],
            axes: DMatrix::identity(1, 1),
            population: 6,
            inheritance: 1.0,
        };
        // Nothing changes within 500 steps of the start, and the best place is at 900.
        let fitness = |point: &[f64], _| Ok(-(point[0].max(500.0) - 900.0).abs());
        let mut progress = SearchProgress::new(Named::new(), 1.0);
        let mut evolution = Evolution::new(&space, &fitness, &progress, 1);
        while evolution.step(&mut progress, 0.0, Some(60), &Silent).unwrap().is_some() {}
        assert!((progress.mean["x"] - 900.0).abs() < 10.0, "{}", progress.mean["x"]);
    }
}
