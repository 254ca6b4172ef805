//! Shares a tuning run's time out among its cases.

use super::tuning::{ReplicaSpec, Tuning};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::rough_time;
use crate::lab::learn::budget;
use crate::lab::learn::learner::Session;
use crate::lab::measure::arena::{Case, Simulator};
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// In a submission, a case that would get a smaller share of the time is left as it is.
const LEAST_SHARE: f64 = 0.25;
/// The gate's time to tell two players apart, as a number of the first look's replicas.
const GATE_REPLICAS: f64 = 50.0;

/// What one small replica shows of a case.
struct FirstLook {
    /// The case's part in the risk of a submission.
    risk: f64,
    /// How long the replica would take at the run's depth.
    time: Duration,
}

impl Tuning {
    /// Takes a first look at each case, and says at once if the time is too short. `None` if it was
    /// stopped.
    pub(super) fn shares(&self, session: &Session) -> Option<Vec<f64>> {
        let mut shares = budget::shares(&vec![1.0; self.cases.len()], 0.0);
        let Some(total) = session.total else { return Some(shares) };
        let user = session.user;
        let looks = self.cases.par_iter().map(|case| self.first_look(case, user));
        let looks = looks.collect::<Option<Vec<FirstLook>>>()?;
        if self.is_submission {
            // Gains come ever more slowly, so a case's need grows only with the root of its risk.
            let needs: Vec<f64> = looks.iter().map(|look| look.risk.sqrt()).collect();
            shares = budget::shares(&needs, LEAST_SHARE);
        }
        let needed = time_to_show_a_gain(&looks, &shares);
        if needed > total {
            user.note(format!(
                "This --time is too short to show a small gain, which needs about {}.",
                rough_time(needed)
            ));
        }
        Some(shares)
    }

    fn first_look(&self, case: &Case, monitor: &dyn Monitor) -> Option<FirstLook> {
        let started = Instant::now();
        let replica = ReplicaSpec { walkers: 3, depth: 0, number: 0, seed: self.seed };
        let rate =
            self.loss_rate(&Simulator::new(case), &self.weights_of(case), replica, monitor)?;
        // Each step of look-ahead tries every block after each of several moves.
        let slowdown = (4 * case.blocks.len() as u32).saturating_pow(self.depth as u32);
        Some(FirstLook {
            risk: rate * case.official_count() as f64,
            time: started.elapsed() * slowdown,
        })
    }
}

/// The length of a run whose gate has enough time for all the cases that are tuned.
fn time_to_show_a_gain(looks: &[FirstLook], shares: &[f64]) -> Duration {
    let mut one_replica_each = Duration::ZERO;
    for (look, &share) in looks.iter().zip(shares) {
        if share > 0.0 {
            one_replica_each += look.time;
        }
    }
    let gate = one_replica_each.mul_f64(GATE_REPLICAS / rayon::current_num_threads() as f64);
    budget::total_for(budget::for_gate, gate)
}
