//! A bot for CodinGame's BlockOut puzzle (Tetris in 3D), with its tools.
//!
//! | to | use |
//! | --- | --- |
//! | play by the rules | [`Game`], [`Pit`], [`BlockSet`], [`Placement::all`] |
//! | write a bot | [`Player`], and [`answer_turns`] to speak the protocol |
//! | write only its evaluation, and get our search | [`Evaluator`] and [`Agent`] |
//! | start from our bot | [`Agent::shipped`] |
//! | measure it (feature `lab`) | `Case`, `measure` and `estimate_risk` |
//!
//! Without the default feature `lab` the crate needs only std. `docs/library.md` has a whole bot.

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryManual;

mod bot;
mod game;

pub use bot::agent::Agent;
#[doc(hidden)]
pub use bot::belief::Memory;
pub use bot::clock::Limit;
pub use bot::evaluator::heuristic::WeightsFile;
pub use bot::evaluator::network::NetworkFile;
pub use bot::evaluator::{Candidate, Evaluator};
pub use bot::moves::Moves;
pub use bot::player::Player;
pub use bot::turn_loop::{answer_turns, refuse};
pub use game::{Block, BlockSet, Floor, Game, InputError, Move, Pit, Placement, Shape, Size, Turn};

#[cfg(feature = "lab")]
mod arena;
#[cfg(feature = "lab")]
#[doc(hidden)]
pub mod bench;
#[cfg(feature = "lab")]
mod board;
#[cfg(feature = "lab")]
mod cli;
#[cfg(feature = "lab")]
mod files;
#[cfg(all(test, feature = "lab"))]
mod fuzz;
#[cfg(feature = "lab")]
mod gate;
#[cfg(feature = "lab")]
mod grade;
#[cfg(feature = "lab")]
mod judge;
#[cfg(feature = "lab")]
mod learn;
#[cfg(feature = "lab")]
mod monitor;
#[cfg(feature = "lab")]
mod parameters;
#[cfg(feature = "lab")]
mod plot;
#[cfg(feature = "lab")]
mod puzzle;
#[cfg(feature = "lab")]
mod random;
#[cfg(feature = "lab")]
mod reference;
#[cfg(feature = "lab")]
mod replay;
#[cfg(feature = "lab")]
mod risk;
#[cfg(feature = "lab")]
mod scores;
#[cfg(feature = "lab")]
mod stats;
#[cfg(feature = "lab")]
mod text;

#[cfg(feature = "lab")]
pub use {
    arena::{measure, Case, Measurement},
    cli::run_command_line,
    risk::{estimate_risk, Reliability, Risk},
    stats::Estimate,
};
