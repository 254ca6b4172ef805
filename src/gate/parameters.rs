//! What a bot's new parameters must show: a smaller mean error of its moves, over all its cases.

use super::check::{Aim, Check};
use super::ruling::Subject;
use crate::arena::{Case, Entrant, TimeLimits};
use crate::bot::settings::Settings;
use crate::parameters::Parameters;
use anyhow::Result;
use std::time::Duration;

/// A user's bot, with the values that a run begins with.
pub struct ParametersSubject<'a> {
    pub command: String,
    pub start: Parameters,
    pub limits: TimeLimits,
    pub cases: &'a [Case],
    pub judge: &'a Settings,
}

impl ParametersSubject<'_> {
    /// It is started so often that it gets no time to end by itself.
    pub fn entrant(&self, parameters: &Parameters) -> Result<Entrant<'static>> {
        let limits = TimeLimits { exit: Duration::ZERO, ..self.limits };
        Entrant::command(String::new(), parameters.in_command(&self.command), limits)
    }
}

impl Subject for ParametersSubject<'_> {
    type Content = Parameters;

    fn read(&self, text: &str) -> Result<Parameters> {
        Ok(self.start.overlaid(&text.parse()?))
    }

    fn start(&self) -> &Parameters {
        &self.start
    }

    fn checks(&self, candidate: &Parameters, rival: &Parameters) -> Result<Vec<Check>> {
        let entrants = [self.entrant(candidate)?, self.entrant(rival)?];
        if entrants[0].command == entrants[1].command {
            return Ok(Vec::new());
        }
        Ok(vec![Check {
            aim: Aim::Gain,
            player: "Your bot",
            cases: self.cases.to_vec(),
            is_graded: true,
            entrants,
        }])
    }

    fn judge(&self) -> &Settings {
        self.judge
    }
}
