//! Learns the network for one floor by fitted value iteration on self-play.

mod actor;
mod checkpoint;
mod learner;
mod recent;
mod rounding;
mod schedule;
mod syllabus;

use super::case::Case;
use super::files::{self, Format};
use super::interrupt;
use super::practice::random_stream;
use super::stats::Strength;
use super::text::{count, note, Progress};
use crate::bot::agent::Settings;
use crate::bot::network::model::{Model, Width};
use crate::game::Floor;
use actor::Actor;
use anyhow::{ensure, Result};
use checkpoint::Checkpoint;
use learner::Learner;
use rand::Rng;
use rayon::prelude::*;
use recent::RecentSamples;
use rounding::Rounding;
use schedule::Schedule;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use syllabus::{is_clearly_worse, Syllabus};

const ACTORS: usize = 128;
const SAMPLES_PER_ACTOR: usize = 4;
/// How often play is measured in a run, and the share of the time that goes into it.
const EXAMS: f64 = 8.0;
const EXAM_SHARE: f64 = 0.04;
const SAVE_EVERY: Duration = Duration::from_secs(2);

pub struct Training {
    /// All on one floor. A case that is there twice gets twice the samples.
    pub cases: Vec<Case>,
    /// Heights that some of the games have instead of their case's.
    pub heights: Option<RangeInclusive<usize>>,
    /// The result is this network with a new model for the floor.
    pub old: Settings,
    pub from_zero: bool,
    /// `None` for either of these keeps what the old model has.
    pub width: Option<Width>,
    pub characters: Option<usize>,
    pub time: Duration,
    pub seed: u64,
    pub output: PathBuf,
}

impl Training {
    /// Returns the best network's and the heuristic's play in each of the distinct cases, unless
    /// it was interrupted.
    pub fn run(&self) -> Result<Option<Vec<[Strength; 2]>>> {
        let same_floor = self.cases.iter().all(|case| case.size.floor == self.floor());
        ensure!(
            same_floor,
            "a run trains the model of one floor; train each floor in turn, with --from"
        );
        let path = files::companion(&self.output, "checkpoint");
        let mut state = Checkpoint::resume_or_start(&path, self)?;
        self.save(&state, &path)?;
        let syllabus = Syllabus::new(self, &state.best_model(self.floor())?);
        self.learn(&mut state, &syllabus, &path)?;
        self.save(&state, &path)?;
        note("Comparing the best network with the heuristic on fresh seeds...");
        let (best, time) =
            (state.best_model(self.floor())?, (self.time / 50).min(Duration::from_secs(30)));
        let [network, heuristic] =
            [Some(&best), None].map(|model| syllabus.measure(model, !self.seed, time));
        if interrupt::requested() {
            return Ok(None);
        }
        std::fs::remove_file(path)?;
        Ok(Some(
            network.into_iter().zip(heuristic).map(|(a, b)| [a.strength(), b.strength()]).collect(),
        ))
    }

    pub fn distinct_cases(&self) -> Vec<Case> {
        let is_first = |&(index, case): &(usize, &Case)| !self.cases[..index].contains(case);
        self.cases.iter().enumerate().filter(is_first).map(|(_, case)| case.clone()).collect()
    }

    fn floor(&self) -> Floor {
        self.cases[0].size.floor
    }

    fn heights(&self, case: &Case) -> RangeInclusive<usize> {
        let own = case.size.height;
        self.heights
            .as_ref()
            .map_or(own..=own, |heights| own.min(*heights.start())..=own.max(*heights.end()))
    }

