//! Tunes one case: the fit, then CMA-ES, and after each a choice on seeds of its own.

use super::state::{from_named, to_named, State};
use super::steering::{clamp, free_features, length, within_limits, LENGTH};
use super::Tuning;
use crate::arena::{Case, Simulator};
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT, FEATURE_NAMES};
use crate::bot::settings::Settings;
use crate::learn::driver::Session;
use crate::learn::evolution::{evolve, rounded, Ending, Fitness, Generation, Progress, Space};
use crate::learn::fit::{self, Fit, Limits};
use crate::learn::teacher::Teacher;
use crate::learn::verdict::Comparison;
use crate::monitor::{Monitor, Until};
use crate::random::random_stream;
use crate::risk::{Danger, Splitting};
use crate::text::figure;
use anyhow::Result;
use nalgebra::DMatrix;
use std::ops::Range;
use std::sync::Mutex;
use std::time::Instant;

/// The shares of a case's budget that the fit may take, and that each choice takes.
const FIT_SHARE: f64 = 0.5;
const CHOICE_SHARE: f64 = 0.06;
const POPULATION: usize = 24;
/// The spread of the first candidates: along the fit's axes, along plain ones for weights of the
/// usual length, and around zero.
const FITTED_STEP: f64 = 0.15;
const PLAIN_STEP: f64 = 0.3;
const STEP_FROM_ZERO: f64 = 1.0;
const INHERITANCE: f64 = 0.5;
/// Without a fit, a new weight is noise while it is under this share of the largest.
const NOISE: f64 = 0.03;
/// The rate of losses of a candidate none of whose walkers lost.
const UNBEATEN: f64 = 1e-140;
/// The curve is the mean of so many generations.
const SMOOTHING: usize = 8;

pub struct Stages<'a> {
    tuning: &'a Tuning,
    simulator: Simulator,
    start: Weights,
    limits: Limits,
    /// The part of the run's budget that is this case's.
    span: Range<f64>,
    /// The result's rate of losses in each generation.
    rates: Mutex<Vec<f64>>,
    monitor: &'a dyn Monitor,
}

impl<'a> Stages<'a> {
    pub fn new(
        tuning: &'a Tuning,
        case: &Case,
        span: Range<f64>,
        monitor: &'a dyn Monitor,
    ) -> Self {
        let start = tuning.start_of(case);
        let limits = tuning.steering.limits(&start);
        Self {
            tuning,
            simulator: Simulator::new(case),
            start,
            limits,
            span,
            rates: Mutex::default(),
            monitor,
        }
    }

    fn case(&self) -> &Case {
        &self.simulator.case
    }

    /// The case's best weights, or `None` if the run was stopped.
    pub fn run(&self, session: &mut Session<Tuning>) -> Result<Option<Weights>> {
        if session.state().progress.mean.is_empty() {
            self.begin(session)?;
        }
        if session.user.should_stop() {
            return Ok(None);
        }
        let space = self.space(session.state());
        if space.axes.ncols() > 0
            && evolve(session, &space, self, self.tuning.seed)? == Ending::Flat
        {
            session.user.note(format!(
                "{}: no weights that were tried play better than others.",
                self.case()
            ));
        }
        let State { centre, progress, .. } = session.state();
        let mut contenders =
            Vec::from_iter(centre.as_ref().map(from_named).filter(|it| length(it) > 0.0));
        contenders.push(from_named(&progress.result));
        let (best, _) = self.choose(session, contenders, 2)?;
        Ok((!session.user.should_stop()).then_some(best))
    }

