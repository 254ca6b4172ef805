//! The heuristic: a weighted sum of features, for every placement of a block.

mod features;
mod layer;
mod scoring;
mod shortlist;
mod weights;

pub use features::FEATURE_COUNT;
#[cfg(feature = "lab")]
pub use features::{feature_meaning, FEATURE_NAMES};
pub use scoring::OVERFLOW;
#[cfg(feature = "lab")]
pub use scoring::{count_features, Counts};
#[cfg(feature = "lab")]
pub use weights::{Scope, WEIGHTS_FORMAT, WEIGHTS_VERSION};
pub use weights::{Weights, WeightsFile};

use super::{insert, Candidate, Evaluator};
use crate::bot::moves::{Batches, Moves};
use crate::bot::simd::Isa;
use crate::game::{BlockSet, Pit, Placement, Size};
use shortlist::Shortlist;

/// The largest weight is scaled to this: fine enough, and no sum can leave an `i32`.
const LARGEST_WEIGHT: f64 = 16_000.0;
/// Where a weight would round to 0, those under this share of the largest count as minor.
const MINOR: f64 = 0.003;
/// What a loss adds to a cost. Were it vast, a deep search would ruin the pit to dodge the faintest
/// chance of one.
const LOSS_PENALTY: f64 = 40.0 * LARGEST_WEIGHT;
/// The fewest cells of a floor on which pruning pays. On a smaller one, a register scores many
/// placements at once.
const PRUNED_FROM_CELLS: usize = 17;

/// A placement's cost is its score, negated.
#[derive(Clone)]
pub struct Heuristic {
    /// Integers, so that every instruction set comes to the same sums.
    pub weights: [i16; FEATURE_COUNT],
    /// About how many placements are scored on a wide floor, beyond twice those wanted. 0 is all.
    pub(super) shortlist_margin: usize,
    shortlist: Shortlist,
    batches: Batches,
    scores: Vec<i32>,
}

impl Heuristic {
    pub fn new(weights: &Weights) -> Self {
        Self {
            weights: to_integers(weights),
            shortlist_margin: 0,
            shortlist: Shortlist::default(),
            batches: Batches::default(),
            scores: Vec::new(),
        }
    }

    /// With a file's weights for a pit and a set, and its shortlist.
    pub fn from_file(file: &WeightsFile, size: Size, set: Option<&BlockSet>) -> Self {
        Self { shortlist_margin: file.shortlist, ..Self::new(file.weights(size, set)) }
    }

    /// The heuristic whose score is one feature's count.
    #[cfg(feature = "lab")]
    pub fn only(feature: usize) -> Self {
        let mut heuristic = Self::new(&[0.0; FEATURE_COUNT]);
        heuristic.weights[feature] = 1;
        heuristic
    }

    /// One score for each of the placements; higher is better.
    #[cfg(feature = "lab")]
    pub fn score_all(&mut self, pit: &Pit, moves: &Moves) -> &[i32] {
        scoring::score(moves.isa, &self.weights, pit, &moves.all, &mut self.scores);
        &self.scores
    }

    fn cost_by(&mut self, weights: [i16; FEATURE_COUNT], pit: &Pit, placement: &Placement) -> f64 {
        self.batches.pack_one(placement);
        scoring::score(Isa::Portable, &weights, pit, &self.batches, &mut self.scores);
        -f64::from(self.scores[0])
    }

    /// Ranks only the placements that lie best: twice as many as are wanted, and `margin` more.
    pub(super) fn rank_shortlist(
        &mut self,
        pit: &Pit,
        moves: &Moves,
        count: usize,
        margin: usize,
        ranked: &mut Vec<Candidate>,
    ) {
        let floor = pit.size().floor;
        let listed = count.saturating_mul(2).saturating_add(margin);
        let is_pruned = floor.cells() >= PRUNED_FROM_CELLS
            && self.shortlist_margin > 0
            && listed < moves.placements.len() / 2
            && self.shortlist.select(pit, moves, listed, &mut self.batches.positions);
        if is_pruned {
            self.batches.pack(moves.isa, floor, &moves.undersides);
        }
        let batches = if is_pruned { &self.batches } else { &moves.all };
        scoring::score(moves.isa, &self.weights, pit, batches, &mut self.scores);
        ranked.clear();
        let mut threshold = OVERFLOW;
        for (index, &score) in self.scores.iter().enumerate() {
            if score > threshold {
                insert(
                    ranked,
                    Candidate { placement: batches.indices[index].into(), cost: -f64::from(score) },
                    count,
                );
                threshold = ranked.get(count - 1).map_or(OVERFLOW, |last| -last.cost as i32);
            }
        }
    }
}

/// No weight rounds to nothing. If one would, the minor weights are enlarged together: they keep
/// their own proportions, and still only break the ties of the others.
fn to_integers(weights: &Weights) -> [i16; FEATURE_COUNT] {
    let mut largest = f64::MIN_POSITIVE;
    for weight in weights {
        largest = largest.max(weight.abs());
    }
    let mut largest_minor = f64::MIN_POSITIVE;
    let mut is_any_lost = false;
    for weight in weights {
        let share = weight.abs() / largest;
        largest_minor = largest_minor.max(if share < MINOR { share } else { 0.0 });
        is_any_lost |= share > 0.0 && share * LARGEST_WEIGHT < 0.5;
    }
    let mut integers = [0; FEATURE_COUNT];
    for i in 0..FEATURE_COUNT {
        let mut share = weights[i] / largest;
        if is_any_lost && share != 0.0 && share.abs() < MINOR {
            share = (share.abs() / largest_minor * MINOR).max(1.0 / LARGEST_WEIGHT).copysign(share);
        }
        integers[i] = (share * LARGEST_WEIGHT).round() as i16;
    }
    integers
}

impl Evaluator for Heuristic {
    fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        self.cost_by(self.weights, pit, placement)
    }

    fn move_cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        let mut weights = self.weights;
        for (weight, is_of_move) in weights.iter_mut().zip(features::IS_OF_MOVE) {
            *weight *= i16::from(is_of_move);
        }
        self.cost_by(weights, pit, placement)
    }

    fn loss_beside(&self, best: f64) -> f64 {
        best + LOSS_PENALTY
    }

    fn rank(&mut self, pit: &Pit, moves: &Moves, count: usize, ranked: &mut Vec<Candidate>) {
        self.rank_shortlist(pit, moves, count, self.shortlist_margin, ranked);
    }
}
