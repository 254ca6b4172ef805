//! The positions on which all settings of one bot are measured.

use super::failures::Failures;
use crate::arena::referee::Loss;
use crate::arena::Fault;
use crate::game::Pit;
use crate::gate::ParametersSubject;
use crate::grade::{needs_whole_games, Exam, Marks, Sampler};
use crate::monitor::Monitor;
use crate::parameters::Parameters;
use crate::random::random_stream;
use anyhow::Result;
use rayon::prelude::*;
use std::sync::Mutex;

/// How many replicas give the starts, over all cases.
const REPLICAS: usize = 4;
/// A case whose share of an exam has fewer turns is left out of it.
const FEWEST_TURNS: f64 = 3.0;

pub struct Bench<'a> {
    pub bot: &'a ParametersSubject<'a>,
    pub samplers: Vec<Sampler<'a>>,
    /// For each case. They are empty for a bot that must play whole games.
    starts: Vec<Vec<Pit>>,
    /// Each case's share of an exam's turns.
    pub shares: Vec<f64>,
    pub failures: Mutex<Failures>,
}

impl<'a> Bench<'a> {
    pub fn new(
        bot: &'a ParametersSubject<'a>,
        samplers: Vec<Sampler<'a>>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let are_games = needs_whole_games(&[bot.entrant(&bot.start)?], &bot.cases[0], monitor)?;
        let replicas = if are_games { 0 } else { REPLICAS.div_ceil(samplers.len()) };
        let starts = samplers.par_iter().map(|sampler| {
            let all = (0..replicas).into_par_iter();
            all.flat_map_iter(|it| sampler.starts(&mut random_stream(seed, it as u64), monitor))
                .collect()
        });
        Ok(Self {
            bot,
            starts: starts.collect(),
            samplers,
            shares: Vec::new(),
            failures: Mutex::default(),
        })
    }

    /// The same seed gives all settings the same positions. Those that fail are noted.
    pub fn examine(
        &self,
        parameters: &Parameters,
        turns: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Marks> {
        let entrant = self.bot.entrant(parameters)?;
        let mut all = Marks::default();
        for ((sampler, starts), share) in self.samplers.iter().zip(&self.starts).zip(&self.shares) {
            if share * turns as f64 >= FEWEST_TURNS {
                let mut exam = Exam::new(sampler, starts, &entrant, seed);
                exam.play((share * turns as f64) as usize, monitor)?;
                all.errors.extend(exam.marks.errors);
                all.answers.extend(exam.marks.answers);
                all.faults.extend(exam.marks.faults);
            }
        }
        if let Some(fault) = failure(&all) {
            self.failures.lock().expect("no thread panics").add(parameters, fault);
        }
        Ok(all)
    }
}

/// The bot's first fault, unless that is a single late answer, which may be the machine's doing.
pub fn failure(marks: &Marks) -> Option<&Fault> {
    marks.faults.iter().find(|it| marks.faults.len() > 1 || it.cause != Loss::Timeout)
}
