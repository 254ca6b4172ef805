//! What was learned about each parameter: the bot's mean error as that one moves, and the others
//! stay.

use super::test_set::{first_fault, TestSet};
use crate::lab::common::monitor::Monitor;
use crate::lab::parameters::{Parameter, Parameters, Value};
use anyhow::Result;
use rayon::prelude::*;

/// Where a number is tried, in steps from its tuned value.
const STEPS: [f64; 7] = [-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0];
/// The highest ratio of errors at which a value is about as good as the tuned one.
const AS_GOOD: f64 = 1.15;

pub struct ParameterProfile {
    pub name: String,
    pub points: Vec<ProfilePoint>,
    /// The place of the tuned value among them.
    tuned: usize,
}

pub struct ProfilePoint {
    pub value: Value,
    /// The mean error over that of the tuned value. `None` if the bot had a fault.
    pub error: Option<f64>,
}

impl ParameterProfile {
    /// The most by which the error grows.
    pub fn worst(&self) -> f64 {
        self.points.iter().filter_map(|point| point.error).fold(1.0, f64::max)
    }

    /// The values that are about as good: any of a choice, and of a number those next to the tuned
    /// one.
    pub fn good_values(&self) -> Vec<&Value> {
        let mut good = Vec::new();
        for (index, ProfilePoint { value, .. }) in self.points.iter().enumerate() {
            let from = if matches!(value, Value::Word(_)) { index } else { self.tuned };
            let between = &self.points[index.min(from)..=index.max(from)];
            if between.iter().all(|point| point.error.is_some_and(|error| error <= AS_GOOD)) {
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
) -> Result<Vec<ParameterProfile>> {
    let usual = test_set.grade(tuned, turns, seed, monitor)?.mean_error().max(1e-3);
    let point = |parameter: &Parameter, value: Value| {
        if value == parameter.value {
            return Ok(ProfilePoint { value, error: Some(1.0) });
        }
        let values = tuned.with_value(parameter, value.clone());
        let marks = test_set.grade(&values, turns, seed, monitor)?;
        match first_fault(&marks) {
            Some(_) => Ok(ProfilePoint { value, error: None }),
            None => Ok(ProfilePoint { value, error: Some(marks.mean_error() / usual) }),
        }
    };
    let mut profiles = Vec::new();
    for parameter in tuned.0.iter().filter(|parameter| !held.contains(&parameter.name)) {
        let values = parameter.around(&STEPS);
        let own = values.iter().position(|value| *value == parameter.value).unwrap_or(0);
        let points = values.into_par_iter().with_max_len(1).map(|value| point(parameter, value));
        let points = points.collect::<Result<_>>()?;
        profiles.push(ParameterProfile { name: parameter.name.clone(), points, tuned: own });
    }
    if monitor.should_stop() {
        profiles.clear();
    }
    Ok(profiles)
}
