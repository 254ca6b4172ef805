//! `tune`, for our weights and for the parameters of any bot.

mod bot;
mod flags;
mod weights;

pub use flags::Arguments;

use crate::lab::cli::shared::learning::Run;
use crate::lab::cli::shared::Typed;
use anyhow::Result;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(120);

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let (default, noun) = if self.own.bot.is_some() {
            ("params.txt", "values")
        } else {
            ("tuned.txt", "weights")
        };
        let output = self.output.as_deref().unwrap_or(Path::new(default));
        let time = self.time.or(self.generations.is_none().then_some(DEFAULT_TIME));
        let run = Run { flags: &self.learning, typed, time, output, noun };
        match &self.own.bot {
            Some(command) => bot::tune(&self, command, run),
            None => weights::tune(&self, run),
        }
    }
}
