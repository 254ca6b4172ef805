//! The judge as the critic of any bot: how far its moves fall behind the best ones.
//!
//! A slow bot loses too seldom to count. But every move has an error, and bots that start from the
//! same positions with the same blocks can be compared, so a few hundred moves tell them apart.

use super::teacher::{Position, Teacher};
use crate::arena::referee::{self, TURNS_TO_WIN};
use crate::arena::{Case, Contestant, Entrant, Fault, Reply};
use crate::bot::settings::Settings;
use crate::game::{Game, Turn};
use crate::judge::Judge;
use crate::learn::driver::Trial;
use crate::monitor::{Monitor, Until};
use crate::random::random_stream;
use crate::risk::{probe, Unfit};
use crate::stats::{plain_mean, Estimate};
use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::Rng;
use rayon::prelude::*;
use std::time::Instant;

/// No move counts as more doublings of the odds of a loss than this, so that no single one decides.
const WORST_ERROR: f64 = 4.0;
/// How many positions of a case the exams draw from.
const POOL: usize = 20_000;
/// A bot plays so many turns on from each. Single moves would not show the trouble that it makes for
/// itself, and in whole games two bots soon have nothing in common.
const ROLLOUT: usize = 10;
/// An exam ends after so many faults.
const MAX_FAULTS: usize = 3;
/// An opinion is made of exams of so many moves. With no limit of time, it takes so many of them.
const OPINION_MOVES: usize = 100;
const OPINION_EXAMS: u64 = 20;

pub struct Critic<'a> {
    teacher: Teacher<'a>,
    /// Dangerous and calm ones alike. Empty if the bots must play whole games, because they remember.
    pool: Vec<Position>,
}

/// What a bot made of some turns.
#[derive(Default)]
pub struct Exam {
    /// For each turn, in doublings of the odds of a loss. The turns after too many faults count as
    /// the worst. It is cut short if the monitor stopped it.
    pub errors: Vec<f64>,
    /// The sum of the risks that the moves left.
    pub risk: f64,
    pub answers: Vec<Option<String>>,
    /// The answers that would lose even in an empty pit.
    pub faults: Vec<Fault>,
}

impl Exam {
    pub fn mean_error(&self) -> f64 {
        self.errors.iter().sum::<f64>() / self.errors.len().max(1) as f64
    }
}

impl<'a> Critic<'a> {
    /// One for each case.
    pub fn for_entrants(
        settings: &'a Settings,
        cases: &[Case],
        entrants: &[Entrant],
        trial: Trial,
    ) -> Result<Vec<Self>> {
        let mut remembers = false;
        for entrant in entrants.iter().filter(|entrant| entrant.command.is_some()) {
            match probe::check(entrant, &cases[0], trial.monitor) {
                Err(error) if error.is::<Unfit>() => remembers = true,
                other => other?,
            }
        }
        if remembers {
            trial
                .monitor
                .note("A bot keeps state, so it plays whole games, which tell less.".into());
        }
        let critic = |case: &Case| {
            let teacher = Teacher::new(settings, case);
            let random = &mut random_stream(trial.seed, 0);
            let pool = if remembers {
                Vec::new()
            } else {
                teacher.positions(None, POOL, random, trial.monitor)
            };
            Self { teacher, pool }
        };
        Ok(cases.par_iter().map(critic).collect())
    }

    pub fn case(&self) -> &Case {
        &self.teacher.simulator.case
    }

