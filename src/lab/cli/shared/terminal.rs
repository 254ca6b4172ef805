//! The user's terminal: messages, the progress bar, and Ctrl-C.

use super::layout::paragraph;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::printable;
use anyhow::Result;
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

    /// Removes the bar. If Ctrl-C was pressed, it says so and returns true.
    pub fn close(self) -> bool {
        if self.should_stop() {
            self.note("Interrupted: these are the results so far.".into());
        }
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

/// Writes a paragraph to stderr.
pub fn note(message: impl AsRef<str>) {
    note_verbatim(&paragraph(message));
}

/// For text that may hold a command, which must stay on one line. If stderr is closed, the work
/// goes on.
pub fn note_verbatim(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text.trim_end()));
}

/// Prints a command's result. Unlike `print!`, it does not panic on a closed pipe.
pub fn finish(result: &str) -> Result<ExitCode> {
    let mut stdout = std::io::stdout();
    stdout.write_all(result.as_bytes())?;
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}

pub fn finish_json(result: serde_json::Value) -> Result<ExitCode> {
    finish(&format!("{result:#}\n"))
}

/// Shows notes, and nothing else.
pub struct Notes;

impl Monitor for Notes {
    fn note(&self, message: String) {
        note(message);
    }
}
