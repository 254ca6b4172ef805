//! Who plays in the arena: a player in this process, or a command.

use super::contestant::{Contestant, Reply, TimeLimits};
use super::referee::Loss;
use crate::bot::belief::Memory;
use crate::bot::player::Player;
use crate::bot::settings::Settings;
use crate::game::Turn;
use crate::monitor::Monitor;
use anyhow::Result;
use std::time::Instant;

/// The endings of the files that an interpreter is given.
const SCRIPTS: [&str; 14] =
    ["py", "js", "mjs", "ts", "jar", "java", "kt", "rb", "php", "pl", "lua", "sh", "go", "dll"];

/// Makes a contestant for each thread.
pub struct Entrant<'a> {
    /// The arena's flags that choose this player, as a shell takes them.
    pub flags: String,
    /// What a replay calls it.
    pub name: String,
    /// `None` for a player in this process.
    pub command: Option<String>,
    /// Those of our own bot.
    pub settings: Option<Settings>,
    make: Box<dyn Fn() -> Box<dyn Contestant> + Sync + 'a>,
}

impl<'a> Entrant<'a> {
    pub fn in_process<P: Player + 'static>(make: impl Fn() -> P + Sync + 'a) -> Self {
        let make =
            move || Box::new(InProcess { player: make(), limits: None, has_played: false }) as _;
        Self {
            flags: String::new(),
            name: String::new(),
            command: None,
            settings: None,
            make: Box::new(make),
        }
    }

    /// Our bot cannot be stopped, but a late answer loses all the same.
    pub fn built_in(flags: String, settings: Settings, limits: Option<TimeLimits>) -> Self {
        let name = short_name(&format!("blockout {flags}"));
        let own = settings.clone();
        let make = move || {
            Box::new(InProcess { player: own.clone().into_agent(), limits, has_played: false }) as _
        };
        Self { flags, name, command: None, settings: Some(settings), make: Box::new(make) }
    }

    #[cfg(unix)]
    pub fn command(flags: String, command: String, limits: TimeLimits) -> Result<Self> {
        use super::external::{External, Program};
        let program = std::sync::Arc::new(Program {
            command: command.clone(),
            limits,
            ignores_the_end: false.into(),
        });
        let make = move || Box::new(External::new(program.clone())) as _;
        Ok(Self {
            flags,
            name: short_name(&command),
            command: Some(command),
            settings: None,
            make: Box::new(make),
        })
    }

    #[cfg(not(unix))]
    pub fn command(_: String, _: String, _: TimeLimits) -> Result<Self> {
        anyhow::bail!("--bot needs Linux, macOS or WSL")
    }

    pub fn contestant(&self) -> Box<dyn Contestant> {
        (self.make)()
    }
}

/// A command without its folders, variables and arguments, any of which may be private: only its
/// program and its script. Our own bot keeps its flags.
pub fn short_name(command: &str) -> String {
    let words = shlex::split(command).unwrap_or_default();
    let base = |word: &String| word.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    if command.starts_with("blockout --depth ") || command.starts_with("blockout --time-ms ") {
        return words.iter().map(base).collect::<Vec<_>>().join(" ");
    }
    let last_command =
        words.rsplit(|word| word == "&&" || word.ends_with(';')).find(|it| !it.is_empty());
    let is_preamble = |word: &&String| {
        word.contains('=') || word.starts_with('-') || ["env", "exec"].contains(&&word[..])
    };
    let mut words = last_command.unwrap_or_default().iter().skip_while(is_preamble);
    let program = words.next().map_or("a bot".into(), base);
    let is_script = |word: &&String| {
        !word.contains('=') && word.rsplit_once('.').is_some_and(|(_, end)| SCRIPTS.contains(&end))
    };
    words.find(is_script).map_or(program.clone(), |script| format!("{program} {}", base(script)))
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
