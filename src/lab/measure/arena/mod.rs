//! Plays many games on all cores, and sums them up.

mod answers;
mod case;
mod contestant;
mod deal;
mod entrant;
#[cfg(unix)]
mod external;
mod file_names;
mod library;
mod losing_turn;
mod luck;
pub mod name;
mod play;
mod position;
pub mod record;
pub mod referee;
mod run;
mod setup;
mod simulator;
mod source;
mod status;
mod stream;
mod tally;
mod transcript;

pub use answers::DepthReached;
pub use case::{Case, OFFICIAL_COUNT};
pub use contestant::{Contestant, Reply, TimeLimits};
pub use deal::{Deal, MAX_DEAL_TURNS};
pub use entrant::Entrant;
pub use file_names::{file_suffix, in_arena_order, letter, replay_name};
pub use library::{measure, Measurement};
pub use losing_turn::{Fault, LosingTurn};
pub use position::{Position, StartPosition};
pub use setup::{Arena, GameStore, Saving, MAX_GAMES};
pub use simulator::Simulator;
pub use source::{files_in, Sources};
pub use tally::{duels, Difference, LostGame, PartingTurn, Tallies, Tally, KEPT_GAMES};
pub use transcript::{FaultAt, Likeness, Transcript};
