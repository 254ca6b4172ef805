//! A player as the referee sees it, and what it may reply.

use super::referee::{self, Landing, Loss};
use crate::bot::belief::Memory;
use crate::game::{quote, Block, Game, Move, Turn};
use crate::lab::common::monitor::Monitor;
use anyhow::Result;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct TimeLimits {
    pub first_turn: Duration,
    pub later_turns: Duration,
    /// How long a command may take to end once its input is closed.
    #[cfg_attr(not(unix), expect(dead_code, reason = "commands run only on Unix"))]
    pub exit: Duration,
}

impl TimeLimits {
    pub fn after_turns(self, turns_played: u64) -> Duration {
        if turns_played == 0 {
            self.first_turn
        } else {
            self.later_turns
        }
    }
}

/// A player that may also crash, hang or answer nonsense.
pub trait Contestant {
    fn start_game(&mut self) -> Result<()>;

    /// `None` if the monitor stopped the wait. An error ends the whole run, not just the game.
    fn answer(&mut self, turn: Turn, monitor: &dyn Monitor) -> Result<Option<Reply>>;

    /// What it wrote to stderr in the last turn.
    fn turn_stderr(&self) -> String;

    /// What it wrote to stderr in a turn that ended in a fault, once it has had a moment to say
    /// why.
    fn fault_stderr(&mut self) -> String {
        self.turn_stderr()
    }

    /// The first turn of this game to which it gave more than one line.
    fn surplus_turn(&self) -> Option<u64> {
        None
    }

    /// Shows it a turn from before the position that a game starts from.
    fn recall(&mut self, _turn: Turn) {}

    fn end_game(&mut self) {}

    fn depth(&self) -> Option<usize> {
        None
    }

    fn memory(&mut self) -> Option<&mut Memory> {
        None
    }
}

#[derive(Clone, Hash)]
#[cfg_attr(not(unix), allow(dead_code))] // Only a command sends lines.
pub enum Reply {
    Move([u8; 3]),
    Line(String),
    /// No usable line came; the text says what happened instead.
    Failed(Loss, String),
}

impl From<Move> for Reply {
    fn from(mv: Move) -> Self {
        Self::Move([mv.rotation, mv.x, mv.z])
    }
}

impl Reply {
    /// The three numbers of the answer.
    pub fn numbers(&self, block: &Block) -> Result<[i32; 3], Loss> {
        match self {
            Self::Move(numbers) => Ok(numbers.map(i32::from)),
            Self::Line(line) => referee::parse_answer(block, line),
            Self::Failed(cause, _) => Err(*cause),
        }
    }

    pub fn play(&self, game: &mut Game, block: &Block) -> Result<Landing, Loss> {
        referee::play(game, block, self.numbers(block)?)
    }

    pub fn line(&self) -> Option<String> {
        match self {
            Self::Move([rotation, x, z]) => Some(format!("{rotation} {x} {z}")),
            Self::Line(line) => Some(line.clone()),
            Self::Failed(..) => None,
        }
    }

    /// What to add to the cause of a loss.
    pub fn detail(&self) -> String {
        match self {
            Self::Failed(_, detail) => detail.clone(),
            _ => format!("it answered {}", quote(&self.line().unwrap_or_default())),
        }
    }
}
