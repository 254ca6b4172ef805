//! The heuristic: a weighted sum of features, for every placement of a block.

mod features;
mod layer;
mod moves;
mod scoring;
mod weights;

pub use features::{FEATURE_COUNT, FEATURE_NAMES};
pub use moves::Moves;
pub use scoring::{Heuristic, OVERFLOW};
#[cfg(feature = "lab")]
pub use weights::{Scope, UNKNOWN_FEATURE};
pub use weights::{Weights, WeightsFile};
