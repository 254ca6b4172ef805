//! A first look at a bot: whether it plays at all, how fast, and which bot it is.

use crate::lab::common::monitor::{Monitor, Silent};
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, Fault, Likeness, Sources, Transcript};
use crate::lab::parameters::{Parameters, UserBot};
use anyhow::{bail, Result};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

/// How many turns show a bot's pace. Checkpoints store a checksum of their answers.
const TURNS: usize = 13;

/// The bot lost by its own fault, with the values that it starts from.
#[derive(Debug, thiserror::Error)]
#[error("the bot fails")]
pub struct FaultAtStart {
    pub command: String,
    pub fault: Fault,
}

impl FaultAtStart {
    pub fn new(bot: &UserBot, fault: Fault) -> Self {
        Self { command: bot.parameters.in_command(&bot.command), fault }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the bot takes {} ms a move, so this --time cannot tune anything", .per_move.as_millis())]
pub struct TooShort {
    pub per_move: Duration,
    pub needed: Duration,
}

pub struct Pace {
    pub per_move: Duration,
    start_up: Duration,
}

impl Pace {
    /// Times a run of one turn and a run of several, which parts the start from the moves.
    pub fn measure(
        bot: &UserBot,
        case: &Case,
        monitor: &dyn Monitor,
    ) -> Result<(Self, Fingerprint)> {
        let sources = Sources::of(&bot.command);
        let began = Instant::now();
        first_turns(bot, &bot.parameters, case, 1, monitor)?;
        let short = began.elapsed();
        let transcript = first_turns(bot, &bot.parameters, case, TURNS, monitor)?;
        let long = began.elapsed() - short;
        // The first start may be slow for a cold cache, so no more than half the run is taken off.
        let per_move = (long - short.min(long / 2)) / (TURNS - 1) as u32;
        let fingerprint = Fingerprint {
            sources: sources.steady(&Sources::of(&bot.command)),
            start: bot.parameters.to_string(),
            answers: transcript.checksum(),
        };
        Ok((Self { per_move, start_up: short.saturating_sub(per_move) }, fingerprint))
    }

    /// How many turns each of `runs` runs of the bot can have within some time, on all threads.
    pub fn turns_within(&self, time: Duration, runs: usize) -> usize {
        let each = time.mul_f64(rayon::current_num_threads() as f64 / runs as f64);
        each.saturating_sub(self.start_up).div_duration_f64(self.per_move) as usize
    }

    /// How long `runs` runs of the bot take on all threads, if each has `turns` turns.
    pub fn time_of(&self, turns: usize, runs: usize) -> Duration {
        let each = self.start_up + self.per_move * turns as u32;
        each.mul_f64(runs as f64 / rayon::current_num_threads() as f64)
    }
}

/// Fails if the bot does. One late answer may be the machine's doing, so it gets a second try.
fn first_turns<'a>(
    bot: &UserBot,
    values: &Parameters,
    case: &'a Case,
    turns: usize,
    monitor: &dyn Monitor,
) -> Result<Transcript<'a>> {
    let record = || Transcript::record(&bot.entrant(values)?, case, &[], turns, monitor);
    let mut transcript = record()?;
    if transcript.fault.as_ref().is_some_and(|fault| fault.cause == Loss::Timeout) {
        transcript = record()?;
    }
    if let Some(fault) = transcript.fault {
        bail!(FaultAtStart::new(bot, fault));
    }
    Ok(transcript)
}

/// What shows that a command still runs the same bot.
#[derive(Serialize, Deserialize)]
pub struct Fingerprint {
    pub sources: Sources,
    /// The text of the run's starting parameters.
    pub start: String,
    /// A checksum of the bot's first answers with those.
    pub answers: u64,
}

impl Fingerprint {
    /// Whether a command still runs this bot. One that never answers alike is known by its files.
    pub fn matches(&self, bot: &UserBot, case: &Case) -> Result<bool> {
        let values = self.start.parse()?;
        let answers = || Ok(Some(first_turns(bot, &values, case, TURNS, &Silent)?.checksum()));
        Ok(self.sources.are_unchanged(&Sources::of(&bot.command))
            && Likeness::of(&self.answers, answers)? != Some(Likeness::Changed))
    }
}
