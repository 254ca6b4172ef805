//! The sliders of the heuristic's weights and of a bot's parameters, and what the page sets them to.

use crate::bot::evaluator::heuristic::{feature_meaning, Weights, FEATURE_NAMES};
use crate::game::quote;
use crate::lab::common::text::number;
use crate::lab::parameters::{Parameters, Range, Value};
use anyhow::{anyhow, Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Default, Serialize)]
pub struct Slider {
    name: String,
    meaning: &'static str,
    value: String,
    bounds: [f64; 2],
    is_whole: bool,
    is_log: bool,
    /// Those of a choice.
    words: Vec<String>,
}

pub fn of_weights(weights: &Weights) -> Vec<Slider> {
    let reach = 2.0 * weights.iter().map(|weight| weight.abs()).fold(1.0, f64::max).ceil();
    let slider = |(feature, weight): (usize, &f64)| Slider {
        name: FEATURE_NAMES[feature].into(),
        meaning: feature_meaning(feature),
        value: weight.to_string(),
        bounds: [-reach, reach],
        ..Slider::default()
    };
    weights.iter().enumerate().map(slider).collect()
}

pub fn of_parameters(parameters: &Parameters) -> Vec<Slider> {
    let mut sliders = Vec::new();
    for parameter in &parameters.0 {
        let slider = Slider {
            name: parameter.name.clone(),
            value: parameter.value.to_string(),
            ..Slider::default()
        };
        sliders.push(match (&parameter.range, &parameter.value) {
            (&Range::Numbers { bounds, is_whole, is_log }, &Value::Number(value)) => {
                let reach = 3.0 * value.abs().max(1.0);
                let [low, high] = if is_log {
                    [value / 100.0, value * 100.0]
                } else {
                    [value - reach, value + reach]
                };
                let finite_or = |end: f64, usual: f64| if end.is_finite() { end } else { usual };
                let bounds = [finite_or(bounds.low, low), finite_or(bounds.high, high)];
                Slider { bounds, is_whole, is_log, ..slider }
            }
            (Range::Words(words), _) => Slider { words: words.clone(), ..slider },
            _ => slider,
        });
    }
    sliders
}

/// The sliders that were moved, by name. Each is read again within its range, so that only a number
/// or a declared word gets any further.
#[derive(Default, Deserialize)]
pub struct Values(BTreeMap<String, String>);

impl Values {
    pub fn weights(&self, start: &Weights) -> Result<Weights> {
        let mut weights = *start;
        for (name, text) in &self.0 {
            let feature = FEATURE_NAMES.iter().position(|known| known == name);
            let feature = feature.with_context(|| format!("unknown feature {}", quote(name)))?;
            weights[feature] = number(text).map_err(|cause| anyhow!("{name}: {cause}"))?;
        }
        Ok(weights)
    }

    pub fn parameters(&self, start: &Parameters) -> Result<Parameters> {
        let mut parameters = start.clone();
        for (name, text) in &self.0 {
            let parameter = parameters.0.iter_mut().find(|parameter| parameter.name == *name);
            let parameter =
                parameter.with_context(|| format!("unknown parameter {}", quote(name)))?;
            parameter.value =
                parameter.range.value(text).map_err(|cause| anyhow!("{name}: {cause}"))?;
        }
        Ok(parameters)
    }
}
