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

/// The longest answer, as in CodinGame's SDK.
const MAX_LINE_BYTES: usize = 10_000;
/// The most that a bot may write to stderr in one turn.
const FLOOD_BYTES: usize = 1 << 20;
/// The longest wait before Ctrl-C or the bot's exit is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The watchdog waits for its input to close, which it does even if we are killed. Then it kills
/// its process group, which the bot has joined. What has left that group still has the bot's mark
/// in its environment, and is found by that where there is a `/proc`.
const WATCHDOG: &str = r#"read _
for found in $(grep -lsaF "$1" /proc/[0-9]*/environ); do
  found=${found%/*}
  kill -s KILL "${found##*/}"
done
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
    /// How many turns it was sent.
    pub turns: u64,
    /// The first turn to which it gave more than one line.
    pub surplus_turn: Option<u64>,
    pub exit: Option<ExitStatus>,
}

impl Process {
    pub fn spawn(command: &str) -> Result<Self> {
        let mark = format!("{:016x}", rand::random::<u64>());
        let watchdog = Command::new("sh")
            .args(["-c", WATCHDOG, "watchdog", &format!("{MARK}={mark}")])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut child = Command::new("sh")
            .args(["-c", command])
            .env(MARK, mark)
            // A bot that does not flush must not depend on the user's shell.
            .env_remove("PYTHONUNBUFFERED")
            .process_group(watchdog.id() as i32)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let stdin = child.stdin.take().context("a pipe is missing")?;
        let stdout = child.stdout.take().context("a pipe is missing")?;
        let stderr = child.stderr.take().context("a pipe is missing")?;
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
        input: &[u8],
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
        let mut unsent = input;
        loop {
            // Noted before reading, so that a line that came in time is never missed.
            let time_left = deadline.saturating_duration_since(Instant::now());
            let exit = self.child.try_wait()?;
            unsent = self.send(unsent);
            self.read_stdout();
            self.read_stderr();
            if let Some(reply) = self.reply(unsent, exit) {
                return Ok(Some(reply));
            }
            if monitor.should_stop() {
                return Ok(None);
            }
            if time_left.is_zero() {
                return Ok(Some(Reply::Failed(Loss::Timeout, self.why_late(unsent, limit))));
            }
            self.wait(unsent, time_left.min(POLL_INTERVAL))?;
        }
    }

    /// Writes as much as the pipe takes, and returns the rest. A closed pipe leaves no rest.
    fn send<'a>(&mut self, input: &'a [u8]) -> &'a [u8] {
        let Some(stdin) = &mut self.stdin else { return &[] };
        match stdin.write(input) {
            Ok(written) => &input[written..],
            Err(error) if is_transient(&error) => input,
            Err(_) => &[],
        }
    }

    /// The bot's line or its fault, if what was read so far settles the turn.
    fn reply(&mut self, unsent: &[u8], exit: Option<ExitStatus>) -> Option<Reply> {
        if self.stderr.bytes > FLOOD_BYTES {
            return Some(Reply::Failed(Loss::Flooded, "over 1 MiB in one turn".into()));
        }
        let line_end = self.line_end();
        if line_end.unwrap_or(self.unread.len()) > MAX_LINE_BYTES {
            let detail = format!("its line did not end within {MAX_LINE_BYTES} bytes");
            return Some(Reply::Failed(Loss::Timeout, detail));
        }
        match (line_end, exit) {
            (Some(end), _) if unsent.is_empty() => Some(self.take_line(end)),
            (_, Some(status)) => {
                self.exit = Some(status);
                Some(Reply::Failed(Loss::Exited, status.to_string()))
            }
            _ => None,
        }
    }

    /// Reads stderr until the bot exits or the `limit` has passed. Returns whether it exited.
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

    /// Closes its input, and gives it a moment to write its files. Returns whether it ended by
    /// itself.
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
        if !unsent.is_empty() {
            return "it does not read its input".into();
        }
        if !self.unread.is_empty() {
            let partial = quote(&String::from_utf8_lossy(&self.unread));
            return format!("it wrote {partial} and did not end the line");
        }
        let mut cause = format!("no answer within {} ms", limit.as_millis());
        if self.turns == 1 {
            cause += "; does it flush its output after each answer?";
        }
        cause
    }

    /// Reads what is ready, up to the end of a line.
    fn read_stdout(&mut self) {
        loop {
            if self.is_after_cr && !self.unread.is_empty() {
                self.is_after_cr = false;
                if self.unread[0] == b'\n' {
                    self.unread.remove(0);
                }
            }
            let is_enough = self.line_end().is_some() || self.unread.len() > MAX_LINE_BYTES;
            if is_enough || !read_some(&mut self.stdout, |bytes| self.unread.extend(bytes)) {
                return;
            }
        }
    }

    fn read_stderr(&mut self) {
        while self.stderr.bytes <= FLOOD_BYTES {
            if !read_some(&mut self.stderr_pipe, |bytes| self.stderr.add(bytes)) {
                return;
            }
        }
    }

    /// Sleeps until a pipe is ready.
    fn wait(&self, unsent: &[u8], timeout: Duration) -> Result<()> {
        let mut pipes = Vec::new();
        if let Some(stdin) = &self.stdin {
            if !unsent.is_empty() {
                pipes.push(PollFd::new(stdin, PollFlags::OUT));
            }
        }
        if let Some(stdout) = &self.stdout {
            if self.line_end().is_none() {
                pipes.push(PollFd::new(stdout, PollFlags::IN));
            }
        }
        if let Some(stderr) = &self.stderr_pipe {
            pipes.push(PollFd::new(stderr, PollFlags::IN));
        }
        match poll(&mut pipes, Some(&Timespec::try_from(timeout)?)) {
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

/// Hands over what is ready in a pipe, and returns whether there was any. Drops the pipe at its
/// end.
fn read_some(pipe: &mut Option<impl Read>, take: impl FnOnce(&[u8])) -> bool {
    let mut buffer = [0; 8192];
    let Some(open_pipe) = pipe else { return false };
    match open_pipe.read(&mut buffer) {
        Ok(length @ 1..) => {
            take(&buffer[..length]);
            return true;
        }
        Err(error) if is_transient(&error) => {}
        Ok(0) | Err(_) => *pipe = None,
    }
    false
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
