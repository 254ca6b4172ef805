//! CMA-ES on a bot's parameters.

use super::encoding::Encoding;
use super::state::BotTuningState;
use super::test_set::TestSet;
use crate::lab::common::monitor::{Monitor, Until};
use crate::lab::learn::evolution::Generation;
use crate::lab::learn::learner::Session;
use crate::lab::learn::search_loop::SearchLoop;
use crate::lab::parameters::Parameters;
use anyhow::Result;
use std::time::Duration;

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
    pub fn run(&self, state: &mut BotTuningState, session: &mut Session) -> Result<()> {
        let used = Duration::from_secs_f64(session.seconds());
        let time = session.budget.map(|budget| budget.mul_f64(self.time_share));
        let monitor = &Until::after(time.map(|time| time.saturating_sub(used)), session.user);
        let space = self.encoding.space(&state.widths);
        // A candidate that crashes or is late gets the worst error for its moves.
        let fitness = |point: &[f64], generation: Generation| {
            let values = self.encoding.decode(point);
            let turns = self.turns(generation);
            Ok(-self.test_set.grade(&values, turns, generation.seed, monitor)?.mean_error())
        };
        let search_loop = SearchLoop {
            space: &space,
            fitness: &fitness,
            seed: self.seed,
            generations: self.generations,
            time,
            began: 0.0,
            monitor,
            note_if_flat: "No values, near or far, change the bot's moves any more.".into(),
        };
        let mut errors = Vec::new();
        search_loop.run(state.progress.clone(), session, |progress, generation, session| {
            if progress.generation % PLOTTED == 1 {
                let tuned = self.encoding.decode_named(&progress.result);
                if let Some(latest) = self.errors(&tuned, generation.held_out(), monitor)? {
                    errors.push(latest);
                }
            }
            state.progress = progress.clone();
            state.faults = self.test_set.faults.lock().expect("no thread panics").clone();
            let status = format!("generation {}{}", progress.generation, plot(&errors, session));
            session.advance(state, generation.spent * self.time_share, status)
        })
    }

    fn turns(&self, generation: Generation) -> usize {
        let more = (LAST_TURNS - FIRST_TURNS) as f64 * generation.spent;
        self.most_turns.min(FIRST_TURNS + more as usize)
    }

    /// Grades the result and the start on a generation's positions. `None` if it was stopped.
    fn errors(
        &self,
        tuned: &Parameters,
        generation: Generation,
        monitor: &dyn Monitor,
    ) -> Result<Option<Errors>> {
        let turns = self.turns(generation) / 2;
        let grade = |values| self.test_set.grade(values, turns, generation.seed, monitor);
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
