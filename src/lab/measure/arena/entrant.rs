//! Who plays in the arena: a player in this process, or a command.

use super::contestant::{Contestant, Reply, TimeLimits};
use super::name;
use super::referee::Loss;
use crate::bot::belief::Memory;
use crate::bot::clock::Limit;
use crate::bot::player::Player;
use crate::bot::settings::Settings;
use crate::game::Turn;
use crate::lab::common::monitor::Monitor;
use anyhow::Result;
use std::sync::Arc;
use std::time::Instant;

/// Makes a contestant for each thread.
#[derive(Clone)]
pub struct Entrant<'a> {
    /// The arena's flags that choose this player, as a shell takes them.
    pub flags: String,
    /// What replays, pages and scores call it. It holds nothing private.
    pub name: String,
    /// `None` for a player in this process.
    pub command: Option<String>,
    /// `None` unless the player is our own bot.
    pub settings: Option<Settings>,
    make: Arc<dyn Fn() -> Box<dyn Contestant> + Send + Sync + 'a>,
}

impl<'a> Entrant<'a> {
    pub fn in_process<P: Player + 'static>(make: impl Fn() -> P + Send + Sync + 'a) -> Self {
        let make = move || InProcess::boxed(make(), None);
        Self {
            flags: String::new(),
            name: String::new(),
            command: None,
            settings: None,
            make: Arc::new(make),
        }
    }

    /// Our bot cannot be stopped, but a late answer loses all the same.
    pub fn built_in(flags: String, settings: Settings, limits: Option<TimeLimits>) -> Self {
        let name = name::of_our_bot(&flags);
        let own = settings.clone();
        let make = move || InProcess::boxed(own.clone().into_agent(), limits);
        Self { flags, name, command: None, settings: Some(settings), make: Arc::new(make) }
    }

    /// Our bot, for a measurement that nobody repeats from the command line.
    pub fn ours(settings: Settings) -> Self {
        Self::built_in(String::new(), settings, None)
    }

    #[cfg(unix)]
    pub fn command(flags: String, command: String, limits: TimeLimits) -> Result<Self> {
        use super::external::{External, Program};
        let program =
            Arc::new(Program { command: command.clone(), limits, ignores_the_end: false.into() });
        let make = move || Box::new(External::new(program.clone())) as _;
        Ok(Self {
            flags,
            name: name::of_command(&command),
            command: Some(command),
            settings: None,
            make: Arc::new(make),
        })
    }

    #[cfg(not(unix))]
    pub fn command(_: String, _: String, _: TimeLimits) -> Result<Self> {
        anyhow::bail!("--bot needs Linux, macOS or WSL")
    }

    /// Whether it plays in this process and, as far as we know, looks no block ahead.
    pub fn is_greedy(&self) -> bool {
        let looks_ahead = self.settings.as_ref().is_some_and(|own| own.limit != Limit::Depth(0));
        self.command.is_none() && !looks_ahead
    }

    pub fn contestant(&self) -> Box<dyn Contestant> {
        (self.make)()
    }
}

struct InProcess<P> {
    player: P,
    limits: Option<TimeLimits>,
    turns_played: u64,
}

impl<P: Player + 'static> InProcess<P> {
    fn boxed(player: P, limits: Option<TimeLimits>) -> Box<dyn Contestant> {
        Box::new(Self { player, limits, turns_played: 0 })
    }
}

impl<P: Player> Contestant for InProcess<P> {
    fn start_game(&mut self) -> Result<()> {
        self.turns_played = 0;
        if let Some(memory) = self.player.memory() {
            *memory = Memory::default();
        }
        Ok(())
    }

    fn answer(&mut self, turn: Turn, _: &dyn Monitor) -> Result<Option<Reply>> {
        let start = Instant::now();
        let mv = self.player.choose(turn, start);
        let limit = self.limits.map(|limits| limits.after_turns(self.turns_played));
        self.turns_played += 1;
        match limit {
            Some(limit) if start.elapsed() > limit => {
                let detail = format!("no answer within {} ms", limit.as_millis());
                Ok(Some(Reply::Failed(Loss::Timeout, detail)))
            }
            _ => Ok(Some(mv.into())),
        }
    }

    fn recall(&mut self, turn: Turn) {
        self.player.choose(turn, Instant::now());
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
