//! The second stage of tuning a case: CMA-ES, with the rate of losses as the fitness.

use super::case::{plain_axes, CaseTuner};
use super::state::{from_named, to_named, CaseSearch, TuningState};
use super::tuning::{ReplicaSpec, UNBEATEN};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT, FEATURE_NAMES};
use crate::lab::common::text::figure;
use crate::lab::learn::evolution::{Generation, Space};
use crate::lab::learn::fit::free_features;
use crate::lab::learn::learner::Session;
use crate::lab::learn::search_loop::SearchLoop;
use anyhow::Result;
use nalgebra::DMatrix;
use std::time::Duration;

const POPULATION: usize = 24;
/// The share of the way to the best candidates that the mean moves, unless it began at zero.
const INHERITANCE: f64 = 0.5;
/// The number of generations that each point of the curve is the mean of.
const SMOOTHING: usize = 8;

impl CaseTuner<'_> {
    /// Searches on in the case at `index`, for the `time` since the session's second `began`.
    pub fn search(
        &self,
        state: &mut TuningState,
        index: usize,
        time: Option<Duration>,
        began: f64,
        session: &mut Session,
    ) -> Result<()> {
        let Some(search) = state[index].search.clone() else { return Ok(()) };
        let monitor = session.monitor;
        let fitness = |point: &[f64], generation| {
            let weights = std::array::from_fn(|feature| point[feature]);
            let rate = self.loss_rate(&weights, self.replica_of(generation), monitor);
            Ok(-rate.unwrap_or(1.0).ln())
        };
        let case = self.case();
        let search_loop = SearchLoop {
            space: &self.space(&search),
            fitness: &fitness,
            seed: self.tuning.seed,
            generations: self.tuning.generations,
            time,
            began,
            monitor,
            note_if_flat: format!("{case}: no weights that were tried play better than others."),
        };
        let share_before: f64 = state[..index].iter().map(|earlier| earlier.share).sum();
        let mut rates = Vec::new();
        search_loop.run(search.progress.clone(), session, |progress, generation, session| {
            let result = self.tidy(&from_named(&progress.result));
            let own = &mut state[index];
            own.seconds = session.seconds() - began;
            own.result = Some(to_named(&result));
            own.search = Some(CaseSearch { progress: progress.clone(), ..search.clone() });
            let done = share_before + generation.spent * own.share;
            let replica = self.replica_of(generation.held_out());
            if let Some(rate) = self.loss_rate(&result, replica, monitor) {
                rates.push(rate);
            }
            let strength = self.plot(&rates, session);
            let status = format!("{case}, generation {}{strength}", progress.generation);
            session.advance(state, done, status)
        })?;
        state[index].seconds = session.seconds() - began;
        Ok(())
    }

    fn space(&self, search: &CaseSearch) -> Space {
        let columns: Vec<Weights> = search.axes.iter().map(from_named).collect();
        let axes = if columns.is_empty() {
            plain_axes(&free_features(&self.limits))
        } else {
            DMatrix::from_fn(FEATURE_COUNT, columns.len(), |feature, axis| columns[axis][feature])
        };
        Space {
            names: FEATURE_NAMES.map(String::from).into(),
            bounds: self.limits.into(),
            axes,
            population: POPULATION,
            inheritance: if search.is_from_zero { 1.0 } else { INHERITANCE },
        }
    }

    /// The replica that measures each of a generation's candidates.
    fn replica_of(&self, Generation { number, seed, spent }: Generation) -> ReplicaSpec {
        // Rough rankings do while the weights are far off; fine ones need many walkers.
        let walkers = 2.0 + self.tuning.losses as f64 / 10.0 * (0.4 + 0.6 * spent);
        ReplicaSpec { walkers: walkers as u32, depth: self.tuning.depth, number, seed }
    }

    /// Adds the latest rates to the curve, and returns them in words.
    fn plot(&self, rates: &[f64], session: &mut Session) -> String {
        let with_losses = rates.iter().copied().filter(|&rate| rate > UNBEATEN);
        let recent: Vec<f64> = with_losses.rev().take(SMOOTHING).collect();
        if recent.is_empty() {
            return String::new();
        }
        let blocks = recent.len() as f64 / recent.iter().sum::<f64>();
        session.plot(&self.case().to_string(), blocks);
        format!(": roughly {} blocks per loss", figure(blocks))
    }
}
