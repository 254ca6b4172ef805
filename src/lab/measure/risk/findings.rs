//! What a survey has found so far.

use super::losses::Losses;
use super::splitting::Replica;
use super::summary::Replicas;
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
