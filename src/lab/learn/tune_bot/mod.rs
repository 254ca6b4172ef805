//! Tunes the parameters of any bot, with the mean error of its moves as the fitness.

mod encoding;
mod faults;
mod migrate;
mod pace;
mod plateau;
mod profile;
mod run;
mod search;
mod state;
mod test_set;

pub use faults::FaultyValues;
pub use pace::{FaultAtStart, TooShort};
pub use profile::ParameterProfile;
pub use run::BotTuning;
