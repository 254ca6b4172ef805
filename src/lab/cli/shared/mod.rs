//! What several commands need: their common flags, the terminal, and the parts of a report.

pub mod answer;
pub mod comparison;
mod layout;
pub mod learning;
mod loss;
pub mod player_flags;
pub mod players;
pub mod ruling;
pub mod run_flags;
mod terminal;
mod typed;
pub mod values;

pub(super) use layout::row;
pub use layout::{item, next_step, paragraph, remove_columns, table};
pub use loss::loss_text;
pub use terminal::{finish, finish_json, note, note_verbatim, Notes, Terminal};
pub use typed::{train_command, Typed};
