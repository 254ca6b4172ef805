//! The player: everything between a turn's input and its answer.

pub mod agent;
pub mod belief;
pub mod clock;
pub mod heuristic;
pub mod judge;
pub mod network;
pub mod search;
pub mod turn_loop;
pub mod vector;

#[cfg(all(test, feature = "lab"))]
mod tests;
