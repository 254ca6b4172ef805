//! Parameters as the plain numbers that CMA-ES searches in. A number is itself or its logarithm, and
//! a choice has a score for each word, of which the highest wins.

use crate::learn::evolution::{Named, Space};
use crate::parameters::{Parameter, Parameters, Range, Value};
use nalgebra::{DMatrix, DVector};

/// The first step, as a share of a parameter's start, and at most as a share of its range.
const STEP: f64 = 0.5;
const RANGE_STEP: f64 = 0.25;
/// A value is rounded to about this share of its step.
const RESOLUTION: f64 = 0.01;
/// The lead of the word that a choice starts with.
const FAVOURITE: f64 = 0.3;

/// One of the numbers.
struct Axis {
    name: String,
    start: f64,
    bounds: [f64; 2],
    step: f64,
}

pub struct Encoding<'a> {
    start: &'a Parameters,
    /// The places of the parameters that are not held.
    pub free: Vec<usize>,
    axes: Vec<Axis>,
}

impl<'a> Encoding<'a> {
    pub fn new(start: &'a Parameters, held: &[String]) -> Self {
        let free: Vec<usize> =
            (0..start.0.len()).filter(|&it| !held.contains(&start.0[it].name)).collect();
        Self { start, axes: free.iter().flat_map(|&it| axes(&start.0[it])).collect(), free }
    }

    pub fn origin(&self) -> Named {
        self.axes.iter().map(|axis| (axis.name.clone(), axis.start)).collect()
    }

    pub fn space(&self) -> Space {
        Space {
            names: self.axes.iter().map(|axis| axis.name.clone()).collect(),
            bounds: self.axes.iter().map(|axis| axis.bounds).collect(),
            axes: DMatrix::from_diagonal(&DVector::from_iterator(
                self.axes.len(),
                self.axes.iter().map(|it| it.step),
            )),
            // Hansen's default, made even for two cores.
            population: (5 + (3.0 * (self.axes.len() as f64).ln()) as usize) / 2 * 2,
            inheritance: 1.0,
        }
    }

    pub fn decode(&self, mut point: &[f64]) -> Parameters {
        let mut parameters = self.start.clone();
        for &index in &self.free {
            let parameter = &mut parameters.0[index];
            let own = point.split_off(..axes(parameter).len()).unwrap_or_default();
            parameter.value = value_at(parameter, own);
        }
        parameters
    }

    /// The same by name. A number that is missing is at its start.
    pub fn decode_named(&self, named: &Named) -> Parameters {
        self.decode(&Vec::from_iter(
            self.axes.iter().map(|it| *named.get(&it.name).unwrap_or(&it.start)),
        ))
    }
}

/// Its scale follows from its own start and range, and from nothing else.
fn axes(Parameter { name, value, range }: &Parameter) -> Vec<Axis> {
    let (&Range::Numbers { bounds, is_whole, is_log }, &Value::Number(start)) = (range, value)
    else {
        let words = if let Range::Words(words) = range { &words[..] } else { &[] };
        let start = |word: &String| if *word == value.to_string() { FAVOURITE } else { 0.0 };
        return words
            .iter()
            .map(|it| Axis {
                name: format!("{name}:{it}"),
                start: start(it),
                bounds: [-1.0, 1.0],
                step: STEP,
            })
            .collect();
    };
    let (name, start, [low, high], by_start) = match is_log {
        true => (format!("log {name}"), start.ln(), bounds.map(|end| end.max(0.0).ln()), 1.0),
        false => (name.clone(), start, bounds, STEP * if start == 0.0 { 1.0 } else { start.abs() }),
    };
    let by_range = RANGE_STEP * (high - low);
    let step =
        if by_range.is_finite() { by_start.clamp(by_range / 3.0, by_range) } else { by_start };
    vec![Axis {
        name,
        start,
        bounds: [low, high],
        step: step.max(if is_whole && !is_log { 0.6 } else { 0.0 }),
    }]
}

fn value_at(parameter: &Parameter, point: &[f64]) -> Value {
    let (is_log, axis) = match &parameter.range {
        Range::Numbers { is_log, .. } => (*is_log, axes(parameter).remove(0)),
        Range::Words(words) => {
            let best = (0..words.len()).max_by(|&a, &b| point[a].total_cmp(&point[b]));
            return Value::Word(words[best.unwrap_or(0)].clone());
        }
    };
    if point[0] == axis.start {
        return parameter.value.clone();
    }
    let value = if is_log { point[0].clamp(-27.0, 27.0).exp() } else { point[0] };
    let resolution = RESOLUTION * axis.step * if is_log { value } else { 1.0 };
    let decimals = (-resolution.log10()).ceil().clamp(0.0, 300.0) as usize;
    // Adding 0 turns -0 into 0.
    let rounded = format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0;
    parameter.range.nearest(&Value::Number(rounded)).unwrap_or(parameter.value.clone())
}

/// Its values so many steps from its own, in rising order and within its range. A choice has all its words.
pub fn around(parameter: &Parameter, steps: &[f64]) -> Vec<Value> {
    if let Range::Words(words) = &parameter.range {
        return words.iter().cloned().map(Value::Word).collect();
    }
    let axis = axes(parameter).remove(0);
    let mut values: Vec<Value> =
        steps.iter().map(|it| value_at(parameter, &[axis.start + it * axis.step])).collect();
    values.dedup();
    values
}
