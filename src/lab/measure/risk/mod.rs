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
mod submission;
mod summary;
mod survey;

pub use danger::Danger;
pub use direct::Direct;
pub use findings::{Findings, MAX_REPLICAS};
pub use library::estimate_risk;
pub use probe::Unfit;
pub use splitting::{Replica, Splitting, DEFAULT_WALKERS};
pub use submission::{CostliestCase, Submission};
pub use summary::{Reliability, Risk, TOO_SAFE};
pub use survey::Survey;

#[cfg(test)]
mod tests;
