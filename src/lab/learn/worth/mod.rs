//! What each of the heuristic's features is worth: what is lost without it, or gained with it, when
//! the features in use adapt.

mod study;
mod timing;

pub use study::{FeatureStudy, Refit, Worth};
