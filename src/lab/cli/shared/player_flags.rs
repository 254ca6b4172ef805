//! The flags that describe one player: our bot, or a user's own, and its time limits.

use super::terminal::{note, Notes};
use super::typed::spell;
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::NetworkFile;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::lab::common::files::upload;
use crate::lab::common::text::listed;
use crate::lab::measure::arena::referee::{FIRST_TURN_LIMIT, TURN_LIMIT};
use crate::lab::measure::arena::{name, Case, Entrant, TimeLimits};
use crate::lab::parameters::{check_reach, Parameters, UserBot};
use anyhow::{ensure, Context, Result};
use clap::{value_parser, Args, ValueEnum};
use std::path::PathBuf;
use std::time::Duration;

/// What the tools play at, unless told otherwise.
pub const GREEDY: Limit = Limit::Depth(0);

/// Enough for a profiler to write its file.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Eval {
    Heuristic,
    Network,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct BotFlags {
    /// Our bot thinks for up to N milliseconds a turn
    #[arg(
        long,
        hide_short_help = true,
        value_name = "N",
        conflicts_with = "depth",
        value_parser = value_parser!(u64).range(..=3_600_000)
    )]
    pub time_ms: Option<u64>,
    /// Our bot looks N blocks ahead, whatever the clock says, so games repeat exactly
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=6))]
    pub depth: Option<u8>,
    /// Our bot plays as the upload does: it looks further ahead the greater the danger, and games
    /// repeat exactly
    #[arg(long, conflicts_with_all = ["time_ms", "depth"])]
    pub as_uploaded: bool,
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
    /// Each flag by itself. A conflict with their group would name those that were not typed too.
    pub(super) fn ids() -> Vec<clap::Id> {
        let command = Self::augment_args(clap::Command::default());
        command.get_arguments().map(|flag| flag.get_id().clone()).collect()
    }

    /// Whether a flag says how far to look ahead.
    pub fn has_limit(&self) -> bool {
        self.as_uploaded || self.depth.is_some() || self.time_ms.is_some()
    }

    fn limit(&self, default: Limit) -> Limit {
        match (self.time_ms, self.depth) {
            (Some(ms), _) => Limit::Time(Duration::from_millis(ms)),
            (None, Some(depth)) => Limit::Depth(depth.into()),
            (None, None) if self.as_uploaded => Limit::AS_UPLOADED,
            (None, None) => default,
        }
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

    /// Says so if the network is asked for by a flag, and would not play in some of the cases.
    pub(super) fn note_uncovered(&self, settings: &Settings, cases: &[Case]) {
        if self.network.is_none() && self.eval != Some(Eval::Network) {
            return;
        }
        let mut uncovered = Vec::new();
        for case in Case::kinds(cases.to_vec()) {
            if settings.network(case.size, Some(&case.set)).is_none() {
                uncovered.push(case.to_string());
            }
        }
        if !uncovered.is_empty() {
            let cases = listed(&uncovered);
            note(format!("The network does not cover {cases}, so the heuristic plays there."));
        }
    }

    /// The flags as one would type them.
    pub(super) fn spelled(&self) -> String {
        let mut flags = match self.limit(GREEDY) {
            Limit::Time(time) => format!("--time-ms {}", time.as_millis()),
            Limit::Depth(depth) => format!("--depth {depth}"),
            Limit::Work(_) => "--as-uploaded".into(),
        };
        if self.eval == Some(Eval::Heuristic) {
            flags += " --eval heuristic";
        }
        for (flag, path) in [("weights", &self.weights), ("network", &self.network)] {
            if let Some(path) = path {
                flags += &spell(flag, &path.to_string_lossy());
            }
        }
        if self.portable {
            flags += " --portable";
        }
        flags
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
        let Some(path) = &self.params else { return Ok(None) };
        Ok(Some(Parameters::read(path)?))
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
        let command = parameters.unwrap_or_default().in_command(bot);
        let flags = flags.trim_start().to_owned() + &timeouts.spelled();
        let mut entrant = Entrant::command(flags, command, timeouts.limits())?;
        entrant.name = name;
        Ok(Some(entrant))
    }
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

    pub(super) fn are_given(&self) -> bool {
        self.timeout_ms.is_some() || self.first_timeout_ms.is_some()
    }

    /// The flags as one would type them, each after a space, if any is given.
    pub(super) fn spelled(&self) -> String {
        if !self.are_given() {
            return String::new();
        }
        let TimeLimits { first_turn, later_turns, .. } = self.limits();
        format!(
            " --timeout-ms {} --first-timeout-ms {}",
            later_turns.as_millis(),
            first_turn.as_millis()
        )
    }
}
