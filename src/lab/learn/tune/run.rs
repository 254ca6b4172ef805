//! A tuning run as the driver sees it: it shares the time out, and tunes one case after the other.

use super::case::CaseTuner;
use super::migrate;
use super::state::{from_named, CaseState, State};
use super::steering::{clamp, free_features};
use super::tuning::{Probe, Tuning};
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::lab::common::files::WeightsText;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::checksum;
use crate::lab::common::text::rough_time;
use crate::lab::learn::budget;
use crate::lab::learn::learner::{Aspect, Graft, Identity, Learner, Session};
use crate::lab::measure::arena::{Case, Simulator};
use anyhow::{ensure, Result};
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// In a submission, a case that would get less of the time is left as it is.
const LEAST_SHARE: f64 = 0.25;
/// The gate needs about as long as so many of the first look's replicas to tell two players apart.
const GATE_REPLICAS: f64 = 50.0;

impl Learner for Tuning {
    type State = State;
    const FORMAT: &'static str = "blockout-tune-checkpoint";
    const VERSION: u64 = 3;

    fn migrate(text: &str) -> Result<(Identity, State)> {
        migrate::read(text)
    }

    fn identity(&self) -> Identity {
        let names: Vec<String> = self.cases.iter().map(|case| case.with_seed(0)).collect();
        // Only the tuned cases count, so that the user may edit the others between a kill and a resume.
        let starts: Vec<_> = self.cases.iter().map(|case| self.start_of(case)).collect();
        let weights =
            starts.iter().flat_map(|it| it.iter().enumerate()).filter(|(_, &weight)| weight != 0.0);
        let start = checksum(format!("{:?}", Vec::from_iter(weights)).as_bytes());
        let is_shipped = self.file.text == crate::lab::common::files::upload::WEIGHTS.shipped;
        let mut identity = Identity::from([
            (Aspect::Cases, names.join(" ")),
            (Aspect::Origin, self.is_from_zero.to_string()),
            (
                Aspect::Player,
                format!(
                    "{} {}",
                    if self.has_network { "network" } else { "heuristic" },
                    self.depth
                ),
            ),
            (Aspect::Limits, serde_json::to_string(&self.steering).expect("it has only numbers")),
        ]);
        identity.insert(
            Aspect::Start,
            if is_shipped || self.is_from_zero { "shipped".into() } else { start.to_string() },
        );
        identity
    }

    fn start(&self) -> Result<State> {
        for case in &self.cases {
            let free = free_features(&self.steering.limits(&self.start_of(case)));
            ensure!(!free.is_empty(), "{case}: every weight is held, so there is nothing to tune");
            self.file.clone().set(case.size, &case.set, &self.start_of(case))?;
        }
        Ok(State::new())
    }

    fn check(&self, state: &State) -> Result<()> {
        ensure!([0, self.cases.len()].contains(&state.len()), "it has the wrong number of cases");
        state.iter().try_for_each(CaseState::check)
    }

    fn learn(&self, state: &mut State, session: &mut Session) -> Result<()> {
        if state.is_empty() {
            let Some(shares) = self.shares(session) else { return Ok(()) };
            state.extend(
                shares.into_iter().map(|share| CaseState { share, ..CaseState::default() }),
            );
        }
        for index in 0..state.len() {
            if state[index].share > 0.0 && session.goes_on() {
                CaseTuner::new(self, index).run(state, session)?;
            }
        }
        Ok(())
    }

    fn candidate(&self, state: &State) -> Result<Option<String>> {
        let mut file = self.file.clone();
        for (case, CaseState { result, .. }) in self.cases.iter().zip(state) {
            if let Some(weights) =
                result.as_ref().map(from_named).filter(|it| *it != self.start_of(case))
            {
                file.set(case.size, &case.set, &weights)?;
            }
        }
        Ok((file.text != self.file.text).then_some(file.text))
    }

    fn graft(&self, text: &str) -> Result<Graft> {
        let other = WeightsText::read(text)?.weights;
        let mut file = self.file.clone();
        let mut limited = Vec::new();
        for case in &self.cases {
            let offered = other.weights(case.size, Some(&case.set));
            let allowed = clamp(offered, &self.steering.limits(&self.start_of(case)));
            for (feature, name) in FEATURE_NAMES.iter().enumerate() {
                let assignment = format!("{name} = {}", allowed[feature]);
                if allowed[feature] != offered[feature] && !limited.contains(&assignment) {
                    limited.push(assignment);
                }
            }
            if allowed != self.weights_of(case) {
                file.set(case.size, &case.set, &allowed)?;
            }
        }
        Ok(Graft { text: file.text, limited })
    }
}

impl Tuning {
    /// Takes a first look at each case, and says at once if the time is too short. `None` if it was stopped.
    fn shares(&self, session: &Session) -> Option<Vec<f64>> {
        let equal = vec![1.0; self.cases.len()];
        let Some(total) = session.total else { return Some(budget::shares(&equal, 0.0)) };
        let looks: Vec<_> = self
            .cases
            .par_iter()
            .map(|case| self.first_look(case, session.user))
            .collect::<Option<_>>()?;
        // Gains come ever more slowly, so a case's need grows only with the root of its risk.
        let needs: Vec<f64> = looks.iter().map(|(risk, _)| risk.sqrt()).collect();
        let shares = if self.is_submission {
            budget::shares(&needs, LEAST_SHARE)
        } else {
            budget::shares(&equal, 0.0)
        };
        let replicas: Duration = looks
            .iter()
            .zip(&shares)
            .filter(|(_, &share)| share > 0.0)
            .map(|((_, time), _)| *time)
            .sum();
        let gate = replicas.mul_f64(GATE_REPLICAS / rayon::current_num_threads() as f64);
        let needed = budget::total_for(budget::for_gate, gate);
        if needed > total {
            session.user.note(format!(
                "This --time is too short to show a small gain, which needs about {}.",
                rough_time(needed)
            ));
        }
        Some(shares)
    }

    /// The case's part in the risk of a submission, and how long a small replica takes.
    fn first_look(&self, case: &Case, monitor: &dyn Monitor) -> Option<(f64, Duration)> {
        let start = Instant::now();
        let probe = Probe { walkers: 3, depth: 0, number: 0, seed: self.seed };
        let rate = self.loss_rate(&Simulator::new(case), &self.weights_of(case), probe, monitor)?;
        // Each step of look-ahead tries every block after each of several moves.
        let slowdown = (4 * case.blocks.len() as u32).saturating_pow(self.depth as u32);
        Some((rate * case.official_count() as f64, start.elapsed() * slowdown))
    }
}
