//! The training loop: find dangerous pits, play from them, learn from the labels, and validate.

use super::actor::{Actor, Sample};
use super::backup::Backup;
use super::learner::Learner;
use super::quantisation::Quantisation;
use super::replay_buffer::ReplayBuffer;
use super::schedule::Schedule;
use super::state::State;
use super::task::Task;
use super::{Training, NEW, OLD};
use crate::arena::Simulator;
use crate::bot::evaluator::network::model::{Header, Model};
use crate::learn::driver::Session;
use crate::monitor::Monitor;
use crate::random::{random_stream, Random};
use crate::text::count;
use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

const ACTORS: usize = 128;
const SAMPLES_PER_ACTOR: usize = 4;
/// The share of the time that goes into finding dangerous pits.
const EXPLORING_SHARE: f64 = 0.1;
/// When a run validates its model, before the verdict at its end, and the share of the time for each.
const VALIDATIONS: [f64; 2] = [0.45, 0.85];
const VALIDATION_SHARE: f64 = 0.025;
/// The share of the samples for the heads and heights that the run was not told about.
const KEPT_SHARE: f64 = 0.4;

pub fn train(training: &Training, session: &mut Session<Training>) -> Result<()> {
    let first = session.state().newest_model(training.floor())?;
    let mut trainer = Trainer::new(training, session.state(), first.header.clone());
    let start = Instant::now();
    let monitor = session.monitor;
    let mut rounds = 0;
    let is_untrained = session.state().from_zero && session.state().samples == 0;
    while session.goes_on() {
        let spent = session.spent();
        let model = trainer.model(&Quantisation::FINEST);
        if trainer.exploring_time <= start.elapsed().mul_f64(EXPLORING_SHARE) {
            trainer.explore(&model, session);
        }
        trainer.round(&model, session.state(), spent, monitor);
        rounds += 1;
        if VALIDATIONS.iter().any(|moment| (spent..session.spent()).contains(moment))
            && session.goes_on()
        {
            trainer.validate(training, session)?;
        }
        let status = format!("{} samples", count(session.state().samples));
        session.advance(status)?;
    }
    // The first round has nothing to learn from yet, and rounding a trained model anew only harms it.
    if rounds > 1 || is_untrained {
        trainer.keep_newest(training, session.state());
    }
    Ok(())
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
        let mut tasks = Vec::new();
        for case in [training.told_cases(), training.kept_cases()].concat() {
            // An older version's checkpoint has heads only for the cases that it was told about.
            let Some(head) = header.coverage.iter().position(|head| head.set == case.set) else {
                continue;
            };
            tasks.push(Task {
                simulator: Simulator::new(&case),
                head,
                heights: header.coverage[head].heights.clone(),
                heuristic: training.old.heuristic(case.size, Some(&case.set)),
                starts: Vec::new(),
            });
        }
        let mut random = random_stream(training.seed, state.samples);
        let mut actors = Vec::new();
        let kept = training.told_cases().len()..tasks.len();
        for task in kept.cycle().take((KEPT_SHARE * ACTORS as f64) as usize) {
            actors.push(Actor::new(task, random_stream(random.random(), 0)));
        }
        for case in
            training.cases.iter().cycle().take((ACTORS - actors.len()).max(training.cases.len()))
        {
            let task = tasks
                .iter()
                .position(|task| task.case().is_same_kind(case))
                .expect("each case has a task");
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
                session.plot(&task.case().to_string(), replica.loss_rate.recip());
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
            let mut backup = Backup::new(&tasks[actor.task], model, schedule.blocks);
            let count = if monitor.should_stop() { 0 } else { SAMPLES_PER_ACTOR };
            (0..count)
                .map(|_| actor.step(&mut backup, schedule.extra_curvature))
                .collect::<Vec<_>>()
        };
        let ((), fresh): (_, Vec<Sample>) =
            rayon::join(learn, || actors.par_iter_mut().flat_map_iter(play).collect());
        state.samples += fresh.len() as u64;
        state.weights.clone_from(&self.learner.weights);
        self.buffer.add(fresh, state.samples);
    }

    /// Quantises the model, which is the form that ships.
    fn keep_newest(&self, training: &Training, state: &mut State) {
        state.keep_newest(training, self.model(&self.quantisation(state)));
    }

    /// The newest model becomes the best only if it holds against the best so far, which at first is
    /// the start. With no start to hold against, the newest is the best bet.
    fn validate(&mut self, training: &Training, session: &mut Session<Training>) -> Result<()> {
        self.keep_newest(training, session.state());
        let mut is_best = true;
        if training.is_guarded() {
            let best = session.state().best()?.unwrap_or_else(|| training.old.network.clone());
            let trial = session.trial(VALIDATION_SHARE, self.random.random());
            is_best = training.is_gain(
                &training.compare(&[session.state().newest()?, best], trial)?,
                NEW,
                OLD,
            );
        }
        if is_best {
            session.state().take_newest_as_best();
        }
        let samples = count(session.state().samples);
        let verdict = if is_best {
            "is the best so far"
        } else {
            "is not shown to beat the best so far, which stays"
        };
        session.user.note(format!(
            "{:.0}%, {samples} samples: the model {verdict}.",
            100.0 * session.spent()
        ));
        Ok(())
    }
}
