//! Ranks the placements of one block: the heuristic picks a few, and the network orders them.

use super::heuristic::{Heuristic, Moves, OVERFLOW};
use super::network::model::Network;
use crate::game::Pit;

/// How much a loss counts when it is one block further away.
pub fn discount() -> f64 { crate::knob!("DISCOUNT", 0.97) }

/// More than the heuristic charges for any pit that is still in play.
const HEURISTIC_LOSS: f64 = 1e8;

#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// The heuristic's best `count` placements that do not overflow, cheapest first.
    pub fn rank<'s>(&self, pit: &Pit, moves: &Moves, count: usize, scratch: &'s mut Scratch) -> &'s [Candidate] {
        let Scratch { scores, best } = scratch;
        self.heuristic.score(pit, moves, scores);
        select_best(scores, count, best);
        if let Some(network) = self.network {
            let margin = if count < 12 { crate::knob!("MARGIN", 1e9) } else { crate::knob!("RMARGIN", 1e9) };
            if let Some(first) = best.first().copied() { best.truncate(best.partition_point(|c| c.cost <= first.cost + margin * 16000.0)); }
            for candidate in best.iter_mut() {
                candidate.cost = network.risk(&moves.after(pit, candidate.placement));
            }
            best.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        best
    }

    /// The move of a player that does not look ahead, unless every move overflows.
    #[cfg(feature = "lab")]
    pub fn greedy(&self, pit: &Pit, moves: &Moves, scratch: &mut Scratch) -> Option<usize> {
        self.rank(pit, moves, self.greedy_candidates(), scratch).first().map(|best| best.placement)
    }

    /// How many placements are worth ranking to find the best one.
    pub fn greedy_candidates(&self) -> usize {
        if self.network.is_some() {
            crate::knob!("ROOTK", 24) as usize
        } else {
            1
        }
    }

    /// The cost of a block that has no placement.
    pub fn loss(&self) -> f64 {
        if self.network.is_some() {
            1.0
        } else {
            HEURISTIC_LOSS
        }
    }
}

fn select_best(scores: &[i32], count: usize, best: &mut Vec<Candidate>) {
    best.clear();
    let mut to_beat = OVERFLOW;
    for (placement, &score) in scores.iter().enumerate() {
        if score > to_beat {
            let candidate = Candidate { placement, cost: -f64::from(score) };
            best.truncate(count - 1);
            let mut slot = best.len();
            best.push(candidate);
            while slot > 0 && best[slot - 1].cost > candidate.cost {
                best[slot] = best[slot - 1];
                slot -= 1;
            }
            best[slot] = candidate;
            if best.len() == count {
                to_beat = -best[count - 1].cost as i32;
            }
        }
    }
}
