//! Some bots' mean errors on the same positions, with intervals.
//!
//! Positions from one replica of the estimator are related, so their errors are no independent
//! samples. Each batch therefore draws from a replica of its own, and the intervals rest on the
//! batches' means (cluster sampling).

use super::exam::{Exam, Marks, ROLLOUT};
use super::sampler::Sampler;
use crate::lab::common::monitor::{Monitor, Trial};
use crate::lab::common::random::random_stream;
use crate::lab::common::stats::{
    plain_mean, ratio_of_means, Comparison, Estimate, Measure, Verdict, FEWEST_VALUES,
};
use crate::lab::measure::arena::{Case, Entrant, Fault};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::probe;
use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use std::time::Instant;

/// A batch ends when it has taken so many times as long as its positions took to find.
const BATCH_TIME: u32 = 4;
/// In a short run it ends sooner, so that each thread finishes so many.
const FEWEST_BATCHES: u32 = 6;
const MOST_ROLLOUTS: usize = 100;
/// With no limit of time, and in whole games, a batch has so many rollouts.
const FIXED_ROLLOUTS: usize = 10;
/// With no limit of time, each case gets so many rounds of so many batches.
const FIXED_ROUNDS: u64 = 4;
const FIXED_BATCHES: u64 = 8;
/// How many turns show whether a bot keeps state.
const PROBED_TURNS: usize = 15;
/// Between two bots whose mean errors are both under this, the judge's own noise decides.
const NEGLIGIBLE_ERROR: f64 = 0.004;

pub struct Grading<'a> {
    pub judge: &'a JudgeSource,
    pub cases: &'a [Case],
    pub entrants: &'a [Entrant<'a>],
    /// Then it ends as soon as the first entrant is level with the second, or better.
    pub is_side_effect: bool,
}

/// A bot that remembers its game cannot be dropped into the middle of another.
pub fn needs_whole_games(entrants: &[Entrant], case: &Case, monitor: &dyn Monitor) -> Result<bool> {
    for entrant in entrants.iter().filter(|entrant| entrant.command.is_some()) {
        if probe::keeps_state(entrant, case, PROBED_TURNS, monitor)? {
            monitor.note("A bot keeps state, so it plays whole games, which tell less.".into());
            return Ok(true);
        }
    }
    Ok(false)
}

impl Grading<'_> {
    pub fn run(&self, trial: Trial) -> Result<Grades> {
        let start = Instant::now();
        let until = &trial.until();
        let samplers = self.cases.iter().map(|case| Sampler::new(self.judge, case));
        let samplers = samplers.collect::<Result<Vec<_>, _>>()?;
        let are_games = needs_whole_games(self.entrants, &self.cases[0], until)?;
        let (round, all) = match trial.time {
            Some(_) => (2 * rayon::current_num_threads() as u64, u64::MAX),
            None => (FIXED_BATCHES, FIXED_BATCHES * FIXED_ROUNDS * samplers.len() as u64),
        };
        let mut grades =
            Grades { batches: Vec::new(), moves: 0, faults: vec![None; self.entrants.len()] };
        for first in (0..all).step_by(round as usize) {
            if until.should_stop() || self.is_enough(&grades) {
                break;
            }
            let by_time = trial.time.map(|time| start.elapsed().div_duration_f64(time));
            trial
                .monitor
                .progress(by_time.unwrap_or(first as f64 / all as f64), "grading moves".into());
            let batches = (first..first + round).into_par_iter().map(|number| {
                let case = number as usize % samplers.len();
                let seed = random_stream(trial.seed, number).random();
                Ok((
                    case,
                    self.batch(
                        &samplers[case],
                        are_games,
                        Trial { seed, monitor: until, ..trial },
                    )?,
                ))
            });
            for (case, marks) in batches.collect::<Result<Vec<_>>>()? {
                grades.add(case, marks);
            }
        }
        Ok(grades)
    }

    fn is_enough(&self, grades: &Grades) -> bool {
        self.is_side_effect && {
            let comparison = Comparison { is_side_effect: true, ..grades.compare(None, 0, 1) };
            let has_passed = matches!(comparison.verdict(), Verdict::Better | Verdict::Level);
            has_passed && grades.batches.len() as u64 >= FIXED_BATCHES
        }
    }

    /// The bots take turns, so that they have played alike whenever the time runs out.
    fn batch(
        &self,
        sampler: &Sampler,
        are_games: bool,
        Trial { time, seed, monitor }: Trial,
    ) -> Result<Vec<Marks>> {
        let began = Instant::now();
        let starts = if are_games {
            Vec::new()
        } else {
            sampler.starts(&mut random_stream(seed, 1), monitor)
        };
        let length = time
            .filter(|_| !are_games)
            .map(|time| (began.elapsed() * BATCH_TIME).min(time / FEWEST_BATCHES));
        let deadline = length.map(|length| began + length);
        let mut exams: Vec<Exam> =
            self.entrants.iter().map(|it| Exam::new(sampler, &starts, it, seed)).collect();
        for _ in 0..deadline.map_or(FIXED_ROLLOUTS, |_| MOST_ROLLOUTS) {
            for exam in &mut exams {
                exam.play(ROLLOUT, monitor)?;
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break;
            }
        }
        Ok(exams.into_iter().map(|exam| exam.marks).collect())
    }
}

