//! A named number of a bot, and how it gets there.

use crate::learn::evolution::rounded;
use std::fmt;

/// The first step, as a share of a parameter's start, and at most as a share of its range.
const STEP: f64 = 0.5;
const RANGE_STEP: f64 = 0.25;

#[derive(Clone)]
pub struct Parameter {
    /// Fit for an environment variable.
    pub name: String,
    pub start: f64,
    /// Either end may be infinite.
    pub bounds: [f64; 2],
    pub is_whole: bool,
}

impl Parameter {
    /// What the bot gets for a value of the search.
    pub fn rounded(&self, value: f64) -> f64 {
        match value {
            _ if value == self.start => value,
            _ if self.is_whole => {
                value.round().clamp(self.bounds[0].ceil(), self.bounds[1].floor()) + 0.0
            }
            _ => rounded(value, self.bounds),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, start, bounds: [low, high], is_whole } = self;
        write!(f, "{name}={start}:{low}..{high}{}", if *is_whole { ":whole" } else { "" })
    }
}

/// How far each parameter is varied at first. One that starts at 0 takes its scale from the others.
pub fn steps(parameters: &[Parameter]) -> Vec<f64> {
    let sizes = parameters.iter().map(|it| it.start.abs()).filter(|&size| size > 0.0);
    let smallest = sizes.reduce(f64::min).unwrap_or(1.0);
    let step = |Parameter { start, bounds: [low, high], is_whole, .. }: &Parameter| {
        let by_range = RANGE_STEP * (high - low);
        let by_start = STEP * start.abs().max(smallest);
        let step =
            if by_range.is_finite() { by_start.clamp(by_range / 3.0, by_range) } else { by_start };
        step.max(if *is_whole { 0.6 } else { 0.0 })
    };
    parameters.iter().map(step).collect()
}

/// A shell command that gives the bot these values: in its environment, and for each `{name}`.
pub fn with_values(command: &str, parameters: &[Parameter], values: &[f64]) -> String {
    let mut command = command.to_owned();
    let mut assignments = Vec::new();
    for (parameter, &value) in parameters.iter().zip(values) {
        let value = parameter.rounded(value).to_string();
        command = command.replace(&format!("{{{}}}", parameter.name), &value);
        assignments.push(format!("{}={value}", parameter.name));
    }
    // Plain assignments reach only the first program of a line, and no `$name` in it.
    if command.contains([';', '&', '|', '(', '$', '\n']) {
        format!("export {}; {command}", assignments.join(" "))
    } else {
        format!("{} {command}", assignments.join(" "))
    }
}
