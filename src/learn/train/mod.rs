//! Learns the network for one floor by fitted value iteration on self-play.

mod actor;
mod learner;
mod quantisation;
mod replay_buffer;
mod schedule;
mod state;
mod task;
mod trainer;
mod validation;

use super::driver::{Method, Origin, Session};
use crate::arena::Case;
use crate::bot::evaluator::network::model::Width;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::game::Floor;
use anyhow::Result;
use state::State;
use std::ops::RangeInclusive;

pub struct Training {
    /// All on one floor. A case that is there twice gets twice the samples.
    pub cases: Vec<Case>,
    /// Heights that some of the games have instead of their case's.
    pub heights: Option<RangeInclusive<usize>>,
    /// The result is this network with a new model for the floor.
    pub old: Settings,
    pub origin: Origin,
    /// `None` for any of these three keeps what the old model has.
    pub width: Option<Width>,
    pub characters: Option<usize>,
    /// The least discount, in percent.
    pub discount: Option<usize>,
    pub seed: u64,
}

impl Method for Training {
    type State = State;
    const FORMAT: &'static str = "blockout-train-checkpoint";
    const VERSION: u64 = 2;

    fn start(&self) -> Result<State> {
        Ok(State::new(self))
    }

    fn resume(&self, state: &mut State) -> Result<()> {
        state.resume(self)
    }

    fn learn(&self, session: &mut Session<Self>) -> Result<()> {
        trainer::train(self, session)
    }

    fn output(&self, state: &State) -> Result<String> {
        Ok(state.best_text())
    }

    fn contest(&self, state: &State) -> Result<(Vec<Case>, [Settings; 2])> {
        let networks = [state.best()?, NetworkFile::default()];
        Ok((
            self.distinct_cases(),
            networks.map(|network| Settings { network, ..self.old.clone() }),
        ))
    }
}

impl Training {
    /// The official kinds that the old network covers, and the new one will not.
    pub fn uncovered_kinds(&self) -> Result<Vec<Case>> {
        let new = Settings { network: State::new(self).best()?, ..self.old.clone() };
        let mut kinds = Case::official_kinds();
        kinds.retain(|Case { size, set, .. }| {
            self.old.network(*size, Some(set)).is_some() && new.network(*size, Some(set)).is_none()
        });
        Ok(kinds)
    }

    fn distinct_cases(&self) -> Vec<Case> {
        let mut distinct = Vec::new();
        for case in &self.cases {
            if !distinct.contains(case) {
                distinct.push(case.clone());
            }
        }
        distinct
    }

    fn floor(&self) -> Floor {
        self.cases[0].size.floor
    }

    fn heights(&self, case: &Case) -> RangeInclusive<usize> {
        let own = case.size.height;
        self.heights
            .as_ref()
            .map_or(own..=own, |heights| own.min(*heights.start())..=own.max(*heights.end()))
    }
}
