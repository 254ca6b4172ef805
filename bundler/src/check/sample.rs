//! A smoke test: the built bundle has to answer the package's sample input with a line.

use crate::error::CheckFailed;
use anyhow::{bail, Context, Result};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// Far more than any puzzle allows, as this build is not optimised and the machine may be busy.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// The most that is read of the program's answer, and of its stderr.
const MAX_READ_BYTES: u64 = 4096;

enum Reaction {
    Answered,
    Ended,
    TimedOut,
}

pub fn check(program: &Path, input: &str) -> Result<()> {
    let stderr_file = program.with_extension("log");
    let mut child = Command::new(program)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(File::create(&stderr_file)?)
        .spawn()
        .context("cannot start the bundle")?;
    let reaction = send_and_wait(&mut child, input)?;
    // A bot waits for its next turn, so it is ended. That fails only if it has ended by itself.
    let _ = child.kill();
    child.wait()?;

    let fault = match reaction {
        Reaction::Answered => return Ok(()),
        Reaction::Ended => "ends with no answer to the sample input".into(),
        Reaction::TimedOut => {
            format!("does not answer the sample input within {} s", TIME_LIMIT.as_secs())
        }
    };
    let mut stderr = Vec::new();
    File::open(stderr_file)?.take(MAX_READ_BYTES).read_to_end(&mut stderr)?;
    let stderr = String::from_utf8_lossy(&stderr);
    bail!(CheckFailed(format!("the bundle {fault}:\n{}", stderr.trim_end())))
}

/// Writing and reading each have a thread, because either may block for ever.
fn send_and_wait(child: &mut Child, input: &str) -> Result<Reaction> {
    let mut stdin = child.stdin.take().context("the bundle has no stdin")?;
    let stdout = child.stdout.take().context("the bundle has no stdout")?;
    let input = format!("{}\n", input.trim_end());
    // The write fails if the program has ended, which the missing answer shows.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut reader = BufReader::new(stdout.take(MAX_READ_BYTES));
        match reader.read_until(b'\n', &mut Vec::new()) {
            Ok(0) | Err(_) => sender.send(Reaction::Ended),
            Ok(_) => sender.send(Reaction::Answered),
        }
    });
    Ok(receiver.recv_timeout(TIME_LIMIT).unwrap_or(Reaction::TimedOut))
}
