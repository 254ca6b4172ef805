//! A training run as the driver sees it.

use super::migrate;
use super::state::State;
use super::trainer::Trainer;
use super::training::Training;
use crate::bot::evaluator::network::model::{Model, MAX_WEIGHT};
use crate::bot::evaluator::network::packing::GROUP;
use crate::bot::evaluator::network::NetworkFile;
use crate::lab::common::files::upload;
use crate::lab::common::random::checksum;
use crate::lab::learn::learner::{Aspect, Graft, Identity, Learner, Session};
use anyhow::{ensure, Context, Result};
use std::sync::Arc;

impl Learner for Training {
    type State = State;
    const FORMAT: &'static str = "blockout-train-checkpoint";
    const VERSION: u64 = 4;

    fn migrate(text: &str) -> Result<(Identity, State)> {
        migrate::read(text)
    }

    fn identity(&self) -> Identity {
        let cases: Vec<String> = self
            .cases
            .iter()
            .map(|case| format!("{} {:?}", case.with_seed(0), self.heights(case)))
            .collect();
        // A later release ships another model, and must still resume this run.
        let shipped: NetworkFile = upload::NETWORK.shipped.parse().unwrap_or_default();
        let old = self.old.network.model(self.floor()).filter(|_| !self.is_from_zero);
        let start = match old.filter(|&old| shipped.model(self.floor()) != Some(old)) {
            Some(old) => checksum(format!("{:?}", old.weights).as_bytes()).to_string(),
            None => "shipped".into(),
        };
        Identity::from([
            (Aspect::Cases, cases.join(", ")),
            (Aspect::Origin, self.is_from_zero.to_string()),
            (Aspect::Start, start),
            (
                Aspect::Heads,
                format!("{}{}", self.drops_others, if self.is_for_judge { " judge" } else { "" }),
            ),
        ])
    }

    fn start(&self) -> Result<State> {
        Ok(State::new(self))
    }

    fn check(&self, state: &State) -> Result<()> {
        let header = state.header()?;
        ensure!(
            self.width.is_none_or(|it| it == header.width)
                && self.characters.is_none_or(|it| it == state.characters),
            Aspect::Size
        );
        ensure!(self.discount.is_none_or(|it| it == header.least_discount), Aspect::Discount);
        let count = header.width.head(header.coverage.len()).start;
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
        let is_in_range = state.weights.iter().all(|weight| weight.abs() <= MAX_WEIGHT.into());
        ensure!(is_in_range && state.samples < 1 << 48, "a value is out of range");
        Ok(())
    }

    fn learn(&self, state: &mut State, session: &mut Session) -> Result<()> {
        Trainer::new(self, state)?.train(state, session)
    }

    fn candidate(&self, state: &State) -> Result<Option<String>> {
        let model = Model::new(state.header()?, state.quantisation().round(&state.weights));
        Ok((state.samples > 0).then(|| self.with_model(model.into())))
    }

    fn graft(&self, text: &str) -> Result<Graft> {
        let file: NetworkFile = text.parse()?;
        let floor = self.floor();
        let model = file.model(floor).with_context(|| format!("it has no model for {floor}"))?;
        Ok(Graft { text: self.with_model(model.clone()), limited: Vec::new() })
    }
}

impl Training {
    /// The other floors are the user's as they are now, which may have changed since a kill.
    fn with_model(&self, model: Arc<Model>) -> String {
        let mut file = self.old.network.clone();
        file.replace_model(model);
        file.to_string()
    }
}
