//! The positions on which all values of one bot's parameters are graded.

use super::faults::FaultyValues;
use super::pace::FaultAtStart;
use crate::game::Pit;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::random_stream;
use crate::lab::learn::budget;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Fault, Transcript};
use crate::lab::measure::grade::{grade_briefly, needs_whole_games, GradedMoves, Sampler};
use crate::lab::parameters::{Baseline, Parameters, UserBot};
use anyhow::{bail, Result};
use rayon::prelude::*;
use std::sync::Mutex;

/// How many replicas of the estimator give the starting pits, over all cases.
const REPLICAS: usize = 4;
/// A case whose share comes to fewer turns than this is left out.
const FEWEST_TURNS: usize = 3;

struct CasePositions<'a> {
    sampler: Sampler<'a>,
    /// Empty for a bot that must play whole games.
    starts: Vec<Pit>,
}

pub struct TestSet<'a> {
    pub bot: &'a UserBot,
    cases: Vec<CasePositions<'a>>,
    /// Each case's share of the turns.
    pub shares: Vec<f64>,
    pub faults: Mutex<FaultyValues>,
}

impl<'a> TestSet<'a> {
    pub fn new(
        bot: &'a UserBot,
        samplers: Vec<Sampler<'a>>,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let entrant = bot.entrant(&bot.parameters)?;
        let mut replicas = REPLICAS.div_ceil(samplers.len()) as u64;
        if needs_whole_games(&[entrant], samplers[0].case(), monitor)? {
            monitor.note("The bot keeps state, so it plays whole games, which tell less.".into());
            replicas = 0;
        }
        let cases = samplers.into_par_iter().map(|sampler| {
            let starts_of = |replica| sampler.starts(&mut random_stream(seed, replica), monitor);
            let starts = (0..replicas).into_par_iter().flat_map_iter(starts_of).collect();
            CasePositions { sampler, starts }
        });
        Ok(Self { bot, cases: cases.collect(), shares: Vec::new(), faults: Mutex::default() })
    }

    /// Watches a game of each case. Those in which the bot runs more risk get more of the turns.
    pub fn share_by_risk(&mut self, turns: usize, seed: u64, monitor: &dyn Monitor) -> Result<()> {
        let entrant = self.bot.entrant(&self.bot.parameters)?;
        let turns = if self.cases.len() > 1 { turns } else { 0 };
        let needs = self.cases.par_iter().map(|case| {
            let moves = grade_briefly(&case.sampler, &[], &entrant, turns, seed, monitor)?;
            if let Some(fault) = first_fault(&moves) {
                bail!(FaultAtStart::new(self.bot, fault.clone()));
            }
            Ok((moves.risk + 1e-12).powf(0.25))
        });
        self.shares = budget::shares(&needs.collect::<Result<Vec<f64>>>()?, 0.0);
        Ok(())
    }

    /// The cases that get any of `turns` turns, each with its part of them.
    fn parts(&self, turns: usize) -> Vec<(&CasePositions<'a>, usize)> {
        let mut parts = Vec::new();
        for (case, share) in self.cases.iter().zip(&self.shares) {
            let own_turns = (share * turns as f64) as usize;
            if own_turns >= FEWEST_TURNS {
                parts.push((case, own_turns));
            }
        }
        parts
    }

    /// The bot's answers with its starting values.
    pub fn baseline(&self, turns: usize, monitor: &dyn Monitor) -> Result<Baseline<'_>> {
        let entrant = self.bot.entrant(&self.bot.parameters)?;
        let mut transcripts = Vec::new();
        for (case, turns) in self.parts(turns) {
            let transcript =
                Transcript::record(&entrant, case.sampler.case(), &case.starts, turns, monitor)?;
            match transcript.fault {
                Some(fault) if fault.cause != Loss::Timeout => {
                    bail!(FaultAtStart::new(self.bot, fault))
                }
                _ => transcripts.push(transcript),
            }
        }
        Baseline::new(self.bot, transcripts, monitor)
    }

    /// Grades the bot's moves with some values. The same seed gives all values the same positions.
    pub fn grade(
        &self,
        values: &Parameters,
        turns: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<GradedMoves> {
        let entrant = self.bot.entrant(values)?;
        let mut all = GradedMoves::default();
        for (case, turns) in self.parts(turns) {
            let moves = grade_briefly(&case.sampler, &case.starts, &entrant, turns, seed, monitor)?;
            all.errors.extend(moves.errors);
            all.faults.extend(moves.faults);
        }
        if let Some(fault) = first_fault(&all) {
            self.faults.lock().expect("no thread panics").add(values, fault);
        }
        Ok(all)
    }
}

/// The bot's first fault, unless that is a single late answer, which may be the machine's doing.
pub fn first_fault(moves: &GradedMoves) -> Option<&Fault> {
    match &moves.faults[..] {
        [only] if only.cause == Loss::Timeout => None,
        faults => faults.first(),
    }
}
