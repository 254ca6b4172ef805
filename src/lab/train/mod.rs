//! Learns the network for one floor by fitted value iteration on self-play.

mod actor;
mod checkpoint;
mod learner;

use super::case::Case;
use super::files::{self, Format};
use super::interrupt;
use super::practice::{random_stream, Practice};
use super::stats::Survival;
use super::text::{count, note, Progress};
use crate::bot::agent::Settings;
use crate::bot::heuristic::Heuristic;
use crate::bot::judge::Judge;
use crate::bot::network::model::{Model, Network};
use crate::game::Floor;
use crate::knob;
use actor::{Actor, Lesson, Sample};
use anyhow::{ensure, Context, Result};
use checkpoint::{quantise, Checkpoint};
use learner::Learner;
use rand::Rng;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const ACTORS: usize = 128;
const SAMPLES_PER_ACTOR: usize = 4;
const BATCH: usize = 128;
/// How often play is measured in a run, and the share of the time that goes into it.
const MEASUREMENTS: f64 = 8.0;
const MEASURING_SHARE: f64 = 0.06;
const SAVE_EVERY: Duration = Duration::from_secs(2);

pub struct Training {
    /// All on one floor. A case that is there twice gets twice the samples.
    pub cases: Vec<Case>,
    /// Heights that some of the games have instead of their case's.
    pub heights: Option<RangeInclusive<usize>>,
    /// The result is this network with a new model for the floor.
    pub old: Settings,
    pub from_zero: bool,
    pub time: Duration,
    pub seed: u64,
    pub output: PathBuf,
}

impl Training {
    /// Returns the best network's and the heuristic's play in each case, unless it was interrupted.
    pub fn run(&self) -> Result<Option<Vec<[Survival; 2]>>> {
        let same_floor = self.cases.iter().all(|case| case.size.floor == self.floor());
        ensure!(same_floor, "a run trains the model of one floor; train each floor in turn, with --from");
        let path = files::companion(&self.output, "checkpoint");
        let mut state = Checkpoint::resume_or_start(&path, self)?;
        self.save(&state, &path)?;
        let lessons = self.lessons(&self.best_model(&state)?);
        self.learn(&mut state, &lessons, &path)?;
        self.save(&state, &path)?;
        note("Comparing the best network with the heuristic on fresh seeds...");
        let best = self.best_model(&state)?;
        let time = self.time.mul_f64(knob!("FINAL", 0.02)).min(Duration::from_secs(30));
        let [network, heuristic] = [Some(&best), None].map(|model| self.measure(model, &lessons, !self.seed, time));
        if interrupt::requested() {
            return Ok(None);
        }
        std::fs::remove_file(path)?;
        Ok(Some(network.into_iter().zip(heuristic).map(Into::into).collect()))
    }

    fn floor(&self) -> Floor {
        self.cases[0].size.floor
    }

    fn heights(&self, case: &Case) -> RangeInclusive<usize> {
        let own = case.size.height;
        self.heights.as_ref().map_or(own..=own, |heights| own.min(*heights.start())..=own.max(*heights.end()))
    }

    fn best_model(&self, state: &Checkpoint) -> Result<Model> {
        state.best()?.model(self.floor()).cloned().context("the network lacks this floor")
    }

    fn lessons(&self, model: &Model) -> Vec<Lesson> {
        let lesson = |case: &Case| Lesson {
            practice: Practice::new(case),
            head: model.coverage.iter().position(|head| head.set == case.set).expect("each set has a head"),
            heights: self.heights(case),
        };
        self.cases.iter().map(lesson).collect()
    }

