//! A smoke test: the built bundle has to answer the package's sample input with a line.

use crate::toolchain::Failed;
use anyhow::{bail, Context, Result};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// Far more than any puzzle allows, as this build is not optimised and the machine may be busy.
const PATIENCE: Duration = Duration::from_secs(20);
const SHOWN_BYTES: u64 = 4096;

pub fn check(program: &Path, input: &str) -> Result<()> {
    let log = program.with_extension("log");
    let mut child = Command::new(program)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(File::create(&log)?)
        .spawn()
        .context("cannot start the bundle")?;
    let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let input = format!("{}\n", input.trim_end());
    // The write fails if the program has ended, which the missing answer shows.
    std::thread::spawn(move || stdin.write_all(input.as_bytes()));
    let (sender, answer) = mpsc::channel();
    std::thread::spawn(move || {
        let mut line = Vec::new();
        let read = BufReader::new(stdout.take(SHOWN_BYTES)).read_until(b'\n', &mut line);
        sender.send(read.is_ok() && !line.is_empty())
    });
    let answered = answer.recv_timeout(PATIENCE);
    // A bot waits for its next turn, so it is ended. That fails only if it has ended by itself.
    let _ = child.kill();
    child.wait()?;
    if answered == Ok(true) {
        return Ok(());
    }
    let mut stderr = Vec::new();
    File::open(log)?.take(SHOWN_BYTES).read_to_end(&mut stderr)?;
    let what = match answered {
        Ok(_) => "ends with no answer to the sample input".into(),
        Err(_) => format!("does not answer the sample input within {} s", PATIENCE.as_secs()),
    };
    bail!(Failed(format!("the bundle {what}:\n{}", String::from_utf8_lossy(&stderr).trim_end())))
}