    /// The same seed gives every bot the same positions.
    pub fn examine(
        &self,
        entrant: &Entrant,
        turns: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Exam> {
        self.sit(entrant, &self.pool, turns, seed, monitor)
    }

    /// The same in ordinary games, from an empty pit.
    pub fn watch(
        &self,
        entrant: &Entrant,
        turns: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Exam> {
        self.sit(entrant, &[], turns, seed, monitor)
    }

    fn sit(
        &self,
        entrant: &Entrant,
        pool: &[Position],
        turns: usize,
        seed: u64,
        monitor: &dyn Monitor,
    ) -> Result<Exam> {
        let Case { size, blocks, .. } = self.case();
        let random = &mut random_stream(seed, 0);
        let mut judge = self.teacher.judge();
        let mut contestant = entrant.contestant();
        let mut exam = Exam::default();
        let mut game = Game::new(*size);
        let mut is_over = false;
        contestant.start_game()?;
        while exam.errors.len() < turns && exam.faults.len() < MAX_FAULTS {
            // Drawn every turn, so that all bots get the same blocks.
            let start = pool.choose(random).map(|&(pit, _)| Game::from_pit(pit));
            if is_over || start.is_some() && exam.errors.len().is_multiple_of(ROLLOUT) {
                game = start.unwrap_or(Game::new(*size));
            }
            let position = (*game.pit(), random.random_range(0..blocks.len()));
            let turn = Turn { pit: &position.0, block: &blocks[position.1] };
            let Some(reply) = contestant.answer(turn, monitor)?.filter(|_| !monitor.should_stop())
            else {
                return Ok(exam);
            };
            let is_sound = self.mark(&mut exam, &mut judge, &position, &reply, &mut *contestant);
            is_over = reply.play(&mut game, turn.block).is_err() || game.blocks() == TURNS_TO_WIN;
            if !is_sound || is_over && pool.is_empty() {
                contestant.start_game()?;
            }
        }
        exam.errors.resize(turns, WORST_ERROR);
        Ok(exam)
    }

    /// Returns whether the answer was a legal move.
    fn mark(
        &self,
        exam: &mut Exam,
        judge: &mut Judge,
        (pit, block): &Position,
        reply: &Reply,
        contestant: &mut dyn Contestant,
    ) -> bool {
        let turn = Turn { pit, block: &self.case().blocks[*block] };
        let moves = &self.teacher.simulator.blocks[*block];
        exam.answers.push(reply.line());
        let placement =
            match reply.numbers(turn.block).and_then(|numbers| referee::placement(turn, numbers)) {
                Ok(placement) => placement,
                Err(cause) => {
                    exam.faults.push(Fault::new(
                        exam.answers.len() as u64,
                        cause,
                        reply,
                        turn,
                        contestant.last_words(),
                    ));
                    exam.errors.push(WORST_ERROR);
                    return false;
                }
            };
        let ranking =
            judge.rank(pit, moves, moves.placements.iter().position(|it| it.mv == placement.mv));
        let played = ranking.of(placement.mv);
        exam.risk += played.map_or(1.0, |played| played.risk.unwrap_or(0.0));
        exam.errors.push(match (ranking.grades.first(), played) {
            (Some(best), Some(played)) => (played.log_odds - best.log_odds).min(WORST_ERROR),
            (Some(_), None) => WORST_ERROR,
            (None, _) => 0.0,
        });
        true
    }
}

/// Some bots' errors on the same positions.
pub struct Opinion {
    /// For each case and bot, the mean errors of its rollouts, or where it plays whole games, of its exams.
    errors: Vec<Vec<Vec<f64>>>,
    pub moves: u64,
    /// Each bot's first.
    pub faults: Vec<Option<Fault>>,
}

impl Opinion {
    pub fn new(critics: &[Critic], entrants: &[Entrant], trial: Trial) -> Result<Self> {
        let start = Instant::now();
        let monitor =
            &Until { deadline: trial.time.map(|time| start + time), outer: trial.monitor };
        let exams =
            if trial.time.is_some() { u64::MAX } else { OPINION_EXAMS * critics.len() as u64 };
        let sit = |number: u64| {
            let done = trial.time.map_or(number as f64 / exams as f64, |time| {
                start.elapsed().div_duration_f64(time)
            });
            trial.monitor.progress(done, "grading moves".into());
            let case = number as usize % critics.len();
            let seed = random_stream(trial.seed, number).random();
            let exams = entrants
                .iter()
                .map(|entrant| critics[case].examine(entrant, OPINION_MOVES, seed, monitor));
            anyhow::Ok((case, exams.collect::<Result<Vec<Exam>>>()?))
        };
        let numbers = (0..exams).take_while(|_| !monitor.should_stop());
        let mut opinion = Self {
            errors: vec![vec![Vec::new(); entrants.len()]; critics.len()],
            moves: 0,
            faults: entrants.iter().map(|_| None).collect(),
        };
        for (case, exams) in numbers.par_bridge().map(sit).collect::<Result<Vec<_>>>()? {
            opinion.add(case, exams, critics[case].pool.is_empty());
        }
        Ok(opinion)
    }

    fn add(&mut self, case: usize, exams: Vec<Exam>, are_games: bool) {
        let shared = exams.iter().map(|exam| exam.errors.len()).min().unwrap_or(0);
        self.moves += shared as u64;
        // The moves of one game are not independent.
        let length = if are_games { OPINION_MOVES } else { ROLLOUT };
        for (bot, exam) in exams.into_iter().enumerate() {
            let parts = exam.errors[..shared].chunks_exact(length);
            self.errors[case][bot].extend(parts.map(|it| it.iter().sum::<f64>() / length as f64));
            self.faults[bot] = self.faults[bot].take().or(exam.faults.into_iter().next());
        }
    }

    /// A bot's mean error in one case, or in all.
    pub fn error(&self, case: Option<usize>, bot: usize) -> Estimate {
        plain_mean(&self.column(case, bot))
    }

    /// By how much a bot's mean error is above another's.
    pub fn difference(&self, case: Option<usize>, bot: usize, other: usize) -> Estimate {
        let pairs = self.column(case, bot).into_iter().zip(self.column(case, other));
        plain_mean(&pairs.map(|(own, other)| own - other).collect::<Vec<_>>())
    }

    fn column(&self, case: Option<usize>, bot: usize) -> Vec<f64> {
        let cases = case.map_or(&self.errors[..], |case| &self.errors[case..=case]);
        cases.iter().flat_map(|bots| &bots[bot]).copied().collect()
    }
}
