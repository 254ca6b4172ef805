//! A figure with its 95% interval.

use crate::lab::common::text::figure;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;
use std::fmt;

/// The chance of a miss on each side.
pub(super) const TAIL: f64 = 0.025;

/// From this many of each outcome on, the normal approximation is as good as the exact interval.
const MANY: u64 = 1000;

/// A figure and its 95% interval. `None` stands for no finite value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The best estimate.
    pub value: Option<f64>,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: Option<f64>,
}

impl Estimate {
    pub(crate) const UNKNOWN: Self = Self { value: None, low: 0.0, high: None };
    pub(crate) const ONE: Self = Self { value: Some(1.0), low: 1.0, high: Some(1.0) };

    pub(crate) fn new(value: f64, low: f64, high: f64) -> Self {
        Self { value: finite(value), low: finite(low).unwrap_or(0.0), high: finite(high) }
    }

    /// The share of successes, with Clopper and Pearson's exact interval.
    pub(crate) fn proportion(successes: u64, failures: u64) -> Self {
        let yes = successes as f64;
        let no = failures as f64;
        let share = yes / (yes + no);
        if successes.min(failures) >= MANY {
            let margin = 1.96 * (share * (1.0 - share) / (yes + no)).sqrt();
            return Self::new(share, share - margin, share + margin);
        }
        let low = beta_quantile(yes, no + 1.0, TAIL).unwrap_or(0.0);
        Self::new(share, low, beta_quantile(yes + 1.0, no, 1.0 - TAIL).unwrap_or(1.0))
    }

    /// One over the figure, with its interval.
    pub(crate) fn reciprocal(self) -> Self {
        let value = self.value.map_or(f64::NAN, f64::recip);
        Self::new(value, self.high.map_or(0.0, f64::recip), self.low.recip())
    }

    /// Whether its interval leaves out anything at all.
    pub(crate) fn is_informative(self) -> bool {
        self.low > 0.0 || self.high.is_some()
    }

    /// Whether it has a value, and a bound on either side.
    pub(crate) fn is_bounded(self) -> bool {
        self.high.is_some() && (self.low > 0.0 || self.value == Some(0.0))
    }

    /// This over an independent figure. The margins add in squares on the log scale (Zou and
    /// Donner's MOVER), so an end that is open in a part stays open.
    pub(crate) fn over(self, other: Self) -> Self {
        let (Some(own), Some(others)) = (self.value, other.value) else { return Self::UNKNOWN };
        let own_high = self.high.unwrap_or(f64::INFINITY);
        let other_high = other.high.unwrap_or(f64::INFINITY);
        let below = (own / self.low).ln().hypot((other_high / others).ln());
        let above = (own_high / own).ln().hypot((others / other.low).ln());
        Self::new(own / others, own / others / below.exp(), own / others * above.exp())
    }
}

/// An estimate whose logarithm has a normal error.
#[derive(Clone, Copy)]
pub struct LogNormal {
    pub value: f64,
    pub log_variance: f64,
}

impl LogNormal {
    /// `samples` is the number of samples that the variance was estimated from.
    pub fn interval(self, samples: u64) -> Estimate {
        let factor = (student(samples) * self.log_variance.sqrt()).exp();
        Estimate::new(self.value, self.value / factor, self.value * factor)
    }
}

/// The mean of many independent values.
pub fn plain_mean(values: &[f64]) -> Estimate {
    let margin = student(values.len() as u64) * (values.variance() / values.len() as f64).sqrt();
    Estimate::new(values.mean(), values.mean() - margin, values.mean() + margin)
}

/// How many standard errors an interval reaches, by Student's t.
pub(super) fn student(samples: u64) -> f64 {
    let freedom = (samples.clamp(2, 1000) - 1) as f64;
    StudentsT::new(0.0, 1.0, freedom).expect("it is positive").inverse_cdf(1.0 - TAIL)
}

fn finite(value: f64) -> Option<f64> {
    if value.is_finite() {
        Some(value)
    } else {
        None
    }
}

/// By bisection, because the library's own search does not end for some large counts.
fn beta_quantile(a: f64, b: f64, p: f64) -> Option<f64> {
    let beta = Beta::new(a, b).ok()?;
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..64 {
        let middle = (low + high) / 2.0;
        if beta.cdf(middle) < p {
            low = middle;
        } else {
            high = middle;
        }
    }
    Some(low)
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.value, self.high) {
            (Some(0.0), Some(high)) => write!(f, "< {}", figure(high)),
            (Some(value), Some(high)) => {
                write!(f, "{} ({} to {})", figure(value), figure(self.low), figure(high))
            }
            _ if self.low > 0.0 => write!(f, "> {}", figure(self.low)),
            (None, Some(high)) => write!(f, "< {}", figure(high)),
            _ => f.write_str("unknown"),
        }
    }
}
