//! Finds every place where a piece can lock with a flood fill, and tries all pairs of them.
//!
//! A piece never moves up, so the fill goes down row by row. All poses of a row are one `u64`:
//! 16 bits for each orientation, one bit for each column of the box.

use super::piece::{Piece, Pose, MARGIN};
use super::{FIELD, WIDTH};
use crate::game::Pit;

/// One case of the puzzle.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub field: Pit,
    pub pieces: [Piece; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Solution {
    pub lines: usize,
    pub poses: [Pose; 2],
}

/// The best play, unless every place for the first piece ends the game.
pub fn solve(puzzle: &Puzzle) -> Option<Solution> {
    let [first, second] = &puzzle.pieces;
    let field = &puzzle.field;
    let mut best: Option<Solution> = None;
    for_each_rest(field, first, |first_at| {
        let (field, first_lines) = first.lock(field, first_at);
        let almost_full = almost_full_rows(&field);
        let most_lines = first_lines + almost_full.count_ones().min(4) as usize;
        if best.is_some_and(|best| most_lines <= best.lines) {
            return;
        }
        for_each_rest(&field, second, |second_at| {
            // Only the four rows of the piece's box can be completed.
            let may_clear = (almost_full << 3) >> second_at.top & 0b1111 != 0;
            let mut lines = first_lines;
            if may_clear {
                let (_, second_lines) = second.lock(&field, second_at);
                lines += second_lines;
            }
            if best.is_none_or(|best| lines > best.lines) {
                best = Some(Solution { lines, poses: [first_at, second_at] });
            }
        });
    });
    best
}

/// A bit for each row that one piece could complete.
fn almost_full_rows(field: &Pit) -> u32 {
    let mut rows = 0;
    for (y, row) in field.layers().iter().enumerate() {
        rows |= u32::from(row.count_ones() as usize + 4 >= WIDTH) << y;
    }
    rows
}

pub fn bit(at: Pose) -> u64 {
    1 << (16 * at.turns + at.left)
}

/// The poses where the piece collides with nothing, for one height of its box.
pub fn free_poses(field: &Pit, piece: &Piece, top: usize) -> u64 {
    let empty_cells = [0, 1, 2, 3].map(|row| {
        top.checked_sub(row).map_or(0, |y| (field.layer(y) ^ FIELD.floor.full_layer()) << MARGIN)
    });
    let free = |cells: &[(usize, usize); 4]| {
        cells.iter().fold(u64::MAX, |free, &(row, column)| free & empty_cells[row] >> column)
    };
    piece.cells.iter().rev().fold(0, |all, cells| all << 16 | free(cells))
}

/// Visits each pose in which a piece can come to rest. There is none if the piece collides where it
/// appears.
fn for_each_rest(field: &Pit, piece: &Piece, mut visit: impl FnMut(Pose)) {
    let mut top = Pose::SPAWN.top;
    let mut free = free_poses(field, piece, top);
    let mut reached = bit(Pose::SPAWN) & free;
    while reached != 0 {
        reached = spread(reached, free);
        free = top.checked_sub(1).map_or(0, |below| free_poses(field, piece, below));
        let mut resting = reached & !free;
        while resting != 0 {
            let index = resting.trailing_zeros() as usize;
            visit(Pose { turns: index / 16, left: index % 16, top });
            resting &= resting - 1;
        }
        reached &= free;
        top = top.saturating_sub(1);
    }
}

/// All that slides and turns can reach within a row. An orientation's highest bits are never free,
/// so no slide crosses into the next.
fn spread(mut reached: u64, free: u64) -> u64 {
    loop {
        let slid = reached << 1 | reached >> 1;
        let turned = reached.rotate_left(16) | reached.rotate_right(16);
        let next = (reached | slid | turned) & free;
        if next == reached {
            return reached;
        }
        reached = next;
    }
}
