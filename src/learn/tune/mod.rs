//! Fits the heuristic's weights with CMA-ES.

mod fitness;
mod state;

use super::driver::{other_run, Method, Origin, Session};
use crate::arena::Case;
use crate::bot::evaluator::heuristic::{Weights, WeightsFile, FEATURE_COUNT};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::random::random_stream;
use crate::stats::geometric_mean;
use crate::text::figure;
use anyhow::{anyhow, ensure, Result};
use cmaes::{CMAESOptions, DVector, Mode};
use fitness::{Fitness, UNBEATEN};
use rand::Rng;
use state::State;
use std::sync::RwLock;

const POPULATION: usize = 24;
/// The spread of the first candidates, around weights of length 10.
const FIRST_STEP: f64 = 0.3;
/// "Mutate large, inherit small": near a good start, the mean moves only this share of the way to
/// the best candidates. Else the noise of their fitness walks it off faster than it improves.
const INHERITANCE: f64 = 0.5;

pub struct Tuning {
    /// One set of weights is fitted to each group, in turn.
    pub groups: Vec<Vec<Case>>,
    /// The player to tune for. The result is its weights, with a section for each case.
    pub player: Settings,
    pub origin: Origin,
    /// For each group.
    pub generations: Option<u64>,
    /// A candidate is measured about as exactly as this many counted losses would, by the end.
    pub losses: u64,
    /// Whether features that weigh 0 at the start stay out.
    pub keeps_zeros: bool,
    pub seed: u64,
}

impl Method for Tuning {
    type State = State;
    const FORMAT: &'static str = "blockout-tune-checkpoint";
    const VERSION: u64 = 1;

    fn start(&self) -> Result<State> {
        let from_zero = self.origin == Origin::Zero;
        let mut state =
            State::new(self.case_names(), &self.player.weights, from_zero, self.is_for_network());
        self.begin_group(&mut state);
        Ok(state)
    }

    fn resume(&self, state: &mut State) -> Result<()> {
        ensure!(state.cases == self.case_names(), other_run("on other cases"));
        ensure!(state.for_network == self.is_for_network(), other_run("with another --eval"));
        state.check()?;
        let is_same_start = match self.origin {
            Origin::Shipped | Origin::Output => true,
            Origin::Zero => state.from_zero != Some(false),
            Origin::File => state.from_zero != Some(true) && state.old()? == self.player.weights,
        };
        ensure!(is_same_start, other_run("with another --from"));
        if self.origin == Origin::Output {
            // The user may have edited the file since. Its tuned sections are the run's own.
            let old = state.old()?;
            let mut edited = self.player.weights.clone();
            for Case { size, set, .. } in self.groups.iter().flatten() {
                edited.set_weights(*size, set, *old.weights(*size, Some(set)));
            }
            state.old = edited.to_string();
        }
        Ok(())
    }

    fn learn(&self, session: &mut Session<Self>) -> Result<()> {
        while session.goes_on() && session.state().group() < self.groups.len() {
            self.evolve(session)?;
            if session.goes_on() {
                session.state().finish_group();
                self.begin_group(session.state());
            }
        }
        Ok(())
    }

    fn spent(&self, state: &State) -> f64 {
        let Some(generations) = self.generations else { return 0.0 };
        (state.group() as f64 + state.generation as f64 / generations as f64)
            / self.groups.len() as f64
    }

    fn output(&self, state: &State) -> Result<String> {
        Ok(self.result(state)?.to_string())
    }

    fn contest(&self, state: &State) -> Result<(Vec<Case>, [Settings; 2])> {
        let files = [self.result(state)?, state.old()?];
        Ok((self.groups.concat(), files.map(|weights| Settings { weights, ..self.player.clone() })))
    }
}

impl Tuning {
    fn case_names(&self) -> Vec<String> {
        self.groups.iter().flatten().map(|case| case.with_seed(0)).collect()
    }

    fn is_for_network(&self) -> bool {
        self.player.network != NetworkFile::default()
    }

