//! Grades some bots in one case, batch after batch on all cores.

use super::graded_play::{GradedMoves, GradedPlay, LONG_ROLLOUT};
use super::grades::Grades;
use super::sampler::Sampler;
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::random::random_stream;
use crate::lab::measure::arena::{Case, Entrant};
use crate::lab::measure::risk::probe;
use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use std::time::Instant;

/// A batch takes this many times as long as its positions took to find.
const BATCH_TIME: u32 = 8;
/// In a short run it ends sooner, so that each thread finishes this many.
const FEWEST_BATCHES: u32 = 8;
/// The bots take it in turns to play this many moves, so that all have played alike whenever the
/// time runs out.
const STINT: usize = 10;
const MOST_STINTS: usize = 100;
/// With no limit of time: the batches of a run, and the stints of a batch.
const FIXED_BATCHES: u64 = 32;
const FIXED_STINTS: usize = 10;
/// How many turns show whether a bot keeps state.
const PROBED_TURNS: usize = 15;

pub struct Grading<'a> {
    pub sampler: &'a Sampler<'a>,
    pub entrants: &'a [Entrant<'a>],
    /// Whether each bot plays whole games of its own.
    pub has_whole_games: bool,
    /// Ends the run early.
    pub is_enough: &'a (dyn Fn(&Grades) -> bool + Sync),
}

/// A bot that remembers its game cannot be dropped into the middle of another.
pub fn needs_whole_games(entrants: &[Entrant], case: &Case, monitor: &dyn Monitor) -> Result<bool> {
    for entrant in entrants.iter().filter(|entrant| entrant.command.is_some()) {
        if probe::keeps_state(entrant, case, PROBED_TURNS, monitor)? {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Grading<'_> {
    pub fn run(&self, trial: Trial) -> Result<Grades> {
        let start = Instant::now();
        let until = &trial.until();
        let all = if trial.time.is_some() { u64::MAX } else { FIXED_BATCHES };
        let round = rayon::current_num_threads() as u64;
        let mut grades = Grades::new(self.entrants.len());
        for first in (0..all).step_by(round as usize) {
            if until.should_stop() || (self.is_enough)(&grades) {
                break;
            }
            let done = match trial.time {
                Some(time) => start.elapsed().div_duration_f64(time),
                None => first as f64 / all as f64,
            };
            trial.monitor.progress(done, "grading moves".into());
            let batches = (first..all.min(first + round)).into_par_iter().map(|number| {
                let seed = random_stream(trial.seed, number).random();
                self.batch(Trial { seed, monitor: until, ..trial })
            });
            for batch in batches.collect::<Result<Vec<_>>>()? {
                grades.add_batch(batch);
            }
        }
        Ok(grades)
    }

    fn batch(&self, Trial { time, seed, monitor }: Trial) -> Result<Vec<GradedMoves>> {
        let began = Instant::now();
        let mut starts = Vec::new();
        let mut length = time.map(|time| time / FEWEST_BATCHES);
        if !self.has_whole_games {
            starts = self.sampler.starts(&mut random_stream(seed, 1), monitor);
            length = length.map(|length| length.min(began.elapsed() * BATCH_TIME));
        }
        let mut plays = Vec::new();
        for entrant in self.entrants {
            plays.push(GradedPlay::new(self.sampler, &starts, LONG_ROLLOUT, entrant, seed));
        }
        let stints = if time.is_some() { MOST_STINTS } else { FIXED_STINTS };
        for stint in 1..=stints {
            for play in &mut plays {
                play.play(STINT, monitor)?;
            }
            let has_whole_rollouts = (stint * STINT).is_multiple_of(LONG_ROLLOUT);
            if has_whole_rollouts && length.is_some_and(|length| began.elapsed() > length) {
                break;
            }
        }
        Ok(plays.into_iter().map(|play| play.moves).collect())
    }
}
