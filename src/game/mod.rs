//! The rules of BlockOut and its protocol, shared by the bot and the referee.

mod block;
mod input;
mod pit;
mod placement;
mod protocol;
mod sets;
mod shape;
mod size;
mod state;
pub mod words;

pub use block::Block;
pub use input::{InputError, LineReader};
pub use pit::{Pit, LAYER_SLOTS};
pub use placement::{Move, Placement};
#[cfg(feature = "lab")]
pub use protocol::MAX_ROTATIONS;
pub use protocol::{read_turn, Turn};
pub use sets::BlockSet;
pub use shape::{Shape, MAX_SIDE};
pub use size::{Floor, Size, MAX_CELLS, MAX_HEIGHT};
pub use state::Game;
#[cfg(feature = "lab")]
pub use words::{number, quote};
