//! A training run as the driver sees it.

use super::migrate;
use super::state::{weight_count, TrainingState};
use super::trainer::Trainer;
use super::training::Training;
use crate::bot::evaluator::network::model::{Model, MAX_WEIGHT};
use crate::bot::evaluator::network::packing::GROUP;
use crate::bot::evaluator::network::NetworkFile;
use crate::lab::common::random::checksum;
use crate::lab::learn::learner::{Aspect, Identity, ImportedCandidate, Learner, Session};
use anyhow::{ensure, Context, Result};
use std::sync::Arc;

impl Learner for Training {
    type State = TrainingState;
    const FORMAT: &'static str = "blockout-train-checkpoint";
    const VERSION: u64 = 4;

    fn migrate(text: &str) -> Result<(Identity, TrainingState)> {
        migrate::read(text)
    }

    fn identity(&self) -> Identity {
        let mut cases = Vec::new();
        for case in &self.cases {
            cases.push(format!("{} {:?}", case.with_seed(0), self.heights(case)));
        }
        let mut heads = self.drops_others.to_string();
        if self.is_for_judge {
            heads += " judge";
        }
        Identity::from([
            (Aspect::Cases, cases.join(", ")),
            (Aspect::Origin, self.is_from_zero.to_string()),
            (Aspect::Start, self.start_aspect()),
            (Aspect::Heads, heads),
        ])
    }

    fn start(&self) -> Result<TrainingState> {
        Ok(TrainingState::new(self))
    }

    fn check(&self, state: &TrainingState) -> Result<()> {
        let header = &state.header;
        let has_width = self.width.is_none_or(|width| width == header.width);
        let has_characters = self.characters.is_none_or(|count| count == state.characters);
        ensure!(has_width && has_characters, Aspect::Size);
        let has_discount = self.discount.is_none_or(|percent| percent == header.least_discount);
        ensure!(has_discount, Aspect::Discount);
        let count = weight_count(header);
        ensure!(
            state.weights.len() == count && state.sensitivity.len() == count / GROUP,
            "it has the wrong number of weights"
        );
        let has_heads =
            self.cases.iter().all(|case| header.coverage.iter().any(|head| head.set == case.set));
        ensure!(
            has_heads && header.floor == self.floor(),
            "its network lacks a head for these cases"
        );
        let kept = state.best_stage.best_weights();
        ensure!(kept.is_empty() || kept.len() == count, "it has the wrong number of weights");
        let is_in_range =
            state.weights.iter().chain(kept).all(|weight| weight.abs() <= MAX_WEIGHT.into());
        ensure!(is_in_range && state.samples < 1 << 48, "a value is out of range");
        Ok(())
    }

    fn learn(&self, state: &mut TrainingState, session: &mut Session) -> Result<()> {
        Trainer::new(self, state).train(state, session)
    }

    fn candidate(&self, state: &TrainingState) -> Result<Option<String>> {
        if state.samples == 0 {
            return Ok(None);
        }
        let model = Model::new(state.header.clone(), state.quantisation().round(&state.weights));
        Ok(Some(self.with_model(model.into())))
    }

    fn import(&self, text: &str) -> Result<ImportedCandidate> {
        let file: NetworkFile = text.parse()?;
        let floor = self.floor();
        let model = file.model(floor).with_context(|| format!("it has no model for {floor}"))?;
        Ok(ImportedCandidate { text: self.with_model(model.clone()), limited: Vec::new() })
    }
}

impl Training {
    /// The model that the run starts from, as its identity has it. The shipped one gets no
    /// checksum, because a later release ships another model, and must still resume this run.
    fn start_aspect(&self) -> String {
        match self.old_model() {
            Some(old) if !self.is_from_zero && !self.is_old_model_shipped() => {
                checksum(format!("{:?}", old.weights).as_bytes()).to_string()
            }
            _ => "shipped".into(),
        }
    }

    /// The other floors are the user's as they are now, which may have changed since a kill.
    fn with_model(&self, model: Arc<Model>) -> String {
        let mut file = self.old.network.clone();
        file.replace_model(model);
        file.to_string()
    }
}