pub struct Grades {
    /// Each batch's case, and each bot's mean error in it.
    batches: Vec<(usize, Vec<f64>)>,
    /// How many each bot made.
    pub moves: u64,
    /// Each bot's first.
    pub faults: Vec<Option<Fault>>,
}

impl Grades {
    fn add(&mut self, case: usize, marks: Vec<Marks>) {
        let shared = marks.iter().map(|it| it.errors.len()).min().unwrap_or(0) / ROLLOUT * ROLLOUT;
        if shared > 0 {
            let means =
                marks.iter().map(|it| it.errors[..shared].iter().sum::<f64>() / shared as f64);
            self.batches.push((case, means.collect()));
            self.moves += shared as u64;
        }
        for (first, marks) in self.faults.iter_mut().zip(marks) {
            *first = first.take().or(marks.faults.into_iter().next());
        }
    }

    /// A bot's mean error in one case, or in all.
    pub fn error(&self, case: Option<usize>, bot: usize) -> Estimate {
        let mean = plain_mean(&self.column(case, bot));
        Estimate { low: mean.low.max(0.0), ..mean }
    }

    /// By how much a bot's mean error is above another's.
    pub fn difference(&self, case: Option<usize>, bot: usize, other: usize) -> Estimate {
        let pairs = self.column(case, bot).into_iter().zip(self.column(case, other));
        plain_mean(&pairs.map(|(own, other)| own - other).collect::<Vec<_>>())
    }

    /// The ratio is the other's error over this bot's.
    pub fn compare(&self, case: Option<usize>, bot: usize, other: usize) -> Comparison {
        let figures = [bot, other].map(|it| self.error(case, it));
        let [own, others] = [bot, other].map(|it| self.column(case, it));
        if own.len() < FEWEST_VALUES {
            return Comparison::new(Measure::Graded, Some(figures), Estimate::UNKNOWN);
        }
        let are_safe = figures.iter().all(|it| it.high.is_some_and(|high| high < NEGLIGIBLE_ERROR));
        let ratio = if own == others { Estimate::ONE } else { ratio_of_means(&others, &own) };
        Comparison { are_safe, ..Comparison::new(Measure::Graded, Some(figures), ratio) }
    }

    fn column(&self, case: Option<usize>, bot: usize) -> Vec<f64> {
        let batches = self.batches.iter().filter(|(own, _)| case.is_none_or(|case| case == *own));
        batches.map(|(_, errors)| errors[bot]).collect()
    }
}