    fn judges<'a>(&self, model: Option<&'a Model>, lessons: &[Lesson]) -> Vec<Judge<'a>> {
        let judge = |(case, lesson): (&Case, &Lesson)| Judge {
            heuristic: Heuristic::new(self.old.weights.weights(case.size.floor, Some(&case.set))),
            network: model.map(|model| Network { model, head: lesson.head, isa: self.old.isa }),
        };
        self.cases.iter().zip(lessons).map(judge).collect()
    }

    /// Plays each case for an equal part of `time`.
    fn measure(&self, model: Option<&Model>, lessons: &[Lesson], seed: u64, time: Duration) -> Vec<Survival> {
        let time = time / lessons.len() as u32;
        let games = lessons.iter().zip(self.judges(model, lessons)).enumerate();
        games.map(|(index, (lesson, judge))| lesson.practice.measure(&judge, seed.wrapping_add(index as u64), time)).collect()
    }

    fn learn(&self, state: &mut Checkpoint, lessons: &[Lesson], path: &Path) -> Result<()> {
        let (start, seconds_before, mut saved) = (Instant::now(), state.seconds, Instant::now());
        let mut random = random_stream(self.seed, state.samples);
        let actor = |index: usize| Actor::new(&lessons[index % lessons.len()], random_stream(random.random(), 0));
        let mut actors: Vec<Actor> = (0..ACTORS.max(lessons.len())).map(actor).collect();
        let mut learner = Learner::new(self.floor(), state.weights.clone());
        let mut model = self.best_model(state)?;
        let mut recent = VecDeque::<Sample>::new();
        let progress = Progress::start();
        let spent = |state: &Checkpoint| state.seconds / self.time.as_secs_f64();
        if state.samples == 0 && !state.from_zero {
            self.examine(state, &model, lessons, &progress)?;
        }
        while spent(state) < 1.0 && !interrupt::requested() {
            let spent_before = spent(state);
            let rate = knob!("RATE", 0.12) as f32 * (1.0 - spent_before as f32).max(0.01) * if state.from_zero { 1.0 } else { knob!("WARM", 0.5) as f32 };
            model = quantise(model.floor, model.coverage, &learner.weights);
            let judges = self.judges(Some(&model), lessons);
            let play = |(index, actor): (usize, &mut Actor)| [(); SAMPLES_PER_ACTOR].map(|()| actor.step(&judges[index % judges.len()]));
            let ((), fresh) = rayon::join(
                || {
                    let batch_size = knob!("BATCH", BATCH) as usize;
                    for _ in 0..(knob!("REUSE", 6) as usize * ACTORS * SAMPLES_PER_ACTOR / batch_size) * usize::from(!recent.is_empty()) {
                        let batch: Vec<&Sample> = (0..batch_size).map(|_| &recent[random.random_range(0..recent.len())]).collect();
                        learner.learn(&batch, rate);
                    }
                },
                || actors.par_iter_mut().enumerate().flat_map_iter(play).collect::<Vec<_>>(),
            );
            state.samples += fresh.len() as u64;
            recent.extend(fresh);
            let keep = (state.samples as usize / knob!("BUF", 30) as usize).clamp(4000, 200_000);
            recent.drain(..recent.len().saturating_sub(keep));

            state.seconds = seconds_before + start.elapsed().as_secs_f64();
            progress.show(spent(state), format!("{} samples", count(state.samples)));
            let is_exam_due = (spent(state) * MEASUREMENTS).floor() > (spent_before * MEASUREMENTS).floor();
            if is_exam_due {
                self.examine(state, &model, lessons, &progress)?;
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
    fn examine(&self, state: &mut Checkpoint, model: &Model, lessons: &[Lesson], progress: &Progress) -> Result<()> {
        let time = self.time.mul_f64(MEASURING_SHARE / MEASUREMENTS);
        let play = self.measure(Some(model), lessons, self.seed ^ state.samples, time);
        if interrupt::requested() {
            return Ok(());
        }
        let mut line = format!("{:.0} s, {} samples, blocks per loss:", state.seconds, count(state.samples));
        for (case, survival) in self.cases.iter().zip(&play) {
            state.curves.add(case.to_string(), state.seconds, survival.smoothed());
            line += &format!(" {case} {:.0}", survival.smoothed());
        }
        if is_clearly_worse(&play, &state.best_play) {
            line += " (worse than the best)";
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

/// Whether the log ratio of blocks per loss, averaged over the cases by how well each is known, is
/// two standard errors below zero.
fn is_clearly_worse(new: &[Survival], best: &[Survival]) -> bool {
    let (mut sum, mut precision) = (0.0, 0.0);
    for (new, best) in new.iter().zip(best) {
        let weight = 1.0 / (1.0 / (new.losses as f64 + 0.5) + 1.0 / (best.losses as f64 + 0.5));
        sum += weight * (new.smoothed() / best.smoothed()).ln();
        precision += weight;
    }
    sum < -2.0 * precision.sqrt()
}
