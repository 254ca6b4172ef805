//! Tunes the named numbers of any bot, with the critic's mean error as the fitness.

mod parameter;

pub use parameter::{with_values, Parameter};

use super::critic::{Critic, Exam, Opinion};
use super::driver::{Method, OtherRun, Session, Trial};
use super::evolution::{evolve, Ending, Fitness, Generation, Progress, Space};
use crate::arena::{Case, Entrant, Fault, TimeLimits};
use crate::bot::settings::Settings;
use crate::monitor::Monitor;
use anyhow::{bail, ensure, Result};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Mutex;

/// How many moves a candidate gets in the first generation and in the last, over all cases.
const TURNS: [f64; 2] = [100.0, 400.0];
/// How many the checks before the first generation take.
const CHECKED_TURNS: usize = 100;
/// Each parameter is checked so many steps away from its start.
const CHECKED_STEPS: f64 = 8.0;
const SMOOTHING: usize = 5;

pub struct BotTuning<'a> {
    pub command: String,
    pub parameters: Vec<Parameter>,
    pub cases: Vec<Case>,
    pub limits: TimeLimits,
    /// The bot whose judge is the critic.
    pub teacher: &'a Settings,
    pub generations: Option<u64>,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    cases: Vec<String>,
    /// Of the command, which may hold a secret.
    checksum: u64,
    parameters: Vec<String>,
    /// Each case's share of the moves, once the bot is checked.
    shares: Vec<f64>,
    #[serde(flatten)]
    progress: Progress,
}

pub struct TunedBot {
    /// Of the new values, and then of the old ones.
    pub opinion: Opinion,
    pub new: Vec<f64>,
    pub is_taken: bool,
}

/// The bot lost by its own fault, with these values.
#[derive(Debug, thiserror::Error)]
#[error("the bot fails")]
pub struct Failure {
    pub command: String,
    pub fault: Fault,
}

impl Method for BotTuning<'_> {
    type State = State;
    type Outcome = TunedBot;
    const FORMAT: &'static str = "blockout-parameters-checkpoint";
    const VERSION: u64 = 1;
    const MEASURE: &'static str = "mean error of a move (lower is better)";

    fn start(&self) -> Result<State> {
        let mean = self.parameters.iter().map(|it| (it.name.clone(), it.start)).collect();
        Ok(State {
            cases: self.cases.iter().map(|case| case.with_seed(0)).collect(),
            checksum: crate::random::checksum(self.command.as_bytes()),
            parameters: self.parameters.iter().map(Parameter::to_string).collect(),
            shares: Vec::new(),
            progress: Progress::new(mean, 1.0),
        })
    }

    fn resume(&self, state: &mut State) -> Result<()> {
        let fresh = self.start()?;
        ensure!(state.cases == fresh.cases, OtherRun::Cases);
        ensure!(state.checksum == fresh.checksum, OtherRun::Player);
        ensure!(state.parameters == fresh.parameters, OtherRun::Parameters);
        let has_shares = [0, self.cases.len()].contains(&state.shares.len())
            && state.shares.iter().all(|it| (0.0..=1.0).contains(it));
        ensure!(has_shares && state.progress.step > 0.0, "a value is out of range");
        state.progress.check()
    }

    fn learn(&self, session: &mut Session<Self>) -> Result<()> {
        let trial = Trial { time: None, seed: self.seed, monitor: session.user };
        let critics = &Critic::for_entrants(
            self.teacher,
            &self.cases,
            &[self.entrant(&self.starts())?],
            trial,
        )?;
        if session.state().shares.is_empty() {
            let shares = self.shares(critics, session.user)?;
            self.check_parameters(critics, &shares, session.user)?;
            if session.user.should_stop() {
                return Ok(());
            }
            session.state().shares = shares;
        }
        let shares = session.state().shares.clone();
        let fitness = MeanError {
            tuning: self,
            critics,
            shares,
            monitor: session.monitor,
            curve: Mutex::default(),
        };
        if evolve(session, &self.space(), &fitness, self.seed)? == Ending::Flat {
            session
                .user
                .note("No values that are near these change the bot's moves any more.".into());
        }
        Ok(())
    }

    fn spent(&self, state: &State) -> f64 {
        self.generations.map_or(0.0, |all| state.progress.generation as f64 / all as f64)
    }

    fn conclude(&self, state: &State, trial: Trial) -> Result<(String, TunedBot)> {
        let result = self.space().values(&state.progress.result);
        let new: Vec<f64> =
            self.parameters.iter().zip(result).map(|(it, value)| it.rounded(value)).collect();
        let entrants = [self.entrant(&new)?, self.entrant(&self.starts())?];
        // The positions that were tuned on are not used again.
        let critics = Critic::for_entrants(self.teacher, &self.cases, &entrants[..1], trial)?;
        let opinion = Opinion::new(&critics, &entrants, trial)?;
        let is_taken =
            opinion.difference(None, 0, 1).value.is_some_and(|difference| difference < 0.0);
        let values = if is_taken { new.clone() } else { self.starts() };
        let lines = self
            .parameters
            .iter()
            .zip(values)
            .map(|(it, value)| format!("{} = {value}\n", it.name));
        Ok((lines.collect(), TunedBot { opinion, new, is_taken }))
    }
}

