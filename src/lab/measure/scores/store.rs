//! The file of scores: JSON Lines, to which each game is added in one write. So anyone can read it
//! at any time, and a kill or a full disk tears at most its last line, which is passed over.

use super::book::{Book, Conditions, Entry};
use super::migrate;
use crate::game::words::trim;
use crate::lab::common::files::{self, early_end, parse_json, Format, Lock, Output};
use crate::lab::common::monitor::Monitor;
use anyhow::{ensure, Context, Result};
use std::fs::File;
use std::io::Write;
use std::path::Path;

const MAX_MIB: u64 = 512;

/// How the first line of every file starts.
const OPENING: &str = r#"{"format":"blockout-scores""#;

impl Book {
    /// `None` if the file is missing, or ends before its first line does.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let bytes = files::read_bytes(path, MAX_MIB)?;
        if bytes.starts_with(migrate::MAGIC) {
            return Ok(Some(migrate::read(&bytes, path).context(migrate::DAMAGED)?));
        }
        let text = files::decode(&bytes);
        let mut lines = (1..).zip(whole_lines(&text).lines().map(trim));
        let Some((_, first_line)) = lines.find(|(_, line)| !line.is_empty()) else {
            let is_ours = OPENING.starts_with(trim(&text)) || text.starts_with(OPENING);
            ensure!(is_ours, "this is no file of scores");
            return Ok(None);
        };
        let mut book =
            Self::new(Conditions::from_json(first_line).context("this is no file of scores")?);
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            let entered = parse_json(line).and_then(|entry| book.enter(entry));
            entered.with_context(|| format!("line {number} is damaged; mend or delete it"))?;
        }
        Ok(Some(book))
    }
}

/// Without a last line that was cut off in the middle. After a power cut, zeros may follow it.
fn whole_lines(text: &str) -> &str {
    let text = text.trim_end_matches('\0');
    let (whole, last_line) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
    if early_end(trim(last_line)).is_some() {
        whole
    } else {
        text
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
        let book = Book::read(path)?.unwrap_or(Book::new(conditions));
        Ok(Self { book, output, is_current: false, monitor, _lock })
    }

    pub fn add(&mut self, entry: Entry) -> Result<()> {
        let line = entry.to_line();
        self.book.enter(entry)?;
        if !self.is_current {
            return self.rewrite();
        }
        let file = File::options().append(true).open(&self.output.path);
        let written = file.and_then(|mut file| file.write_all(line.as_bytes()));
        // No line may follow a torn one, so after a failure the whole file is written again.
        self.is_current = written.is_ok();
        written.with_context(|| format!("cannot write {}", self.output.path.display()))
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
        self.book.versions[place].version.name = new.into();
        self.rewrite()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::common::monitor::Silent;

    #[test]
    fn a_file_that_is_cut_at_any_byte_opens_with_every_whole_game_and_takes_more() {
        let sample =
            include_str!("../../../../tests/samples/scores-2.db").replace("heuristic", "héuristic");
        let text: String = sample.split_inclusive('\n').take(5).collect();
        let conditions = Conditions::from_json(text.lines().next().unwrap()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scores.db");
        let games_in = |book: &Book| book.versions.iter().map(|own| own.games.len()).sum::<usize>();
        for length in 0..=text.len() {
            let cut = &text.as_bytes()[..length];
            std::fs::write(&path, cut).unwrap();
            let mut store = Store::open(&path, conditions.clone(), &Silent).unwrap();
            let is_whole_game =
                |line: &&str| line.starts_with(r#"{"game""#) && line.ends_with("}}}");
            let whole_games = String::from_utf8_lossy(cut).lines().filter(is_whole_game).count();
            assert_eq!(games_in(&store.book), whole_games, "at {length}");
            // Each write waits for the disk, so only some of the cuts get one.
            if length % 50 == 0 {
                store.add(parse_json(text.lines().nth(1).unwrap()).unwrap()).unwrap();
                assert_eq!(games_in(&Book::read(&path).unwrap().unwrap()), whole_games);
            }
        }
    }
}
