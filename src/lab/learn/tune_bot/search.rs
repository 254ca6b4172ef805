//! CMA-ES on a bot's parameters.

use super::encoding::Encoding;
use super::state::State;
use super::test_set::TestSet;
use crate::lab::common::monitor::{Monitor, Until};
use crate::lab::learn::evolution::{Evolution, Generation};
use crate::lab::learn::learner::Session;
use crate::lab::parameters::Parameters;
use anyhow::Result;
use std::time::{Duration, Instant};

/// How many moves a candidate gets in the first generation and in the last, over all cases.
pub const FIRST_TURNS: usize = 100;
const LAST_TURNS: usize = 400;
/// The curve gets a point in one generation of this many.
const PLOTTED: u64 = 3;
/// Each point of the curve is the mean of this many measurements.
const SMOOTHING: usize = 3;

pub struct ParameterSearch<'a> {
    pub test_set: &'a TestSet<'a>,
    pub encoding: &'a Encoding<'a>,
    /// The most moves for one candidate. A slow bot gets fewer than usual.
    pub most_turns: usize,
    /// Its share of the time for learning.
    pub time_share: f64,
    pub generations: Option<u64>,
    pub seed: u64,
}

/// The mean errors of the result so far and of the start, on the same positions.
struct Errors {
    tuned: f64,
    start: f64,
}

impl ParameterSearch<'_> {
    pub fn run(&self, state: &mut State, session: &mut Session) -> Result<()> {
        let used = Duration::from_secs_f64(session.seconds());
        let time = session.budget.map(|budget| budget.mul_f64(self.time_share));
        let deadline = time.map(|time| Instant::now() + time.saturating_sub(used));
        let monitor = &Until { deadline, outer: session.user };
        let space = self.encoding.space(&state.widths);
        // A candidate that crashes or is late gets the worst error for its moves.
        let fitness = |point: &[f64], generation: Generation| {
            let values = self.encoding.decode(point);
            let turns = self.turns(generation);
            Ok(-self.test_set.grade(&values, turns, generation.seed, monitor)?.mean_error())
        };
        let mut evolution = Evolution::new(&space, &fitness, &state.progress, self.seed);
        let mut errors = Vec::new();
        loop {
            let by_time = session.spent() / self.time_share;
            let step = evolution.step(&mut state.progress, by_time, self.generations, monitor)?;
            let Some(generation) = step else { break };
            if state.progress.generation % PLOTTED == 1 {
                let tuned = self.encoding.decode_named(&state.progress.result);
                errors.extend(self.errors(&tuned, generation, monitor)?);
            }
            state.failures = self.test_set.failures.lock().expect("no thread panics").clone();
            let status = format!("generation {}", state.progress.generation);
            let status = status + &plot(&errors, session);
            session.advance(state, generation.spent * self.time_share, status)?;
        }
        if evolution.is_flat() {
            session.user.note("No values, near or far, change the bot's moves any more.".into());
        }
        Ok(())
    }

    fn turns(&self, generation: Generation) -> usize {
        let more = (LAST_TURNS - FIRST_TURNS) as f64 * generation.spent;
        self.most_turns.min(FIRST_TURNS + more as usize)
    }

    /// On other positions than those that the result was just chosen on. `None` if it was stopped.
    fn errors(
        &self,
        tuned: &Parameters,
        generation: Generation,
        monitor: &dyn Monitor,
    ) -> Result<Option<Errors>> {
        let turns = self.turns(generation) / 2;
        let grade = |values| self.test_set.grade(values, turns, !generation.seed, monitor);
        let (tuned, start) = rayon::join(|| grade(tuned), || grade(&self.test_set.bot.parameters));
        if monitor.should_stop() {
            return Ok(None);
        }
        Ok(Some(Errors { tuned: tuned?.mean_error(), start: start?.mean_error() }))
    }
}

/// Adds the latest errors to the curves, and returns them in words.
fn plot(errors: &[Errors], session: &mut Session) -> String {
    let recent = &errors[errors.len().saturating_sub(SMOOTHING)..];
    if recent.is_empty() {
        return String::new();
    }
    let tuned = recent.iter().map(|errors| errors.tuned).sum::<f64>() / recent.len() as f64;
    let start = recent.iter().map(|errors| errors.start).sum::<f64>() / recent.len() as f64;
    session.plot("tuned", tuned);
    session.plot("the start, on the same positions", start);
    format!(": mean error {tuned:.3}, and {start:.3} at the start")
}
