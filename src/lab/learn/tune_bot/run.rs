//! A run on a bot's parameters as the driver sees it: the checks, the search, and the profiles.

use super::encoding::Encoding;
use super::pace::{Pace, TooShort};
use super::plateau::{Escape, LineSearch};
use super::search::{ParameterSearch, FIRST_TURNS};
use super::state::BotTuningState;
use super::test_set::TestSet;
use super::{migrate, profile};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::checksum;
use crate::lab::learn::budget;
use crate::lab::learn::evolution::SearchProgress;
use crate::lab::learn::gate::ParametersSubject;
use crate::lab::learn::learner::{Aspect, Identity, ImportedCandidate, Learner, Session};
use crate::lab::measure::arena::Case;
use crate::lab::measure::grade::Sampler;
use crate::lab::parameters::{Parameters, Range, UserBot};
use anyhow::{anyhow, bail, ensure, Result};
use rayon::prelude::*;
use std::path::Path;

/// The fewest generations that a run must have. A slow bot gets fewer moves for each candidate.
const GENERATIONS: usize = 8;
/// A grade from fewer moves than this says nothing.
const FEWEST_TURNS: usize = 20;
/// How many turns before the search are played on one thread alone.
const SERIAL_TURNS: u32 = 60;
/// The share of the time that is kept for the profiles.
const PROFILE_SHARE: f64 = 0.1;
/// They plan to use only this much of it, so that they finish.
const PROFILE_PLAN: f64 = 0.7;
const MOST_PROFILE_TURNS: usize = 2000;

pub struct BotTuning<'a> {
    pub subject: ParametersSubject<'a>,
    /// The parameters that keep their values.
    pub held: Vec<String>,
    pub generations: Option<u64>,
    pub seed: u64,
}

/// The starting values, as a run's identity has them.
pub fn start_aspect(start: &Parameters) -> String {
    let values: Vec<String> = start.0.iter().map(|parameter| parameter.value.to_string()).collect();
    values.join(" ")
}

impl Learner for BotTuning<'_> {
    type State = BotTuningState;
    const FORMAT: &'static str = "blockout-parameters-checkpoint";
    const VERSION: u64 = 2;
    const MEASURE: &'static str = "mean error of a move (lower is better)";

    fn migrate(text: &str) -> Result<(Identity, BotTuningState)> {
        migrate::read(text)
    }

    fn identity(&self) -> Identity {
        let start = &self.bot().parameters;
        let cases: Vec<String> = self.subject.cases.iter().map(|case| case.with_seed(0)).collect();
        let ranges: Vec<String> = start.0.iter().map(|own| own.range.to_string()).collect();
        // Only a checksum of the command, which may hold a secret.
        let command = checksum(self.bot().command.as_bytes());
        Identity::from([
            (Aspect::Cases, cases.join(" ")),
            (Aspect::Player, command.to_string()),
            (Aspect::Parameters, start.names().collect::<Vec<_>>().join(" ")),
            (Aspect::Start, start_aspect(start)),
            (Aspect::Limits, format!("{}; held: {}", ranges.join(" "), self.held.join(" "))),
        ])
    }

    fn start(&self) -> Result<BotTuningState> {
        let encoding = self.encoding();
        ensure!(!encoding.free.is_empty(), "every parameter is held, so there is nothing to tune");
        Ok(BotTuningState::new(SearchProgress::new(encoding.origin(), 1.0)))
    }

    fn check(&self, state: &BotTuningState) -> Result<()> {
        let has_shares = state.shares.is_empty() || state.shares.len() == self.subject.cases.len();
        let are_in_range = state.shares.iter().all(|share| (0.0..=1.0).contains(share))
            && state.widths.values().all(|width| (1.0..1e9).contains(width));
        ensure!(has_shares && are_in_range, "a value is out of range");
        state.progress.check()?;
        if let Some(fingerprint) = &state.fingerprint {
            let old_start = fingerprint.start.parse()?;
            ensure!(
                start_aspect(&old_start) == start_aspect(&self.bot().parameters),
                Aspect::Start
            );
            ensure!(fingerprint.matches(self.bot(), self.slowest_case())?, Aspect::Bot);
        }
        Ok(())
    }

    fn learn(&self, state: &mut BotTuningState, session: &mut Session) -> Result<()> {
        let mut samplers = Vec::new();
        for case in self.subject.cases {
            samplers.push(Sampler::new(self.subject.judge, case)?);
        }
        let (pace, fingerprint) = Pace::measure(self.bot(), self.slowest_case(), session.user)?;
        let most_turns = self.most_turns(&pace, session)?;
        let first_turns = most_turns.min(FIRST_TURNS);
        let mut test_set = TestSet::new(self.bot(), samplers, self.seed, session.monitor)?;
        test_set.faults = state.faults.clone().into();
        test_set.shares = state.shares.clone();
        if state.shares.is_empty() {
            test_set.share_by_risk(first_turns, self.seed, session.monitor)?;
            self.try_each_parameter(&test_set, first_turns, state, session.monitor)?;
        }
        if !session.goes_on() {
            return Ok(());
        }
        state.shares = test_set.shares.clone();
        state.fingerprint = Some(fingerprint);

        let encoding = self.encoding();
        let mut profile_turns = first_turns;
        if let Some(budget) = session.budget {
            let time = budget.mul_f64(PROFILE_SHARE * PROFILE_PLAN);
            let runs = profile::runs_needed(encoding.free.len());
            profile_turns = pace.turns_within(time, runs).min(MOST_PROFILE_TURNS);
        }
        let has_profiles = profile_turns >= FEWEST_TURNS / 2;
        let search = ParameterSearch {
            test_set: &test_set,
            encoding: &encoding,
            most_turns,
            time_share: if has_profiles { 1.0 - PROFILE_SHARE } else { 1.0 },
            generations: self.generations,
            seed: self.seed,
        };
        search.run(state, session)?;
        if has_profiles {
            session.user.progress(session.spent(), "trying each parameter by itself".into());
            let tuned = encoding.decode_named(&state.progress.result);
            let held = &self.held;
            let seed = !self.seed;
            state.profiles =
                profile::measure(&test_set, &tuned, held, profile_turns, seed, session.monitor)?;
        }
        state.faults = test_set.faults.into_inner()?;
        Ok(())
    }

    fn candidate(&self, state: &BotTuningState) -> Result<Option<String>> {
        let tuned = self.encoding().decode_named(&state.progress.result);
        if tuned == self.bot().parameters {
            return Ok(None);
        }
        Ok(Some(tuned.to_string()))
    }

    fn import(&self, text: &str) -> Result<ImportedCandidate> {
        let start = &self.bot().parameters;
        let mut imported = start.clone();
        let mut limited = Vec::new();
        for offered in text.parse::<Parameters>()?.0 {
            let name = &offered.name;
            let Some(own) = start.find(name) else {
                start.check_spelling(name).map_err(|cause| anyhow!(cause))?;
                bail!("it has {name}, which is none of this run's parameters");
            };
            let allowed = if self.held.contains(name) {
                own.clone()
            } else if own.range == Range::ANY {
                offered.clone()
            } else {
                let value = own.range.nearest(&offered.value);
                own.with_value(value.map_err(|cause| anyhow!("{name}: {cause}"))?)
            };
            if allowed.value != offered.value {
                limited.push(format!("{name} = {}", allowed.value));
            }
            imported = imported.with(allowed);
        }
        Ok(ImportedCandidate { text: imported.to_string(), limited })
    }
}

