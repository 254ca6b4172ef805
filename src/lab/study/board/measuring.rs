//! Runs of the gate, which go on between the page's questions.

use super::advice::Who;
use super::setup::Board;
use super::sliders::Values;
use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::learn::gate::{rule, ParametersSubject, Subject, WeightsSubject};
use crate::lab::measure::arena::Case;
use anyhow::{ensure, Result};
use serde::Serialize;
use serde_json::Value;
use std::sync::{Mutex, MutexGuard};

/// The text of the file that the sliders stand for.
pub fn file(board: &Board, case: &Case, who: Who, values: &Values) -> Result<String> {
    if let Who::Bot = who {
        let parameters = &board.bot()?.parameters;
        ensure!(!parameters.0.is_empty(), "start the board with --params to tune your bot");
        return Ok(values.parameters(parameters)?.to_string());
    }
    let mut file = board.weights.clone();
    let weights = values.weights(file.weights.weights(case.size, Some(&case.set)))?;
    file.set(case.size, &case.set, &weights)?;
    Ok(file.text)
}

#[derive(Clone, Default, Serialize)]
pub struct GateProgress {
    done: f64,
    is_stopped: bool,
    /// Once it has ended: the ruling, or else why there is none.
    ruling: Option<Value>,
    failure: Option<String>,
}

#[derive(Default)]
pub struct GateRun(Mutex<GateProgress>);

impl GateRun {
    pub fn progress_so_far(&self) -> GateProgress {
        self.state().clone()
    }

    pub fn is_running(&self) -> bool {
        let state = self.state();
        state.ruling.is_none() && state.failure.is_none()
    }

    pub fn stop(&self) {
        self.state().is_stopped = true;
    }

    pub fn run(&self, board: &Board, case: Case, who: Who, candidate: &str) {
        let result = self.rule_apart(board, case, who, candidate);
        let mut state = self.state();
        match result {
            _ if state.is_stopped => state.failure = Some("Stopped before a verdict.".into()),
            Ok(ruling) => state.ruling = Some(ruling),
            Err(error) => state.failure = Some(format!("It cannot be measured: {error:#}")),
        }
    }

    /// On threads of its own, so that no question waits behind it. One core is left to the page.
    fn rule_apart(&self, board: &Board, case: Case, who: Who, candidate: &str) -> Result<Value> {
        let threads = rayon::current_num_threads().max(2) - 1;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        pool.install(|| self.rule(board, case, who, candidate))
    }

    fn rule(&self, board: &Board, case: Case, who: Who, candidate: &str) -> Result<Value> {
        let trial = Trial { time: Some(board.gate_time), seed: rand::random(), monitor: self };
        let cases = &[case];
        let judge = &board.judge;
        let ruling = if let Who::Bot = who {
            let subject = ParametersSubject { bot: board.bot()?.clone(), cases, judge };
            rule(&subject, &subject.read(candidate)?, None, trial)?
        } else {
            let player = Settings {
                network: Default::default(),
                limit: Limit::Depth(0),
                ..board.ours.clone()
            };
            let is_as_uploaded = board.ours.limit == Limit::AS_UPLOADED;
            let subject = WeightsSubject { cases, player, is_as_uploaded, judge };
            rule(&subject, &subject.read(candidate)?, None, trial)?
        };
        Ok((board.describe)(&ruling))
    }

    fn state(&self) -> MutexGuard<'_, GateProgress> {
        self.0.lock().expect("no thread panics")
    }
}

impl Monitor for GateRun {
    fn should_stop(&self) -> bool {
        self.state().is_stopped
    }

    fn progress(&self, done: f64, _: String) {
        self.state().done = done;
    }
}
