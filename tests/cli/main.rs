//! The `blockout` command, as its users run it.
#![cfg(feature = "lab")]

mod arena;
mod external_bots;
mod fixed_games;
mod learning;
mod play;
mod puzzle;
mod replay;
mod support;
