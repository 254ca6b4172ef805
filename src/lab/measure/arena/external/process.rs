//! One run of a bot's command, and the pipes to it.

use super::stderr::Stderr;
use crate::game::quote;
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::contestant::Reply;
use crate::lab::measure::arena::referee::Loss;
use anyhow::{Context, Result};
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::process::{kill_process_group, Pid, Signal};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// As in CodinGame's SDK.
const MAX_LINE_BYTES: usize = 10_000;
const FLOOD_BYTES: usize = 1 << 20;
/// The longest wait before Ctrl-C or the bot's exit is noticed.
const NAP: Duration = Duration::from_millis(20);

/// The watchdog waits for its input to close, which it does even if we are killed. Then it kills its
/// process group, which the bot has joined. What has left that group still has the bot's mark in its
/// environment, and is found by that where there is a `/proc`.
const WATCHDOG: &str = r#"read _
for found in $(grep -lsaF "$1" /proc/[0-9]*/environ); do found=${found%/*}; kill -s KILL "${found##*/}"; done
kill -s KILL 0"#;
const MARK: &str = "BLOCKOUT_PROCESS";

pub struct Process {
    child: Child,
    watchdog: Child,
    /// Each is `None` once it is closed.
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr_pipe: Option<ChildStderr>,
    unread: Vec<u8>,
    /// Whether the last line ended in CR, so that an LF may still belong to it.
    is_after_cr: bool,
    pub stderr: Stderr,
    /// How many it was sent, and the first to which it gave more than one line.
    pub turns: u64,
    pub surplus_turn: Option<u64>,
    pub exit: Option<ExitStatus>,
}

