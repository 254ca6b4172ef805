//! What is found out before the search: whether the bot plays at all, how fast, where it is at
//! risk, and whether it reads its parameters.

use super::bench::{failure, Bench};
use super::encoding::around;
use super::state::Fingerprint;
use crate::arena::{Fault, Sources};
use crate::gate::ParametersSubject;
use crate::grade::{Exam, Marks, Sampler};
use crate::learn::budget;
use crate::monitor::Monitor;
use crate::parameters::Parameters;
use crate::random::checksum;
use anyhow::{bail, ensure, Result};
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// How many turns show a bot's pace, and which bot it is.
const TURNS: usize = 12;
/// Each parameter is checked so many steps away from its start.
const CHECKED_STEPS: [f64; 2] = [-8.0, 8.0];

/// The bot lost by its own fault, with the values that it starts from.
#[derive(Debug, thiserror::Error)]
#[error("the bot fails")]
pub struct Failure {
    pub command: String,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
#[error("the bot takes {} ms a move, so this --time cannot tune anything", .pace.as_millis())]
pub struct TooShort {
    pub pace: Duration,
    pub needed: Duration,
}

pub struct Audition {
    /// The time of a move, and of starting the bot.
    pub pace: Duration,
    pub start_up: Duration,
    pub fingerprint: Fingerprint,
}

impl Audition {
    /// Watches the first turns of a game, always the same one.
    pub fn hold(
        bot: &ParametersSubject,
        parameters: &Parameters,
        sampler: &Sampler,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let sources = Sources::of(&bot.command);
        let mut exam = Exam::new(sampler, &[], &bot.entrant(parameters)?, 0);
        let start = Instant::now();
        exam.play(1, monitor)?;
        let first = start.elapsed();
        let marks = exam.play(TURNS, monitor)?;
        let pace = (start.elapsed() - first) / TURNS as u32;
        require_sound(bot, marks)?;
        let answers = checksum(format!("{:?}", marks.answers).as_bytes());
        drop(exam);
        let fingerprint = Fingerprint {
            sources: sources.steady(&Sources::of(&bot.command)),
            start: parameters.to_string(),
            answers,
        };
        Ok(Self { pace, start_up: first.saturating_sub(pace), fingerprint })
    }

    /// How many turns each of so many exams can have within some time.
    pub fn turns_within(&self, time: Duration, exams: usize) -> usize {
        let each = time.mul_f64(rayon::current_num_threads() as f64 / exams as f64);
        each.saturating_sub(self.start_up).div_duration_f64(self.pace) as usize
    }

    pub fn time_of(&self, turns: usize, exams: usize) -> Duration {
        (self.start_up + self.pace * turns as u32)
            .mul_f64(exams as f64 / rayon::current_num_threads() as f64)
    }
}

fn require_sound(bot: &ParametersSubject, marks: &Marks) -> Result<()> {
    match failure(marks) {
        Some(fault) => {
            bail!(Failure { command: bot.start.in_command(&bot.command), fault: fault.clone() })
        }
        None => Ok(()),
    }
}

/// Watches a game of each case. Those in which the bot runs more risk get more of the moves.
pub fn shares(bench: &Bench, turns: usize, seed: u64, monitor: &dyn Monitor) -> Result<Vec<f64>> {
    let entrant = bench.bot.entrant(&bench.bot.start)?;
    let turns = if bench.samplers.len() > 1 { turns } else { 0 };
    let needs = bench.samplers.par_iter().map(|sampler| {
        let mut exam = Exam::new(sampler, &[], &entrant, seed);
        require_sound(bench.bot, exam.play(turns, monitor)?)?;
        Ok((exam.marks.risk + 1e-12).powf(0.25))
    });
    Ok(budget::shares(&needs.collect::<Result<Vec<f64>>>()?, 0.0))
}

/// Moves each of the `free` parameters far both ways, and sees whether more answers change than by chance.
pub fn check_parameters(
    bench: &Bench,
    free: &[usize],
    turns: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<()> {
    let start = &bench.bot.start;
    let mut trials = vec![(None, start.clone()); 2];
    for &index in free {
        for value in around(&start.0[index], &CHECKED_STEPS) {
            let mut moved = start.clone();
            moved.0[index].value = value;
            trials.push((Some(index), moved));
        }
    }
    let marks = trials.par_iter().map(|(_, it)| bench.examine(it, turns, seed, monitor));
    let marks = marks.collect::<Result<Vec<Marks>>>()?;
    if monitor.should_stop() {
        return Ok(());
    }
    require_sound(bench.bot, &marks[0])?;
    let changes: Vec<f64> =
        marks.iter().map(|it| differing(&it.answers, &marks[0].answers)).collect();
    let by_chance = changes[1] + 3.0 * changes[1].sqrt();
    let mut ignored = Vec::new();
    for &index in free {
        if trials
            .iter()
            .zip(&changes)
            .all(|((moved, _), &it)| *moved != Some(index) || it <= by_chance)
        {
            ignored.push(&start.0[index].name[..]);
        }
    }
    let complaint = format!("the bot's moves do not depend on {}", ignored.join(", "));
    // A random bot changes so many answers by itself that none of this shows.
    let is_sure = by_chance < marks[0].answers.len() as f64 / 2.0;
    ensure!(
        ignored.len() < free.len() || !is_sure,
        "{complaint}. It must read each parameter from the environment variable of that name, or from a {{name}} in its command"
    );
    if is_sure && !ignored.is_empty() {
        monitor.note(format!(
            "In {turns} positions {complaint}, which may be misspelled or seldom matter."
        ));
    }
    Ok(())
}

fn differing(first: &[Option<String>], second: &[Option<String>]) -> f64 {
    first.iter().zip(second).filter(|(a, b)| a != b).count() as f64
}
