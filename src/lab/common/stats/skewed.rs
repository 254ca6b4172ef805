//! The mean of values that are skewed to the right, as the estimator's replicas are.
//!
//! A few such values usually lack the rare large ones, so their mean and their variance are too low
//! together. Their logarithms still show the true spread, so the interval is built on those.

use super::estimate::{student, TAIL};
use super::Estimate;
use statrs::distribution::{ContinuousCDF, Normal};

pub const FEWEST_VALUES: usize = 4;
/// The most that an interval's upper end may be over its lower one. A wider one is not believed.
const WIDEST: f64 = 10.0;
/// A value counts as at least the mean over this, as it is the large values that matter.
const DEPTH: f64 = 200.0;
/// The mean is usually too low, so the upper end's logarithm is raised by this times the variance.
/// It is calibrated on log-normal values with spreads up to 2, which `tests.rs` repeats.
const SHORTFALL: f64 = 2.0;
/// The standard deviation of the values' logarithms up to which a rough bound holds.
const WIDEST_SPREAD: f64 = 3.0;

/// The factors by which an interval's ends lie below and above the mean.
struct Margins {
    below: f64,
    above: f64,
}

/// The arithmetic mean, which alone is unbiased. It has no upper bound unless the values agree.
pub fn skewed_mean(values: &[f64]) -> Estimate {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    if values.iter().all(|&value| value == 0.0) {
        return Estimate::UNKNOWN;
    }
    match margins(relative_variance(values), values.len()) {
        Some(Margins { below, above }) => Estimate::new(mean, mean / below, mean * above),
        // By Markov's inequality, the mean is 40 times too high in at most 2.5% of runs.
        None => Estimate::new(mean, mean / 40.0, f64::INFINITY),
    }
}

/// A rough upper bound on the mean of values that need not agree: their greatest, times as much as
/// that falls short of the mean once in 40 times, if they are log-normal with the widest spread.
pub fn rough_bound(values: &[f64]) -> Option<f64> {
    let greatest = values.iter().copied().fold(0.0, f64::max);
    let quantile = Normal::standard().inverse_cdf(TAIL.powf(1.0 / values.len().max(1) as f64));
    let factor = (WIDEST_SPREAD * (WIDEST_SPREAD / 2.0 - quantile)).exp();
    if values.len() >= FEWEST_VALUES && greatest > 0.0 {
        Some(greatest * factor.max(1.0))
    } else {
        None
    }
}

/// About how many values like these would agree.
pub fn values_needed(values: &[f64]) -> f64 {
    let variance = relative_variance(values);
    let mut count = FEWEST_VALUES.max(values.len() + 1);
    while margins(variance, count).is_none() {
        count += count.div_ceil(4);
    }
    count as f64
}

/// The variance over the mean's square: as measured, or as a log-normal's if that is more.
fn relative_variance(values: &[f64]) -> f64 {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    if values.len() < 2 || mean == 0.0 {
        return 0.0;
    }
    let shares: Vec<f64> = values.iter().map(|value| value / mean).collect();
    let logarithms: Vec<f64> = shares.iter().map(|share| share.max(1.0 / DEPTH).ln()).collect();
    variance(&shares).max(variance(&logarithms).min(20.0).exp_m1())
}

/// `None` if the values do not agree. The mean of log-normal values is taken to be
/// log-normal too, as Fenton and Wilkinson do.
fn margins(relative_variance: f64, count: usize) -> Option<Margins> {
    let log_variance = (relative_variance / count as f64).ln_1p();
    let below = (student(count as u64) * log_variance.sqrt()).exp();
    let above = below * (SHORTFALL * log_variance).exp();
    if count >= FEWEST_VALUES && below * above <= WIDEST {
        Some(Margins { below, above })
    } else {
        None
    }
}

fn variance(values: &[f64]) -> f64 {
    statrs::statistics::Statistics::variance(values)
}
