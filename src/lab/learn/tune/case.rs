//! Tunes one case: the fit where a network covers it, and then CMA-ES.

use super::state::{from_named, to_named, CaseState, Search, State};
use super::steering::{clamp, free_features, length, within_limits, LENGTH};
use super::tuning::{Probe, Tuning, UNBEATEN};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT, FEATURE_NAMES};
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::text::figure;
use crate::lab::learn::evolution::{Evolution, Generation, Progress, Space};
use crate::lab::learn::fit::{self, Fit, Limits};
use crate::lab::learn::learner::Session;
use crate::lab::measure::arena::{Case, Simulator};
use crate::lab::measure::grade::Sampler;
use anyhow::Result;
use nalgebra::DMatrix;
use std::time::{Duration, Instant};

/// The shares of a case's time that the fit may take, and the choice between it and the start.
const FIT_SHARE: f64 = 0.5;
const CHOICE_SHARE: f64 = 0.06;
/// The most pairs of replicas in that choice, and their walkers.
const CHOICE_REPLICAS: u64 = 24;
const CHOICE_WALKERS: u32 = 4;
const POPULATION: usize = 24;
/// The spread of the first candidates: along the fit's axes, along plain ones for weights of the
/// usual length, and around zero.
const FITTED_STEP: f64 = 0.15;
const PLAIN_STEP: f64 = 0.3;
const STEP_FROM_ZERO: f64 = 1.0;
const INHERITANCE: f64 = 0.5;
/// Without a fit, a new weight is noise while it is under this share of the largest.
const NOISE: f64 = 0.03;
/// The curve is the mean of so many generations.
const SMOOTHING: usize = 8;

pub struct CaseTuner<'a> {
    tuning: &'a Tuning,
    index: usize,
    simulator: Simulator,
    /// `None` where no network covers the case.
    sampler: Option<Sampler<'a>>,
    start: Weights,
    limits: Limits,
}

impl<'a> CaseTuner<'a> {
    pub fn new(tuning: &'a Tuning, index: usize) -> Self {
        let case = &tuning.cases[index];
        let start = tuning.start_of(case);
        let sampler = Sampler::new(&tuning.judge, case).ok();
        Self {
            tuning,
            index,
            simulator: Simulator::new(case),
            sampler,
            start,
            limits: tuning.steering.limits(&start),
        }
    }

    fn case(&self) -> &Case {
        &self.simulator.case
    }

    pub fn run(&self, state: &mut State, session: &mut Session) -> Result<()> {
        let time = session.budget.map(|budget| budget.mul_f64(state[self.index].share));
        let began = session.seconds() - state[self.index].seconds;
        if state[self.index].search.is_none() {
            self.begin(&mut state[self.index], time, session);
        }
        let Some(search) = &state[self.index].search else { return Ok(()) };
        let (space, mut progress, monitor) =
            (self.space(search), search.progress.clone(), session.monitor);
        let fitness = |point: &[f64], generation| {
            Ok(-self.loss_rate(point, generation, monitor).unwrap_or(1.0).ln())
        };
        let mut evolution = Evolution::new(&space, &fitness, &progress, self.tuning.seed);
        let mut rates = Vec::new();
        loop {
            let by_time = time.map_or(0.0, |time| (session.seconds() - began) / time.as_secs_f64());
            let step = evolution.step(&mut progress, by_time, self.tuning.generations, monitor)?;
            state[self.index].seconds = session.seconds() - began;
            let Some(generation) = step else { break };
            let result = self.tidy(&from_named(&progress.result));
            state[self.index].result = Some(to_named(&result));
            state[self.index]
                .search
                .iter_mut()
                .for_each(|search| search.progress = progress.clone());
            // On other random numbers than those that the result was just chosen on.
            rates.extend(self.loss_rate(
                &result,
                Generation { seed: !generation.seed, ..generation },
                monitor,
            ));
            let status = format!(
                "{}, generation {}{}",
                self.case(),
                progress.generation,
                self.plot(&rates, session)
            );
            let done = state[..self.index].iter().map(|it| it.share).sum::<f64>()
                + generation.spent * state[self.index].share;
            session.advance(state, done, status)?;
        }
        if evolution.is_flat() {
            let case = self.case();
            session
                .user
                .note(format!("{case}: no weights that were tried play better than others."));
        }
        Ok(())
    }