    fn actors<'a>(&self, syllabus: &'a Syllabus, random: &mut impl Rng) -> Vec<Actor<'a>> {
        let cases = self.cases.iter().cycle().take(ACTORS.max(self.cases.len()));
        cases
            .map(|case| Actor::new(syllabus.lesson(case), random_stream(random.random(), 0)))
            .collect()
    }

    fn learn(&self, state: &mut Checkpoint, syllabus: &Syllabus, path: &Path) -> Result<()> {
        let (start, seconds_before, mut saved) = (Instant::now(), state.seconds, Instant::now());
        let mut random = random_stream(self.seed, state.samples);
        let mut actors = self.actors(syllabus, &mut random);
        let first = state.best_model(self.floor())?;
        let quantise =
            |weights| Model::new(first.floor, first.width, first.coverage.clone(), weights);
        let mut learner = Learner::new(first.floor, first.width, state.weights.clone());
        let (mut recent, progress) = (RecentSamples::default(), Progress::start());
        let spent = |state: &Checkpoint| state.seconds / self.time.as_secs_f64();
        if state.samples == 0 && !state.from_zero {
            self.examine(state, &first, syllabus, &progress)?;
        }
        while spent(state) < 1.0 && !interrupt::requested() {
            let spent_before = spent(state);
            let Schedule { rate, impatience, fixed } = Schedule::at(spent_before, state.from_zero);
            if fixed > 0.0 && state.rounding.is_none() {
                state.rounding = Some(state.rounding_for(&learner));
            }
            let model = quantise(Rounding::FINEST.round(&learner.weights));
            let play = |actor: &mut Actor| {
                [(); SAMPLES_PER_ACTOR].map(|()| actor.step(&model, impatience))
            };
            let learn = || {
                for batch in recent.batches(&mut random) {
                    learner.learn(&batch, rate);
                    if let Some(rounding) = &state.rounding {
                        rounding.fix(&mut learner.weights, fixed);
                    }
                }
            };
            // One thread learns from the earlier rounds while the others play this one.
            let ((), fresh) = rayon::join(learn, || {
                actors.par_iter_mut().flat_map_iter(play).collect::<Vec<_>>()
            });
            state.samples += fresh.len() as u64;
            recent.add(fresh, state.samples);

            state.seconds = seconds_before + start.elapsed().as_secs_f64();
            progress.show(spent(state), format!("{} samples", count(state.samples)));
            let is_exam_due = (spent(state) * EXAMS).floor() > (spent_before * EXAMS).floor();
            if is_exam_due {
                let model = quantise(state.rounding_for(&learner).round(&learner.weights));
                self.examine(state, &model, syllabus, &progress)?;
            }
            if is_exam_due || saved.elapsed() >= SAVE_EVERY {
                state.weights.clone_from(&learner.weights);
                self.save(state, path)?;
                saved = Instant::now();
            }
        }
        state.weights = learner.weights;
        Ok(())
    }

    /// Measures a model's play, and keeps it unless it is clearly worse than the best so far.
    /// Where losses are too few to tell, more training is the better bet.
    fn examine(
        &self,
        state: &mut Checkpoint,
        model: &Model,
        syllabus: &Syllabus,
        progress: &Progress,
    ) -> Result<()> {
        let play = syllabus.measure(
            Some(model),
            self.seed ^ state.samples,
            self.time.mul_f64(EXAM_SHARE / EXAMS),
        );
        if interrupt::requested() {
            return Ok(());
        }
        let mut line =
            format!("{:.0} s, {} samples, blocks per loss:", state.seconds, count(state.samples));
        for (case, survival) in self.distinct_cases().iter().zip(&play) {
            state.curves.add(case.to_string(), state.seconds, survival.smoothed());
            line += &format!("\n  {case} {}", survival.strength().blocks_per_loss());
        }
        if is_clearly_worse(&play, &state.best_play) {
            line += "\n  That is worse than the best so far, which stays.";
        } else {
            state.keep_as_best(model.clone(), play)?;
        }
        progress.note(line);
        Ok(())
    }

    fn save(&self, state: &Checkpoint, path: &Path) -> Result<()> {
        files::write(path, state.to_json())?;
        files::write(&self.output, state.best()?.to_string())?;
        files::write(&files::companion(&self.output, "svg"), state.curves.to_svg()?)
    }
}
