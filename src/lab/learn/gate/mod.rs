//! The one gate: it decides whether a candidate replaces a file, whoever made it.
//!
//! The candidate is compared on fresh seeds with its start, and with what the output holds now. It
//! is taken only if it is better than both in what was asked, and is not found to harm anything
//! else that it changes.

mod check;
mod network;
mod parameters;
mod ruling;
mod weights;

pub use check::Finding;
pub use network::NetworkSubject;
pub use parameters::ParametersSubject;
pub use ruling::{rule, Rival, RivalFinding, Ruling, Subject};
pub use weights::WeightsSubject;

#[cfg(test)]
mod tests;
