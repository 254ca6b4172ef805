//! Paragraphs and tables that fit 80 columns.

use crate::lab::common::text::printable;
use comfy_table::{presets, CellAlignment, Table};
use std::fmt::Display;
use std::ops::Range;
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
    let mut widths = vec![0; rows[0].len()];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }
    let parts = parts_that_fit(&widths).into_iter();
    let tables: Vec<String> = parts.map(|columns| part_of_table(&rows, columns)).collect();
    tables.join("\n")
}

/// Splits the columns after the first into runs that each fit beside the first.
fn parts_that_fit(widths: &[usize]) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut first = 1;
    let mut used = widths[0];
    for (column, &width) in widths.iter().enumerate().skip(1) {
        if used + GAP + width > COLUMNS && column > first && width > 0 {
            parts.push(first..column);
            first = column;
            used = widths[0];
        }
        used += GAP + width;
    }
    parts.push(first..widths.len());
    parts
}

/// The first column, and some of the others.
fn part_of_table(rows: &[Vec<String>], others: Range<usize>) -> String {
    let shown: Vec<usize> = std::iter::once(0).chain(others).collect();
    let last = rows[0].len() - 1;
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    for row in rows {
        table.add_row(shown.iter().filter_map(|&index| row.get(index)));
    }
    for (&index, column) in shown.iter().zip(table.column_iter_mut()) {
        let is_outer = index == 0 || index == last;
        column.set_padding((0, GAP as u16));
        column.set_cell_alignment(if is_outer {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt() + "\n"
}

/// Takes some columns out of a table's rows.
pub fn remove_columns(rows: &mut [Vec<String>], columns: Range<usize>) {
    for row in rows {
        row.drain(columns.clone());
    }
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
