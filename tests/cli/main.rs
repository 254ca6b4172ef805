//! The `blockout` command, as its users run it.
#![cfg(feature = "lab")]

mod arena;
mod comparisons;
mod console;
mod external_bots;
mod fixed_games;
mod lost_work;
mod own_bot;
mod pairs;
mod play;
mod promises;
mod puzzle;
mod replay;
mod review;
mod risk;
mod support;
mod training;
mod tuning;
mod walkthroughs;
