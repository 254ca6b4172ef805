//! Gets a search off a plateau, where the values near a parameter's start all give the same moves.
//!
//! CMA-ES would never leave it while other parameters still tell its candidates apart. So before
//! the search, each such parameter gets a line search by itself, with steps that grow.

use super::test_set::TestSet;
use crate::lab::common::monitor::Monitor;
use crate::lab::parameters::{Axis, Baseline, Parameter, Parameters};
use anyhow::Result;

/// The first distance that is tried, in steps. Each further one is `GROWTH` times as far.
const FIRST_DISTANCE: f64 = 2.0;
const GROWTH: f64 = 4.0;
/// This many distances reach 30,000 steps, or else the end of the range.
const DISTANCES: i32 = 8;
/// A value that changes no more than this share of the moves is still on the plateau.
const FLAT_SHARE: f64 = 0.03;
/// A far value must cut the mean error to this share of the start's.
const CLEAR_GAIN: f64 = 0.8;
/// It must do so again on this many times as many fresh positions. The best of several noisy errors
/// is too low (the winner's curse), and a search that starts far off by mistake does not get back.
const CONFIRMING_TURNS: usize = 4;

/// A better place for the search to start one axis from.
pub struct Escape {
    pub axis: Axis,
    /// How far it is from the old start, in steps. It is negative towards lower values.
    pub steps: f64,
    /// All the parameters there, and their mean error.
    values: Parameters,
    error: f64,
}

pub struct LineSearch<'a> {
    pub test_set: &'a TestSet<'a>,
    pub baseline: &'a Baseline<'a>,
    pub turns: usize,
    pub seed: u64,
    pub monitor: &'a dyn Monitor,
}

impl LineSearch<'_> {
    /// `None` unless the parameter is on a plateau, with clearly better values beyond it.
    pub fn escape(&self, parameter: &Parameter) -> Result<Option<Escape>> {
        let escapes = [self.walk(parameter, -1.0)?, self.walk(parameter, 1.0)?];
        let best = escapes.into_iter().flatten().min_by(|a, b| a.error.total_cmp(&b.error));
        let Some(best) = best else { return Ok(None) };
        let start = &self.test_set.bot.parameters;
        if best.error >= CLEAR_GAIN * self.error(start, self.turns, self.seed)? {
            return Ok(None);
        }
        let fresh_error =
            |values| self.error(values, CONFIRMING_TURNS * self.turns, self.seed.wrapping_add(1));
        let is_confirmed = fresh_error(&best.values)? < CLEAR_GAIN * fresh_error(start)?;
        Ok(is_confirmed.then_some(best))
    }

    fn error(&self, values: &Parameters, turns: usize, seed: u64) -> Result<f64> {
        Ok(self.test_set.grade(values, turns, seed, self.monitor)?.mean_error())
    }

    /// Walks to the plateau's edge in one direction, and on while the error falls.
    fn walk(&self, parameter: &Parameter, direction: f64) -> Result<Option<Escape>> {
        let margin = (FLAT_SHARE * self.baseline.turns() as f64) as usize;
        let mut best: Option<Escape> = None;
        let mut last_value = parameter.value.clone();
        for distance in 0..DISTANCES {
            let Some(axis) = parameter.number_axis() else { break };
            let wanted =
                axis.start + direction * FIRST_DISTANCE * GROWTH.powi(distance) * axis.step;
            let place = axis.bounds.clamp(wanted);
            let value = parameter.value_at(&[place]);
            if value == last_value || self.monitor.should_stop() {
                break;
            }
            last_value = value.clone();
            let values = self.test_set.bot.parameters.with_value(parameter, value);
            if best.is_none() && !self.baseline.differs(&values, margin, self.monitor)? {
                continue;
            }
            if distance == 0 {
                // The ordinary steps already change its moves.
                break;
            }
            let error = self.error(&values, self.turns, self.seed)?;
            if best.as_ref().is_some_and(|best| error >= best.error) {
                break;
            }
            best = Some(Escape { steps: (place - axis.start) / axis.step, axis, values, error });
        }
        Ok(best)
    }
}
