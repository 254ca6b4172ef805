//! A tuning run as the driver sees it: it shares the time out, and tunes one case after the other.

use super::case::CaseTuner;
use super::migrate;
use super::state::{from_named, CaseState, TuningState};
use super::tuning::Tuning;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::lab::common::files::{upload, WeightsText};
use crate::lab::common::random::checksum;
use crate::lab::learn::fit::{clamp, free_features};
use crate::lab::learn::learner::{Aspect, Identity, ImportedCandidate, Learner, Session};
use anyhow::{ensure, Result};

impl Learner for Tuning {
    type State = TuningState;
    const FORMAT: &'static str = "blockout-tune-checkpoint";
    const VERSION: u64 = 3;

    fn migrate(text: &str) -> Result<(Identity, TuningState)> {
        migrate::read(text)
    }

    fn identity(&self) -> Identity {
        let cases: Vec<String> = self.cases.iter().map(|case| case.with_seed(0)).collect();
        let evaluation = if self.has_network { "network" } else { "heuristic" };
        let constraints = serde_json::to_string(&self.constraints).expect("it has only numbers");
        Identity::from([
            (Aspect::Cases, cases.join(" ")),
            (Aspect::Origin, self.is_from_zero.to_string()),
            (Aspect::Start, self.start_aspect()),
            (Aspect::Player, format!("{evaluation} {}", self.depth)),
            (Aspect::Limits, constraints),
        ])
    }

    fn start(&self) -> Result<TuningState> {
        for case in &self.cases {
            let free = free_features(&self.limits_of(case));
            ensure!(!free.is_empty(), "{case}: every weight is held, so there is nothing to tune");
            self.file.clone().set(case.size, &case.set, &self.start_of(case))?;
        }
        Ok(TuningState::new())
    }

    fn check(&self, state: &TuningState) -> Result<()> {
        let has_cases = state.is_empty() || state.len() == self.cases.len();
        ensure!(has_cases, "it has the wrong number of cases");
        state.iter().try_for_each(CaseState::check)
    }

    fn learn(&self, state: &mut TuningState, session: &mut Session) -> Result<()> {
        if state.is_empty() {
            let Some(shares) = self.shares(session) else { return Ok(()) };
            for share in shares {
                state.push(CaseState { share, ..CaseState::default() });
            }
        }
        for index in 0..state.len() {
            if state[index].share > 0.0 && session.goes_on() {
                self.tune_case(index, state, session)?;
            }
        }
        Ok(())
    }

    fn candidate(&self, state: &TuningState) -> Result<Option<String>> {
        let mut file = self.file.clone();
        for (case, CaseState { result, .. }) in self.cases.iter().zip(state) {
            let Some(result) = result else { continue };
            let weights = from_named(result);
            if weights != self.start_of(case) {
                file.set(case.size, &case.set, &weights)?;
            }
        }
        if file.text == self.file.text {
            return Ok(None);
        }
        Ok(Some(file.text))
    }

    fn import(&self, text: &str) -> Result<ImportedCandidate> {
        let other = WeightsText::read(text)?.weights;
        let mut file = self.file.clone();
        let mut limited = Vec::new();
        for case in &self.cases {
            let offered = other.weights(case.size, Some(&case.set));
            let allowed = clamp(offered, &self.limits_of(case));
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
        Ok(ImportedCandidate { text: file.text, limited })
    }
}

impl Tuning {
    fn tune_case(
        &self,
        index: usize,
        state: &mut TuningState,
        session: &mut Session,
    ) -> Result<()> {
        let tuner = CaseTuner::new(self, &self.cases[index]);
        let own = &mut state[index];
        let time = session.budget.map(|budget| budget.mul_f64(own.share));
        // The seconds that the case had before a kill count as just spent.
        let began = session.seconds() - own.seconds;
        if own.search.is_none() {
            tuner.open(own, time, session);
        }
        tuner.search(state, index, time, began, session)
    }

    /// The starting weights, as a run's identity has them. Only the tuned cases count, so that the
    /// user may edit the others between a kill and a resume.
    fn start_aspect(&self) -> String {
        if self.is_from_zero || self.file.text == upload::WEIGHTS.shipped {
            return "shipped".into();
        }
        let mut weights = Vec::new();
        for case in &self.cases {
            for (feature, weight) in self.start_of(case).into_iter().enumerate() {
                if weight != 0.0 {
                    weights.push((feature, weight));
                }
            }
        }
        checksum(format!("{weights:?}").as_bytes()).to_string()
    }
}
