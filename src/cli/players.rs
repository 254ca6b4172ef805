//! The flags that choose who plays.

use super::terminal::note;
use crate::arena::referee::{FIRST_TURN_LIMIT, TURN_LIMIT};
use crate::arena::{Entrant, TimeLimits};
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::files;
use crate::text::shell_word;
use anyhow::{anyhow, ensure, Context, Result};
use clap::{value_parser, Args, Parser, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;

/// What the tools play at, unless told otherwise.
pub const GREEDY: Limit = Limit::Depth(0);
/// Each player has a letter.
const MAX_OPPONENTS: usize = 25;
/// Enough for a profiler to write its file.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Eval {
    Heuristic,
    Network,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct BotFlags {
    /// Think for up to N milliseconds a turn, and a tenth of that in a safe pit [play's default: 100]
    #[arg(long, value_name = "N", conflicts_with = "depth", value_parser = value_parser!(u64).range(..=3_600_000))]
    pub time_ms: Option<u64>,
    /// Look up to N unknown blocks ahead instead of using the clock, so that games repeat exactly; 0 is greedy
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=6))]
    pub depth: Option<u8>,
    /// The evaluator [default: network, wherever it is trained]
    #[arg(long, ignore_case = true)]
    pub eval: Option<Eval>,
    /// The heuristic's weights, instead of the shipped ones
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// A network from `train`, instead of the shipped one
    #[arg(long, value_name = "FILE")]
    pub network: Option<PathBuf>,
    /// Use the portable code even if the processor has AVX2
    #[arg(long)]
    pub portable: bool,
}

impl BotFlags {
    fn limit(&self, default: Limit) -> Limit {
        let time = self.time_ms.map(|ms| Limit::Time(Duration::from_millis(ms)));
        time.or(self.depth.map(|depth| Limit::Depth(depth.into()))).unwrap_or(default)
    }

    pub fn settings(&self, default: Limit) -> Result<Settings> {
        let has_network = self.eval != Some(Eval::Heuristic);
        ensure!(
            has_network || self.network.is_none(),
            "--eval heuristic plays without the --network; drop one of them"
        );
        Ok(Settings {
            weights: files::read_weights(self.weights.as_deref())?,
            network: if has_network {
                files::read_network(self.network.as_deref())?
            } else {
                NetworkFile::default()
            },
            limit: self.limit(default),
            isa: if self.portable { Isa::Portable } else { Isa::detect() },
        })
    }

    /// The flags as one would type them.
    fn spelled(&self) -> String {
        let mut flags = match self.limit(GREEDY) {
            Limit::Time(time) => format!("--time-ms {}", time.as_millis()),
            Limit::Depth(depth) => format!("--depth {depth}"),
        };
        if self.eval == Some(Eval::Heuristic) {
            flags += " --eval heuristic";
        }
        for (flag, path) in [("--weights", &self.weights), ("--network", &self.network)] {
            if let Some(path) = path {
                flags += &spell(flag, &path.to_string_lossy());
            }
        }
        flags + if self.portable { " --portable" } else { "" }
    }
}

