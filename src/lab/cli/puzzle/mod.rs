//! `puzzle`.

use super::shared::note;
use crate::lab::common::files;
use crate::lab::puzzle;
use anyhow::{Context, Result};
use clap::Args;
use std::io::{stdin, stdout, BufReader, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Solve the two-piece Tetris puzzle (HDU 4852)
#[derive(Args)]
#[command(after_help = "\
A case is 20 rows of 10 cells (`#` or `.`), top row first, then two letters from IOTSZJL. Its \
answer is the most lines that the two pieces can clear, or -1 if the game cannot go on.

Examples:
  blockout puzzle cases.txt
  blockout puzzle --explain < case.txt")]
pub struct Arguments {
    /// The cases; `-` is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Show the best line of play, with its keys
    #[arg(long)]
    explain: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let name = || files::name(&self.file);
        if self.file == Path::new("-") && stdin().is_terminal() {
            note("Waiting for cases on standard input. Ctrl-D ends.");
        }
        let file = files::open(&self.file).with_context(name)?;
        let mut cases = puzzle::PuzzleReader::new(BufReader::new(file));
        while let Some(case) = cases.next_case().with_context(name)? {
            let best = puzzle::solve(&case);
            writeln!(stdout(), "{}", best.map_or(-1, |best| best.lines as i32))?;
            if self.explain {
                writeln!(stdout(), "{}", puzzle::explain(&case, best))?;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
