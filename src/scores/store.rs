//! The file of scores: JSON Lines, to which each game is added in one write. So a kill loses no
//! game, and anyone can read it at any time.

use super::book::{Book, Conditions, Entry};
use super::migrate;
use crate::files::{self, parse_json, Format, Lock, Output};
use crate::game::words::trim;
use crate::monitor::Monitor;
use anyhow::{ensure, Context, Result};
use std::fs::File;
use std::io::Write;
use std::path::Path;

const MAX_MIB: u64 = 512;

impl Book {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_bytes(path, MAX_MIB)?;
        if bytes.starts_with(migrate::MAGIC) {
            return migrate::read(&bytes).context("this file of scores is damaged");
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let mut lines = (1..).zip(text.lines().map(trim)).filter(|(_, line)| !line.is_empty());
        let conditions = Conditions::from_json(lines.next().unwrap_or_default().1)
            .context("this is no file of scores")?;
        let mut book = Self { conditions, versions: Vec::new() };
        for (number, line) in lines {
            let entered = parse_json(line).and_then(|entry| book.enter(entry));
            entered.with_context(|| {
                format!("line {number} is damaged, and the rest opens without it")
            })?;
        }
        Ok(book)
    }
}

/// The one run that may change a file.
pub struct Store<'a> {
    pub book: Book,
    output: Output,
    /// Whether the file holds the book in today's form, so that lines can be added.
    is_current: bool,
    monitor: &'a dyn Monitor,
    _lock: Option<Lock>,
}

impl<'a> Store<'a> {
    /// A new file gets these conditions, and is made only when there is something to keep.
    pub fn open(path: &Path, conditions: Conditions, monitor: &'a dyn Monitor) -> Result<Self> {
        let output = Output::open(path)?;
        ensure!(output.is_file(), "scores need a file of their own");
        let _lock = Lock::take(&output)?;
        let book = if path.exists() {
            Book::read(path)?
        } else {
            Book { conditions, versions: Vec::new() }
        };
        Ok(Self { book, output, is_current: false, monitor, _lock })
    }

    pub fn add(&mut self, entry: Entry) -> Result<()> {
        let line = entry.to_line();
        self.book.enter(entry)?;
        if !self.is_current {
            return self.rewrite();
        }
        let file = File::options().append(true).open(&self.output.path);
        file.and_then(|mut file| file.write_all(line.as_bytes())).context("cannot write it")
    }

    /// Writes the whole book. A file of version 1 is kept beside it.
    pub fn rewrite(&mut self) -> Result<()> {
        self.output.adopt_if(|_| true);
        self.output.write(self.book.to_text(), self.monitor)?;
        self.is_current = true;
        Ok(())
    }

    /// The file as it was is kept beside it.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        self.book.versions.remove(self.book.find(name)?);
        self.output.write(self.book.to_text(), self.monitor)
    }

    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        let place = self.book.find(old)?;
        ensure!(self.book.find(new).is_err(), "a version is named {new:?} already");
        self.book.versions[place].0.name = new.into();
        self.rewrite()
    }
}