impl BotTuning<'_> {
    pub fn bot(&self) -> &UserBot {
        &self.subject.bot
    }

    /// The values that an output file holds, or the run's start if it holds none that fit.
    pub fn values_in(&self, output: &Path) -> Parameters {
        let start = &self.bot().parameters;
        if !output.is_file() {
            return start.clone();
        }
        let held = Parameters::read(output).unwrap_or_default();
        start.overlaid(&held).unwrap_or(start.clone())
    }

    fn encoding(&self) -> Encoding<'_> {
        Encoding::new(&self.bot().parameters, &self.held)
    }

    /// The case with the most moves to choose from.
    fn slowest_case(&self) -> &Case {
        let work = |case: &&Case| case.size.floor.cells() * case.blocks.len();
        self.subject.cases.iter().max_by_key(work).expect("a run has a case")
    }

    /// Makes sure that the bot reads its parameters, and moves those on a plateau off it.
    fn try_each_parameter(
        &self,
        test_set: &TestSet,
        turns: usize,
        state: &mut BotTuningState,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let free = self.encoding().free;
        let baseline = &test_set.baseline(turns, monitor)?;
        baseline.require_effect(&free, monitor)?;
        let search = LineSearch { test_set, baseline, turns, seed: self.seed, monitor };
        let escapes = free.par_iter().map(|parameter| search.escape(parameter));
        for escape in escapes.collect::<Result<Vec<_>>>()? {
            let Some(Escape { axis, steps, .. }) = escape else { continue };
            let place = axis.start + steps * axis.step;
            state.progress.mean.insert(axis.name.clone(), place);
            state.progress.result.insert(axis.name.clone(), place);
            // A logarithmic axis has the same scale everywhere.
            if !axis.is_logarithmic {
                state.widths.insert(axis.name, (steps.abs() / 2.0).max(1.0));
            }
        }
        Ok(())
    }

    /// The most moves that a candidate may get, so that the budget holds enough generations.
    fn most_turns(&self, pace: &Pace, session: &Session) -> Result<usize> {
        let (Some(budget), None) = (session.budget, self.generations) else {
            return Ok(usize::MAX);
        };
        let encoding = self.encoding();
        let checks = 2 + 2 * encoding.free.len() + self.subject.cases.len();
        let runs = checks + GENERATIONS * (encoding.population() + 1);
        let serial = pace.per_move * SERIAL_TURNS;
        let turns = pace.turns_within(budget.saturating_sub(serial), runs);
        // With room for the pace to be measured otherwise the next time.
        let learning = (serial + pace.time_of(FEWEST_TURNS, runs)).mul_f64(1.25);
        let needed = budget::total_for(budget::for_learning, learning);
        ensure!(turns >= FEWEST_TURNS, TooShort { per_move: pace.per_move, needed });
        Ok(turns)
    }
}
