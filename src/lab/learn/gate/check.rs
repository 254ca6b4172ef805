//! One comparison that a candidate must pass.

use crate::lab::common::monitor::Trial;
use crate::lab::common::stats::Comparison;
use crate::lab::measure::arena::{Case, Entrant, Fault};
use crate::lab::measure::compare::{Inquiry, Purpose};
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use std::time::{Duration, Instant};

/// The least time that is advised for a check that gave no figure.
const SHORTEST_RETRY: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// What the run was asked to improve.
    Gain,
    /// What else it changes, and must not harm.
    Guard,
}

pub struct Check {
    pub aim: Aim,
    /// Who plays, in a few words.
    pub player: &'static str,
    /// They are weighted by their risk.
    pub cases: Vec<Case>,
    /// With the candidate, and with its rival.
    pub entrants: [Entrant<'static>; 2],
}

pub struct Finding {
    pub aim: Aim,
    pub player: &'static str,
    pub cases: Vec<Case>,
    pub comparison: Comparison,
    /// About how long the check would need for a verdict.
    pub time_needed: Duration,
    /// The candidate's first crash, timeout or illegal answer.
    pub fault: Option<Fault>,
}

impl Finding {
    pub fn label(&self) -> String {
        match &self.cases[..] {
            [case] => case.to_string(),
            cases => format!("{} cases", cases.len()),
        }
    }
}

impl Check {
    pub fn measure(self, judge: &JudgeSource, trial: Trial) -> Result<Finding> {
        let start = Instant::now();
        let Self { aim, player, cases, entrants } = self;
        let is_side_effect = aim == Aim::Guard;
        let purpose = if is_side_effect { Purpose::SideEffect } else { Purpose::Verdict };
        let answer = Inquiry { purpose, ..Inquiry::new(&cases, &entrants, judge) }.run(trial)?;
        let comparison = Comparison { is_side_effect, ..answer.overall(0, 1) };
        let took = start.elapsed();
        let time_needed = match comparison.samples_needed() {
            Some(factor) => took.mul_f64(factor.min(1e6)),
            None => {
                answer.time_for_estimates().unwrap_or_default().max(4 * took).max(SHORTEST_RETRY)
            }
        };
        let fault = answer.cases.iter().flat_map(|case| case.faults(0)).next().cloned();
        Ok(Finding { aim, player, cases, comparison, time_needed, fault })
    }
}
