//! What several commands need: their common flags, the terminal, and the parts of a report.

pub mod comparison;
mod fault;
mod layout;
pub mod learning;
pub mod players;
mod terminal;
mod typed;
pub mod values;

pub use fault::fault_text;
pub(super) use layout::row;
pub use layout::{item, next_step, paragraph, table};
pub use terminal::{finish, finish_json, note, note_verbatim, Notes, Terminal};
pub use typed::{train_command, Typed};