    /// Fits if there is a teacher, and starts CMA-ES from the better of the fit and the start.
    fn begin(&self, session: &mut Session<Tuning>) -> Result<()> {
        let mut limits = self.limits;
        let fitted = self.fit(session, &mut limits);
        let start = clamp(&self.start, &self.limits);
        let mut contenders = Vec::from_iter((length(&start) > 0.0).then_some(start));
        contenders.extend(fitted.as_ref().map(|(_, weights)| *weights));
        let (centre, rates) = self.choose(session, contenders, 1)?;
        if session.user.should_stop() {
            return Ok(());
        }
        if let Some(&Some(rate)) = rates.first().filter(|_| length(&start) > 0.0) {
            session.plot_start(&self.case().to_string(), rate.recip());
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
        let state = session.state();
        state.axes =
            axes.column_iter().map(|axis| to_named(&std::array::from_fn(|it| axis[it]))).collect();
        state.centre = Some(to_named(&centre));
        state.progress = Progress::new(to_named(&centre), step);
        session.advance(format!("{}: CMA-ES", self.case()))
    }

    /// The features that prove to be noise are held at 0 in `limits`.
    fn fit(&self, session: &mut Session<Tuning>, limits: &mut Limits) -> Option<(Fit, Weights)> {
        let Case { size, set, .. } = self.case();
        self.tuning.teacher.network(*size, Some(set))?;
        session.user.progress(session.spent(), format!("{}: fitting to the network", self.case()));
        let time = session.trial(FIT_SHARE * self.share(), 0).time;
        let monitor =
            Until { deadline: time.map(|time| Instant::now() + time), outer: session.user };
        let teacher = Teacher::new(&self.tuning.teacher, self.case());
        let (lessons, fit) = fit::learn(&teacher, limits, self.tuning.seed, &monitor)?;
        let fit = fit.prune(&lessons, limits);
        let weights = within_limits(&fit, &lessons, *limits, &self.start)?;
        Some((fit, weights))
    }

    /// The contender that seems to lose least, or the last if nothing tells, and each one's rate.
    fn choose(
        &self,
        session: &Session<Tuning>,
        mut contenders: Vec<Weights>,
        stage: u64,
    ) -> Result<(Weights, Vec<Option<f64>>)> {
        contenders = contenders.iter().map(|weights| self.tidy(weights)).collect();
        contenders.dedup();
        let last = contenders.last().copied().unwrap_or([0.0; FEATURE_COUNT]);
        if contenders.len() < 2 && (stage > 1 || length(&self.start) == 0.0) {
            return Ok((last, Vec::new()));
        }
        let players: Vec<Settings> =
            contenders.iter().map(|it| self.tuning.player_with(it)).collect();
        let trial =
            session.trial(CHOICE_SHARE * self.share(), self.tuning.seed.wrapping_add(stage << 32));
        let comparison =
            Comparison::new(vec![self.case().clone()], &players, &self.tuning.teacher, trial)?;
        let rates: Vec<Option<f64>> =
            (0..players.len()).map(|player| comparison.loss_rate(0, player)).collect();
        let is_first_better = matches!(rates[..], [Some(first), Some(second)] if first < second);
        Ok((if is_first_better { contenders[0] } else { last }, rates))
    }

    /// Rounds the weights that were changed.
    fn tidy(&self, weights: &Weights) -> Weights {
        let Case { size, set, .. } = self.case();
        let is_pruned = self.tuning.teacher.network(*size, Some(set)).is_some();
        let largest = weights.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
        std::array::from_fn(|feature| match weights[feature] {
            weight if weight == self.start[feature] => weight,
            weight
                if !is_pruned && self.start[feature] == 0.0 && weight.abs() < NOISE * largest =>
            {
                rounded(0.0, self.limits[feature])
            }
            weight => rounded(weight, self.limits[feature]),
        })
    }

    fn space(&self, state: &State) -> Space {
        let axes: Vec<Weights> = state.axes.iter().map(from_named).collect();
        let is_from_zero =
            state.centre.as_ref().is_some_and(|centre| length(&from_named(centre)) == 0.0);
        Space {
            names: FEATURE_NAMES.map(String::from).into(),
            bounds: self.limits.into(),
            axes: match &state.centre {
                Some(_) => {
                    DMatrix::from_fn(FEATURE_COUNT, axes.len(), |feature, axis| axes[axis][feature])
                }
                // A checkpoint of version 1.
                None => plain_axes(&free_features(&self.limits)),
            },
            population: POPULATION,
            inheritance: if is_from_zero { 1.0 } else { INHERITANCE },
        }
    }

    fn share(&self) -> f64 {
        self.span.end - self.span.start
    }

    fn loss_rate(&self, point: &[f64], generation: Generation) -> f64 {
        let player = self.tuning.player_with(&std::array::from_fn(|feature| point[feature]));
        // Rough rankings do while the weights are far off; fine ones need many walkers.
        let walkers = 2.0 + self.tuning.losses as f64 / 10.0 * (0.4 + 0.6 * generation.spent);
        // With only one measure, the search would find the weights whose losses it overlooks.
        let danger = [Danger::Shape, Danger::Volume][generation.number as usize % 2];
        let rate = brief_replica(
            self.tuning,
            &self.simulator,
            &player,
            (walkers as u32, danger),
            generation.seed,
            self.monitor,
        );
        rate.unwrap_or(1.0).max(UNBEATEN)
    }
}

impl Fitness<Tuning> for Stages<'_> {
    fn measure(&self, point: &[f64], generation: Generation) -> Result<f64> {
        Ok(-self.loss_rate(point, generation).ln())
    }

    fn progress<'a>(&self, state: &'a mut State) -> &'a mut Progress {
        &mut state.progress
    }

    fn spent(&self, session: &mut Session<Tuning>) -> f64 {
        let generation = session.state().progress.generation as f64;
        let by_generations = self.tuning.generations.map_or(0.0, |all| generation / all as f64);
        let by_time =
            (session.time_spent() - self.span.start) / self.share() / (1.0 - CHOICE_SHARE);
        by_generations.max(by_time)
    }

    fn report(
        &self,
        session: &mut Session<Tuning>,
        result: &[f64],
        generation: Generation,
    ) -> Result<()> {
        // On other random numbers than those that the result was just chosen on.
        let rate = self.loss_rate(result, Generation { seed: !generation.seed, ..generation });
        let mut rates = self.rates.lock().expect("no thread panics");
        rates.extend((!self.monitor.should_stop() && rate > UNBEATEN).then_some(rate));
        let recent = &rates[rates.len().saturating_sub(SMOOTHING)..];
        let mut status = format!("{}, generation {}", self.case(), generation.number + 1);
        if !recent.is_empty() {
            let blocks = recent.len() as f64 / recent.iter().sum::<f64>();
            session.plot(&self.case().to_string(), blocks);
            status += &format!(": roughly {} blocks per loss", figure(blocks));
        }
        session.advance(status)
    }
}

/// A player's rate of losses at depth 0, from one small replica. `None` if it was stopped.
pub fn brief_replica(
    tuning: &Tuning,
    simulator: &Simulator,
    player: &Settings,
    (walkers, danger): (u32, Danger),
    seed: u64,
    monitor: &dyn Monitor,
) -> Option<f64> {
    let Case { size, set, .. } = &simulator.case;
    let evaluator = &mut *player.evaluator(*size, Some(set));
    let mut guide = tuning.teacher.network(*size, Some(set));
    let random = &mut random_stream(seed, 0);
    let splitting = Splitting::brief(*size, walkers, danger);
    Some(
        splitting
            .greedy_replica(simulator, evaluator, guide.as_mut(), random, monitor, &mut |_| {})?
            .loss_rate,
    )
}

fn plain_axes(free: &[usize]) -> DMatrix<f64> {
    DMatrix::identity(FEATURE_COUNT, FEATURE_COUNT).select_columns(free)
}
