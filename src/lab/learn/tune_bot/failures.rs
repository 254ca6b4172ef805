//! The values with which a bot crashed, was late or answered illegally.

use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::Fault;
use crate::lab::parameters::{Parameters, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many settings are kept of those that failed in one way.
const EXAMPLES: usize = 3;

/// By cause.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Failures(pub BTreeMap<Loss, Failed>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Failed {
    pub count: u64,
    pub examples: Vec<Vec<(String, Value)>>,
}

impl Failures {
    pub fn add(&mut self, parameters: &Parameters, fault: &Fault) {
        let failed = self.0.entry(fault.cause).or_default();
        failed.count += 1;
        let values = parameters.0.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
        if failed.examples.len() < EXAMPLES && !failed.examples.contains(&values) {
            failed.examples.push(values);
        }
    }
}
