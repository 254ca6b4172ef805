//! blockout, a bot for BlockOut. Copy it as UTF-8.

use blockout::{answer_turns, refuse, Agent, Limit};
use std::process::ExitCode;
use std::time::Duration;

/// `true` copies each turn to the console, for `blockout replay`.
const ECHO_INPUT: bool = false;

/// A turn's backstop. CodinGame allows 150.
const TURN_MS: u64 = 100;

/// These weights pick the network's candidates.
const WEIGHTS: &str = include_str!("../../weights/heuristic.txt");

fn main() -> ExitCode {
    let limit = Limit::Work(Duration::from_millis(TURN_MS));
    match (WEIGHTS.parse(), include_str!("../../weights/network.txt").parse()) {
        (Ok(weights), Ok(network)) => {
            answer_turns(&mut Agent::with_network(weights, network, limit), ECHO_INPUT)
        }
        (Err(cause), _) => refuse("WEIGHTS, weights/heuristic.txt", cause),
        (_, Err(cause)) => refuse("weights/network.txt", cause),
    }
}
