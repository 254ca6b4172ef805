//! Which features set a bot's bad moves apart from the better ones: what its evaluation lacks.

use super::TurnReview;
use crate::bot::evaluator::heuristic::{Counts, FEATURE_COUNT, FEATURE_MEANINGS, FEATURE_NAMES};

const MOST_CAUSES: usize = 3;
/// A feature must point one way in three times as many faults as the other way, and so many more.
const LEAST_LEAD: usize = 4;

/// The moves at fault: each one's error, and its features' counts above those of the best move.
#[derive(Default)]
pub struct Faults(Vec<(f64, Counts)>);

#[derive(serde::Serialize)]
pub struct Cause {
    pub feature: &'static str,
    pub meaning: &'static str,
    /// Whether the bad moves have more of it than the better ones, or less.
    pub is_too_much: bool,
    /// In how many faults that is so, and in how many the opposite, of those that no earlier cause explains.
    pub faults: usize,
    pub against: usize,
    pub of: usize,
}

impl Faults {
    pub fn add(&mut self, turns: &[TurnReview]) {
        self.0.extend(turns.iter().filter_map(|turn| Some((turn.error, **turn.surplus.as_ref()?))));
    }

    /// A greedy set cover: features go together, so each cause is chosen on the faults that the
    /// earlier ones leave unexplained.
    pub fn causes(&self) -> Vec<Cause> {
        let mut left = self.0.clone();
        let mut causes = Vec::new();
        while causes.len() < MOST_CAUSES {
            let clear = (0..FEATURE_COUNT).rev().filter_map(|feature| weigh(&left, feature));
            let Some((_, feature, cause)) = clear.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            left.retain(|(_, counts)| {
                counts[feature].signum() != if cause.is_too_much { 1 } else { -1 }
            });
            causes.push(cause);
        }
        causes
    }
}

/// How much error a feature explains, if it clearly points one way.
fn weigh(faults: &[(f64, Counts)], feature: usize) -> Option<(f64, usize, Cause)> {
    let lean: f64 = faults.iter().map(|(error, it)| error * f64::from(it[feature].signum())).sum();
    let sign = lean.signum() as i16;
    let [with, against] = [sign, -sign]
        .map(|sign| faults.iter().filter(|(_, it)| it[feature].signum() == sign).count());
    let cause = Cause {
        feature: FEATURE_NAMES[feature],
        meaning: FEATURE_MEANINGS[feature].trim(),
        is_too_much: sign > 0,
        faults: with,
        against,
        of: faults.len(),
    };
    (with >= 3 * against + LEAST_LEAD).then_some((lean.abs(), feature, cause))
}
