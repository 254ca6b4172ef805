//! The values with which a bot crashed, was late or answered illegally.

use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::Fault;
use crate::lab::parameters::{Parameters, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many sets of values are kept for each cause.
const EXAMPLES: usize = 3;

/// By cause.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FaultyValues(pub BTreeMap<Loss, FaultExamples>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FaultExamples {
    pub count: u64,
    /// Each example has every parameter's name and value.
    pub examples: Vec<Vec<(String, Value)>>,
}

impl FaultyValues {
    pub fn add(&mut self, parameters: &Parameters, fault: &Fault) {
        let of_cause = self.0.entry(fault.cause).or_default();
        of_cause.count += 1;
        let values = parameters.0.iter().map(|own| (own.name.clone(), own.value.clone())).collect();
        if of_cause.examples.len() < EXAMPLES && !of_cause.examples.contains(&values) {
            of_cause.examples.push(values);
        }
    }
}
