//! Which features set a player's bad moves apart from the better ones: what it overlooks.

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
/// The bad moves must have more of a feature three times as often as less, and this many times more.
const LEAST_LEAD: usize = 4;

#[derive(Clone)]
struct BadMove {
    error: f64,
    /// Each feature's count, less that of the best move.
    surplus: Counts,
}

#[derive(Default)]
pub struct BadMoves(Vec<BadMove>);

#[derive(serde::Serialize)]
pub struct Cause {
    pub feature: &'static str,
    pub meaning: &'static str,
    /// How many bad moves have more of it, and how many less, of those that no earlier cause
    /// explains.
    #[serde(rename = "faults")]
    pub more: usize,
    #[serde(rename = "against")]
    pub fewer: usize,
    pub of: usize,
    /// The error of the moves with more, less that of the moves with fewer.
    pub error: f64,
    #[serde(skip)]
    index: usize,
}

impl BadMoves {
    pub fn add(&mut self, turns: &[TurnReview]) {
        for turn in turns {
            if let Some(surplus) = &turn.surplus {
                self.0.push(BadMove { error: turn.error, surplus: **surplus });
            }
        }
    }

    /// A greedy set cover: features go together, so each cause is chosen on the bad moves that the
    /// earlier ones leave unexplained.
    pub fn causes(&self) -> Vec<Cause> {
        let mut unexplained = self.0.clone();
        let mut causes = Vec::new();
        while causes.len() < MOST_CAUSES {
            let clear: Vec<Cause> =
                SUSPECTS.iter().filter_map(|feature| weigh(&unexplained, feature)).collect();
            let most = clear.iter().map(|cause| cause.error).fold(0.0, f64::max);
            let Some(cause) = clear.into_iter().find(|cause| cause.error >= NEARLY * most) else {
                break;
            };
            unexplained.retain(|bad_move| bad_move.surplus[cause.index] <= 0);
            causes.push(cause);
        }
        causes
    }
}

/// `None` unless the bad moves clearly have more of the feature.
fn weigh(bad_moves: &[BadMove], feature: &'static str) -> Option<Cause> {
    let index = FEATURE_NAMES.iter().position(|&name| name == feature)?;
    let meaning = feature_meaning(index);
    let mut cause =
        Cause { feature, meaning, more: 0, fewer: 0, of: bad_moves.len(), error: 0.0, index };
    for BadMove { error, surplus } in bad_moves {
        cause.more += usize::from(surplus[index] > 0);
        cause.fewer += usize::from(surplus[index] < 0);
        cause.error += error * f64::from(surplus[index].signum());
    }
    if cause.more < 3 * cause.fewer + LEAST_LEAD {
        return None;
    }
    Some(cause)
}
