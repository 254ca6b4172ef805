//! Tunes the heuristic's weights, case by case. `docs/methods.md` explains how.

mod case;
mod migrate;
mod run;
mod state;
mod steering;
mod tuning;

pub use steering::Steering;
pub use tuning::Tuning;
