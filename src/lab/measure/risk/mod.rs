//! Estimates losses that are too rare to count.

mod danger;
mod direct;
mod findings;
mod library;
mod losses;
mod plan;
pub mod probe;
mod refereed;
mod splitting;
mod summary;
mod survey;

pub use danger::Danger;
pub use direct::Direct;
pub use findings::{submission, time_for_figures, Findings, MAX_REPLICAS};
pub use library::estimate_risk;
pub use probe::Unfit;
pub use splitting::{Replica, Splitting, DEFAULT_WALKERS};
pub use summary::{Reliability, Risk};
pub use survey::Survey;

#[cfg(test)]
mod tests;