    /// Fits if it can, and sets CMA-ES up at the better of the fit and the start. If it is stopped,
    /// the fit so far is the result, and a resumed run begins again.
    fn begin(&self, state: &mut CaseState, time: Option<Duration>, session: &mut Session) {
        session.user.progress(session.spent(), format!("{}: fitting to the network", self.case()));
        let part = |share: f64| Trial {
            time: time.map(|time| time.mul_f64(share)),
            seed: self.tuning.seed,
            monitor: session.user,
        };
        let mut limits = self.limits;
        let fitted = self.fit(&mut limits, part(FIT_SHARE));
        let start = clamp(&self.start, &self.limits);
        let mut centre = fitted.as_ref().map_or(start, |(_, weights)| self.tidy(weights));
        state.result = Some(to_named(&centre));
        if length(&start) > 0.0 {
            let Some([of_start, of_fit]) =
                self.typical_rates([&start, &centre], part(CHOICE_SHARE))
            else {
                return;
            };
            session.curves.set_baseline(&self.case().to_string(), of_start.recip());
            centre = if of_fit < of_start { centre } else { start };
        }
        if session.user.should_stop() {
            return;
        }
        let mut free = free_features(&self.limits);
        let (axes, step) = match &fitted {
            Some((fit, _)) => {
                free.retain(|&feature| centre[feature] != 0.0 || limits[feature] != [0.0; 2]);
                (fit.axes(&free, &centre), FITTED_STEP)
            }
            None if length(&centre) > 0.0 => {
                (plain_axes(&free) * length(&centre) / LENGTH, PLAIN_STEP)
            }
            None => (plain_axes(&free), STEP_FROM_ZERO),
        };
        let axes =
            axes.column_iter().map(|axis| to_named(&std::array::from_fn(|it| axis[it]))).collect();
        let progress = Progress::new(to_named(&centre), step);
        state.result = Some(to_named(&centre));
        state.search = Some(Search { axes, is_from_zero: length(&centre) == 0.0, progress });
    }

    /// The features that prove to be noise are held at 0 in `limits`.
    fn fit(&self, limits: &mut Limits, trial: Trial) -> Option<(Fit, Weights)> {
        let (lessons, fit) =
            fit::learn(self.sampler.as_ref()?, limits, trial.seed, &trial.until())?;
        let fit = fit.prune(&lessons, limits);
        let weights = within_limits(&fit, &lessons, *limits, &self.start)?;
        Some((fit, weights))
    }

    /// Two players' geometric mean rates of losses at depth 0. However short the time, each gets one
    /// whole replica, so only the user can leave them without a figure.
    fn typical_rates(&self, weights: [&Weights; 2], trial: Trial) -> Option<[f64; 2]> {
        let start = Instant::now();
        let mut logarithms = [0.0; 2];
        let mut number = 0;
        while number == 0
            || number < CHOICE_REPLICAS && trial.time.is_none_or(|time| start.elapsed() < time)
        {
            let probe = Probe { walkers: CHOICE_WALKERS, depth: 0, number, seed: trial.seed };
            let (first, second) = rayon::join(
                || self.tuning.loss_rate(&self.simulator, weights[0], probe, trial.monitor),
                || self.tuning.loss_rate(&self.simulator, weights[1], probe, trial.monitor),
            );
            logarithms = [logarithms[0] + first?.ln(), logarithms[1] + second?.ln()];
            number += 1;
        }
        Some(logarithms.map(|sum| (sum / number as f64).exp()))
    }

    /// Rounds the weights that were changed to three digits, so that none rounds to 0.
    fn tidy(&self, weights: &Weights) -> Weights {
        let largest = weights.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
        std::array::from_fn(|feature| {
            let (weight, start, [low, high]) =
                (weights[feature], self.start[feature], self.limits[feature]);
            let is_noise = self.sampler.is_none() && start == 0.0 && weight.abs() < NOISE * largest;
            let rounded =
                if is_noise { 0.0 } else { format!("{weight:.2e}").parse().unwrap_or(weight) };
            // Adding 0 turns -0 into 0.
            if weight == start {
                weight
            } else {
                rounded.clamp(low, high) + 0.0
            }
        })
    }

    fn space(&self, search: &Search) -> Space {
        let axes: Vec<Weights> = search.axes.iter().map(from_named).collect();
        Space {
            names: FEATURE_NAMES.map(String::from).into(),
            bounds: self.limits.into(),
            axes: match axes.len() {
                0 => plain_axes(&free_features(&self.limits)),
                count => {
                    DMatrix::from_fn(FEATURE_COUNT, count, |feature, axis| axes[axis][feature])
                }
            },
            population: POPULATION,
            inheritance: if search.is_from_zero { 1.0 } else { INHERITANCE },
        }
    }

    fn loss_rate(
        &self,
        point: &[f64],
        Generation { number, seed, spent }: Generation,
        monitor: &dyn Monitor,
    ) -> Option<f64> {
        // Rough rankings do while the weights are far off; fine ones need many walkers.
        let walkers = 2.0 + self.tuning.losses as f64 / 10.0 * (0.4 + 0.6 * spent);
        let probe = Probe { walkers: walkers as u32, depth: self.tuning.depth, number, seed };
        self.tuning.loss_rate(&self.simulator, &std::array::from_fn(|it| point[it]), probe, monitor)
    }

    /// Adds the latest rates to the curve, and returns them in words.
    fn plot(&self, rates: &[f64], session: &mut Session) -> String {
        let recent: Vec<f64> =
            rates.iter().rev().copied().filter(|&rate| rate > UNBEATEN).take(SMOOTHING).collect();
        if recent.is_empty() {
            return String::new();
        }
        let blocks = recent.len() as f64 / recent.iter().sum::<f64>();
        session.plot(&self.case().to_string(), blocks);
        format!(": roughly {} blocks per loss", figure(blocks))
    }
}

fn plain_axes(free: &[usize]) -> DMatrix<f64> {
    DMatrix::identity(FEATURE_COUNT, FEATURE_COUNT).select_columns(free)
}
