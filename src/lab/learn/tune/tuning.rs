//! What a tuning run is asked to do, and how it measures weights.

use super::constraints::Constraints;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_COUNT};
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::lab::common::files::WeightsText;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::random_stream;
use crate::lab::learn::fit::Limits;
use crate::lab::learn::gate::WeightsSubject;
use crate::lab::measure::arena::{Case, Simulator};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::{Danger, Direct, Splitting};
use anyhow::Result;

/// The rate of losses of weights none of whose walkers lost.
pub const UNBEATEN: f64 = 1e-140;

pub struct Tuning {
    /// Each gets weights of its own.
    pub cases: Vec<Case>,
    /// Whether it is their total that counts, so that the riskiest get the time.
    pub is_submission: bool,
    /// The candidate is this file, with a section for each case that was tuned.
    pub file: WeightsText,
    pub is_from_zero: bool,
    /// The player to tune for: with the network or without, and how far it looks ahead.
    pub has_network: bool,
    pub depth: usize,
    pub is_tested_as_uploaded: bool,
    pub judge: JudgeSource,
    pub constraints: Constraints,
    /// The most generations for each case.
    pub generations: Option<u64>,
    /// The precision of a candidate's measurement at the end, as a number of counted losses.
    pub losses: u64,
    pub seed: u64,
}

/// The size and the random numbers of one small replica of the estimator.
#[derive(Clone, Copy)]
pub struct ReplicaSpec {
    pub walkers: u32,
    pub depth: usize,
    pub number: u64,
    pub seed: u64,
}

impl Tuning {
    pub fn subject(&self) -> Result<WeightsSubject<'_>> {
        let mut start = self.file.clone();
        if self.is_from_zero {
            for case in &self.cases {
                start.set(case.size, &case.set, &self.start_of(case))?;
            }
        }
        let player = Settings { weights: start.weights, ..self.player(&[0.0; FEATURE_COUNT]) };
        Ok(WeightsSubject {
            cases: &self.cases,
            player,
            is_as_uploaded: self.is_tested_as_uploaded,
            judge: &self.judge,
        })
    }

    pub fn weights_of(&self, case: &Case) -> Weights {
        *self.file.weights.weights(case.size, Some(&case.set))
    }

    pub fn start_of(&self, case: &Case) -> Weights {
        if self.is_from_zero {
            [0.0; FEATURE_COUNT]
        } else {
            self.weights_of(case)
        }
    }

    pub(super) fn limits_of(&self, case: &Case) -> Limits {
        self.constraints.limits(&self.start_of(case))
    }

    fn player(&self, weights: &Weights) -> Settings {
        let network = if self.has_network {
            self.judge.player.network.clone()
        } else {
            NetworkFile::default()
        };
        Settings {
            weights: self.file.weights.with_only(*weights),
            network,
            limit: Limit::Depth(self.depth),
            ..self.judge.player
        }
    }

    /// Losses per block. `None` if it was stopped.
    pub(super) fn loss_rate(
        &self,
        simulator: &Simulator,
        weights: &Weights,
        spec: ReplicaSpec,
        monitor: &dyn Monitor,
    ) -> Option<f64> {
        let Case { size, set, .. } = &simulator.case;
        let evaluator = &mut *self.player(weights).evaluator(*size, Some(set));
        let mut network = self.judge.player.network(*size, Some(set));
        // With only one measure, the search would find the weights whose losses it overlooks.
        let danger = if spec.number.is_multiple_of(2) { Danger::Shape } else { Danger::Volume };
        let splitting = Splitting::brief(*size, spec.walkers, danger);
        let random = &mut random_stream(spec.seed, spec.number);
        let replica = Direct::new(simulator, evaluator, spec.depth).replica(
            splitting,
            network.as_mut(),
            random,
            monitor,
            &mut |_| {},
        )?;
        Some(replica.loss_rate.max(UNBEATEN))
    }
}
