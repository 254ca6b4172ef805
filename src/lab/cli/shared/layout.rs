//! Paragraphs and tables that fit 80 columns.

use crate::lab::common::text::printable;
use comfy_table::{presets, CellAlignment, Table};
use std::fmt::Display;
use textwrap::{Options, WordSplitter};

const COLUMNS: usize = 80;
const GAP: usize = 2;

/// Wrapped at spaces only, so that no name or number is broken.
pub fn paragraph(text: impl AsRef<str>) -> String {
    wrapped(text, at_spaces())
}

/// An entry of a list.
pub fn item(text: impl AsRef<str>) -> String {
    wrapped(text, at_spaces().initial_indent("  ").subsequent_indent("    "))
}

/// A line that a bot wrote.
pub fn quoted(line: &str) -> String {
    let options = at_spaces().break_words(true).initial_indent("  stderr | ");
    wrapped(line, options.subsequent_indent("         | "))
}

fn at_spaces() -> Options<'static> {
    Options::new(COLUMNS).break_words(false).word_splitter(WordSplitter::NoHyphenation)
}

fn wrapped(text: impl AsRef<str>, options: Options) -> String {
    textwrap::fill(printable(text.as_ref()).trim_end(), options) + "\n"
}

/// The command stays on one line, to be copied.
pub fn next_step(reason: impl AsRef<str>, command: impl Display) -> String {
    format!("\n{}  {command}\n", paragraph(format!("{}:", reason.as_ref())))
}

/// Aligns the first and last columns to the left, and those between to the right. Columns that do
/// not fit go into another table below, with the first one again.
pub fn table(rows: Vec<Vec<String>>) -> String {
    let count = rows[0].len();
    let widths: Vec<usize> = (0..count)
        .map(|at| {
            rows.iter()
                .filter_map(|row| row.get(at))
                .map(|it| it.chars().count())
                .max()
                .unwrap_or(0)
        })
        .collect();
    let mut parts = Vec::new();
    let (mut first, mut used) = (1, widths[0]);
    for (at, &width) in widths.iter().enumerate().skip(1) {
        if used + GAP + width > COLUMNS && at > first && width > 0 {
            parts.push(first..at);
            (first, used) = (at, widths[0]);
        }
        used += GAP + width;
    }
    parts.push(first..count);
    let tables = parts.into_iter().map(|part| {
        let mut table = Table::new();
        table.load_preset(presets::NOTHING);
        table.add_rows(
            rows.iter()
                .map(|row| row.iter().take(1).chain(row.iter().take(part.end).skip(part.start))),
        );
        for (at, column) in [0].into_iter().chain(part).zip(table.column_iter_mut()) {
            column.set_padding((0, GAP as u16));
            column.set_cell_alignment(if at == 0 || at == count - 1 {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        table.trim_fmt() + "\n"
    });
    Vec::from_iter(tables).join("\n")
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
