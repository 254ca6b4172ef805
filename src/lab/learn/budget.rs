//! How a run's time is split: between learning and the gate, and among its cases.

use std::time::Duration;

/// The gate gets 35% of a run's time, up to 45 s. In a long run it gets 15%, up to 5 minutes.
pub fn for_gate(total: Duration) -> Duration {
    let of_short_run = (total.as_secs_f64() * 0.35).min(45.0);
    let of_long_run = (total.as_secs_f64() * 0.15).min(300.0);
    Duration::from_secs_f64(of_short_run.max(of_long_run))
}

pub fn for_learning(total: Duration) -> Duration {
    total - for_gate(total)
}

/// About the shortest run in which a part, [`for_gate`] or [`for_learning`], gets the time
/// `needed`.
pub fn total_for(part: fn(Duration) -> Duration, needed: Duration) -> Duration {
    let mut total = needed.max(Duration::from_millis(1));
    while part(total) < needed && total < 10 * needed {
        total = total.mul_f64(1.05);
    }
    total
}

/// Each case's share, in proportion to its need. A case whose share would be under `least` gets
/// none, unless it is the neediest.
pub fn shares(needs: &[f64], least: f64) -> Vec<f64> {
    let needs: Vec<f64> = needs.iter().map(|need| need.max(f64::MIN_POSITIVE)).collect();
    let floor = (least * needs.iter().sum::<f64>()).min(needs.iter().copied().fold(0.0, f64::max));
    let total: f64 = needs.iter().filter(|&&need| need >= floor).sum();
    needs.iter().map(|&need| if need >= floor { need / total } else { 0.0 }).collect()
}
