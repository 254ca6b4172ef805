//! Fits the heuristic to the network's ranking of moves, as chess engines fit an evaluation to
//! graded positions (Texel tuning). It needs no games, so it takes seconds.

mod dagger;
mod dataset;
mod limits;
mod newton;
mod sharpen;

pub use dagger::learn;
pub use dataset::Dataset;
pub use limits::{clamp, free_features, length, Limits};
pub use newton::Fit;
