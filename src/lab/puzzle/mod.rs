//! The two-piece Tetris puzzle (HDU 4852). `docs/puzzle.md` has its rules.

mod explain;
mod input;
mod piece;
mod solver;

pub use explain::explain;
pub use input::Cases;
pub use piece::Piece;
pub use solver::solve;

use crate::game::{Floor, Pit, Size};

pub const WIDTH: usize = 10;
pub const VISIBLE_ROWS: usize = 20;
/// A piece appears in the two rows above the field and never moves up, so no cell is higher.
pub const FIELD: Size = Size { floor: Floor { width: WIDTH, depth: 1 }, height: VISIBLE_ROWS + 2 };

#[derive(Clone, Debug)]
pub struct Case {
    pub field: Pit,
    pub pieces: [Piece; 2],
}

#[cfg(test)]
mod tests;
