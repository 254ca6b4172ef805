//! What a survey has found so far.

use super::losses::Losses;
use super::splitting::Replica;
use super::summary::{Reliability, Replicas, Risk, TOO_SAFE};
use crate::lab::common::stats::Estimate;
use crate::lab::measure::arena::Case;
use std::time::Duration;

/// The most replicas for each case and entrant. More would add nothing but memory.
pub const MAX_REPLICAS: u64 = 10_000;

/// One entrant in one case.
#[derive(Default)]
pub struct Findings {
    pub replicas: Replicas,
    pub losses: Losses,
    /// How many replicas were started.
    pub(super) started: u64,
    /// What those took together.
    pub(super) time: Duration,
    /// How many were run, with the shares of those that were stopped.
    done: f64,
    /// The case's part in a submission's chance of a loss.
    pub(super) chance: f64,
    /// The case's part in the upper margin of a submission's chance.
    pub(super) margin: f64,
}

/// What came of running one replica.
pub struct ReplicaRun {
    /// `None` if it was stopped.
    pub replica: Option<Replica>,
    /// The share of its turns that it played.
    pub played: f64,
    pub losses: Losses,
    pub time: Duration,
}

impl Findings {
    /// About how long all threads would take for a reliable figure. `None` before any turn.
    pub fn time_needed(&self) -> Option<Duration> {
        if self.done == 0.0 {
            return None;
        }
        // A replica grows as it goes, and few replicas understate their spread.
        let replicas = 2.0 * self.replicas.needed() / rayon::current_num_threads() as f64;
        Some(self.time.mul_f64((replicas / self.done).min(1e6)))
    }

    /// Each job first gets a few replicas. From then on they share the time equally, except in a
    /// submission. There it goes where a second narrows the total's interval most (Neyman's
    /// allocation).
    pub(super) fn add(&mut self, run: ReplicaRun) {
        self.time += run.time;
        self.losses.merge(run.losses);
        if let Some(replica) = run.replica {
            self.replicas.0.push(replica);
            self.done += 1.0;
        } else {
            self.done += run.played.min(1.0);
        }
    }
}

/// An entrant's chance to lose any of the 15 official cases, if all their kinds were measured.
pub fn submission(cases: &[Case], findings: &[Vec<Findings>], entrant: usize) -> Option<Estimate> {
    let mut games = Vec::new();
    for kind in Case::official_kinds() {
        let case = cases.iter().position(|case| case.is_same_kind(&kind))?;
        games.push((findings[case][entrant].replicas.risk(), kind.official_count()));
    }
    Some(Risk::any_loss(&games))
}

/// About how long a whole survey would need for the figures that it lacks, of which some may
/// matter.
pub fn time_for_figures(findings: &[Vec<Findings>]) -> Option<Duration> {
    let all = findings.iter().flatten();
    let lacking = all.clone().filter(|findings| {
        let risk = findings.replicas.risk();
        matches!(risk.reliability, Reliability::TooFew | Reliability::Disagree)
            && !risk.is_under(TOO_SAFE)
    });
    Some(lacking.filter_map(Findings::time_needed).max()? * all.count() as u32)
}
