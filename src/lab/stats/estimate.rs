//! A figure with its 95% interval, and what a ratio's interval means.

use crate::lab::text::figure;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF};
use std::fmt;

/// The chance of a miss on each side.
pub const TAIL: f64 = 0.025;

/// A figure and its interval. `None` stands for no finite value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: Option<f64>,
    pub low: f64,
    pub high: Option<f64>,
}

impl Estimate {
    pub fn new(value: f64, low: f64, high: f64) -> Self {
        let finite = |value: f64| value.is_finite().then_some(value);
        Self { value: finite(value), low: finite(low).unwrap_or(0.0), high: finite(high) }
    }

    /// The share of successes, with Clopper and Pearson's exact interval.
    pub fn proportion(successes: u64, failures: u64) -> Self {
        let (yes, no) = (successes as f64, failures as f64);
        let quantile = |a, b, p, edge| Beta::new(a, b).map_or(edge, |beta| beta.inverse_cdf(p));
        Self::new(
            yes / (yes + no),
            quantile(yes, no + 1.0, TAIL, 0.0),
            quantile(yes + 1.0, no, 1.0 - TAIL, 1.0),
        )
    }

    /// Reads a ratio of two players' blocks per loss.
    pub fn verdict(self) -> Verdict {
        match self {
            Self { low, .. } if low > 1.0 => Verdict::Better,
            Self { high: Some(high), .. } if high < 1.0 => Verdict::Worse,
            _ => Verdict::Unclear,
        }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.value, self.high) {
            (Some(value), Some(high)) => {
                write!(f, "{} ({} to {})", figure(value), figure(self.low), figure(high))
            }
            _ if self.low > 0.0 => write!(f, "> {}", figure(self.low)),
            _ => f.write_str("unknown"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Unclear,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Unclear => "not clearly different",
        })
    }
}
