//! A figure with its 95% interval, and what a ratio's interval means.

use crate::text::figure;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF};
use std::fmt;

/// The chance of a miss on each side.
pub const TAIL: f64 = 0.025;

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

    pub(crate) fn new(value: f64, low: f64, high: f64) -> Self {
        Self { value: finite(value), low: finite(low).unwrap_or(0.0), high: finite(high) }
    }

    /// The share of successes, with Clopper and Pearson's exact interval.
    pub(crate) fn proportion(successes: u64, failures: u64) -> Self {
        let [yes, no] = [successes as f64, failures as f64];
        let share = yes / (yes + no);
        if successes.min(failures) >= MANY {
            let margin = 1.96 * (share * (1.0 - share) / (yes + no)).sqrt();
            return Self::new(share, share - margin, share + margin);
        }
        let low = beta_quantile(yes, no + 1.0, TAIL).unwrap_or(0.0);
        Self::new(share, low, beta_quantile(yes + 1.0, no, 1.0 - TAIL).unwrap_or(1.0))
    }

    /// The same for one over the figure.
    pub(crate) fn reciprocal(self) -> Self {
        let value = self.value.map_or(f64::NAN, f64::recip);
        Self::new(value, self.high.map_or(0.0, f64::recip), self.low.recip())
    }

    /// Reads a ratio of two players' blocks per loss.
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self { low, .. } if low > 1.0 => Verdict::Better,
            Self { high: Some(high), .. } if high < 1.0 => Verdict::Worse,
            _ => Verdict::Unclear,
        }
    }
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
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
            (Some(value), Some(high)) => {
                write!(f, "{} ({} to {})", figure(value), figure(self.low), figure(high))
            }
            _ if self.low > 0.0 => write!(f, "> {}", figure(self.low)),
            (None, Some(high)) => write!(f, "< {}", figure(high)),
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
