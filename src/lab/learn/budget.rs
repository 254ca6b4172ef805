//! How a run's time is split: between learning and the gate, and among its cases.

use std::time::Duration;

/// The gate gets the larger of these shares of a run's time, each up to so many seconds.
const GATE_SHARES: [(f64, f64); 2] = [(0.35, 45.0), (0.15, 300.0)];

pub fn for_gate(total: Duration) -> Duration {
    let times = GATE_SHARES.map(|(share, most)| (total.as_secs_f64() * share).min(most));
    Duration::from_secs_f64(times[0].max(times[1]))
}

pub fn for_learning(total: Duration) -> Duration {
    total - for_gate(total)
}

/// About the shortest run in which one of those two parts gets so much time.
pub fn total_for(part: fn(Duration) -> Duration, needed: Duration) -> Duration {
    let mut total = needed.max(Duration::from_millis(1));
    while part(total) < needed && total < 10 * needed {
        total = total.mul_f64(1.05);
    }
    total
}

/// In proportion to the cases' needs. One whose share would be under `least` gets none, unless it is
/// the neediest.
pub fn shares(needs: &[f64], least: f64) -> Vec<f64> {
    let needs: Vec<f64> = needs.iter().map(|need| need.max(f64::MIN_POSITIVE)).collect();
    let floor = (least * needs.iter().sum::<f64>()).min(needs.iter().copied().fold(0.0, f64::max));
    let total: f64 = needs.iter().filter(|&&need| need >= floor).sum();
    needs.iter().map(|&need| if need >= floor { need / total } else { 0.0 }).collect()
}
