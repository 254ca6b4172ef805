//! The named values of a user's own bot: what each may be, the file that keeps them, and how they
//! get into the bot's command or source.

mod axis;
mod bot;
mod effect;
mod file;
mod parameter;
pub mod paste;
mod set;

pub use axis::Axis;
pub use bot::UserBot;
pub use effect::{check_reach, Baseline};
pub use parameter::{Change, Parameter, Range, Value};
pub use set::Parameters;
