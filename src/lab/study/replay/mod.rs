//! Opens a game from any of its file forms.

mod codingame;
mod game;
mod open;
pub mod opinion;
mod pasted;
mod rerun;
mod start;

pub use game::{placement_of, Disagreement, Ending, Replay, Step};