/// A flag and its value, after a space. A value that looks like a flag has to be joined to its own.
pub fn spell(flag: &str, value: &str) -> String {
    format!(" {flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_word(value))
}

#[derive(Args, Clone)]
struct PlayerFlags {
    /// Play with this shell command instead of the built-in bot
    #[arg(long, value_name = "COMMAND", conflicts_with = "BotFlags")]
    bot: Option<String>,
    #[command(flatten)]
    built_in: BotFlags,
}

#[derive(Parser)]
#[command(name = "--against", no_binary_name = true, disable_help_flag = true)]
struct Against {
    #[command(flatten)]
    player: PlayerFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Players")]
pub struct Players {
    #[command(flatten)]
    first: PlayerFlags,
    /// Compare with another player: a command, or our bot's flags, of which it inherits --eval and
    /// --depth or --time-ms. May be given several times
    #[arg(long, value_name = "PLAYER", allow_hyphen_values = true)]
    pub against: Vec<String>,
    #[command(flatten)]
    timeouts: Timeouts,
}

#[derive(Args)]
pub struct Timeouts {
    /// The time allowed for a turn, in milliseconds [default: 150, or no limit at a fixed --depth]
    #[arg(long, value_name = "N")]
    timeout_ms: Option<u32>,
    /// The same for the first turn [default: 1000, or --timeout-ms if that is more]
    #[arg(long, value_name = "N")]
    first_timeout_ms: Option<u32>,
}

impl Timeouts {
    pub fn limits(&self) -> TimeLimits {
        let duration = |ms: u32| Duration::from_millis(ms.into());
        let later_turns = self.timeout_ms.map_or(TURN_LIMIT, duration);
        let first_turn = self.first_timeout_ms.map_or(later_turns.max(FIRST_TURN_LIMIT), duration);
        TimeLimits { first_turn, later_turns, exit: TIME_TO_EXIT }
    }

    /// The flags as one would type them, each after a space, if any is given.
    pub fn spelled(&self) -> String {
        let TimeLimits { first_turn, later_turns, .. } = self.limits();
        match self.timeout_ms.or(self.first_timeout_ms) {
            Some(_) => format!(
                " --timeout-ms {} --first-timeout-ms {}",
                later_turns.as_millis(),
                first_turn.as_millis()
            ),
            None => String::new(),
        }
    }
}

impl Players {
    pub fn entrants(&self) -> Result<Vec<Entrant<'static>>> {
        self.all()?.iter().map(|player| self.entrant(player)).collect()
    }

    /// For each player, a bot with a network: its own, or else the shipped one.
    pub fn guides(&self) -> Result<Vec<Settings>> {
        self.all()?
            .into_iter()
            .map(|player| BotFlags { eval: None, ..player.built_in }.settings(GREEDY))
            .collect()
    }

    /// Call it once the threads are set up.
    pub fn warn_of_crowding(&self) -> Result<()> {
        let threads = rayon::current_num_threads();
        let cores = std::thread::available_parallelism().map_or(threads, usize::from);
        let is_timed =
            |player: &PlayerFlags| player.bot.is_some() || player.built_in.time_ms.is_some();
        if threads > cores && self.all()?.iter().any(is_timed) {
            note(format!(
                "warning: {threads} bots at once share {cores} cores, which slows them and can cause timeouts; \
                 use --threads {cores} or fewer"
            ));
        }
        Ok(())
    }

    fn all(&self) -> Result<Vec<PlayerFlags>> {
        ensure!(
            self.against.len() <= MAX_OPPONENTS,
            "--against may be given up to {MAX_OPPONENTS} times"
        );
        let mut players = vec![self.first.clone()];
        for flags in &self.against {
            players.push(self.opponent(flags).context("--against")?);
        }
        Ok(players)
    }

    fn opponent(&self, flags: &str) -> Result<PlayerFlags> {
        if flags.trim_start().starts_with(|it| it != '-') {
            return Ok(PlayerFlags { bot: Some(flags.into()), built_in: BotFlags::default() });
        }
        let parsed = Against::try_parse_from(shlex::split(flags).context("a quote is not closed")?);
        let mut player = parsed
            .map_err(|error| {
                anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end())
            })?
            .player;
        let first = &self.first.built_in;
        let own = &mut player.built_in;
        if own.depth.is_none() && own.time_ms.is_none() {
            own.depth = first.depth;
            own.time_ms = first.time_ms;
        }
        if own.network.is_none() {
            own.eval = own.eval.or(first.eval);
        }
        Ok(player)
    }

    fn entrant(&self, PlayerFlags { bot, built_in }: &PlayerFlags) -> Result<Entrant<'static>> {
        let limits = self.timeouts.limits();
        let timeouts = self.timeouts.spelled();
        if let Some(command) = bot {
            let flags = spell("--bot", command).trim_start().to_owned() + &timeouts;
            return Entrant::command(flags, command.clone(), limits);
        }
        let settings = built_in.settings(GREEDY)?;
        // A fixed depth has no clock to keep. Beside a command, the limits are meant for that alone.
        let has_limits = built_in.time_ms.is_some()
            || !timeouts.is_empty() && self.all()?.iter().all(|player| player.bot.is_none());
        let flags = built_in.spelled() + if has_limits { &timeouts } else { "" };
        Ok(Entrant::built_in(flags, settings, has_limits.then_some(limits)))
    }
}
