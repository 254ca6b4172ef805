//! One comparison that a candidate must pass, and how it is measured.

use crate::lab::common::monitor::Trial;
use crate::lab::common::stats::{Comparison, Duel, MANY_LOSSES};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{duels, Arena, Case, Entrant, Fault};
use crate::lab::measure::grade::Grading;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::measure::risk::{Danger, Findings, Splitting, Survey};
use anyhow::Result;
use std::time::{Duration, Instant};

/// Fewer than usual, so that a short run finishes some replicas.
const WALKERS: u32 = 8;
/// The share of a check's time for a first, short count of losses.
const FIRST_COUNT: f64 = 0.1;
/// That count decides alone if its interval lies beyond this ratio, which no chance result does.
/// For a guard, any gain will do.
const OVERWHELMING: f64 = 3.0;
/// Players that both lose within so many blocks are measured faster by counting than by estimating.
const COUNTABLE: u64 = 2000;
/// What each way takes in a trial with no limit of time.
const FIRST_COUNT_BLOCKS: u64 = 6000;
const COUNTED_GAMES: u64 = 400;
const GUARDED_BLOCKS: u64 = 40_000;
const REPLICAS: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// What the run was asked to improve.
    Gain,
    /// What else it changes, and must not harm.
    Guard,
}

pub struct Check {
    pub aim: Aim,
    /// Who plays, in a few words.
    pub player: &'static str,
    /// Several only if it is graded.
    pub cases: Vec<Case>,
    /// Whether the judge grades their moves, where they are too slow to measure by their losses.
    pub is_graded: bool,
    /// With the candidate, and with its rival.
    pub entrants: [Entrant<'static>; 2],
}

pub struct Finding {
    pub aim: Aim,
    pub player: &'static str,
    pub cases: Vec<Case>,
    pub comparison: Comparison,
    /// About how long the check would need for a verdict.
    pub time_needed: Duration,
    /// The candidate's first crash, timeout or illegal answer.
    pub fault: Option<Fault>,
}

impl Finding {
    pub fn label(&self) -> String {
        match &self.cases[..] {
            [case] => case.to_string(),
            cases => format!("{} cases", cases.len()),
        }
    }
}

impl Check {
    pub fn measure(self, judge: &JudgeSource, trial: Trial) -> Result<Finding> {
        let start = Instant::now();
        let Self { aim, player, cases, is_graded, entrants } = self;
        let is_side_effect = aim == Aim::Guard;
        let arena =
            &mut Arena { cases: cases.clone(), entrants: entrants.into(), ..Arena::default() };
        let counted = if arena.entrants[0].command.is_none() {
            count(arena, aim, is_graded, trial)?
        } else {
            None
        };
        let trial =
            Trial { time: trial.time.map(|time| time.saturating_sub(start.elapsed())), ..trial };
        let (mut fault, mut least_time) = (None, None);
        let comparison = match counted {
            Some(comparison) => comparison,
            None if is_graded => {
                let mut grades =
                    Grading { judge, cases: &cases, entrants: &arena.entrants, is_side_effect }
                        .run(trial)?;
                fault = grades.faults[0].take();
                grades.compare(None, 0, 1)
            }
            None => {
                let findings = estimate(arena, judge, trial)?;
                least_time = findings.iter().filter_map(Findings::time_needed).max();
                findings[0].replicas.compare(&findings[1].replicas)
            }
        };
        let comparison = Comparison { is_side_effect, ..comparison };
        let time_needed = match comparison.samples_needed() {
            Some(factor) => start.elapsed().mul_f64(factor.min(1e6)),
            None => (2 * least_time.unwrap_or_default())
                .max(4 * start.elapsed())
                .max(Duration::from_secs(5)),
        };
        Ok(Finding { aim, player, cases, comparison, time_needed, fault })
    }
}

/// Counts losses, which is the surest measure. `None` if a first, short count shows that they are too rare.
fn count(
    arena: &mut Arena,
    aim: Aim,
    has_grades: bool,
    trial: Trial,
) -> Result<Option<Comparison>> {
    arena.seed = trial.seed as i64;
    arena.time = trial.time.map(|time| time.mul_f64(FIRST_COUNT));
    arena.blocks = trial.time.is_none().then_some(FIRST_COUNT_BLOCKS);
    let tallies = arena.run(trial.monitor)?;
    let first = Duel::comparison(&duels(&tallies, 0, 1));
    let enough = if aim == Aim::Guard { 1.0 } else { OVERWHELMING };
    if first.ratio.low > enough || first.ratio.reciprocal().low > OVERWHELMING {
        return Ok(Some(first));
    }
    // Grades tell more than a few losses do.
    let fewest_losses = if has_grades { MANY_LOSSES } else { 1 };
    if !tallies[0]
        .iter()
        .all(|it| it.losses() >= fewest_losses && it.blocks < COUNTABLE * it.losses())
    {
        return Ok(None);
    }
    arena.seed = !arena.seed;
    arena.time = trial.time.map(|time| time.mul_f64(1.0 - FIRST_COUNT));
    arena.games = trial.time.is_none().then_some(COUNTED_GAMES);
    arena.blocks = (trial.time.is_none() && aim == Aim::Guard).then_some(GUARDED_BLOCKS);
    Ok(Some(Duel::comparison(&duels(&arena.run(trial.monitor)?, 0, 1))))
}

fn estimate(
    Arena { cases, entrants, .. }: &Arena,
    judge: &JudgeSource,
    trial: Trial,
) -> Result<Vec<Findings>> {
    let splitting = Splitting::for_game(TURNS_TO_WIN, WALKERS, Danger::Shape);
    let replicas = trial.time.is_none().then_some(REPLICAS);
    Ok(Survey { cases, entrants, judge: &judge.player, splitting, replicas, keeps_games: false }
        .run(trial)?
        .remove(0))
}
