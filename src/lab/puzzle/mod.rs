//! The two-piece Tetris puzzle (HDU 4852). `docs/puzzle.md` has its rules.

mod explain;
mod field;
mod input;
mod piece;
mod solver;

pub use explain::explain;
pub use field::{FIELD, VISIBLE_ROWS, WIDTH};
pub use input::PuzzleReader;
pub use piece::Piece;
pub use solver::{solve, Puzzle};

#[cfg(test)]
mod tests;
