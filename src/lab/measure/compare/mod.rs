//! The one answer to "how safe is this bot?" and "is this version better?".
//!
//! A short pilot run chooses a method for each case, and every method answers in one unit: how many
//! times as long a player lasts. `risk`, `grade`, the gate and the board all ask here.

mod answer;
mod conversion;
mod inquiry;
mod pilot;
mod plan;

pub use answer::{Answer, CaseAnswer, Evidence};
pub use inquiry::{Inquiry, Purpose, SplittingOptions};
