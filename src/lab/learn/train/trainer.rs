//! The training loop: find dangerous pits, play from them, and learn from the labels.

use super::actor::{Actor, Sample};
use super::backup::Backup;
use super::best_stage::BestStage;
use super::descent::Descent;
use super::quantisation::Quantisation;
use super::replay_buffer::ReplayBuffer;
use super::schedule::{FirstModel, Schedule};
use super::state::TrainingState;
use super::task::Task;
use super::training::Training;
use crate::bot::evaluator::network::model::{Header, Model};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::{random_stream, Random};
use crate::lab::common::text::count;
use crate::lab::learn::learner::Session;
use crate::lab::measure::arena::{Case, Simulator};
use anyhow::Result;
use rand::Rng;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

const ACTORS: usize = 64;
const SAMPLES_PER_ACTOR: usize = 8;
/// The share of the time that goes into finding dangerous pits.
const EXPLORING_SHARE: f64 = 0.15;
/// The share of the samples for the heads and heights that the run was not told about.
const KEPT_SHARE: f64 = 0.4;

pub struct Trainer {
    header: Header,
    first_model: FirstModel,
    tasks: Vec<Task>,
    actors: Vec<Actor>,
    descent: Descent,
    buffer: ReplayBuffer,
    random: Random,
    explorations: usize,
    exploring_time: Duration,
}

impl Trainer {
    pub fn new(training: &Training, state: &TrainingState) -> Self {
        let header = state.header.clone();
        let tasks = tasks(training, &header);
        let mut random = random_stream(training.seed, state.samples);
        let mut actors = Vec::new();
        for task in tasks_of_actors(training, &tasks) {
            actors.push(Actor::new(task, random_stream(random.random(), 0)));
        }
        let first_model = if state.is_new {
            FirstModel::Zero
        } else if training.is_model_mature() {
            FirstModel::Mature
        } else {
            FirstModel::Trained
        };
        Self {
            descent: Descent::new(header.floor, header.width, state.weights.clone()),
            buffer: ReplayBuffer::new(first_model.samples()),
            header,
            first_model,
            tasks,
            actors,
            random,
            explorations: 0,
            exploring_time: Duration::ZERO,
        }
    }

    pub fn train(mut self, state: &mut TrainingState, session: &mut Session) -> Result<()> {
        let start = Instant::now();
        while session.goes_on() {
            let weights = Quantisation::FINEST.round(&self.descent.weights);
            let model = Arc::new(Model::new(self.header.clone(), weights));
            if self.exploring_time <= start.elapsed().mul_f64(EXPLORING_SHARE) {
                self.explore(&model, &mut state.best_stage, session);
            }
            self.round(&model, state, session.spent(), session.monitor);
            session.advance(state, session.spent(), format!("{} samples", count(state.samples)))?;
        }
        Ok(())
    }

    /// Adds to one task's starting pits. Each task has its turn first. After that it is a random
    /// actor's task, so that tasks get new pits as often as they get samples.
    fn explore(&mut self, model: &Arc<Model>, stages: &mut BestStage, session: &mut Session) {
        let start = Instant::now();
        let index = if self.explorations < self.tasks.len() {
            self.explorations
        } else {
            self.actors[self.random.random_range(0..self.actors.len())].task
        };
        let task = &mut self.tasks[index];
        if let Some(replica) = task.explore(model, &mut self.random, session.monitor) {
            if replica.loss_rate > 0.0 {
                session.plot(&task.case().to_string(), replica.loss_rate.recip());
                stages.add_replica(index, replica.loss_rate);
            }
        }
        self.explorations += 1;
        self.exploring_time += start.elapsed();
    }

    /// Before the first weights are fixed, goes back to the best stage if the run has drifted. The
    /// rest of the run then refines and quantises those weights.
    fn undo_drift(
        &mut self,
        state: &mut TrainingState,
        spent: f64,
        is_due: bool,
        monitor: &dyn Monitor,
    ) {
        state.best_stage.advance(spent, &self.descent.weights);
        if !is_due {
            return;
        }
        if let Some(weights) = std::mem::take(&mut state.best_stage).weights_before_drift() {
            monitor.note("The model has drifted, so the run ends from its best stage.".into());
            self.descent.weights.copy_from_slice(weights);
            state.weights.copy_from_slice(weights);
        }
    }

    /// One thread learns from the earlier rounds while the others play this one.
    fn round(
        &mut self,
        model: &Arc<Model>,
        state: &mut TrainingState,
        spent: f64,
        monitor: &dyn Monitor,
    ) {
        let schedule = Schedule::at(spent, self.first_model);
        if state.quantisation.is_none() {
            self.undo_drift(state, spent, schedule.fixed > 0.0, monitor);
        }
        // An old checkpoint brings no sensitivities, and without them the steps would suit no
        // weight.
        if schedule.fixed > 0.0 && self.descent.sensitivity()[0] > 0.0 {
            state.quantisation = Some(state.quantisation());
        }
        let Self { tasks, actors, descent, buffer, random, .. } = self;
        let learn = || {
            for batch in buffer.batches(random) {
                descent.learn(&batch, schedule.rate);
                if let Some(quantisation) = &state.quantisation {
                    quantisation.fix(&mut descent.weights, schedule.fixed);
                }
            }
        };
        let play = |actor: &mut Actor| {
            if monitor.should_stop() {
                return Vec::new();
            }
            let mut backup = Backup::new(&tasks[actor.task], model, schedule.blocks);
            actor.play(&mut backup, SAMPLES_PER_ACTOR, schedule.extra_curvature)
        };
        let ((), fresh): (_, Vec<Sample>) =
            rayon::join(learn, || actors.par_iter_mut().flat_map_iter(play).collect());
        state.samples += fresh.len() as u64;
        state.weights.clone_from(&self.descent.weights);
        // The first round has nothing to learn from, and so no sensitivities.
        let sensitivity = self.descent.sensitivity();
        if sensitivity[0] > 0.0 {
            state.sensitivity = sensitivity;
        }
        self.buffer.add(fresh, state.samples);
    }
}

/// A task for each of the run's own kinds of cases, and then for those that the old model keeps.
fn tasks(training: &Training, header: &Header) -> Vec<Task> {
    let mut tasks = Vec::new();
    for case in training.kinds() {
        // A resumed run keeps the heads that it began with.
        let Some(head) = header.coverage.iter().position(|head| head.set == case.set) else {
            continue;
        };
        tasks.push(Task {
            simulator: Simulator::new(&case),
            head,
            heights: header.coverage[head].heights.clone(),
            heuristic: training.old.heuristic(case.size, Some(&case.set)),
            starts: Vec::new(),
            has_sloppy_starts: training.is_for_judge,
        });
    }
    tasks
}

/// For each actor, the index of its task.
fn tasks_of_actors(training: &Training, tasks: &[Task]) -> Vec<usize> {
    let kept_tasks = Case::kinds(training.cases.clone()).len()..tasks.len();
    let for_kept = (KEPT_SHARE * ACTORS as f64) as usize;
    let mut indices: Vec<usize> = kept_tasks.cycle().take(for_kept).collect();
    let for_own = (ACTORS - indices.len()).max(training.cases.len());
    for case in training.cases.iter().cycle().take(for_own) {
        let index = tasks.iter().position(|task| task.case().is_same_kind(case));
        indices.push(index.expect("each case has a task"));
    }
    indices
}
