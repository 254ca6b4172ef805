//! `tune`, for our weights and for the parameters of any bot.

mod bot;
mod bot_report;
mod bot_start;
mod flags;
mod weights;

pub use flags::Arguments;

use crate::lab::cli::shared::learning::LearningRun;
use crate::lab::cli::shared::Typed;
use anyhow::Result;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(120);

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        match &self.own.bot {
            Some(command) => {
                bot::tune(&self, command, self.learning_run(typed, "params.txt", "values"))
            }
            None => weights::tune(&self, self.learning_run(typed, "tuned.txt", "weights")),
        }
    }

    fn learning_run(
        &self,
        typed: Typed,
        default_output: &'static str,
        noun: &'static str,
    ) -> LearningRun<'_> {
        let output = self.output.as_deref().unwrap_or(Path::new(default_output));
        let has_budget = self.time.is_some() || self.generations.is_some();
        let time = if has_budget { self.time } else { Some(DEFAULT_TIME) };
        LearningRun { flags: &self.learning, typed, time, output, noun }
    }
}
