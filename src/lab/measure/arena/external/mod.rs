//! A bot in another process. No pipe to it ever blocks, and nothing it sends is kept without bound.

mod process;
mod stderr;

use super::contestant::{Contestant, Reply, TimeLimits};
use crate::game::Turn;
use crate::lab::common::monitor::Monitor;
use anyhow::{bail, Context, Result};
use process::Process;
use std::io::{BufRead, BufReader, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::Arc;
use std::time::Duration;

/// How long a bot that failed may take to say why.
const TIME_TO_EXPLAIN: Duration = Duration::from_millis(200);
/// How shells and interpreters say that a program's file is not there.
const MISSING: [&str; 5] = [
    "can't open file",
    "cannot find module",
    "could not find or load",
    "unable to access jarfile",
    "no such file",
];

/// A command, as all threads share it.
pub struct Program {
    pub command: String,
    pub limits: TimeLimits,
    /// Whether it once went on after its input was closed. It is then not waited for again.
    pub ignores_the_end: AtomicBool,
}

pub struct External {
    program: Arc<Program>,
    process: Option<Process>,
}

impl External {
    pub fn new(program: Arc<Program>) -> Self {
        Self { program, process: None }
    }

    fn stop(&mut self) {
        let Program { limits, ignores_the_end, .. } = &*self.program;
        let grace = if ignores_the_end.load(Relaxed) { Duration::ZERO } else { limits.exit };
        let Some(process) = self.process.take() else { return };
        let has_ended = process.end(grace);
        if !has_ended {
            ignores_the_end.store(true, Relaxed);
        }
    }
}

impl Drop for External {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Contestant for External {
    fn start_game(&mut self) -> Result<()> {
        self.stop();
        let command = &self.program.command;
        self.process =
            Some(Process::spawn(command).with_context(|| format!("cannot start `{command}`"))?);
        Ok(())
    }

    fn answer(&mut self, turn: Turn, monitor: &dyn Monitor) -> Result<Option<Reply>> {
        let process = self.process.as_mut().context("the game has not started")?;
        let limit = self.program.limits.after_turns(process.turns);
        let reply = process.exchange(turn.to_string().as_bytes(), limit, monitor)?;
        if let Some(cause) = why_it_cannot_start(process, &self.program.command) {
            bail!("cannot start `{}`: {cause}", self.program.command);
        }
        Ok(reply)
    }

    fn turn_stderr(&self) -> String {
        self.process.as_ref().map_or(String::new(), |process| process.stderr.text())
    }

    fn fault_stderr(&mut self) -> String {
        if let Some(process) = &mut self.process {
            process.listen(TIME_TO_EXPLAIN);
        }
        self.turn_stderr()
    }

    fn surplus_turn(&self) -> Option<u64> {
        self.process.as_ref()?.surplus_turn
    }

    fn end_game(&mut self) {
        self.stop();
    }
}

/// A bot that ends before its first turn because a file is missing is a typo, and no lost game.
fn why_it_cannot_start(process: &Process, command: &str) -> Option<String> {
    if process.turns != 1 {
        return None;
    }
    let code = process.exit?.code()?;
    let stderr = process.stderr.text();
    let is_missing = |line: &&str| MISSING.iter().any(|words| line.to_lowercase().contains(words));
    match code {
        // The shell's codes for a program that is not executable, or missing.
        126 | 127 if command.split_whitespace().any(has_crlf_shebang) => {
            Some("its first line ends in CR; save the file with LF line ends".into())
        }
        126 | 127 => Some(stderr.lines().next().unwrap_or_default().into()),
        _ if stderr.contains("Traceback") => None,
        _ => stderr.lines().find(is_missing).map(String::from),
    }
}

fn has_crlf_shebang(path: &str) -> bool {
    if !std::path::Path::new(path).is_file() {
        return false;
    }
    let Ok(file) = std::fs::File::open(path) else { return false };
    let mut line = Vec::new();
    let is_read = BufReader::new(file.take(256)).read_until(b'\n', &mut line).is_ok();
    is_read && line.starts_with(b"#!") && line.ends_with(b"\r\n")
}
