//! The named values of a user's own bot: what each may be, the file that keeps them, and how they
//! get into the bot's command or source.

mod file;
mod parameter;
pub mod paste;
pub mod twin;

pub use file::Parameters;
pub use parameter::{Change, Parameter, Range, Value};
