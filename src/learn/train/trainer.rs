//! The training loop: find dangerous pits, play from them, learn from the labels, and validate.

use super::actor::{Actor, Sample};
use super::learner::Learner;
use super::quantisation::Quantisation;
use super::replay_buffer::ReplayBuffer;
use super::schedule::Schedule;
use super::state::State;
use super::task::Task;
use super::{validation, Training};
use crate::arena::Simulator;
use crate::bot::evaluator::network::model::{Header, Model};
use crate::learn::driver::Session;
use crate::monitor::{Monitor, Until};
use crate::random::{random_stream, Random};
use crate::text::{count, figure};
use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

const ACTORS: usize = 128;
const SAMPLES_PER_ACTOR: usize = 4;
/// The share of the time that goes into finding dangerous pits.
const EXPLORING_SHARE: f64 = 0.1;
/// How often a run validates its model, and the share of the time that goes into it.
const VALIDATIONS: f64 = 5.0;
const VALIDATION_SHARE: f64 = 0.05;

pub fn train(training: &Training, session: &mut Session<Training>) -> Result<()> {
    let first = session.state().best_model(training.floor())?;
    let mut trainer = Trainer::new(training, session.state(), first.header.clone());
    let start = Instant::now();
    let monitor = session.monitor;
    while session.goes_on() {
        let spent = session.spent();
        let model = trainer.model(&Quantisation::FINEST);
        if trainer.exploring_time <= start.elapsed().mul_f64(EXPLORING_SHARE) {
            trainer.explore(&model, session);
        }
        trainer.round(&model, session.state(), spent, monitor);
        let status = format!("{} samples", count(session.state().samples));
        session.advance(status)?;
        if session.goes_on()
            && (session.spent() * VALIDATIONS).floor() > (spent * VALIDATIONS).floor()
        {
            trainer.validate(session)?;
        }
    }
    if session.user.should_stop() {
        return Ok(());
    }
    trainer.validate(session)
}

struct Trainer {
    header: Header,
    tasks: Vec<Task>,
    actors: Vec<Actor>,
    learner: Learner,
    buffer: ReplayBuffer,
    random: Random,
    explorations: usize,
    exploring_time: Duration,
}

impl Trainer {
    fn new(training: &Training, state: &State, header: Header) -> Self {
        let cases = training.distinct_cases();
        let mut tasks = Vec::new();
        for case in &cases {
            tasks.push(Task {
                simulator: Simulator::new(case),
                head: header
                    .coverage
                    .iter()
                    .position(|head| head.set == case.set)
                    .expect("each set has a head"),
                heights: training.heights(case),
                heuristic: training.old.heuristic(case.size, Some(&case.set)),
                starts: Vec::new(),
            });
        }
        let mut random = random_stream(training.seed, state.samples);
        let mut actors = Vec::new();
        for case in training.cases.iter().cycle().take(ACTORS.max(training.cases.len())) {
            let task =
                cases.iter().position(|distinct| distinct == case).expect("each case has a task");
            actors.push(Actor::new(task, random_stream(random.random(), 0)));
        }
        let learner = Learner::new(header.floor, header.width, state.weights.clone());
        let buffer = ReplayBuffer::new(state.from_zero);
        Self {
            header,
            tasks,
            actors,
            learner,
            buffer,
            random,
            explorations: 0,
            exploring_time: Duration::ZERO,
        }
    }

    fn model(&self, quantisation: &Quantisation) -> Arc<Model> {
        Arc::new(Model::new(self.header.clone(), quantisation.round(&self.learner.weights)))
    }

    /// The quantisation that was chosen for good, or else the one that suits the weights now.
    fn quantisation(&self, state: &State) -> Quantisation {
        let Learner { weights, .. } = &self.learner;
        let chosen = state.quantisation.clone();
        chosen.unwrap_or_else(|| {
            Quantisation::to_fit(weights, self.learner.sensitivity(), state.characters)
        })
    }

    /// Renews the starting pits of the next actor's task, so that tasks get them as they get samples.
    fn explore(&mut self, model: &Arc<Model>, session: &mut Session<Training>) {
        let start = Instant::now();
        let index = match self.explorations {
            first_round if first_round < self.tasks.len() => first_round,
            _ => self.actors[self.random.random_range(0..self.actors.len())].task,
        };
        let task = &mut self.tasks[index];
        if let Some((replica, pits)) = task.explore(model, &mut self.random, session.monitor) {
            task.starts = pits;
            if replica.loss_rate > 0.0 {
                session.plot(task.case(), replica.loss_rate.recip());
            }
        }
        self.explorations += 1;
        self.exploring_time += start.elapsed();
    }

    /// One thread learns from the earlier rounds while the others play this one.
    fn round(&mut self, model: &Arc<Model>, state: &mut State, spent: f64, monitor: &dyn Monitor) {
        let schedule = Schedule::at(spent, state.from_zero);
        if schedule.fixed > 0.0 {
            state.quantisation = Some(self.quantisation(state));
        }
        let Self { tasks, actors, learner, buffer, random, .. } = self;
        let learn = || {
            for batch in buffer.batches(random) {
                learner.learn(&batch, schedule.rate);
                if let Some(quantisation) = &state.quantisation {
                    quantisation.fix(&mut learner.weights, schedule.fixed);
                }
            }
        };
        let play = |actor: &mut Actor| {
            let task = &tasks[actor.task];
            let mut network = task.network(model);
            let count = if monitor.should_stop() { 0 } else { SAMPLES_PER_ACTOR };
            (0..count)
                .map(|_| actor.step(task, &mut network, schedule.extra_curvature))
                .collect::<Vec<_>>()
        };
        let ((), fresh): (_, Vec<Sample>) =
            rayon::join(learn, || actors.par_iter_mut().flat_map_iter(play).collect());
        state.samples += fresh.len() as u64;
        state.weights.clone_from(&self.learner.weights);
        self.buffer.add(fresh, state.samples);
    }

    /// Measures the quantised model, which is the form that ships, and keeps it unless it is worse.
    fn validate(&mut self, session: &mut Session<Training>) -> Result<()> {
        let model = self.model(&self.quantisation(session.state()));
        let deadline = Instant::now() + session.budget().mul_f64(VALIDATION_SHARE / VALIDATIONS);
        let monitor = Until { deadline: Some(deadline), outer: session.user };
        let rates = validation::loss_rates(&self.tasks, &model, self.random.random(), &monitor);
        let mut report =
            format!("{:.0}%, {} samples", 100.0 * session.spent(), count(session.state().samples));
        for (task, rate) in self.tasks.iter().zip(&rates) {
            let Some(rate) = rate else { continue };
            report += &format!(
                "\n  {}: roughly {} blocks per loss",
                task.case(),
                figure(rate.value.recip())
            );
        }
        let cases: Vec<_> = self.tasks.iter().map(Task::case).collect();
        let rates = validation::deciding(&cases, rates);
        if validation::is_clearly_worse(&rates, &session.state().best_rates) {
            report += "\n  That is worse than the best so far, which stays.";
        } else {
            session.state().keep_as_best(model, rates)?;
        }
        session.monitor.note(report);
        Ok(())
    }
}
