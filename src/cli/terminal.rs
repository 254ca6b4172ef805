//! The user's terminal: messages, the progress bar, tables, and Ctrl-C.

use crate::arena::Fault;
use crate::monitor::Monitor;
use crate::text::{printable, shell_word, without_escapes};
use anyhow::Result;
use comfy_table::{presets, CellAlignment, Table};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;

const BAR_STEPS: f64 = 1000.0;

/// Shows a bar on stderr, if that is a terminal, and takes Ctrl-C as a request to stop.
pub struct Terminal {
    bar: ProgressBar,
    interrupted: Arc<AtomicBool>,
}

impl Terminal {
    pub fn start() -> Result<Self> {
        let terminal = Self::progress_only()?;
        // A hangup is left as it is, so that a run under `nohup` goes on.
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, terminal.interrupted.clone())?;
        }
        Ok(terminal)
    }

    /// For work that has nothing to save, which Ctrl-C simply ends.
    pub fn progress_only() -> Result<Self> {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {elapsed:>4} {wide_msg}")?;
        Ok(Self {
            bar: ProgressBar::new(BAR_STEPS as u64).with_style(style),
            interrupted: Arc::default(),
        })
    }

    /// Removes the bar, and returns whether Ctrl-C was pressed.
    pub fn close(self) -> bool {
        self.should_stop()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Monitor for Terminal {
    fn should_stop(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn progress(&self, done: f64, status: String) {
        self.bar.set_position((done.min(1.0) * BAR_STEPS) as u64);
        self.bar.set_message(status);
    }

    fn note(&self, message: String) {
        self.bar.suspend(|| note(message));
    }
}

/// Writes a line to stderr. If that is closed, the work goes on.
pub fn note(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&message.to_string()));
}

/// Prints a command's result. Unlike `print!`, it does not panic on a closed pipe.
pub fn finish(result: &str) -> Result<ExitCode> {
    let mut stdout = std::io::stdout();
    stdout.write_all(result.as_bytes())?;
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Aligns the first and last columns to the left, and those between to the right.
pub fn table(rows: Vec<Vec<String>>) -> String {
    let last = rows[0].len() - 1;
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if (1..last).contains(&index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}

/// Why a bot lost, what it wrote, and the command that gives it that turn again.
pub fn fault_text(
    Fault { cause, detail, stderr, input, .. }: &Fault,
    command: Option<&str>,
) -> String {
    let mut text = printable(&format!("{cause} ({detail})\n")) + &stderr_tail(stderr);
    if let Some(command) = command {
        let lines: String = input.lines().map(|line| format!(" '{line}'")).collect();
        text +=
            &format!("  that turn again: printf '%s\\n'{lines} | sh -c {}\n", shell_word(command));
    }
    text
}

/// The last lines of a bot's stderr, each cut to its end. Only the first frames of a stack trace
/// are among them, or they would push out the line that names the error.
fn stderr_tail(stderr: &str) -> String {
    const LINES: usize = 8;
    const FRAMES: usize = 2;
    const CHARACTERS: usize = 200;
    let stderr = without_escapes(stderr);
    let mut lines = Vec::new();
    let mut frames = 0;
    for line in stderr.lines().filter(|line| !line.trim().is_empty()) {
        frames =
            if line.trim_start().starts_with("at ") || line == "[...]" { frames + 1 } else { 0 };
        lines.extend((frames <= FRAMES).then_some(line));
    }
    let mut text = String::new();
    for line in &lines[lines.len().saturating_sub(LINES)..] {
        let start = line.char_indices().rev().nth(CHARACTERS).map_or(0, |(at, _)| at);
        text += &format!("  stderr | {}\n", &line[start..]);
    }
    printable(&text)
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(super) use row;
