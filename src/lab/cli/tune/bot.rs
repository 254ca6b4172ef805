//! `tune --bot`.

use super::bot_report::{faults, learned};
use super::bot_start::BotStart;
use super::flags::Arguments;
use crate::lab::cli::paste::command_after_tuning;
use crate::lab::cli::shared::learning::{LearningRun, Parts};
use crate::lab::cli::shared::{loss_text, next_step, train_command, Notes};
use crate::lab::common::text::{printable, rough_time};
use crate::lab::learn::gate::ParametersSubject;
use crate::lab::learn::tune_bot::{BotTuning, FaultAtStart, TooShort};
use crate::lab::measure::grade::NoNetwork;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::UserBot;
use anyhow::{anyhow, Error, Result};
use std::process::ExitCode;

pub fn tune(arguments: &Arguments, command: &str, run: LearningRun) -> Result<ExitCode> {
    let BotStart { parameters, held } = BotStart::of(arguments)?;
    let subject = ParametersSubject {
        bot: UserBot { command: command.into(), parameters, limits: arguments.timeouts.limits() },
        cases: &arguments.cases.kinds()?,
        judge: &JudgeSource::load(None, &Notes)?,
    };
    let seed = arguments.learning.run.seed;
    let tuning = BotTuning { subject, held, generations: arguments.generations, seed };
    let start = &tuning.bot().parameters;
    let ending = run.drive(&tuning, &tuning.subject, |result| {
        let new = match &result.candidate {
            Some(candidate) => candidate.text.parse()?,
            None => start.clone(),
        };
        let details = match &result.state {
            Some(state) => learned(start, &new, &state.profiles) + &faults(&state.faults),
            None => learned(start, &new, &[]),
        };
        let paste = command_after_tuning(command, &new, run.output);
        let best = if result.is_taken() { new } else { tuning.values_in(run.output) };
        let best_command = printable(&best.in_command(command));
        Ok(Parts {
            details,
            next_step: next_step("To write them into a copy of your bot's source file", paste),
            last_lines: format!("\nThe best bot so far:\n{best_command}\n"),
        })
    });
    ending.map_err(|error| explain(error, &run))
}

/// Adds what a user needs in order to get past an error.
fn explain(error: Error, run: &LearningRun) -> Error {
    let message = if let Some(FaultAtStart { command, fault }) = error.downcast_ref() {
        loss_text(&error, fault, Some(command))
    } else if let Some(TooShort { needed, .. }) = error.downcast_ref() {
        let longer = run.typed.clone().with("time", rough_time(*needed));
        format!("{error}{}", next_step("This can", longer))
    } else if let Some(NoNetwork(case)) = error.downcast_ref() {
        format!("{error}{}", next_step("To train one first", train_command(case)))
    } else {
        return error;
    };
    anyhow!("{}", message.trim_end())
}
