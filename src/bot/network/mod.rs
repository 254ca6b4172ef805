//! The network that predicts the risk of overflow. `docs/network.md` describes it.

mod file;
pub mod inputs;
pub mod model;
pub mod packing;

pub use file::NetworkFile;
