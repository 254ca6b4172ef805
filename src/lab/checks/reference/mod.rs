//! The rules, the features and the puzzle, cell by cell: what the fast versions are held to.

pub mod pit;
pub mod puzzle;