impl BotTuning<'_> {
    pub fn starts(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    fn entrant(&self, values: &[f64]) -> Result<Entrant<'static>> {
        let limits = TimeLimits { exit: std::time::Duration::ZERO, ..self.limits };
        Entrant::command(
            String::new(),
            with_values(&self.command, &self.parameters, values),
            limits,
        )
    }

    fn space(&self) -> Space {
        let count = self.parameters.len();
        Space {
            names: self.parameters.iter().map(|it| it.name.clone()).collect(),
            bounds: self.parameters.iter().map(|it| it.bounds).collect(),
            axes: DMatrix::from_diagonal(&DVector::from_vec(parameter::steps(&self.parameters))),
            // Hansen's default, made even for two cores.
            population: (5 + (3.0 * (count as f64).ln()) as usize) / 2 * 2,
            inheritance: 1.0,
        }
    }

    fn fail_on_fault(&self, values: &[f64], exam: Exam) -> Result<Exam> {
        let command = with_values(&self.command, &self.parameters, values);
        // One late answer may be the machine's fault.
        match exam.faults.get(1) {
            Some(_) => bail!(Failure { command, fault: exam.faults[0].clone() }),
            None => Ok(exam),
        }
    }

    /// Watches a game of each case. Those in which the bot runs more risk get more of the moves.
    fn shares(&self, critics: &[Critic], monitor: &dyn Monitor) -> Result<Vec<f64>> {
        let entrant = self.entrant(&self.starts())?;
        let watch = |critic: &Critic| {
            let exam = self.fail_on_fault(
                &self.starts(),
                critic.watch(&entrant, CHECKED_TURNS, self.seed, monitor)?,
            )?;
            Ok((exam.risk + 1e-12).powf(0.25))
        };
        let needs = critics.par_iter().map(watch).collect::<Result<Vec<f64>>>()?;
        Ok(needs.iter().map(|need| need / needs.iter().sum::<f64>()).collect())
    }

    /// Moves each parameter far both ways, and sees whether more answers change than by chance.
    fn check_parameters(
        &self,
        critics: &[Critic],
        shares: &[f64],
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let riskiest =
            (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b])).unwrap_or(0);
        let examine = |values: &Vec<f64>| {
            critics[riskiest].examine(&self.entrant(values)?, CHECKED_TURNS, self.seed, monitor)
        };
        let mut trials = vec![self.starts(); 2 + 2 * self.parameters.len()];
        for (index, step) in parameter::steps(&self.parameters).into_iter().enumerate() {
            trials[2 + 2 * index][index] += CHECKED_STEPS * step;
            trials[3 + 2 * index][index] -= CHECKED_STEPS * step;
        }
        let mut exams = trials.par_iter().map(examine).collect::<Result<Vec<Exam>>>()?;
        let first = self.fail_on_fault(&self.starts(), exams.remove(0))?;
        let changes: Vec<f64> = exams
            .iter()
            .map(|exam| {
                exam.answers.iter().zip(&first.answers).filter(|(a, b)| a != b).count() as f64
            })
            .collect();
        let by_chance = changes[0] + 3.0 * changes[0].sqrt();
        let is_ignored = |&(index, _): &(usize, &Parameter)| {
            changes[1 + 2 * index].max(changes[2 + 2 * index]) <= by_chance
        };
        let ignored: Vec<&str> = self
            .parameters
            .iter()
            .enumerate()
            .filter(is_ignored)
            .map(|(_, it)| &it.name[..])
            .collect();
        if monitor.should_stop() || ignored.is_empty() {
            return Ok(());
        }
        let complaint = format!("the bot's moves do not depend on {}", ignored.join(", "));
        ensure!(
            ignored.len() < self.parameters.len(),
            "{complaint}. It must read each parameter from the environment variable of that name, or from a {{name}} in its command"
        );
        monitor.note(format!(
            "In {CHECKED_TURNS} positions {complaint}, which may be misspelled or seldom matter."
        ));
        Ok(())
    }
}