    fn result(&self, state: &State) -> Result<WeightsFile> {
        let mut file = state.old()?;
        for (index, group) in self.groups.iter().enumerate() {
            let Some(weights) = state.result(index) else { continue };
            for case in group {
                file.set_weights(case.size, &case.set, weights);
            }
        }
        Ok(file)
    }

    fn begin_group(&self, state: &mut State) {
        let Some([first, ..]) = self.groups.get(state.group()).map(Vec::as_slice) else { return };
        match self.origin {
            Origin::Zero => state.begin_group(&[0.0; FEATURE_COUNT], 1.0),
            _ => state
                .begin_group(self.player.weights.weights(first.size, Some(&first.set)), FIRST_STEP),
        }
    }

    /// Tunes the current group, for its share of the budget.
    fn evolve(&self, session: &mut Session<Self>) -> Result<()> {
        let group = session.state().group();
        let cases = &self.groups[group];
        let fitness = RwLock::new(Fitness::new(cases, self.player.clone(), session.monitor));
        let start = session.state().mean();
        let free: Vec<usize> =
            (0..FEATURE_COUNT).filter(|&i| !self.keeps_zeros || start[i] != 0.0).collect();
        let objective = |point: &DVector<f64>| {
            let results =
                fitness.read().expect("no thread panics").blocks_per_loss(&expand(&free, point));
            geometric_mean(results.into_iter()).ln()
        };
        let mut random = random_stream(self.seed, session.state().generation);
        let mut cmaes = CMAESOptions::new(
            free.iter().map(|&i| start[i]).collect::<Vec<_>>(),
            session.state().step,
        )
        .mode(Mode::Maximize)
        .population_size(POPULATION)
        .cm(if self.origin == Origin::Zero { 1.0 } else { INHERITANCE })
        .seed(random.random())
        .build(objective)
        .map_err(|error| anyhow!("cannot start CMA-ES: {error:?}"))?;
        loop {
            let done = session.spent() * self.groups.len() as f64 - group as f64;
            if done > 1.0 - 1e-9 || !session.goes_on() {
                return Ok(());
            }
            // Rough rankings do while the weights are far off; fine ones need many walkers.
            let walkers = 2.0 + self.losses as f64 / 10.0 * (0.4 + 0.6 * done.max(0.0));
            let generation = session.state().generation;
            fitness.write().expect("no thread panics").prepare(
                generation,
                walkers as u32,
                random.random(),
            );
            let measured =
                fitness.read().expect("no thread panics").blocks_per_loss(&session.state().mean());
            // The run ends by its budget: CMA-ES takes noise or a plateau for a reason to stop.
            let _ = cmaes.next_parallel();
            if session.monitor.should_stop() {
                return Ok(());
            }
            if generation == 0 && measured.iter().all(|&blocks| blocks == UNBEATEN) {
                session.monitor.note(format!(
                    "{}: no walker loses, so its weights stay as they are.",
                    cases[0]
                ));
                return Ok(());
            }
            let variance = cmaes.covariance_matrix().trace() / free.len() as f64;
            session.state().advance(&expand(&free, cmaes.mean()), cmaes.sigma() * variance.sqrt());
            report(session, cases, &measured)?;
        }
    }
}

fn report(session: &mut Session<Tuning>, cases: &[Case], blocks_per_loss: &[f64]) -> Result<()> {
    for (case, &value) in cases.iter().zip(blocks_per_loss).filter(|(_, &value)| value < UNBEATEN) {
        session.plot(case, value);
    }
    let generation = session.state().generation;
    let overall = figure(geometric_mean(blocks_per_loss.iter().copied()));
    let status =
        format!("{}, generation {generation}: roughly {overall} blocks per loss", cases[0]);
    if generation.is_multiple_of(20) {
        session.monitor.note(status.clone());
    }
    session.advance(status)
}

/// The weights at a point of the search, which has a coordinate for each of the `free` features.
fn expand(free: &[usize], point: &DVector<f64>) -> Weights {
    let mut weights = [0.0; FEATURE_COUNT];
    for (&feature, &weight) in free.iter().zip(point) {
        weights[feature] = weight;
    }
    weights
}
