//! Which features set a bot's bad moves apart from the better ones: what its evaluation lacks.

use super::turn::TurnReview;
use crate::bot::evaluator::heuristic::{feature_meaning, Counts, FEATURE_NAMES};

const MOST_CAUSES: usize = 3;
/// The features that are harmful in themselves, and easy to add to a bot. The plainest come first.
const SUSPECTS: [&str; 12] = [
    "holes",
    "cover",
    "landing_height",
    "deep_wells",
    "wells",
    "cliffs",
    "hole_layers",
    "shafts_2_deep",
    "shafts",
    "trenches",
    "slopes",
    "nooks",
];
/// A plainer feature is named if it explains this share of what the best one does.
const NEARLY: f64 = 0.75;
/// The bad move must have more of a feature three times as often as less, and so many times more.
const LEAST_LEAD: usize = 4;

/// The bad moves: each one's error, and its features' counts above those of the best move.
#[derive(Default)]
pub struct BadMoves(Vec<(f64, Counts)>);

#[derive(serde::Serialize)]
pub struct Cause {
    pub feature: &'static str,
    pub meaning: &'static str,
    /// How many of the bad moves have more of it, and how many less, of those that no
    /// earlier cause explains.
    #[serde(rename = "faults")]
    pub more: usize,
    pub against: usize,
    pub of: usize,
    /// The error of the first, less that of the second.
    pub error: f64,
    #[serde(skip)]
    index: usize,
}

impl BadMoves {
    pub fn add(&mut self, turns: &[TurnReview]) {
        self.0.extend(turns.iter().filter_map(|turn| Some((turn.error, **turn.surplus.as_ref()?))));
    }

    /// A greedy set cover: features go together, so each cause is chosen on the bad moves that the
    /// earlier ones leave unexplained.
    pub fn causes(&self) -> Vec<Cause> {
        let mut left = self.0.clone();
        let mut causes = Vec::new();
        while causes.len() < MOST_CAUSES {
            let clear: Vec<Cause> = SUSPECTS.iter().filter_map(|it| weigh(&left, it)).collect();
            let most = clear.iter().map(|cause| cause.error).fold(0.0, f64::max);
            let Some(cause) = clear.into_iter().find(|it| it.error >= NEARLY * most) else { break };
            left.retain(|(_, counts)| counts[cause.index] <= 0);
            causes.push(cause);
        }
        causes
    }
}

/// `None` unless the bad moves clearly have more of the feature.
fn weigh(bad_moves: &[(f64, Counts)], feature: &'static str) -> Option<Cause> {
    let index = FEATURE_NAMES.iter().position(|&name| name == feature)?;
    let cause = Cause {
        feature,
        meaning: feature_meaning(index),
        more: bad_moves.iter().filter(|(_, counts)| counts[index] > 0).count(),
        against: bad_moves.iter().filter(|(_, counts)| counts[index] < 0).count(),
        of: bad_moves.len(),
        error: bad_moves.iter().map(|(error, it)| error * f64::from(it[index].signum())).sum(),
        index,
    };
    (cause.more >= 3 * cause.against + LEAST_LEAD).then_some(cause)
}
