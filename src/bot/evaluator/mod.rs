//! What a placement costs: the trait that the search asks, and our two answers to it.

pub mod heuristic;
pub mod network;

use super::moves::Moves;
use crate::game::{Pit, Placement};

/// How many candidates are ranked for the block in hand, and for one that may come.
pub const ROOT_CANDIDATES: usize = 16;
pub const CHILD_CANDIDATES: usize = 5;

/// A placement and its cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// An index into [`Moves::placements`].
    pub placement: usize,
    /// Lower is better.
    pub cost: f64,
}

/// Puts a cost on placements. Only [`cost`](Self::cost) is required, and
/// [`Agent::with_evaluator`](crate::Agent::with_evaluator) adds the search.
///
/// ```
/// use blockout::{Agent, Evaluator, Limit, Pit, Placement};
///
/// /// Keeps the stack low.
/// #[derive(Clone)]
/// struct Low;
///
/// impl Evaluator for Low {
///     fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
///         let mut after = *pit;
///         after.place(placement);
///         after.layers().len() as f64
///     }
/// }
///
/// let agent = Agent::with_evaluator(Low, Limit::Depth(1));
/// ```
pub trait Evaluator {
    /// The cost of a placement that does not overflow `pit`. Lower is better.
    fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64;

    /// The part of the cost that is for the move itself, and not for the pit that it leaves. The
    /// search adds it up along a line. Else only the last move's would count, and a clear would be
    /// put off for ever.
    fn move_cost(&mut self, _: &Pit, _: &Placement) -> f64 {
        0.0
    }

    /// Fills `ranked` with up to `count` placements that do not overflow, the cheapest first.
    /// Override it to score many at once.
    fn rank(&mut self, pit: &Pit, moves: &Moves, count: usize, ranked: &mut Vec<Candidate>) {
        ranked.clear();
        for (index, placement) in moves.placements.iter().enumerate() {
            if pit.fits(placement) {
                insert(
                    ranked,
                    Candidate { placement: index, cost: self.cost(pit, placement) },
                    count,
                );
            }
        }
    }

    /// How many moves [`rank`](Self::rank) must be asked for, so that the first is the best.
    fn breadth(&self) -> usize {
        1
    }

    /// The pit in which the block with these moves is to be searched: the same cubes, perhaps under
    /// a lower rim.
    fn view(&mut self, pit: &Pit, _moves: &Moves) -> Pit {
        *pit
    }

    /// The cost of a lost game, which is more than any placement's.
    fn loss(&self) -> f64 {
        1e8
    }

    /// The same within a search whose best move costs `best` at first sight.
    fn loss_beside(&self, _best: f64) -> f64 {
        self.loss()
    }

    /// The cost of a pit in which the next block's best placement costs `mean` on average.
    fn discount(&self, mean: f64) -> f64 {
        mean
    }

    /// The share of the search's effort that a candidate deserves, next to the cheapest one. Keep
    /// it at 1 unless costs from different depths can be compared.
    fn effort_share(&self, _cost: f64, _cheapest: f64) -> f64 {
        1.0
    }

    /// The share of the most work that a pit deserves, from 0 to 1.
    fn danger(&mut self, pit: &Pit) -> f64 {
        (pit.layers().len() as f64 / pit.size().height as f64).powi(2)
    }

    /// Whether a search by the clock takes only a little of its time in a pit.
    fn is_safe(&mut self, pit: &Pit) -> bool {
        self.danger(pit) <= 0.25
    }

    /// A cost in words, for the bot's line on stderr.
    fn describe(&self, cost: f64) -> String {
        format!("score {:.0}", -cost)
    }
}

/// Insertion sort that keeps the cheapest `count`. Among equals, the earlier one wins.
fn insert(ranked: &mut Vec<Candidate>, candidate: Candidate, count: usize) {
    let mut at = ranked.len();
    ranked.push(candidate);
    while at > 0 && ranked[at - 1].cost > candidate.cost {
        ranked[at] = ranked[at - 1];
        at -= 1;
    }
    ranked[at] = candidate;
    ranked.truncate(count);
}
