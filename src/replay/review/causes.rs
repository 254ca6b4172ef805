//! Which features set a bot's bad moves apart from the better ones: what its evaluation lacks.

use super::TurnReview;
use crate::bot::evaluator::heuristic::{Counts, FEATURE_COUNT, FEATURE_MEANINGS, FEATURE_NAMES};

const MOST_CAUSES: usize = 3;
/// A feature must point one way in so many more faults than the other way.
const LEAST_LEAD: usize = 3;

/// The moves at fault: each one's error, and its features' counts above those of the best move.
#[derive(Default)]
pub struct Faults(Vec<(f64, Counts)>);

#[derive(serde::Serialize)]
pub struct Cause {
    pub feature: &'static str,
    pub meaning: &'static str,
    /// Whether the bad moves have more of it than the better ones, or less.
    pub is_too_much: bool,
    /// In how many faults that is so, and in how many the opposite, of all there are.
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
        let mut left: Vec<&(f64, Counts)> = self.0.iter().collect();
        let mut causes = Vec::new();
        while causes.len() < MOST_CAUSES {
            let lean = |feature: usize| {
                left.iter().map(|(error, it)| error * f64::from(it[feature].signum())).sum::<f64>()
            };
            let Some(feature) =
                (0..FEATURE_COUNT).rev().max_by(|&a, &b| lean(a).abs().total_cmp(&lean(b).abs()))
            else {
                break;
            };
            let sign = lean(feature).signum() as i16;
            let count =
                |sign: i16| self.0.iter().filter(|(_, it)| it[feature].signum() == sign).count();
            let unexplained = left.len();
            left.retain(|(_, it)| it[feature].signum() != sign);
            if unexplained - left.len() < LEAST_LEAD || count(sign) < 2 * count(-sign) + LEAST_LEAD
            {
                break;
            }
            causes.push(Cause {
                feature: FEATURE_NAMES[feature],
                meaning: FEATURE_MEANINGS[feature].trim(),
                is_too_much: sign > 0,
                faults: count(sign),
                against: count(-sign),
                of: self.0.len(),
            });
        }
        causes
    }
}
