//! The flags that choose who plays.

use super::terminal::{note, Notes};
use super::typed::spell;
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::lab::common::files::upload;
use crate::lab::common::text::printable;
use crate::lab::measure::arena::referee::{FIRST_TURN_LIMIT, TURN_LIMIT};
use crate::lab::measure::arena::{letter, name, Case, Entrant, TimeLimits};
use crate::lab::parameters::{check_reach, Parameters, UserBot};
use anyhow::{anyhow, ensure, Context, Result};
use clap::{value_parser, Args, Parser, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;

/// What the tools play at, unless told otherwise.
pub const GREEDY: Limit = Limit::Depth(0);
/// Each player has a letter.
const MAX_OPPONENTS: usize = 25;
const MAX_NAME: usize = 40;
/// Enough for a profiler to write its file.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Eval {
    Heuristic,
    Network,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct BotFlags {
    /// Our bot thinks for up to N milliseconds a turn, as the upload does with 100
    #[arg(long, hide_short_help = true, value_name = "N", conflicts_with = "depth", value_parser = value_parser!(u64).range(..=3_600_000))]
    pub time_ms: Option<u64>,
    /// Our bot looks N blocks ahead, whatever the clock says, so games repeat exactly
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=6))]
    pub depth: Option<u8>,
    /// What our bot plays by [default: the network, wherever it is trained]
    #[arg(long, ignore_case = true)]
    pub eval: Option<Eval>,
    /// The heuristic's weights, or `shipped` [default: weights/heuristic.txt if it is there]
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// A network, or `shipped` [default: weights/network.txt if it is there]
    #[arg(long, hide_short_help = true, value_name = "FILE")]
    pub network: Option<PathBuf>,
    /// Use the portable code even if the processor has AVX2
    #[arg(long, hide_short_help = true)]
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
            weights: upload::weights(self.weights.as_deref(), &Notes)?.weights,
            network: if has_network {
                upload::network(self.network.as_deref(), &Notes)?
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
        for (flag, path) in [("weights", &self.weights), ("network", &self.network)] {
            if let Some(path) = path {
                flags += &spell(flag, &path.to_string_lossy());
            }
        }
        flags + if self.portable { " --portable" } else { "" }
    }
}

#[derive(Args, Clone, Default)]
pub struct OwnBot {
    /// Your own bot: a shell command that reads turns and prints answers
    #[arg(long, value_name = "COMMAND")]
    pub bot: Option<String>,
    /// Give that bot the parameters in this file, as `tune` writes it
    #[arg(long, value_name = "FILE")]
    pub params: Option<PathBuf>,
}

impl OwnBot {
    pub fn parameters(&self) -> Result<Option<Parameters>> {
        ensure!(
            self.bot.is_some() || self.params.is_none(),
            "--params is for a --bot; our own bot takes --weights"
        );
        self.params.as_deref().map(Parameters::read).transpose()
    }

    /// Makes sure that the bot reads the parameters that it is given.
    pub fn check(&self, timeouts: &Timeouts, cases: &[Case]) -> Result<()> {
        let (Some(command), Some(path)) = (self.bot.clone(), &self.params) else { return Ok(()) };
        let bot =
            UserBot { command, parameters: Parameters::read(path)?, limits: timeouts.limits() };
        check_reach(&bot, cases, &Notes).with_context(|| path.display().to_string())
    }

    pub fn entrant(&self, timeouts: &Timeouts) -> Result<Option<Entrant<'static>>> {
        let parameters = self.parameters()?;
        let Some(bot) = &self.bot else { return Ok(None) };
        let mut flags = spell("bot", bot);
        let mut name = name::of_command(bot);
        if let Some(path) = &self.params {
            flags += &spell("params", &path.to_string_lossy());
            name += &format!(" with {}", path.file_name().unwrap_or_default().display());
        }
        let command = parameters.map_or(bot.clone(), |it| it.in_command(bot));
        let mut entrant = Entrant::command(
            flags.trim_start().to_owned() + &timeouts.spelled(),
            command,
            timeouts.limits(),
        )?;
        entrant.name = name;
        Ok(Some(entrant))
    }
}

