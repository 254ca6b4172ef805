//! What was learned about each parameter: the bot's mean error as that one moves, and the others stay.

use super::bench::{failure, Bench};
use super::encoding::around;
use crate::grade::Marks;
use crate::monitor::Monitor;
use crate::parameters::{Parameters, Value};
use anyhow::Result;
use rayon::prelude::*;

/// Where a number is tried, in steps from its tuned value.
const STEPS: [f64; 7] = [-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0];
/// A value is about as good as the tuned one while the error is at most so many times as large.
const AS_GOOD: f64 = 1.15;

pub struct Profile {
    pub name: String,
    /// Each value with its mean error over the tuned value's, or `None` if the bot failed there.
    pub points: Vec<(Value, Option<f64>)>,
    /// The place of the tuned value among them.
    tuned: usize,
}

impl Profile {
    /// The most by which the error grows.
    pub fn worst(&self) -> f64 {
        self.points.iter().filter_map(|(_, error)| *error).fold(1.0, f64::max)
    }

    /// The values that are about as good: any of a choice, and of a number those next to the tuned one.
    pub fn good_values(&self) -> Vec<&Value> {
        let mut good = Vec::new();
        for (index, (value, _)) in self.points.iter().enumerate() {
            let from = if matches!(value, Value::Word(_)) { index } else { self.tuned };
            let between = &self.points[index.min(from)..=index.max(from)];
            if between.iter().all(|(_, error)| error.is_some_and(|error| error <= AS_GOOD)) {
                good.push(value);
            }
        }
        good
    }
}

/// How many exams the profiles of so many parameters take.
pub fn exams(parameters: usize) -> usize {
    (STEPS.len() - 1) * parameters + 1
}

/// All values get the same positions. There are no profiles if the monitor stops it.
pub fn measure(
    bench: &Bench,
    tuned: &Parameters,
    free: &[usize],
    turns: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<Profile>> {
    let values: Vec<Vec<Value>> =
        free.iter().map(|&index| around(&tuned.0[index], &STEPS)).collect();
    let mut settings = vec![tuned.clone()];
    for (&index, values) in free.iter().zip(&values) {
        for value in values.iter().filter(|value| **value != tuned.0[index].value) {
            let mut moved = tuned.clone();
            moved.0[index].value = value.clone();
            settings.push(moved);
        }
    }
    let marks =
        settings.par_iter().with_max_len(1).map(|it| bench.examine(it, turns, seed, monitor));
    let marks = marks.collect::<Result<Vec<Marks>>>()?;
    if monitor.should_stop() {
        return Ok(Vec::new());
    }
    let usual = marks[0].mean_error().max(1e-3);
    let mut errors =
        marks[1..].iter().map(|it| failure(it).is_none().then(|| it.mean_error() / usual));
    let mut profiles = Vec::new();
    for (&index, values) in free.iter().zip(values) {
        let own = values.iter().position(|value| *value == tuned.0[index].value).unwrap_or(0);
        let points = values.into_iter().enumerate().map(|(at, value)| {
            (value, if at == own { Some(1.0) } else { errors.next().flatten() })
        });
        profiles.push(Profile {
            name: tuned.0[index].name.clone(),
            points: points.collect(),
            tuned: own,
        });
    }
    Ok(profiles)
}
