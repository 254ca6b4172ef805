//! Runs of the gate, which go on between the page's questions.

use super::advice::Who;
use super::setup::Board;
use super::sliders::Values;
use crate::bot::clock::Limit;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::learn::gate::{rule, ParametersSubject, Subject, WeightsSubject};
use crate::lab::measure::arena::Case;
use anyhow::Result;
use serde::Serialize;
use std::sync::Mutex;

/// The text of the file that the sliders stand for.
pub fn file(board: &Board, case: &Case, who: Who, values: &Values) -> Result<String> {
    if let Who::Bot = who {
        return Ok(values.parameters(&board.bot()?.parameters)?.to_string());
    }
    let mut file = board.weights.clone();
    let weights = values.weights(file.weights.weights(case.size, Some(&case.set)))?;
    file.set(case.size, &case.set, &weights)?;
    Ok(file.text)
}

#[derive(Clone, Default, Serialize)]
pub struct Progress {
    done: f64,
    is_stopped: bool,
    /// Once it has ended.
    pub result: Option<String>,
}

#[derive(Default)]
pub struct GateRun(Mutex<Progress>);

impl GateRun {
    pub fn state(&self) -> Progress {
        self.change(|progress| progress.clone())
    }

    pub fn stop(&self) {
        self.change(|progress| progress.is_stopped = true);
    }

    /// On threads of its own, so that no question waits behind it. One core is left to the page.
    pub fn run(&self, board: &Board, case: Case, who: Who, candidate: &str) {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(rayon::current_num_threads().max(2) - 1)
            .build();
        let result = pool
            .map_err(Into::into)
            .and_then(|pool| pool.install(|| self.rule(board, case, who, candidate)));
        let text = result.unwrap_or_else(|error| format!("It cannot be measured: {error:#}"));
        self.change(|it| {
            it.result = Some(if it.is_stopped { "Stopped before a verdict.".into() } else { text })
        });
    }

    fn rule(&self, board: &Board, case: Case, who: Who, candidate: &str) -> Result<String> {
        let trial = Trial { time: Some(board.gate_time), seed: rand::random(), monitor: self };
        let (cases, judge) = (&[case], &board.judge);
        let ruling = if let Who::Bot = who {
            let subject = ParametersSubject { bot: board.bot()?.clone(), cases, judge };
            rule(&subject, &subject.read(candidate)?, None, trial)?
        } else {
            let player = Settings {
                network: Default::default(),
                limit: Limit::Depth(0),
                ..board.ours.clone()
            };
            let subject = WeightsSubject { cases, player, judge };
            rule(&subject, &subject.read(candidate)?, None, trial)?
        };
        Ok((board.describe)(&ruling))
    }

    fn change<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        change(&mut self.0.lock().expect("no thread panics"))
    }
}

impl Monitor for GateRun {
    fn should_stop(&self) -> bool {
        self.change(|progress| progress.is_stopped)
    }

    fn progress(&self, done: f64, _: String) {
        self.change(|progress| progress.done = done);
    }
}
