//! What was learned about each parameter: the bot's mean error as that one moves, and the others stay.

use super::test_set::{failure, TestSet};
use crate::lab::common::monitor::Monitor;
use crate::lab::parameters::{Parameter, Parameters, Value};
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

/// How many runs of the bot the profiles of some parameters take.
pub fn runs_needed(parameters: usize) -> usize {
    (STEPS.len() - 1) * parameters + 1
}

/// A profile for each parameter that is not held. All values get the same positions. There are no
/// profiles if the monitor stops it.
pub fn measure(
    test_set: &TestSet,
    tuned: &Parameters,
    held: &[String],
    turns: usize,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<Vec<Profile>> {
    let usual = test_set.grade(tuned, turns, seed, monitor)?.mean_error().max(1e-3);
    let point = |parameter: &Parameter, value: Value| {
        if value == parameter.value {
            return Ok((value, Some(1.0)));
        }
        let values = tuned.with_value(parameter, value.clone());
        let marks = test_set.grade(&values, turns, seed, monitor)?;
        match failure(&marks) {
            Some(_) => Ok((value, None)),
            None => Ok((value, Some(marks.mean_error() / usual))),
        }
    };
    let mut profiles = Vec::new();
    for parameter in tuned.0.iter().filter(|parameter| !held.contains(&parameter.name)) {
        let values = parameter.around(&STEPS);
        let own = values.iter().position(|value| *value == parameter.value).unwrap_or(0);
        let points = values.into_par_iter().with_max_len(1).map(|value| point(parameter, value));
        let points = points.collect::<Result<_>>()?;
        profiles.push(Profile { name: parameter.name.clone(), points, tuned: own });
    }
    if monitor.should_stop() {
        profiles.clear();
    }
    Ok(profiles)
}
