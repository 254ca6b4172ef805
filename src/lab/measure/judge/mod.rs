//! The one judge of moves. The review, the coach, `grade`, `positions` and the tuners all ask it.

mod assessment;
mod ranking;
mod source;

pub use assessment::Assessment;
pub use ranking::{Grade, Judge, RISK_MEANING};
pub use source::{JudgeSource, OWN_NETWORK_PATH};