#[derive(Args, Clone, Default)]
#[command(mut_arg("bot", |it| it.conflicts_with("BotFlags")))]
struct PlayerFlags {
    #[command(flatten)]
    own: OwnBot,
    /// What to call the player in replays, pages and scores
    #[arg(long = "name", id = "player_name", value_name = "NAME", hide_short_help = true, value_parser = plain_name)]
    name: Option<String>,
    #[command(flatten)]
    built_in: BotFlags,
}

pub fn plain_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    let is_plain = (1..=MAX_NAME).contains(&name.chars().count())
        && printable(name) == name
        && !name.contains('\n');
    is_plain.then(|| name.into()).ok_or(format!("a name has 1 to {MAX_NAME} printable characters"))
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
    /// Compare with another player: a command, or flags such as "--eval heuristic"
    ///
    /// It inherits --eval and --depth or --time-ms, and with only --params it inherits --bot. May be
    /// given several times.
    #[arg(long, value_name = "PLAYER", allow_hyphen_values = true)]
    pub against: Vec<String>,
    #[command(flatten)]
    timeouts: Timeouts,
}

#[derive(Args)]
pub struct Timeouts {
    /// The time allowed for a turn, in milliseconds [default: 150, or no limit at a fixed --depth]
    #[arg(long, value_name = "N", hide_short_help = true)]
    timeout_ms: Option<u32>,
    /// The time allowed for the first turn [default: 1000, or --timeout-ms if that is more]
    #[arg(long, value_name = "N", hide_short_help = true)]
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
    fn spelled(&self) -> String {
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
        let mut entrants = Vec::new();
        for player in self.all()? {
            let mut entrant = self.entrant(&player)?;
            entrant.name = player.name.unwrap_or(entrant.name);
            entrants.push(entrant);
        }
        name::tell_apart(entrants.iter_mut().map(|entrant| &mut entrant.name));
        Ok(entrants)
    }

    /// Whether any flag chooses a player.
    pub fn is_given(&self) -> bool {
        self.first.own.bot.is_some()
            || self.first.own.params.is_some()
            || self.first.built_in != BotFlags::default()
    }

    /// Looks for what would spoil a measurement of some cases. Call it once the threads are set up.
    pub fn check(&self, cases: &[Case]) -> Result<()> {
        for player in self.all()? {
            player.own.check(&self.timeouts, cases)?;
        }
        self.warn_of_crowding()
    }

    fn warn_of_crowding(&self) -> Result<()> {
        let threads = rayon::current_num_threads();
        let cores = std::thread::available_parallelism().map_or(threads, usize::from);
        let is_timed =
            |player: &PlayerFlags| player.own.bot.is_some() || player.built_in.time_ms.is_some();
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
            let own = OwnBot { bot: Some(flags.into()), params: None };
            return Ok(PlayerFlags { own, ..PlayerFlags::default() });
        }
        let parsed = Against::try_parse_from(shlex::split(flags).context("a quote is not closed")?);
        let mut player = parsed
            .map_err(|error| {
                anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end())
            })?
            .player;
        if player.own.params.is_some() && player.own.bot.is_none() {
            player.own.bot = self.first.own.bot.clone();
        }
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

    fn entrant(&self, PlayerFlags { own, built_in, .. }: &PlayerFlags) -> Result<Entrant<'static>> {
        if let Some(entrant) = own.entrant(&self.timeouts)? {
            return Ok(entrant);
        }
        let timeouts = self.timeouts.spelled();
        // A fixed depth has no clock to keep. Beside a command, the limits are meant for that alone.
        let has_limits = built_in.time_ms.is_some()
            || !timeouts.is_empty() && self.all()?.iter().all(|player| player.own.bot.is_none());
        let flags = built_in.spelled() + if has_limits { &timeouts } else { "" };
        Ok(Entrant::built_in(
            flags,
            built_in.settings(GREEDY)?,
            has_limits.then_some(self.timeouts.limits()),
        ))
    }
}

/// Who the letters of a report stand for.
pub fn letters(entrants: &[Entrant]) -> String {
    entrants
        .iter()
        .enumerate()
        .map(|(index, it)| format!("{}: {}\n", letter(index), printable(&it.name)))
        .collect()
}
