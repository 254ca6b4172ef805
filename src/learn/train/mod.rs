//! Learns the network for one floor by fitted value iteration on self-play.

mod actor;
mod backup;
mod learner;
mod quantisation;
mod replay_buffer;
mod schedule;
mod state;
mod task;
mod trainer;

use super::driver::{Method, Origin, Session, Trial};
use super::verdict::{Comparison, Standing};
use crate::arena::Case;
use crate::bot::evaluator::network::model::{Coverage, Width};
use crate::bot::evaluator::network::{NetworkFile, NEGLIGIBLE};
use crate::bot::settings::Settings;
use crate::game::{Floor, Size};
use anyhow::Result;
use state::State;
use std::ops::RangeInclusive;

pub struct Training {
    /// All on one floor. A case that is there twice gets twice the samples.
    pub cases: Vec<Case>,
    /// Heights that some of the games have instead of their case's.
    pub heights: Option<RangeInclusive<usize>>,
    /// Whether the old model's other heads and heights go. Else they are trained too.
    pub drops_others: bool,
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

/// The players of the verdict.
pub const NEW: usize = 0;
pub const OLD: usize = 1;

pub struct Trained {
    pub comparison: Comparison,
    /// The text of the newest network, if it is not the result.
    pub rejected: Option<String>,
    /// Whether the result is the network that the run began with.
    pub is_unchanged: bool,
}

impl Method for Training {
    type State = State;
    type Outcome = Trained;
    const FORMAT: &'static str = "blockout-train-checkpoint";
    const VERSION: u64 = 3;

    fn start(&self) -> Result<State> {
        Ok(State::new(self))
    }

    fn resume(&self, state: &mut State) -> Result<()> {
        state.resume(self)
    }

    fn learn(&self, session: &mut Session<Self>) -> Result<()> {
        trainer::train(self, session)
    }

    fn interim(&self, state: &State) -> Option<String> {
        state.best.clone()
    }

    /// The newest model, or else the best before it, is taken only if it holds against the start.
    fn conclude(&self, state: &State, trial: Trial) -> Result<(String, Trained)> {
        let mut networks = vec![state.newest()?, self.old.network.clone()];
        networks.extend(state.best()?.filter(|best| self.is_guarded() && *best != networks[NEW]));
        let mut comparison = self.compare(&networks, trial)?;
        let gains =
            (0..networks.len()).filter(|&it| it != OLD && self.is_gain(&comparison, it, OLD));
        let gain = gains.min_by(|&a, &b| {
            self.loss_rate(&comparison, a).total_cmp(&self.loss_rate(&comparison, b))
        });
        let taken = if self.is_guarded() { gain.unwrap_or(OLD) } else { NEW };
        if taken != OLD {
            comparison.findings.iter_mut().for_each(|players| players.swap(NEW, taken));
        }
        let rejected = (taken != NEW).then(|| networks[NEW].to_string());
        Ok((
            networks[taken].to_string(),
            Trained { comparison, rejected, is_unchanged: taken == OLD },
        ))
    }
}

impl Training {
    /// Whether there is an old model that the result must be no weaker than.
    fn is_guarded(&self) -> bool {
        self.origin != Origin::Zero && self.old.network.model(self.floor()).is_some()
    }

    fn compare(&self, networks: &[NetworkFile], trial: Trial) -> Result<Comparison> {
        let player =
            |network: &NetworkFile| Settings { network: network.clone(), ..self.old.clone() };
        let cases = [self.told_cases(), self.kept_cases()].concat();
        Comparison::new(cases, &networks.iter().map(player).collect::<Vec<_>>(), &self.old, trial)
    }

    /// Whether a player is clearly better in one of the run's own cases, and measured as no worse in
    /// any. Merely seeming better would let noise walk the model downhill.
    fn is_gain(&self, comparison: &Comparison, player: usize, other: usize) -> bool {
        let standing = |case| comparison.standing(case, player, other);
        (0..comparison.cases.len()).all(|case| standing(case).is_no_worse())
            && (0..self.told_cases().len()).any(|case| standing(case) == Standing::Better)
    }

    /// The sum of the logarithms over the run's own cases, so that each counts alike.
    fn loss_rate(&self, comparison: &Comparison, player: usize) -> f64 {
        let rate = |case| comparison.loss_rate(case, player).unwrap_or(0.0).max(NEGLIGIBLE).ln();
        (0..self.told_cases().len()).map(rate).sum()
    }

    fn told_cases(&self) -> Vec<Case> {
        let mut distinct = Vec::<Case>::new();
        for case in &self.cases {
            if !distinct.iter().any(|other| other.is_same_kind(case)) {
                distinct.push(case.clone());
            }
        }
        distinct
    }

    fn kept_heads(&self) -> &[Coverage] {
        let old = self.old.network.model(self.floor()).filter(|_| !self.drops_others);
        old.map_or(&[], |old| &old.header.coverage)
    }

    /// What stands for the old model's other heads and heights: each head's lowest pit, which is its
    /// hardest, and the official and the hard cases of its set.
    fn kept_cases(&self) -> Vec<Case> {
        let mut kept = Vec::<Case>::new();
        for Coverage { heights, set } in self.kept_heads() {
            let lowest = Size::new(self.floor(), *heights.start())
                .and_then(|size| Case::new(size, set.clone(), None));
            for case in lowest.into_iter().chain(Case::official_kinds()).chain(Case::hard()) {
                let is_covered = case.size.floor == self.floor()
                    && case.set == *set
                    && heights.contains(&case.size.height);
                if is_covered
                    && !self.cases.iter().chain(&kept).any(|other| other.is_same_kind(&case))
                {
                    kept.push(case);
                }
            }
        }
        kept
    }

    /// The heads of the new model.
    fn coverage(&self) -> Vec<Coverage> {
        let told = self
            .cases
            .iter()
            .map(|case| Coverage { heights: self.heights(case), set: case.set.clone() });
        let mut heads = Vec::<Coverage>::new();
        for Coverage { heights, set } in told.chain(self.kept_heads().iter().cloned()) {
            match heads.iter_mut().find(|head| head.set == set) {
                Some(head) => head.heights = span(&head.heights, &heights),
                None => heads.push(Coverage { heights, set }),
            }
        }
        heads
    }

    fn floor(&self) -> Floor {
        self.cases[0].size.floor
    }

    fn heights(&self, case: &Case) -> RangeInclusive<usize> {
        let own = case.size.height..=case.size.height;
        span(&own, self.heights.as_ref().unwrap_or(&own))
    }
}

fn span(a: &RangeInclusive<usize>, b: &RangeInclusive<usize>) -> RangeInclusive<usize> {
    *a.start().min(b.start())..=*a.end().max(b.end())
}
