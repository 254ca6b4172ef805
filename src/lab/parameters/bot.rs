//! A user's bot that takes parameters.

use super::Parameters;
use crate::lab::measure::arena::{Entrant, TimeLimits};
use anyhow::Result;
use std::time::Duration;

#[derive(Clone)]
pub struct UserBot {
    /// Its shell command, without the values.
    pub command: String,
    /// The values that it has unless it is given others.
    pub parameters: Parameters,
    pub limits: TimeLimits,
}

impl UserBot {
    /// The bot with some values. It is started very often, so it gets no time to end by itself.
    pub fn entrant(&self, values: &Parameters) -> Result<Entrant<'static>> {
        let limits = TimeLimits { exit: Duration::ZERO, ..self.limits };
        Entrant::command(String::new(), values.in_command(&self.command), limits)
    }
}
