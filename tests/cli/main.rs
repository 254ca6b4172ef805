//! The `blockout` command, as its users run it.
#![cfg(feature = "lab")]

mod arena;
mod board;
mod bots;
mod comparisons;
mod console;
mod external_bots;
mod fixed_games;
mod gate;
mod layers;
mod lost_work;
mod methods;
mod names;
mod outputs;
mod own_bot;
mod pairs;
mod parameters;
mod paste;
mod play;
mod player;
mod promises;
mod puzzle;
mod replay;
mod review;
mod risk;
mod scores;
mod stored;
mod support;
mod terminal;
mod training;
mod tuning;
mod walkthroughs;
