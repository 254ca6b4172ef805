//! A bot in another process. No pipe to it ever blocks, and nothing it sends is kept without bound.

use super::entrant::{Contestant, Reply, TimeLimits};
use super::referee::Loss;
use crate::game::{quote, Turn};
use crate::monitor::Monitor;
use anyhow::{bail, Context, Result};
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::process::{kill_process_group, Pid, Signal};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

const MAX_LINE_BYTES: usize = 4096;
/// CodinGame shows this much of a turn's stderr.
const KEPT_STDERR_BYTES: usize = 4096;
const FLOOD_BYTES: usize = 1 << 20;
/// The longest wait before Ctrl-C or the bot's exit is noticed.
const NAP: Duration = Duration::from_millis(20);

pub struct External {
    command: String,
    limits: TimeLimits,
    process: Option<Process>,
}

impl External {
    pub fn new(command: String, limits: TimeLimits) -> Self {
        Self { command, limits, process: None }
    }
}

impl Contestant for External {
    fn start_game(&mut self) -> Result<()> {
        self.process = Some(
            Process::spawn(&self.command)
                .with_context(|| format!("cannot start `{}`", self.command))?,
        );
        Ok(())
    }

    fn answer(&mut self, turn: Turn, monitor: &dyn Monitor) -> Result<Option<Reply>> {
        let process = self.process.as_mut().context("the game has not started")?;
        let is_first = !std::mem::replace(&mut process.has_played, true);
        let limit = self.limits.of_turn(!is_first);
        let reply = process.exchange(turn.to_string().as_bytes(), limit, monitor)?;
        // These are the shell's codes for a program that is missing or not executable.
        if is_first && matches!(process.exit.and_then(|exit| exit.code()), Some(126 | 127)) {
            bail!(
                "cannot start `{}`: {}",
                self.command,
                String::from_utf8_lossy(&process.stderr_tail).trim()
            );
        }
        Ok(reply)
    }

    fn turn_stderr(&self) -> String {
        self.process.as_ref().map_or(String::new(), |process| {
            let start = process.stderr_tail.len().saturating_sub(process.turn_stderr_bytes);
            String::from_utf8_lossy(&process.stderr_tail[start..]).trim_end().into()
        })
    }

    fn end_game(&mut self) -> String {
        self.process
            .take()
            .map_or(String::new(), |process| String::from_utf8_lossy(&process.stderr_tail).into())
    }
}

struct Process {
    child: Child,
    watchdog: Child,
    stdin: ChildStdin,
    /// `None` once the bot has closed it.
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    unread_stdout: Vec<u8>,
    stderr_tail: Vec<u8>,
    turn_stderr_bytes: usize,
    has_played: bool,
    exit: Option<ExitStatus>,
}

impl Process {
    fn spawn(command: &str) -> Result<Self> {
        // The bot joins the watchdog's process group, so that whatever it starts ends with it. The
        // watchdog kills that group once its input closes, which it does even if we are killed.
        let mut watchdog = Command::new("sh");
        watchdog.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
        let watchdog =
            watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).process_group(watchdog.id() as i32);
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
            stdin,
            stdout: Some(stdout),
            stderr: Some(stderr),
            unread_stdout: Vec::new(),
            stderr_tail: Vec::new(),
            turn_stderr_bytes: 0,
            has_played: false,
            exit: None,
        })
    }

    /// Sends a turn, and waits for a line, unless the monitor stops that.
    fn exchange(
        &mut self,
        mut input: &[u8],
        limit: Duration,
        monitor: &dyn Monitor,
    ) -> Result<Option<Reply>> {
        let deadline = Instant::now() + limit;
        self.turn_stderr_bytes = 0;
        loop {
            // Noted before reading, so that a line that came in time is never missed.
            let time_left = deadline.saturating_duration_since(Instant::now());
            let exit = self.child.try_wait()?;
            match self.stdin.write(input) {
                Ok(written) => input = &input[written..],
                Err(error) if is_transient(&error) => {}
                Err(_) => input = &[],
            }
            if self.line_end().is_none() {
                read_some(&mut self.stdout, &mut self.unread_stdout);
            }
            self.read_stderr();
            let (cause, detail) = match (self.line_end(), exit) {
                _ if self.turn_stderr_bytes > FLOOD_BYTES => {
                    (Loss::Flooded, "over 1 MiB in one turn".into())
                }
                (Some(end @ ..=MAX_LINE_BYTES), _) if input.is_empty() => {
                    return Ok(Some(self.take_line(end)))
                }
                (end, _) if end.unwrap_or(self.unread_stdout.len()) > MAX_LINE_BYTES => {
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

    fn line_end(&self) -> Option<usize> {
        self.unread_stdout.iter().position(|&byte| byte == b'\n')
    }

    fn take_line(&mut self, end: usize) -> Reply {
        match String::from_utf8(self.unread_stdout.drain(..=end).collect()) {
            Ok(line) => Reply::Line(line.trim_end_matches(['\r', '\n']).into()),
            Err(_) => Reply::Failed(Loss::NotANumber, "its answer is not UTF-8".into()),
        }
    }

    fn why_late(&self, unsent: &[u8], limit: Duration) -> String {
        match (unsent, &self.unread_stdout[..]) {
            ([], []) => format!("no answer within {} ms", limit.as_millis()),
            ([], partial) => format!(
                "it wrote {} and did not end the line",
                quote(&String::from_utf8_lossy(partial))
            ),
            _ => "it does not read its input".into(),
        }
    }

    fn read_stderr(&mut self) {
        while let read @ 1.. = read_some(&mut self.stderr, &mut self.stderr_tail) {
            self.turn_stderr_bytes += read;
            self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(KEPT_STDERR_BYTES));
            if self.turn_stderr_bytes > FLOOD_BYTES {
                break;
            }
        }
    }

    /// Sleeps until a pipe is ready.
    fn wait(&self, wants_to_write: bool, timeout: Duration) -> Result<()> {
        let stdout = self.stdout.as_ref().filter(|_| self.line_end().is_none());
        let pipes = [
            wants_to_write.then(|| PollFd::new(&self.stdin, PollFlags::OUT)),
            stdout.map(|pipe| PollFd::new(pipe, PollFlags::IN)),
            self.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)),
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
        // These fail only if nothing is left to end.
        let _ = kill_process_group(Pid::from_child(&self.watchdog), Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
        let _ = self.watchdog.wait();
    }
}

/// Appends what is ready in a pipe, and returns how much that was. Drops the pipe at its end.
fn read_some(pipe: &mut Option<impl Read>, bytes: &mut Vec<u8>) -> usize {
    let mut buffer = [0; 2 * MAX_LINE_BYTES];
    match pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
        Some(Ok(read @ 1..)) => {
            bytes.extend_from_slice(&buffer[..read]);
            return read;
        }
        Some(Err(error)) if is_transient(&error) => {}
        _ => *pipe = None,
    }
    0
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
