//! Who plays in the arena: the built-in bot, or a command.

use crate::bot::agent::{Agent, Decision, Settings};
use crate::bot::turn_loop::summary;
use crate::game::{Move, Turn};
use crate::lab::referee::Loss;
use anyhow::Result;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct TimeLimits {
    pub first_turn: Duration,
    pub later_turns: Duration,
}

pub struct Entrant {
    /// The arena's flags that choose this player, as a shell takes them.
    pub flags: String,
    kind: Kind,
}

enum Kind {
    BuiltIn(Settings),
    #[cfg(unix)]
    Command(String, TimeLimits),
}

impl Entrant {
    pub fn built_in(flags: String, settings: Settings) -> Self {
        Self { flags, kind: Kind::BuiltIn(settings) }
    }

    #[cfg(unix)]
    pub fn command(flags: String, command: String, limits: TimeLimits) -> Result<Self> {
        Ok(Self { flags, kind: Kind::Command(command, limits) })
    }

    #[cfg(not(unix))]
    pub fn command(_: String, _: String, _: TimeLimits) -> Result<Self> {
        anyhow::bail!("--bot needs Linux, macOS or WSL")
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn(_))
    }

    pub(super) fn player(&self) -> Box<dyn Player + '_> {
        match &self.kind {
            Kind::BuiltIn(settings) => {
                Box::new(BuiltIn { flags: &self.flags, agent: Agent::new(settings), last: None })
            }
            #[cfg(unix)]
            Kind::Command(command, limits) => {
                Box::new(super::external::External::new(command, *limits))
            }
        }
    }
}

pub enum Reply {
    Move(Move),
    Line(String),
    /// No usable line came; the text says what happened instead.
    Failed(Loss, String),
}

pub trait Player {
    fn name(&self) -> String;
    fn start(&mut self) -> Result<()>;
    /// An error ends the whole run, not just the game.
    fn answer(&mut self, turn: Turn) -> Result<Reply>;
    /// What the player wrote to stderr in the last turn.
    fn turn_stderr(&self) -> String;
    /// Ends the game, and returns the end of the player's stderr.
    fn finish(&mut self) -> String;
}

struct BuiltIn<'a> {
    flags: &'a str,
    agent: Agent<'a>,
    last: Option<(Decision<'a>, Instant)>,
}

impl Player for BuiltIn<'_> {
    fn name(&self) -> String {
        format!("blockout {}", self.flags)
    }

    fn start(&mut self) -> Result<()> {
        self.agent.new_game();
        Ok(())
    }

    fn answer(&mut self, turn: Turn) -> Result<Reply> {
        let start = Instant::now();
        let (decision, _) = self.last.insert((self.agent.decide(turn, &start), start));
        Ok(Reply::Move(decision.mv))
    }

    fn turn_stderr(&self) -> String {
        self.last
            .as_ref()
            .map_or(String::new(), |(decision, start)| summary(decision, start.elapsed()))
    }

    fn finish(&mut self) -> String {
        String::new()
    }
}