impl Process {
    pub fn spawn(command: &str) -> Result<Self> {
        let mark = format!("{:016x}", rand::random::<u64>());
        let mut watchdog = Command::new("sh");
        watchdog.args(["-c", WATCHDOG, "watchdog", &format!("{MARK}={mark}")]).process_group(0);
        let watchdog =
            watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut shell = Command::new("sh");
        // A bot that does not flush must not depend on the user's shell.
        shell.args(["-c", command]).env(MARK, mark).env_remove("PYTHONUNBUFFERED");
        shell.process_group(watchdog.id() as i32);
        let mut child =
            shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.context("a pipe is missing")?;
        for pipe in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            rustix::io::ioctl_fionbio(pipe, true)?;
        }
        Ok(Self {
            child,
            watchdog,
            stdin: Some(stdin),
            stdout: Some(stdout),
            stderr_pipe: Some(stderr),
            unread: Vec::new(),
            is_after_cr: false,
            stderr: Stderr::default(),
            turns: 0,
            surplus_turn: None,
            exit: None,
        })
    }

    /// Sends a turn, and waits for a line, unless the monitor stops that.
    pub fn exchange(
        &mut self,
        mut input: &[u8],
        limit: Duration,
        monitor: &dyn Monitor,
    ) -> Result<Option<Reply>> {
        self.read_stdout();
        if self.turns > 0 && self.line_end().is_some() {
            self.surplus_turn.get_or_insert(self.turns);
        }
        let deadline = Instant::now() + limit;
        self.turns += 1;
        self.stderr = Stderr::default();
        loop {
            // Noted before reading, so that a line that came in time is never missed.
            let time_left = deadline.saturating_duration_since(Instant::now());
            let exit = self.child.try_wait()?;
            match self.stdin.as_mut().map(|stdin| stdin.write(input)) {
                Some(Ok(written)) => input = &input[written..],
                Some(Err(error)) if is_transient(&error) => {}
                _ => input = &[],
            }
            self.read_stdout();
            self.read_stderr();
            let (cause, detail) = match (self.line_end(), exit) {
                _ if self.stderr.bytes > FLOOD_BYTES => {
                    (Loss::Flooded, "over 1 MiB in one turn".into())
                }
                (Some(end @ ..=MAX_LINE_BYTES), _) if input.is_empty() => {
                    return Ok(Some(self.take_line(end)))
                }
                (end, _) if end.unwrap_or(self.unread.len()) > MAX_LINE_BYTES => {
                    (Loss::Timeout, format!("its line did not end within {MAX_LINE_BYTES} bytes"))
                }
                (_, Some(exit)) => (Loss::Exited, self.exit.insert(exit).to_string()),
                _ if monitor.should_stop() => return Ok(None),
                _ if time_left.is_zero() => (Loss::Timeout, self.why_late(input, limit)),
                _ => {
                    self.wait(!input.is_empty(), time_left.min(NAP))?;
                    continue;
                }
            };
            return Ok(Some(Reply::Failed(cause, detail)));
        }
    }

    /// Reads stderr until the bot exits, for so long at most. Returns whether it did.
    pub fn listen(&mut self, limit: Duration) -> bool {
        let start = Instant::now();
        loop {
            let has_exited = !matches!(self.child.try_wait(), Ok(None));
            self.read_stderr();
            if has_exited || start.elapsed() >= limit || self.stderr.bytes > FLOOD_BYTES {
                return has_exited;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Closes its input, and gives it a moment to write its files. Returns whether it ended by itself.
    pub fn end(mut self, grace: Duration) -> bool {
        self.stdin = None;
        self.listen(grace)
    }

    /// A line ends at CR, LF or CRLF.
    fn line_end(&self) -> Option<usize> {
        self.unread.iter().position(|byte| b"\r\n".contains(byte))
    }

    fn take_line(&mut self, end: usize) -> Reply {
        let line = String::from_utf8_lossy(&self.unread[..end]).into();
        self.is_after_cr = self.unread[end] == b'\r';
        self.unread.drain(..=end);
        Reply::Line(line)
    }

    fn why_late(&self, unsent: &[u8], limit: Duration) -> String {
        let hint =
            if self.turns == 1 { "; does it flush its output after each answer?" } else { "" };
        match (unsent, &self.unread[..]) {
            ([], []) => format!("no answer within {} ms{hint}", limit.as_millis()),
            ([], partial) => format!(
                "it wrote {} and did not end the line",
                quote(&String::from_utf8_lossy(partial))
            ),
            _ => "it does not read its input".into(),
        }
    }

    fn read_stdout(&mut self) {
        loop {
            if !self.unread.is_empty()
                && std::mem::take(&mut self.is_after_cr)
                && self.unread[0] == b'\n'
            {
                self.unread.remove(0);
            }
            let is_enough = self.line_end().is_some() || self.unread.len() > MAX_LINE_BYTES;
            if is_enough || !read_some(&mut self.stdout, |bytes| self.unread.extend(bytes)) {
                return;
            }
        }
    }

    fn read_stderr(&mut self) {
        while self.stderr.bytes <= FLOOD_BYTES
            && read_some(&mut self.stderr_pipe, |bytes| self.stderr.add(bytes))
        {}
    }

    /// Sleeps until a pipe is ready.
    fn wait(&self, wants_to_write: bool, timeout: Duration) -> Result<()> {
        let stdin = self.stdin.as_ref().filter(|_| wants_to_write);
        let stdout = self.stdout.as_ref().filter(|_| self.line_end().is_none());
        let pipes = [
            stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
            stdout.map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            self.stderr_pipe.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)),
        ];
        match poll(
            &mut pipes.into_iter().flatten().collect::<Vec<_>>(),
            Some(&Timespec::try_from(timeout)?),
        ) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if nothing is left to end. Waiting for the watchdog closes its input.
        let _ = self.child.kill();
        let _ = self.watchdog.wait();
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
        let _ = self.child.wait();
    }
}

/// Hands over what is ready in a pipe, and returns whether there was any. Drops the pipe at its end.
fn read_some(pipe: &mut Option<impl Read>, take: impl FnOnce(&[u8])) -> bool {
    let mut buffer = [0; 8192];
    match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
        Some(Ok(read @ 1..)) => {
            take(&buffer[..read]);
            return true;
        }
        Some(Err(error)) if is_transient(&error) => {}
        _ => *pipe = None,
    }
    false
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
