//! Ranks a turn's moves at first sight. The search starts from this, and so does every tool that
//! judges a move.

use super::evaluator::{Candidate, Evaluator};
use super::moves::Moves;
use crate::game::Pit;

/// Fills `ranked` with at least the `wanted` best moves that fit, the best first. Returns the pit
/// as the evaluator views it, to which their costs refer.
pub fn rank_moves<E: Evaluator + ?Sized>(
    evaluator: &mut E,
    pit: &Pit,
    moves: &Moves,
    wanted: usize,
    ranked: &mut Vec<Candidate>,
) -> Pit {
    let view = evaluator.view(pit, moves);
    let count = wanted.max(evaluator.breadth());
    evaluator.rank(&view, moves, count, ranked);
    view
}

/// The factor from costs under a lowered rim to costs in the real pit. It is taken from the `best`
/// move, so that the moves keep their order and their ratios.
pub fn real_scale<E: Evaluator + ?Sized>(
    evaluator: &mut E,
    pit: &Pit,
    view: &Pit,
    moves: &Moves,
    best: Candidate,
) -> f64 {
    if view.size() == pit.size() {
        return 1.0;
    }
    (evaluator.cost(pit, &moves.placements[best.placement]) / best.cost).min(1.0)
}

/// The move of a player that does not look ahead, unless every move overflows.
#[cfg(feature = "lab")]
pub fn best_move<E: Evaluator + ?Sized>(
    evaluator: &mut E,
    pit: &Pit,
    moves: &Moves,
    buffer: &mut Vec<Candidate>,
) -> Option<Candidate> {
    rank_moves(evaluator, pit, moves, 1, buffer);
    buffer.first().copied()
}
