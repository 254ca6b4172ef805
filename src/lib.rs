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
#[cfg(feature = "lab")]
mod lab;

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
#[doc(hidden)]
pub use lab::checks::bench;
#[cfg(feature = "lab")]
pub use lab::{
    cli::run_command_line,
    common::stats::Estimate,
    measure::arena::{measure, Case, Measurement},
    measure::risk::{estimate_risk, Reliability, Risk},
};
