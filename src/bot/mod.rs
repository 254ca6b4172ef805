//! The player: everything between a turn's input and its answer.

pub mod agent;
pub mod belief;
pub mod clock;
pub mod evaluator;
pub mod moves;
pub mod player;
pub mod ranking;
pub mod search;
pub mod settings;
pub mod simd;
pub mod turn_loop;

#[cfg(all(test, feature = "lab"))]
mod tests;
