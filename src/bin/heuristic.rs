//! blockout-heuristic: a bot for CodinGame's BlockOut puzzle, with no network.
//!
//! A weighted sum of features scores the placements of each block, and an expectimax search looks
//! ahead over the blocks that may come. Start with the settings below; the features are in
//! `mod features`.

use blockout::{answer_turns, refuse, Agent, Limit};
use std::process::ExitCode;
use std::time::Duration;

/// `true` copies each turn to the console, for `blockout replay`.
const ECHO_INPUT: bool = false;

/// A turn's backstop. CodinGame allows 150.
const TURN_MS: u64 = 100;

/// The weights, for each floor and set of blocks. A higher score is better, only the proportions
/// matter, and a feature that is not listed weighs 0.
const WEIGHTS: &str = include_str!("../../weights/heuristic.txt");

fn main() -> ExitCode {
    let limit = Limit::Work(Duration::from_millis(TURN_MS));
    match WEIGHTS.parse() {
        Ok(weights) => answer_turns(&mut Agent::with_weights(weights, limit), ECHO_INPUT),
        Err(cause) => refuse("WEIGHTS, weights/heuristic.txt", cause),
    }
}
