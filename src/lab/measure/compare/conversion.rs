//! Turns an indirect measure into "how many times as long".
//!
//! The constants are fitted to counted games of other versions than those of `benches/compare.rs`,
//! which holds the result to counts.

use crate::lab::common::stats::{Estimate, FEWEST_VALUES};
use crate::lab::measure::grade::Grades;

/// Under a rim of this height all players last about equally long. From there the logarithm of a
/// game's length grows in a straight line with the height.
const COMMON_RIM: f64 = 2.5;
/// The logarithm of the blocks that they last there.
const COMMON_LOG_LENGTH: f64 = 3.5;
/// No longer games were counted for the fit, so the slope grows no further.
const LONGEST_FITTED: f64 = 1e5;
/// By how much that logarithm's growth falls, as a share, when the error grows by a share.
const ELASTICITY: f64 = 2.3;
/// The error that even the best player has, in effect: the judge is not perfect either.
const ERROR_FLOOR: f64 = 0.1;
/// Grades overstate a ratio whose logarithm is beyond about this, so it is compressed from there.
const GRADES_KNEE: f64 = 2.5;
/// The slope of either line may be off by this factor.
const SLOPE_DOUBT: f64 = 1.6;
/// How far the logarithm of a ratio may be off however long the run: a lower rim rewards other
/// virtues than the real one, and the judge overlooks some.
const RIM_BIAS: f64 = 0.3;
const GRADES_BIAS: f64 = 0.4;

/// The logarithm of a ratio, with the margins of its interval.
struct LogRatio {
    value: f64,
    below: f64,
    above: f64,
}

impl LogRatio {
    /// The ratio that is `slope` times as large on the log scale, with the doubt of that step.
    fn converted(self, slope: f64, bias: f64) -> Estimate {
        let widened = |margin: f64| (slope * margin).hypot(bias);
        let value = slope * self.value;
        let low = value - widened(self.below);
        let high = value + widened(self.above);
        // A doubtful slope stretches or shrinks a ratio, but never turns it round.
        let low = if low > 0.0 { low / SLOPE_DOUBT } else { low * SLOPE_DOUBT };
        let high = if high > 0.0 { high * SLOPE_DOUBT } else { high / SLOPE_DOUBT };
        Estimate::new(value.exp(), low.exp(), high.exp())
    }
}

/// `ratio` was counted under a `rim` that is lower than the pit's real `height`.
pub fn from_lower_rim(ratio: Estimate, rim: usize, height: usize) -> Estimate {
    if ratio == Estimate::ONE || !ratio.is_informative() {
        return ratio;
    }
    let slope = (height as f64 - COMMON_RIM) / (rim as f64 - COMMON_RIM);
    let low = ratio.low.ln();
    let high = ratio.high.map_or(f64::INFINITY, f64::ln);
    // If one player never lost, the only finite end stands for the value.
    let bound = if low.is_finite() { low } else { high };
    let value = ratio.value.map(f64::ln).filter(|value| value.is_finite()).unwrap_or(bound);
    LogRatio { value, below: value - low, above: high - value }.converted(slope, RIM_BIAS)
}

/// `length` is a guess at the blocks per loss of a player between the two.
pub fn from_grades(grades: &Grades, bot: usize, other: usize, length: f64) -> Estimate {
    let (Some(own), Some(others)) = (grades.error(bot).value, grades.error(other).value) else {
        return Estimate::UNKNOWN;
    };
    if grades.batches() < FEWEST_VALUES {
        return Estimate::UNKNOWN;
    }
    if grades.batch_means[bot] == grades.batch_means[other] {
        return Estimate::ONE;
    }
    let lead = grades.difference(other, bot);
    let margin = (others - own - lead.low) / (ERROR_FLOOR + (own + others) / 2.0);
    let value = ((ERROR_FLOOR + others) / (ERROR_FLOOR + own)).ln();
    let slope = ELASTICITY * (length.min(LONGEST_FITTED).ln() - COMMON_LOG_LENGTH).max(0.5);
    let compressed = |value: f64| GRADES_KNEE * (slope * value / GRADES_KNEE).asinh();
    let middle = compressed(value);
    let below = middle - compressed(value - margin);
    let above = compressed(value + margin) - middle;
    let ratio = LogRatio { value: middle, below, above }.converted(1.0, GRADES_BIAS);
    held_to_losses(ratio, grades.losses[bot], grades.losses[other])
}

/// Some bots err more and lose no more. So a lead in grades stands only if the leader lost none of
/// the graded rollouts, or clearly fewer than the other.
fn held_to_losses(ratio: Estimate, own_losses: u64, other_losses: u64) -> Estimate {
    let lead = other_losses as f64 - own_losses as f64;
    let standard_error = ((own_losses + other_losses) as f64).sqrt();
    let near_tie = (-GRADES_BIAS).exp();
    let mut held = ratio;
    if lead < standard_error {
        held.low = held.low.min(near_tie);
    }
    if lead > -standard_error {
        held.high = held.high.map(|high| high.max(near_tie.recip()));
    }
    held
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_in_grades_stands_unless_the_lost_rollouts_fail_to_bear_it_out() {
        let better = Estimate::new(5.0, 2.0, 20.0);
        assert!(held_to_losses(better, 0, 0).low > 1.0);
        assert!(held_to_losses(better, 0, 1).low > 1.0);
        assert!(held_to_losses(better, 1, 2).low < 1.0);
        assert!(held_to_losses(better.reciprocal(), 0, 0).high < Some(1.0));
        assert!(held_to_losses(better, 5, 20).low > 1.0);
        assert!(held_to_losses(better, 12, 13).low < 1.0);
        assert!(held_to_losses(better.reciprocal(), 13, 12).high > Some(1.0));
    }
}
