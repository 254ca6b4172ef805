//! Numbers, tables and progress for people to read.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::Write;

/// A whole number with thousands separators.
pub fn count(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// A measured value, with no more decimals than help.
pub fn figure(value: f64) -> String {
    match value {
        1000.0.. => count(value.round() as u64),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.3}"),
    }
}

/// Aligns the first and last columns to the left, and those between to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column == 0 || column + 1 == row.len() {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;

/// Spells out control characters, so that a user's text cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\t' => safe.push(' '),
            c if c.is_control() && c != '\n' => safe.extend(c.escape_default()),
            c => safe.push(c),
        }
    }
    safe
}

/// Writes a line to stderr. If that is closed, the work goes on.
pub fn note(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&message.to_string()));
}

/// A bar on stderr, shown only if that is a terminal.
pub struct Progress(ProgressBar);

impl Progress {
    const STEPS: f64 = 1000.0;

    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed:>4} {wide_msg}");
        Self(ProgressBar::new(Self::STEPS as u64).with_style(style.expect("the template is valid")))
    }

    pub fn show(&self, done: f64, message: String) {
        self.0.set_position((done.min(1.0) * Self::STEPS) as u64);
        self.0.set_message(message);
    }

    /// A line that stays, above the bar.
    pub fn note(&self, message: impl std::fmt::Display) {
        self.0.suspend(|| note(message));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// Quotes text for a shell, where it needs that.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.into(), Into::into)
}
