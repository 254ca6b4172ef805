//! Tunes the parameters of any bot, with the mean error of its moves as the fitness.

mod audition;
mod bench;
mod encoding;
mod failures;
mod migrate;
mod profile;
mod run;
mod state;

pub use audition::{Failure, TooShort};
pub use failures::Failures;
pub use profile::Profile;
pub use run::BotTuning;
