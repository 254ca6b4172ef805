//! Tunes the parameters of any bot, with the mean error of its moves as the fitness.

mod encoding;
mod failures;
mod migrate;
mod pace;
mod plateau;
mod profile;
mod run;
mod search;
mod state;
mod test_set;

pub use failures::Failures;
pub use pace::{Failure, TooShort};
pub use profile::Profile;
pub use run::BotTuning;
