//! Figures with 95% intervals, worked out from a row for each game or replica. `docs/methods.md`
//! explains them.

mod comparison;
mod duel;
mod estimate;
mod overall;
mod skewed;
mod sprt;
mod strength;

pub use comparison::{rank, time_to_settle, Comparison, Method, Verdict};
pub use duel::Duel;
pub use estimate::{plain_mean, Estimate, LogNormal};
pub use overall::{weighted_by_risk, CaseRatio};
pub use skewed::{rough_bound, skewed_mean, values_needed, FEWEST_VALUES};
pub use sprt::{Decision, Sprt};
pub use strength::{GameRow, Luck, Strength, MANY_LOSSES};

#[cfg(test)]
mod tests;
