//! Finds out whether a bot's parameters reach it, by whether other values change its moves.

use super::parameter::checked_name;
use super::{Parameter, Parameters, UserBot};
use crate::lab::common::files;
use crate::lab::common::monitor::{Monitor, Until};
use crate::lab::measure::arena::{files_in, Case, Transcript};
use anyhow::{bail, Result};
use rayon::prelude::*;
use std::path::PathBuf;
use std::time::Duration;

/// The distances, in steps, at which a parameter is tried until one changes a move.
const TRIED_STEPS: [f64; 6] = [-2.0, 2.0, -16.0, 16.0, -1024.0, 1024.0];
/// The check before a measurement has this many turns, from at most this many of its cases.
const QUICK_TURNS: usize = 48;
const QUICK_CASES: usize = 3;
/// A slow bot gets only as many turns as fit into this time.
const QUICK_TIME: Duration = Duration::from_secs(2);
/// A larger file is not searched for a parameter's name.
const MAX_SOURCE_MIB: u64 = 64;

/// A bot's answers with its own values, to which its answers with other values are held.
pub struct Baseline<'a> {
    bot: &'a UserBot,
    transcripts: Vec<Transcript<'a>>,
    /// How many answers may differ by chance, if the bot plays at random or by the clock.
    noise: usize,
}

/// Checks the parameters that a measurement is about to give to a bot. Any that seem to have no
/// effect are named: in an error if that is certain, and else in a note.
pub fn check_reach(bot: &UserBot, cases: &[Case], monitor: &dyn Monitor) -> Result<()> {
    let mut cases: Vec<&Case> = cases.iter().collect();
    cases.sort_by_key(|case| std::cmp::Reverse(case.blocks.len()));
    cases.truncate(QUICK_CASES);
    let entrant = bot.entrant(&bot.parameters)?;
    let mut transcripts = Vec::new();
    for case in &cases {
        let until = Until::after(Some(QUICK_TIME / cases.len() as u32), monitor);
        let transcript =
            Transcript::record(&entrant, case, &[], QUICK_TURNS / cases.len(), &until)?;
        if transcript.fault.is_some() {
            // The measurement shows the fault.
            return Ok(());
        }
        transcripts.push(transcript);
    }
    let baseline = Baseline::new(bot, transcripts, monitor)?;
    let all: Vec<&Parameter> = bot.parameters.0.iter().collect();
    let ignored = baseline.ignored(&all, monitor)?;
    if ignored.len() == all.len() && !ignored.iter().any(|name| is_mentioned(name, &bot.command)) {
        bail!(no_effect_message(&ignored));
    }
    baseline.note_ignored(&ignored, monitor);
    Ok(())
}

fn no_effect_message(names: &[&str]) -> String {
    format!(
        "the bot's moves do not depend on {}, within the range given. It must read each parameter \
         from the environment variable of that name, or from a {{name}} in its command",
        names.join(", ")
    )
}

/// Whether a name stands in a command, or in a file that the command names.
fn is_mentioned(name: &str, command: &str) -> bool {
    let is_in_file = |path: &PathBuf| {
        let bytes = files::read_bytes(path, MAX_SOURCE_MIB).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(name)
    };
    command.contains(name) || files_in(command).iter().any(is_in_file)
}

impl<'a> Baseline<'a> {
    pub fn new(
        bot: &'a UserBot,
        transcripts: Vec<Transcript<'a>>,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let mut baseline = Self { bot, transcripts, noise: 0 };
        let by_chance = baseline.count_changes(&bot.parameters, usize::MAX, monitor)? as f64;
        baseline.noise = (by_chance + 3.0 * by_chance.sqrt()) as usize;
        Ok(baseline)
    }

    pub fn turns(&self) -> usize {
        self.transcripts.iter().map(Transcript::len).sum()
    }

    /// Whether some values change over `margin` answers more than chance does.
    pub fn differs(
        &self,
        values: &Parameters,
        margin: usize,
        monitor: &dyn Monitor,
    ) -> Result<bool> {
        let enough = self.noise + margin + 1;
        Ok(self.count_changes(values, enough, monitor)? >= enough)
    }

    fn count_changes(
        &self,
        values: &Parameters,
        enough: usize,
        monitor: &dyn Monitor,
    ) -> Result<usize> {
        let entrant = self.bot.entrant(values)?;
        let mut count = 0;
        for transcript in &self.transcripts {
            count += transcript.changes(&entrant, enough - count, monitor)?.turns.len();
        }
        Ok(count)
    }

    /// Refuses to tune parameters none of which has an effect, and names those that have none.
    pub fn require_effect(&self, tuned: &[&Parameter], monitor: &dyn Monitor) -> Result<()> {
        let ignored = self.ignored(tuned, monitor)?;
        if ignored.len() == tuned.len() && !self.is_too_noisy() {
            bail!(no_effect_message(&ignored));
        }
        self.note_ignored(&ignored, monitor);
        Ok(())
    }

    fn note_ignored(&self, names: &[&str], monitor: &dyn Monitor) {
        if !names.is_empty() {
            monitor.note(format!(
                "In {} positions, no value of {} within its range changed a move. It may be misspelled, \
                 or seldom matter.",
                self.turns(),
                names.join(" or ")
            ));
        }
    }

    /// Whether the bot changes too many answers by itself for any parameter's effect to show.
    fn is_too_noisy(&self) -> bool {
        2 * self.noise >= self.turns()
    }

    /// The names of the parameters that change no move.
    fn ignored<'p>(
        &self,
        parameters: &[&'p Parameter],
        monitor: &dyn Monitor,
    ) -> Result<Vec<&'p str>> {
        let are_read = parameters.par_iter().map(|parameter| self.is_read(parameter, monitor));
        let are_read = are_read.collect::<Result<Vec<bool>>>()?;
        let mut ignored = Vec::new();
        for (parameter, is_read) in parameters.iter().zip(are_read) {
            if !is_read && !monitor.should_stop() {
                ignored.push(parameter.name.as_str());
            }
        }
        Ok(ignored)
    }

    /// Fails for a parameter that the bot reads in another letter case.
    fn is_read(&self, parameter: &Parameter, monitor: &dyn Monitor) -> Result<bool> {
        if self.has_effect(parameter, &parameter.name, monitor)? {
            return Ok(true);
        }
        for spelling in [parameter.name.to_lowercase(), parameter.name.to_uppercase()] {
            let is_free =
                self.bot.parameters.find(&spelling).is_none() && checked_name(&spelling).is_ok();
            if is_free && self.has_effect(parameter, &spelling, monitor)? {
                bail!("the bot reads {spelling}, not {}; spell it so", parameter.name);
            }
        }
        Ok(false)
    }

    /// Whether any value of a parameter changes a move, when the bot gets it under `name`.
    fn has_effect(&self, parameter: &Parameter, name: &str, monitor: &dyn Monitor) -> Result<bool> {
        if self.is_too_noisy() {
            return Ok(is_mentioned(name, &self.bot.command));
        }
        for value in parameter.around(&TRIED_STEPS) {
            let renamed = Parameter { name: name.into(), ..parameter.with_value(value) };
            if self.differs(&self.bot.parameters.with(renamed), 0, monitor)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
