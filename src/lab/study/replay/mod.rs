//! Opens a game from any of its file forms.

mod codingame;
mod game;
mod open;
pub mod opinion;
mod pasted;
mod rerun;
mod start;

pub use game::{full_layers, placement_of, Disagreement, Ending, Replay, Step};
pub use start::RECALLED_TURNS;
