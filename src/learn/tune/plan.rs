//! Shares the budget out among the cases, and says at once if it is too short.

use super::Tuning;
use crate::arena::Simulator;
use crate::learn::driver::{budget_for, Session};
use crate::learn::tune::stages::brief_replica;
use crate::monitor::Monitor;
use crate::risk::Danger;
use crate::text::rough_time;
use rayon::prelude::*;
use std::time::{Duration, Instant};

const WALKERS: u32 = 3;
/// A verdict that can tell two players apart takes about as long as so many of the survey's replicas.
const VERDICT_REPLICAS: f64 = 25.0;

/// A first look at one case, with the weights that it has.
struct Glance {
    /// Its part in the chance that a submission fails.
    chance: f64,
    /// The least budget with which a gain in it can be shown.
    needs: Duration,
}

pub fn shares(tuning: &Tuning, session: &Session<Tuning>) -> Vec<f64> {
    let equal = vec![1.0 / tuning.cases.len() as f64; tuning.cases.len()];
    let Some(budget) = session.whole_budget else { return equal };
    let glances: Vec<Glance> = (0..tuning.cases.len())
        .into_par_iter()
        .map(|it| glance(tuning, it, session.monitor))
        .collect();
    let shares = if tuning.is_submission { by_risk(&glances, budget) } else { equal };
    let mut needed = Duration::ZERO;
    for (glance, &share) in glances.iter().zip(&shares).filter(|(_, &share)| share > 0.0) {
        needed = needed.max(glance.needs.div_f64(share));
    }
    if needed > budget {
        session.user.note(format!(
            "This budget is too short to show a gain. It needs about {}.",
            rough_time(needed)
        ));
    }
    shares
}

fn glance(tuning: &Tuning, index: usize, monitor: &dyn Monitor) -> Glance {
    let case = &tuning.cases[index];
    let start = Instant::now();
    let replica = brief_replica(
        tuning,
        &Simulator::new(case),
        &tuning.player,
        (WALKERS, Danger::Shape),
        tuning.seed,
        monitor,
    );
    let needs =
        budget_for(start.elapsed().mul_f64(VERDICT_REPLICAS / rayon::current_num_threads() as f64));
    Glance { chance: replica.unwrap_or(0.0) * case.official_count() as f64, needs }
}

/// In proportion to the square root of each kind's chance, as gains come ever more slowly. A kind
/// whose share would be too short to show a gain gets none, unless it is the riskiest.
fn by_risk(glances: &[Glance], budget: Duration) -> Vec<f64> {
    let roots: Vec<f64> =
        glances.iter().map(|glance| glance.chance.sqrt().max(f64::MIN_POSITIVE)).collect();
    let total: f64 = roots.iter().sum();
    let riskiest = (0..roots.len()).max_by(|&a, &b| roots[a].total_cmp(&roots[b]));
    let mut shares = Vec::new();
    for (index, glance) in glances.iter().enumerate() {
        let is_worth_it =
            Some(index) == riskiest || budget.mul_f64(roots[index] / total) >= glance.needs;
        shares.push(if is_worth_it { roots[index] } else { 0.0 });
    }
    let total: f64 = shares.iter().sum();
    shares.into_iter().map(|share| share / total).collect()
}
