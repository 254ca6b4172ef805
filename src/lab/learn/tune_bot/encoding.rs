//! A bot's parameters as one vector of numbers, in which CMA-ES searches.

use crate::lab::learn::evolution::{Named, Space};
use crate::lab::parameters::{Axis, Parameter, Parameters};
use nalgebra::{DMatrix, DVector};

pub struct Encoding<'a> {
    start: &'a Parameters,
    /// The parameters that are not held.
    pub free: Vec<&'a Parameter>,
    axes: Vec<Axis>,
}

impl<'a> Encoding<'a> {
    pub fn new(start: &'a Parameters, held: &[String]) -> Self {
        let free: Vec<&Parameter> =
            start.0.iter().filter(|parameter| !held.contains(&parameter.name)).collect();
        let axes = free.iter().flat_map(|parameter| parameter.axes()).collect();
        Self { start, free, axes }
    }

    pub fn origin(&self) -> Named {
        self.axes.iter().map(|axis| (axis.name.clone(), axis.start)).collect()
    }

    /// How many candidates a generation has: Hansen's default, made even for two cores.
    pub fn population(&self) -> usize {
        (5 + (3.0 * (self.axes.len() as f64).ln()) as usize) / 2 * 2
    }

    /// `widths` has a factor for the step of each axis that starts on a plateau.
    pub fn space(&self, widths: &Named) -> Space {
        let steps = self.axes.iter().map(|axis| axis.step * widths.get(&axis.name).unwrap_or(&1.0));
        Space {
            names: self.axes.iter().map(|axis| axis.name.clone()).collect(),
            bounds: self.axes.iter().map(|axis| axis.bounds).collect(),
            axes: DMatrix::from_diagonal(&DVector::from_iterator(self.axes.len(), steps)),
            population: self.population(),
            inheritance: 1.0,
        }
    }

    pub fn decode(&self, mut point: &[f64]) -> Parameters {
        let mut parameters = self.start.clone();
        for parameter in &self.free {
            let (own, rest) = point.split_at(parameter.axes().len());
            parameters = parameters.with_value(parameter, parameter.value_at(own));
            point = rest;
        }
        parameters
    }

    /// The same by name. A number that is missing is at its start.
    pub fn decode_named(&self, named: &Named) -> Parameters {
        let coordinate = |axis: &Axis| *named.get(&axis.name).unwrap_or(&axis.start);
        self.decode(&self.axes.iter().map(coordinate).collect::<Vec<f64>>())
    }
}
