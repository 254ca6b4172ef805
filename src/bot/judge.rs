//! What a placement costs. The heuristic picks a few placements, and the network, where there is
//! one, orders them by risk.

use super::heuristic::{Heuristic, Moves, OVERFLOW};
use super::network::model::Network;
use crate::game::Pit;

/// The least discount. Without it, the risk would be 1 everywhere in a pit that is lost in the end.
const DISCOUNT: f64 = 0.99;
/// How steeply `discounted` falls beyond that: by 0.7% at a risk of 0.05, by 13% at one in a million.
pub const IMPATIENCE: f64 = 0.0008;

/// A risk, seen from one block earlier. Small risks are discounted more: otherwise the background
/// risk of a long game would drown the differences between safe pits.
pub fn discounted(risk: f64, impatience: f64) -> f64 {
    DISCOUNT * risk / (1.0 + impatience * risk.ln().powi(2))
}

/// How many of the heuristic's placements go on to the network, for the block in hand.
const CHOICES: usize = 16;
/// The same for a block that may come. No more than `CHOICES`.
const REPLIES: usize = 5;

/// How sharply the search turns away from a candidate that is behind. At this value, a gap as
/// large as the network's usual error leaves it about a third of the effort.
const FOCUS: f64 = 100.0;

/// More than the heuristic charges for any pit that is still in play.
const HEURISTIC_LOSS: f64 = 1e8;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// An index into `Moves::placements`.
    pub placement: usize,
    /// Lower is better: the network's risk, or else the heuristic's score negated.
    pub cost: f64,
}

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub heuristic: Heuristic,
    pub network: Option<Network<'a>>,
}

/// Buffers that outlive a call, so that ranking allocates nothing.
#[derive(Default)]
pub struct Scratch {
    scores: Vec<i32>,
    best: Vec<Candidate>,
}

impl Judge<'_> {
    /// The candidates for the block in hand, cheapest first.
    pub fn choices<'s>(
        &self,
        pit: &Pit,
        moves: &Moves,
        scratch: &'s mut Scratch,
    ) -> &'s [Candidate] {
        self.rank(pit, moves, CHOICES, scratch)
    }

    /// The same for a block that may come. There are many of those, so each gets fewer candidates.
    pub fn replies<'s>(
        &self,
        pit: &Pit,
        moves: &Moves,
        scratch: &'s mut Scratch,
    ) -> &'s [Candidate] {
        self.rank(pit, moves, REPLIES, scratch)
    }

    /// The move of a player that does not look ahead, unless every move overflows.
    pub fn greedy(&self, pit: &Pit, moves: &Moves, scratch: &mut Scratch) -> Option<Candidate> {
        let count = if self.network.is_some() { CHOICES } else { 1 };
        self.rank(pit, moves, count, scratch).first().copied()
    }

    /// The heuristic's best `count` placements that do not overflow, cheapest first.
    fn rank<'s>(
        &self,
        pit: &Pit,
        moves: &Moves,
        count: usize,
        scratch: &'s mut Scratch,
    ) -> &'s [Candidate] {
        let Scratch { scores, best } = scratch;
        self.heuristic.score(pit, moves, scores);
        best.clear();
        for (placement, score) in select_best(scores, count) {
            best.push(self.candidate(pit, moves, placement, score));
        }
        best.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        best
    }

    /// Costs a placement that has the heuristic's `score`, and does not overflow.
    pub fn candidate(&self, pit: &Pit, moves: &Moves, placement: usize, score: i32) -> Candidate {
        let risk = |network: Network| network.risk(&moves.after(pit, placement));
        Candidate { placement, cost: self.network.map_or(-f64::from(score), risk) }
    }

    /// The cost of a block that has no placement.
    pub fn loss(&self) -> f64 {
        self.network.map_or(HEURISTIC_LOSS, |_| 1.0)
    }

    /// The cost of a pit whose best replies cost `mean`.
    pub fn one_block_earlier(&self, mean: f64) -> f64 {
        self.network.map_or(mean, |_| discounted(mean, IMPATIENCE))
    }

    /// The share of the search's effort that a candidate deserves, next to the cheapest one.
    ///
    /// The network's errors grow with the logarithm of the risk, so gaps are measured against that.
    /// The heuristic's scores compare only at equal depth, so with it all lines get the same.
    pub fn attention(&self, cost: f64, cheapest: f64) -> f64 {
        self.network.map_or(1.0, |_| (cheapest / cost).powf(FOCUS / (0.1 - cheapest.ln())))
    }
}

/// The best `count` placements with their scores. Among equals, the earlier one wins.
fn select_best(scores: &[i32], count: usize) -> impl Iterator<Item = (usize, i32)> {
    // A key is the score above the placement's complement, so that one comparison orders both.
    const NONE: i64 = (OVERFLOW as i64) << 32 | u32::MAX as i64;
    let mut best = [NONE; CHOICES];
    for (placement, &score) in scores.iter().enumerate() {
        let mut key = i64::from(score) << 32 | i64::from(!(placement as u32));
        if key > best[count - 1] {
            for slot in &mut best[..count] {
                (*slot, key) = (key.max(*slot), key.min(*slot));
            }
        }
    }
    let split = |key: i64| (!key as u32 as usize, (key >> 32) as i32);
    best.into_iter().take_while(|&key| key != NONE).map(split)
}
