//! Writes parameters into a copy of a bot's source.
//!
//! A comment such as `# tune: holes` marks a line, whose one number is replaced. `# tune: a, b, c`
//! marks three. `docs/own-bot.md` lists the lines that are accepted.

mod check;
mod fill;
mod language;
mod literal;
mod number;
mod source;
mod statement;
mod tokens;
mod typing;

pub use check::{check_copy, CopyCheck};
pub use fill::fill_in;
pub use language::Language;
pub use source::{characters, marked_source, MAX_CHARACTERS, MAX_MIB};
