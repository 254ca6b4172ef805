//! Tunes the heuristic's weights, case by case. `docs/tuning.md` explains how.

mod plan;
mod stages;
mod state;
mod steering;

pub use steering::Steering;

use super::driver::{Method, Origin, OtherRun, Session, Trial};
use super::verdict::{Comparison, Standing};
use crate::arena::Case;
use crate::bot::evaluator::heuristic::{Weights, WeightsFile, FEATURE_COUNT};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::files::WeightsText;
use anyhow::{ensure, Result};
use stages::Stages;
use state::State;

pub struct Tuning {
    /// Each gets weights of its own.
    pub cases: Vec<Case>,
    /// Whether it is their total that counts, so that the riskiest get the time.
    pub is_submission: bool,
    /// The result is this file, with a section for each case that gained.
    pub file: WeightsText,
    /// The player to tune for, which has that file's weights.
    pub player: Settings,
    /// What would be uploaded now. Its network teaches.
    pub teacher: Settings,
    pub origin: Origin,
    pub steering: Steering,
    /// For each case.
    pub generations: Option<u64>,
    /// A candidate is measured about as exactly as this many counted losses would, by the end.
    pub losses: u64,
    pub seed: u64,
}

/// The players of the verdict. The upload's weights are a third, if they differ from the old ones.
pub const NEW: usize = 0;
pub const OLD: usize = 1;

pub struct Tuned {
    /// Of the cases that got new weights.
    pub comparison: Comparison,
    pub sections: Vec<Section>,
    /// The player that has the upload's weights.
    pub upload: usize,
    pub result: WeightsFile,
}

/// What became of one case.
pub struct Section {
    pub old: Weights,
    pub new: Weights,
    pub is_written: bool,
}

impl Method for Tuning {
    type State = State;
    type Outcome = Tuned;
    const FORMAT: &'static str = "blockout-tune-checkpoint";
    const VERSION: u64 = 2;

    fn start(&self) -> Result<State> {
        for case in &self.cases {
            let limits = self.steering.limits(&self.start_of(case));
            ensure!(
                !steering::free_features(&limits).is_empty(),
                "{case}: every weight is held, so there is nothing to tune"
            );
            self.file.clone().set(case, &[0.0; FEATURE_COUNT])?;
        }
        Ok(State {
            cases: self.case_names(),
            old: self.file.text.clone(),
            from_zero: Some(self.origin == Origin::Zero),
            for_network: self.is_for_network(),
            steering: Some(serde_json::to_string(&self.steering)?),
            ..State::default()
        })
    }

    fn resume(&self, state: &mut State) -> Result<()> {
        let fresh = self.start()?;
        ensure!(state.cases == fresh.cases, OtherRun::Cases);
        ensure!(state.for_network == fresh.for_network, OtherRun::Player);
        ensure!(state.steering.is_none() || state.steering == fresh.steering, OtherRun::Limits);
        state.check()?;
        ensure!(state.from_zero.is_none() || state.from_zero == fresh.from_zero, OtherRun::Start);
        // The user may have edited the file since, and keeps those edits, except in the tuned cases.
        let old = state.old()?.weights;
        let is_same =
            |case: &Case| old.weights(case.size, Some(&case.set)) == self.weights_of(case);
        let is_checked = self.origin == Origin::File
            || self.origin == Origin::Default && state.steering.is_some();
        ensure!(!is_checked || self.cases.iter().all(is_same), OtherRun::Start);
        Ok(())
    }

    fn learn(&self, session: &mut Session<Self>) -> Result<()> {
        if session.state().shares.is_empty() && session.goes_on() {
            session.state().shares = plan::shares(self, session);
        }
        while session.goes_on() && session.state().finished.len() < self.cases.len() {
            let State { shares, finished, .. } = session.state();
            let index = finished.len();
            let start: f64 = shares[..index].iter().sum();
            let span = start..start + shares[index];
            let mut result = None;
            if !span.is_empty() {
                result =
                    Stages::new(self, &self.cases[index], span, session.monitor).run(session)?;
            }
            if !session.user.should_stop() {
                session.state().finish_case(result);
            }
        }
        Ok(())
    }

    fn spent(&self, state: &State) -> f64 {
        let Some(generations) = self.generations else { return 0.0 };
        let current = (state.progress.generation as f64 / generations as f64).min(0.999);
        (state.finished.len() as f64 + current) / self.cases.len() as f64
    }

    fn conclude(&self, state: &State, trial: Trial) -> Result<(String, Tuned)> {
        let mut proposal = self.file.clone();
        let mut cases = Vec::new();
        let mut sections = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let old = *self.weights_of(case);
            let Some(new) = state.result(index).filter(|new| *new != self.start_of(case)) else {
                continue;
            };
            proposal.set(case, &new)?;
            cases.push(case.clone());
            sections.push(Section { old, new, is_written: false });
        }
        let mut files = vec![proposal.weights, self.file.weights.clone()];
        let upload = &self.teacher.weights;
        if cases
            .iter()
            .any(|case| upload.weights(case.size, Some(&case.set)) != self.weights_of(case))
        {
            files.push(upload.clone());
        }
        let players: Vec<Settings> =
            files.into_iter().map(|weights| Settings { weights, ..self.player.clone() }).collect();
        let comparison = Comparison::new(cases, &players, &self.teacher, trial)?;
        let mut result = self.file.clone();
        for (index, section) in sections.iter_mut().enumerate() {
            section.is_written = self.is_taken(&comparison, index);
            if section.is_written {
                result.set(&comparison.cases[index], &section.new)?;
            }
        }
        Ok((
            result.text,
            Tuned { comparison, sections, upload: players.len() - 1, result: result.weights },
        ))
    }
}

impl Tuning {
    /// New weights must be measured, and seem no worse than their start. Any are better than zero.
    fn is_taken(&self, comparison: &Comparison, case: usize) -> bool {
        let limits = self.steering.limits(&self.start_of(&comparison.cases[case]));
        let start = self.start_of(&comparison.cases[case]);
        let is_start_allowed = steering::clamp(&start, &limits) == start;
        match comparison.standing(case, NEW, OLD) {
            _ if self.origin == Origin::Zero => true,
            Standing::Level => {
                !is_start_allowed
                    || comparison.loss_rate(case, NEW) < comparison.loss_rate(case, OLD)
            }
            standing => standing == Standing::Better,
        }
    }

    fn case_names(&self) -> Vec<String> {
        self.cases.iter().map(|case| case.with_seed(0)).collect()
    }

    fn is_for_network(&self) -> bool {
        self.player.network != NetworkFile::default()
    }

    fn weights_of(&self, case: &Case) -> &Weights {
        self.file.weights.weights(case.size, Some(&case.set))
    }

    fn start_of(&self, case: &Case) -> Weights {
        if self.origin == Origin::Zero {
            [0.0; FEATURE_COUNT]
        } else {
            *self.weights_of(case)
        }
    }

    fn player_with(&self, weights: &Weights) -> Settings {
        Settings {
            weights: self.file.weights.with_only(*weights),
            network: self.player.network.clone(),
            ..self.player
        }
    }
}
