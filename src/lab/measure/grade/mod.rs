//! Grades any bot by how far its moves fall behind the judge's best ones.
//!
//! A slow bot loses too seldom to count. But every move has an error, and bots that start from the
//! same positions with the same blocks can be compared, so a few hundred moves tell them apart.

mod graded_play;
mod grades;
mod grading;
mod sampler;

pub use graded_play::{grade_briefly, GradedMoves};
pub use grades::Grades;
pub use grading::{needs_whole_games, Grading};
pub use sampler::{NoNetwork, Sampler};

#[cfg(test)]
mod tests;
