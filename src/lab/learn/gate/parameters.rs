//! What a bot's new parameters must show: that it lasts longer, over all its cases.

use super::check::{Aim, Check};
use super::ruling::Subject;
use crate::lab::measure::arena::Case;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::{Parameters, UserBot};
use anyhow::{anyhow, Result};

pub struct ParametersSubject<'a> {
    /// With the values that the run begins with.
    pub bot: UserBot,
    pub cases: &'a [Case],
    pub judge: &'a JudgeSource,
}

impl Subject for ParametersSubject<'_> {
    type Content = Parameters;

    fn read(&self, text: &str) -> Result<Parameters> {
        self.bot.parameters.overlaid(&text.parse()?).map_err(|cause| anyhow!(cause))
    }

    fn start(&self) -> &Parameters {
        &self.bot.parameters
    }

    fn checks(&self, candidate: &Parameters, rival: &Parameters) -> Result<Vec<Check>> {
        let new = self.bot.entrant(candidate)?;
        let old = self.bot.entrant(rival)?;
        if new.command == old.command {
            return Ok(Vec::new());
        }
        Ok(vec![Check {
            aim: Aim::Gain,
            player: "Your bot",
            cases: self.cases.to_vec(),
            entrants: [new, old],
        }])
    }

    fn judge(&self) -> &JudgeSource {
        self.judge
    }
}
