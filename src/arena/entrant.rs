//! Who plays in the arena: a player in this process, or a command.

use super::referee::{self, Landing, Loss};
use crate::bot::belief::Memory;
use crate::bot::player::Player;
use crate::game::{quote, Block, Game, Move, Turn};
use crate::monitor::Monitor;
use anyhow::Result;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct TimeLimits {
    pub first_turn: Duration,
    pub later_turns: Duration,
}

impl TimeLimits {
    pub fn of_turn(self, has_played: bool) -> Duration {
        if has_played {
            self.later_turns
        } else {
            self.first_turn
        }
    }
}

/// Makes a contestant for each thread.
pub struct Entrant<'a> {
    /// The arena's flags that choose this player, as a shell takes them.
    pub flags: String,
    /// What a replay calls it.
    pub name: String,
    /// `None` for a player in this process.
    pub command: Option<String>,
    make: Box<dyn Fn() -> Box<dyn Contestant> + Sync + 'a>,
}

impl<'a> Entrant<'a> {
    pub fn in_process<P: Player + 'static>(
        flags: String,
        make: impl Fn() -> P + Sync + 'a,
    ) -> Self {
        Self::timed(flags, None, make)
    }

    /// A player in this process cannot be stopped, but a late answer loses all the same.
    pub fn timed<P: Player + 'static>(
        flags: String,
        limits: Option<TimeLimits>,
        make: impl Fn() -> P + Sync + 'a,
    ) -> Self {
        let name = format!("blockout {flags}");
        let make = move || Box::new(InProcess { player: make(), limits, has_played: false }) as _;
        Self { flags, name, command: None, make: Box::new(make) }
    }

    #[cfg(unix)]
    pub fn command(flags: String, command: String, limits: TimeLimits) -> Result<Self> {
        let name = command.clone();
        let own = command.clone();
        let make = move || Box::new(super::external::External::new(own.clone(), limits)) as _;
        Ok(Self { flags, name, command: Some(command), make: Box::new(make) })
    }

    #[cfg(not(unix))]
    pub fn command(_: String, _: String, _: TimeLimits) -> Result<Self> {
        anyhow::bail!("--bot needs Linux, macOS or WSL")
    }

    pub fn contestant(&self) -> Box<dyn Contestant> {
        (self.make)()
    }
}

/// A player as the referee sees it: it may also crash, hang or answer nonsense.
pub trait Contestant {
    fn start_game(&mut self) -> Result<()>;

    /// `None` if the monitor stopped the wait. An error ends the whole run, not just the game.
    fn answer(&mut self, turn: Turn, monitor: &dyn Monitor) -> Result<Option<Reply>>;

    /// What it wrote to stderr in the last turn.
    fn turn_stderr(&self) -> String;

    /// Ends the game, and returns the end of its stderr.
    fn end_game(&mut self) -> String {
        String::new()
    }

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

/// A loss by a bot's own fault: a crash, a timeout or an illegal answer.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Fault {
    pub turn: u64,
    pub cause: Loss,
    pub detail: String,
    pub stderr: String,
    /// What the bot was sent in that turn.
    pub input: String,
}

impl Fault {
    pub fn new(turn: u64, cause: Loss, reply: &Reply, input: Turn, stderr: String) -> Self {
        Self { turn, cause, detail: reply.detail(), stderr, input: input.to_string() }
    }
}

struct InProcess<P> {
    player: P,
    limits: Option<TimeLimits>,
    has_played: bool,
}

impl<P: Player> Contestant for InProcess<P> {
    fn start_game(&mut self) -> Result<()> {
        self.has_played = false;
        if let Some(memory) = self.player.memory() {
            *memory = Memory::default();
        }
        Ok(())
    }

    fn answer(&mut self, turn: Turn, _: &dyn Monitor) -> Result<Option<Reply>> {
        let start = Instant::now();
        let mv = self.player.choose(turn, start);
        let limit = self.limits.map(|limits| limits.of_turn(self.has_played));
        self.has_played = true;
        Ok(Some(match limit.filter(|&limit| start.elapsed() > limit) {
            Some(limit) => {
                Reply::Failed(Loss::Timeout, format!("no answer within {} ms", limit.as_millis()))
            }
            None => mv.into(),
        }))
    }

    fn depth(&self) -> Option<usize> {
        self.player.depth()
    }

    fn turn_stderr(&self) -> String {
        self.player.comment().unwrap_or_default()
    }

    fn memory(&mut self) -> Option<&mut Memory> {
        self.player.memory()
    }
}
