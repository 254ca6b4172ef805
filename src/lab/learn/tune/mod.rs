//! Tunes the heuristic's weights, case by case. `docs/methods.md` explains how.

mod case;
mod constraints;
mod migrate;
mod opening;
mod run;
mod search;
mod shares;
mod state;
mod tuning;

pub use constraints::Constraints;
pub use tuning::Tuning;
