//! The first stage of tuning a case. It fits the weights to the network, if one covers the case,
//! and sets the search up at the better of the fit and the start.

use super::case::{plain_axes, CaseTuner};
use super::constraints::{within_limits, USUAL_LENGTH};
use super::state::{to_named, CaseSearch, CaseState};
use super::tuning::ReplicaSpec;
use crate::bot::evaluator::heuristic::Weights;
use crate::lab::common::bounds::Bounds;
use crate::lab::common::monitor::Trial;
use crate::lab::learn::evolution::SearchProgress;
use crate::lab::learn::fit::{self, clamp, free_features, length, Fit, Limits};
use crate::lab::learn::learner::Session;
use std::time::{Duration, Instant};

/// The share of a case's time that the fit may take.
const FIT_SHARE: f64 = 0.5;
/// The share of a case's time for the choice between the fit and the start.
const CHOICE_SHARE: f64 = 0.06;
/// The most replicas that the fit and the start each get for that choice, and their walkers.
const CHOICE_REPLICAS: u64 = 24;
const CHOICE_WALKERS: u32 = 4;
/// The spread of the first candidates along the fit's axes.
const FITTED_STEP: f64 = 0.15;
/// The spread of the first candidates along plain axes, for weights of the usual length.
const PLAIN_STEP: f64 = 0.3;
/// The spread of the first candidates around weights that are all 0.
const STEP_FROM_ZERO: f64 = 1.0;

struct FittedWeights {
    fit: Fit,
    /// On the start's scale, and within the user's limits.
    weights: Weights,
    /// The user's limits, with the features that proved to be noise held at 0.
    pruned_limits: Limits,
}

/// Typical rates of losses at depth 0.
struct LossRates {
    of_start: f64,
    of_fit: f64,
}

impl CaseTuner<'_> {
    /// Gives the state its search. If it is stopped before that, the fit so far is the result, and
    /// a resumed run begins again.
    pub fn open(&self, state: &mut CaseState, time: Option<Duration>, session: &mut Session) {
        session.user.progress(session.spent(), format!("{}: fitting to the network", self.case()));
        let trial_of = |share: f64| Trial {
            time: time.map(|time| time.mul_f64(share)),
            seed: self.tuning.seed,
            monitor: session.user,
        };
        let fitted = self.fit(trial_of(FIT_SHARE));
        let start = clamp(&self.start, &self.limits);
        let mut centre = match &fitted {
            Some(fitted) => self.tidy(&fitted.weights),
            None => start,
        };
        state.result = Some(to_named(&centre));
        if length(&start) > 0.0 {
            let Some(rates) = self.compare(&start, &centre, trial_of(CHOICE_SHARE)) else { return };
            session.curves.set_baseline(&self.case().to_string(), rates.of_start.recip());
            centre = if rates.of_fit < rates.of_start { centre } else { start };
        }
        if session.user.should_stop() {
            return;
        }
        state.result = Some(to_named(&centre));
        state.search = Some(self.search_around(&centre, fitted.as_ref()));
    }

    /// `None` if no network covers the case, or if no fit within the limits was found in time.
    fn fit(&self, trial: Trial) -> Option<FittedWeights> {
        let sampler = self.sampler.as_ref()?;
        let (dataset, fit) = fit::learn(sampler, &self.limits, trial.seed, &trial.until())?;
        let mut pruned_limits = self.limits;
        let fit = fit.prune(&dataset, &mut pruned_limits);
        let weights = within_limits(&fit, &dataset, pruned_limits, &self.start)?;
        Some(FittedWeights { fit, weights, pruned_limits })
    }

    /// Each rate is the geometric mean of some replicas. However short the time, each player gets
    /// one whole replica, so it is `None` only if the user stopped it.
    fn compare(&self, start: &Weights, fit: &Weights, trial: Trial) -> Option<LossRates> {
        let started = Instant::now();
        let mut log_sum_of_start = 0.0;
        let mut log_sum_of_fit = 0.0;
        let mut count = 0;
        while count < CHOICE_REPLICAS {
            let replica =
                ReplicaSpec { walkers: CHOICE_WALKERS, depth: 0, number: count, seed: trial.seed };
            let (of_start, of_fit) = rayon::join(
                || self.loss_rate(start, replica, trial.monitor),
                || self.loss_rate(fit, replica, trial.monitor),
            );
            log_sum_of_start += of_start?.ln();
            log_sum_of_fit += of_fit?.ln();
            count += 1;
            if trial.time.is_some_and(|time| started.elapsed() >= time) {
                break;
            }
        }
        Some(LossRates {
            of_start: (log_sum_of_start / count as f64).exp(),
            of_fit: (log_sum_of_fit / count as f64).exp(),
        })
    }

    /// A fit knows which directions change the moves alike. With none, each weight varies by
    /// itself.
    fn search_around(&self, centre: &Weights, fitted: Option<&FittedWeights>) -> CaseSearch {
        let mut free = free_features(&self.limits);
        let is_from_zero = length(centre) == 0.0;
        let axes;
        let step;
        if let Some(FittedWeights { fit, pruned_limits, .. }) = fitted {
            let is_pruned = |feature: usize| pruned_limits[feature] == Bounds::only(0.0);
            free.retain(|&feature| centre[feature] != 0.0 || !is_pruned(feature));
            axes = fit.axes(&free, centre);
            step = FITTED_STEP;
        } else if is_from_zero {
            axes = plain_axes(&free);
            step = STEP_FROM_ZERO;
        } else {
            axes = plain_axes(&free) * length(centre) / USUAL_LENGTH;
            step = PLAIN_STEP;
        }
        let mut named_axes = Vec::new();
        for axis in axes.column_iter() {
            named_axes.push(to_named(&std::array::from_fn(|feature| axis[feature])));
        }
        CaseSearch {
            axes: named_axes,
            is_from_zero,
            progress: SearchProgress::new(to_named(centre), step),
        }
    }
}
