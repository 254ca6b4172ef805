//! How a game was lost.

use super::contestant::Reply;
use super::referee::Loss;
use crate::game::Turn;

/// The last turn of a lost game.
#[derive(Clone, Debug, serde::Serialize)]
pub struct LosingTurn {
    pub turn: u64,
    pub cause: Loss,
    pub detail: String,
    pub stderr: String,
    /// What the bot was sent in that turn.
    pub input: String,
}

/// A turn that was lost by a crash, a timeout or an illegal answer, and not by a full pit.
pub type Fault = LosingTurn;

impl LosingTurn {
    pub fn new(turn: u64, cause: Loss, reply: &Reply, input: Turn, stderr: String) -> Self {
        Self { turn, cause, detail: reply.detail(), stderr, input: input.to_string() }
    }
}
