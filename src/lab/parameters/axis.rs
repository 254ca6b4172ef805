//! The scale of a parameter: how far a step is, and which value lies some steps away.

use super::{Parameter, Range, Value};
use crate::lab::common::bounds::Bounds;

/// A step is this share of a parameter's value, and at most this share of its range.
const STEP: f64 = 0.5;
const RANGE_STEP: f64 = 0.25;
/// A smaller step would seldom reach the next whole number.
const WHOLE_STEP: f64 = 0.6;
/// A value is rounded to about this share of its step.
const RESOLUTION: f64 = 0.01;
/// The lead of the word that a choice starts with.
const FAVOURITE: f64 = 0.3;
/// The logarithm of the largest value that a parameter may have.
const MAX_LOGARITHM: f64 = 27.0;

/// A line along which a search moves. A number has one, for itself or for its logarithm. A choice
/// has one for each word, and the word that is furthest along wins.
pub struct Axis {
    /// Checkpoints store it.
    pub name: String,
    pub start: f64,
    pub bounds: Bounds,
    pub step: f64,
    pub is_logarithmic: bool,
}

impl Parameter {
    /// The scale of its axes follows from its own value and range, and from nothing else.
    pub fn axes(&self) -> Vec<Axis> {
        if let Some(axis) = self.number_axis() {
            return vec![axis];
        }
        let mut axes = Vec::new();
        for word in self.range.words() {
            axes.push(Axis {
                name: format!("{}:{word}", self.name),
                start: if *word == self.value.to_string() { FAVOURITE } else { 0.0 },
                bounds: Bounds { low: -1.0, high: 1.0 },
                step: STEP,
                is_logarithmic: false,
            });
        }
        axes
    }

    /// `None` for a choice.
    pub fn number_axis(&self) -> Option<Axis> {
        let (&Range::Numbers { bounds, is_whole, is_log }, &Value::Number(value)) =
            (&self.range, &self.value)
        else {
            return None;
        };
        let mut axis = if is_log {
            let bounds = Bounds { low: bounds.low.max(0.0).ln(), high: bounds.high.max(0.0).ln() };
            Axis {
                name: format!("log {}", self.name),
                start: value.ln(),
                bounds,
                step: 1.0,
                is_logarithmic: true,
            }
        } else {
            let size = if value == 0.0 { 1.0 } else { value.abs() };
            Axis {
                name: self.name.clone(),
                start: value,
                bounds,
                step: STEP * size,
                is_logarithmic: false,
            }
        };
        let by_range = RANGE_STEP * axis.bounds.width();
        if by_range.is_finite() {
            axis.step = axis.step.clamp(by_range / 3.0, by_range);
        }
        if is_whole && !is_log {
            axis.step = axis.step.max(WHOLE_STEP);
        }
        Some(axis)
    }

    /// Its value at a point, which has a coordinate for each of its axes.
    pub fn value_at(&self, point: &[f64]) -> Value {
        let Some(axis) = self.number_axis() else {
            let words = self.range.words();
            let best = (0..words.len()).max_by(|&a, &b| point[a].total_cmp(&point[b]));
            return Value::Word(words[best.unwrap_or(0)].clone());
        };
        let mut value = point[0];
        if value == axis.start {
            return self.value.clone();
        }
        let mut resolution = RESOLUTION * axis.step;
        if axis.is_logarithmic {
            value = value.clamp(-MAX_LOGARITHM, MAX_LOGARITHM).exp();
            resolution *= value;
        }
        let decimals = (-resolution.log10()).ceil().clamp(0.0, 300.0) as usize;
        // Adding 0 turns -0 into 0.
        let rounded = format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0;
        self.range.nearest(&Value::Number(rounded)).unwrap_or(self.value.clone())
    }

    /// The values that lie some steps from its own, within its range. A choice has all its words.
    pub fn around(&self, steps: &[f64]) -> Vec<Value> {
        let Some(axis) = self.number_axis() else {
            return self.range.words().iter().cloned().map(Value::Word).collect();
        };
        let mut values = Vec::new();
        for steps in steps {
            let value = self.value_at(&[axis.start + steps * axis.step]);
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }
}
