//! Fits the heuristic's weights with CMA-ES.

mod checkpoint;
mod fitness;

use super::case::Case;
use super::files::{self, Format};
use super::interrupt;
use super::practice::{random_stream, Practice};
use super::stats::{geometric_mean, Strength};
use super::text::{figure, note, Progress};
use crate::bot::heuristic::{Scope, Weights, WeightsFile, FEATURE_COUNT};
use anyhow::{anyhow, Result};
use checkpoint::Checkpoint;
use cmaes::{CMAESOptions, DVector, Mode};
use fitness::{judge, Fitness};
use rand::Rng;
use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::time::{Duration, Instant};

const POPULATION: usize = 32;
/// The share of the newest mean in the result. Averaging takes out some of the games' noise.
const AVERAGING: f64 = 0.2;
const SAVE_EVERY: Duration = Duration::from_secs(1);

pub struct Tuning {
    pub cases: Vec<Case>,
    /// The result is this file with a section for each case.
    pub old: WeightsFile,
    pub from_zero: bool,
    pub time: Option<Duration>,
    pub generations: Option<u64>,
    /// How many losses a candidate is judged on by the end of the run.
    pub losses: u64,
    pub seed: u64,
    pub output: PathBuf,
}

impl Tuning {
    /// Returns the new and the old weights' play in each case, unless it was interrupted.
    pub fn run(&self) -> Result<Option<Vec<[Strength; 2]>>> {
        let path = files::companion(&self.output, "checkpoint");
        let mut state = Checkpoint::resume_or_start(&path, self)?;
        self.save(&state, &path)?;
        self.evolve(&mut state, &path)?;
        self.save(&state, &path)?;
        let results = self.compare(&state)?;
        if interrupt::requested() {
            return Ok(None);
        }
        std::fs::remove_file(path)?;
        Ok(Some(results))
    }

    /// How much of the budget is spent, from 0 to 1.
    fn spent(&self, state: &Checkpoint) -> f64 {
        let time = self.time.map_or(0.0, |time| state.seconds / time.as_secs_f64());
        time.max(
            self.generations
                .map_or(0.0, |generations| state.generation as f64 / generations as f64),
        )
    }

    fn evolve(&self, state: &mut Checkpoint, path: &Path) -> Result<()> {
        let (start, seconds_before, mut saved) = (Instant::now(), state.seconds, Instant::now());
        let fitness = RwLock::new(Fitness::new(&self.cases));
        let objective = |weights: &DVector<f64>| {
            fitness.read().expect("no thread panics").of(&to_weights(weights))
        };
        let mut cmaes = CMAESOptions::new(state.mean().to_vec(), state.step)
            .mode(Mode::Maximize)
            .population_size(POPULATION)
            .seed(random_stream(self.seed, state.generation).random())
            .build(objective)
            .map_err(|error| anyhow!("cannot start CMA-ES: {error:?}"))?;
        let progress = Progress::start();
        while self.spent(state) < 1.0 {
            // Rough rankings do while the weights are far off; fine ones need many losses.
            let losses = self.losses as f64 * (0.1 + 0.9 * self.spent(state).powi(2));
            let seed = random_stream(self.seed, state.generation).random();
            let measured = fitness.write().expect("no thread panics").prepare(
                &state.result(),
                losses,
                seed,
                &progress,
            );
            // The run ends by its budget: CMA-ES takes noise or a plateau for a reason to stop.
            let _ = cmaes.next_parallel();
            if interrupt::requested() {
                break;
            }
            let variance = cmaes.covariance_matrix().trace() / FEATURE_COUNT as f64;
            state.advance(&to_weights(cmaes.mean()), cmaes.sigma() * variance.sqrt(), AVERAGING);
            state.seconds = seconds_before + start.elapsed().as_secs_f64();
            let overall = figure(geometric_mean(measured.iter().map(|(_, value)| *value)));
            let line = format!("generation {}: {overall} blocks per loss", state.generation);
            if state.generation.is_multiple_of(10) {
                progress.note(&line);
            }
            progress.show(self.spent(state), line);
            for (case, value) in measured {
                state.curves.add(case, state.seconds, value);
            }
            if saved.elapsed() >= SAVE_EVERY {
                self.save(state, path)?;
                saved = Instant::now();
            }
        }
        Ok(())
    }

    fn save(&self, state: &Checkpoint, path: &Path) -> Result<()> {
        let mut file = state.old()?;
        for case in &self.cases {
            let rounded = state.result().map(|weight| (weight * 100.0).round() / 100.0 + 0.0);
            file.set(Scope { floor: case.size.floor, set: Some(case.set.clone()) }, rounded);
        }
        files::write(path, state.to_json())?;
        files::write(&self.output, file.to_string())?;
        files::write(&files::companion(&self.output, "svg"), state.curves.to_svg()?)
    }

    fn compare(&self, state: &Checkpoint) -> Result<Vec<[Strength; 2]>> {
        note("Comparing the new weights with the old on fresh seeds...");
        let (new, old) = (files::read_weights(&self.output)?, state.old()?);
        let time = Duration::from_secs_f64(
            (state.seconds / 20.0 / self.cases.len() as f64).clamp(0.2, 30.0),
        );
        let compare = |case: &Case| {
            let practice = Practice::new(case);
            let weights = [&new, &old].map(|file| file.weights(case.size.floor, Some(&case.set)));
            weights.map(|weights| practice.measure(&judge(weights), !self.seed, time).strength())
        };
        Ok(self.cases.iter().map(compare).collect())
    }
}

fn to_weights(vector: &DVector<f64>) -> Weights {
    std::array::from_fn(|feature| vector[feature])
}
