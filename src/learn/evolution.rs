//! CMA-ES on a vector of named numbers. A fitness says what they mean.

use super::driver::{Method, Session};
use crate::random::random_stream;
use anyhow::{anyhow, bail, ensure, Result};
use cmaes::{CMAESOptions, DVector, Mode, TerminationReason};
use nalgebra::DMatrix;
use rand::Rng;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Mutex, RwLock};

/// Polyak averaging takes the games' noise out of the result. The n-th mean gets a share of about
/// this over n, so that the early ones fade.
const AVERAGING: f64 = 3.0;
/// A fitness that ties all candidates for so many generations in a row is taken to be constant.
const FLAT_GENERATIONS: usize = 3;

/// By name, so that a checkpoint outlives a new feature.
pub type Named = BTreeMap<String, f64>;

/// What outlives a kill. The covariance does not: a resumed run learns it again.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress {
    pub generation: u64,
    pub mean: Named,
    pub step: f64,
    /// A moving average of the mean.
    pub result: Named,
}

impl Progress {
    pub fn new(mean: Named, step: f64) -> Self {
        Self { generation: 0, result: mean.clone(), mean, step }
    }

    pub fn check(&self) -> Result<()> {
        let mut values = self.mean.values().chain(self.result.values()).chain([&self.step]);
        let is_in_range = values.all(|value| value.abs() < 1e100) && self.generation < 1 << 32;
        ensure!(
            is_in_range && (self.step > 0.0 || self.mean.is_empty()),
            "a value is out of range"
        );
        Ok(())
    }
}

/// Where the search may go.
pub struct Space {
    pub names: Vec<String>,
    /// For each number, its least and its greatest value.
    pub bounds: Vec<[f64; 2]>,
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
        let value = |i: usize| (origin[i] + shift[i]).clamp(self.bounds[i][0], self.bounds[i][1]);
        (0..origin.len()).map(value).collect()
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

pub trait Fitness<M: Method>: Sync {
    /// Higher is better.
    fn measure(&self, point: &[f64], generation: Generation) -> Result<f64>;

    fn progress<'a>(&self, state: &'a mut M::State) -> &'a mut Progress;

    /// How much of the search's budget is spent. It ends at 1.
    fn spent(&self, session: &mut Session<M>) -> f64;

    /// Ends a generation: shows how good the result so far is.
    fn report(
        &self,
        session: &mut Session<M>,
        result: &[f64],
        generation: Generation,
    ) -> Result<()>;
}

#[derive(PartialEq)]
pub enum Ending {
    Spent,
    /// The fitness could not tell the candidates apart.
    Flat,
}

pub fn evolve<M: Method>(
    session: &mut Session<M>,
    space: &Space,
    fitness: &impl Fitness<M>,
    seed: u64,
) -> Result<Ending> {
    let progress = fitness.progress(session.state());
    let origin = space.values(&progress.mean);
    let random = &mut random_stream(seed, progress.generation);
    let current = RwLock::new(Generation::default());
    let results = Mutex::new(Vec::new());
    let objective = |steps: &DVector<f64>| {
        let generation = *current.read().expect("no thread panics");
        let result = fitness.measure(&space.point(&origin, steps), generation);
        let value = result.as_ref().map_or(0.0, |value| *value);
        results.lock().expect("no thread panics").push(result);
        value
    };
    let options =
        CMAESOptions::new(vec![0.0; space.axes.ncols()], progress.step).mode(Mode::Maximize);
    let options =
        options.population_size(space.population).cm(space.inheritance).seed(random.random());
    let mut cmaes =
        options.build(objective).map_err(|error| anyhow!("cannot start CMA-ES: {error:?}"))?;
    let mut flat = 0;
    while session.goes_on() && fitness.spent(session) < 1.0 {
        let number = fitness.progress(session.state()).generation;
        let generation =
            Generation { number, seed: random.random(), spent: fitness.spent(session) };
        *current.write().expect("no thread panics") = generation;
        // Its other reasons to stop mistake noise for convergence, so the budget decides.
        let reasons = cmaes.next_parallel().map_or(Vec::new(), |data| data.reasons);
        let values =
            results.lock().expect("no thread panics").drain(..).collect::<Result<Vec<f64>>>()?;
        if session.monitor.should_stop() {
            break;
        }
        if let Some(reason) = reasons.iter().find(|reason| is_failure(reason)) {
            bail!("CMA-ES failed in generation {number}: {reason}");
        }
        flat = if values.iter().all(|&value| value == values[0]) { flat + 1 } else { 0 };
        if flat == FLAT_GENERATIONS {
            return Ok(Ending::Flat);
        }
        let progress = fitness.progress(session.state());
        if flat == 0 {
            let variance = cmaes.covariance_matrix().trace() / space.axes.ncols() as f64;
            progress.step = cmaes.sigma() * variance.sqrt();
            average_in(progress, space, &space.point(&origin, cmaes.mean()));
        }
        progress.generation += 1;
        let result = space.values(&progress.result);
        fitness.report(session, &result, generation)?;
    }
    Ok(Ending::Spent)
}

fn is_failure(reason: &TerminationReason) -> bool {
    matches!(reason, TerminationReason::InvalidFunctionValue | TerminationReason::PosDefCov)
}

fn average_in(progress: &mut Progress, space: &Space, mean: &[f64]) {
    let share = AVERAGING / (progress.generation as f64 + AVERAGING);
    for (name, &value) in space.names.iter().zip(mean) {
        progress.mean.insert(name.clone(), value);
        let result = progress.result.entry(name.clone()).or_default();
        *result += (value - *result) * share;
    }
}

/// To three digits, so that nothing rounds to 0, and within bounds.
pub fn rounded(value: f64, [low, high]: [f64; 2]) -> f64 {
    // Adding 0 turns -0 into 0.
    format!("{value:.2e}").parse().unwrap_or(value).clamp(low, high) + 0.0
}