struct MeanError<'a> {
    tuning: &'a BotTuning<'a>,
    critics: &'a [Critic<'a>],
    shares: Vec<f64>,
    monitor: &'a dyn Monitor,
    /// The errors of the result and of the start, on the same positions, in each generation.
    curve: Mutex<Vec<[f64; 2]>>,
}

impl MeanError<'_> {
    /// The mean error, and the first exam that was cut short by faults.
    fn examine(
        &self,
        values: &[f64],
        generation: Generation,
        share: f64,
    ) -> Result<(f64, Option<Exam>)> {
        let entrant = self.tuning.entrant(values)?;
        let turns = share * (TURNS[0] + (TURNS[1] - TURNS[0]) * generation.spent.min(1.0));
        let mut errors = Exam::default();
        let mut failed = None;
        for (critic, share) in
            self.critics.iter().zip(&self.shares).filter(|(_, &share)| share * turns >= 3.0)
        {
            let exam = critic.examine(
                &entrant,
                (share * turns) as usize,
                generation.seed,
                self.monitor,
            )?;
            errors.errors.extend(&exam.errors);
            failed = failed.or((exam.faults.len() > 1).then_some(exam));
        }
        Ok((errors.mean_error(), failed))
    }
}

impl<'a> Fitness<BotTuning<'a>> for MeanError<'_> {
    /// A candidate that crashes or is late gets the worst error for its moves.
    fn measure(&self, point: &[f64], generation: Generation) -> Result<f64> {
        Ok(-self.examine(point, generation, 1.0)?.0)
    }

    fn progress<'b>(&self, state: &'b mut State) -> &'b mut Progress {
        &mut state.progress
    }

    fn spent(&self, session: &mut Session<BotTuning<'a>>) -> f64 {
        session.spent()
    }

    fn report(
        &self,
        session: &mut Session<BotTuning<'a>>,
        result: &[f64],
        generation: Generation,
    ) -> Result<()> {
        let fresh = Generation { seed: !generation.seed, ..generation };
        let (new, old) = rayon::join(
            || self.examine(result, fresh, 0.5),
            || self.examine(&self.tuning.starts(), fresh, 0.5),
        );
        let ((new, failed), (old, _)) = (new?, old?);
        if self.monitor.should_stop() {
            return Ok(());
        }
        failed.map(|exam| self.tuning.fail_on_fault(result, exam)).transpose()?;
        let mut curve = self.curve.lock().expect("no thread panics");
        curve.push([new, old]);
        let recent = &curve[curve.len().saturating_sub(SMOOTHING)..];
        let [new, old] =
            [0, 1].map(|side| recent.iter().map(|it| it[side]).sum::<f64>() / recent.len() as f64);
        session.plot("tuned", new);
        session.plot("the start, on the same positions", old);
        session.advance(format!(
            "generation {}: mean error {new:.3}, and {old:.3} at the start",
            generation.number + 1
        ))
    }
}
