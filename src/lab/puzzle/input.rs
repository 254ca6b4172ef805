//! Reads cases one at a time, in constant memory.

use super::piece::{Piece, LETTERS};
use super::{Puzzle, FIELD, VISIBLE_ROWS, WIDTH};
use crate::game::{quote, Pit};
use anyhow::{bail, ensure, Context, Result};
use std::io::{BufRead, Bytes};

/// No run of a case's characters between ASCII spaces comes near this.
const MAX_RUN_BYTES: usize = 1024;

pub struct PuzzleReader<R> {
    bytes: Bytes<R>,
    number: u64,
    line: u64,
    /// The words that are read but not yet used, the last first, and the line that they are on.
    words: Vec<String>,
    word_line: u64,
}

impl<R: BufRead> PuzzleReader<R> {
    pub fn new(source: R) -> Self {
        Self { bytes: source.bytes(), number: 0, line: 1, words: Vec::new(), word_line: 1 }
    }

    pub fn next_case(&mut self) -> Result<Option<Puzzle>> {
        self.number += 1;
        self.read_case().with_context(|| format!("case {}, line {}", self.number, self.word_line))
    }

    fn read_case(&mut self) -> Result<Option<Puzzle>> {
        let Some(field) = self.read_field()? else { return Ok(None) };
        Ok(Some(Puzzle { field, pieces: self.read_pieces()? }))
    }

    /// `None` at the end of the input.
    fn read_field(&mut self) -> Result<Option<Pit>> {
        let mut rows = [0; VISIBLE_ROWS];
        for (index, row) in rows.iter_mut().rev().enumerate() {
            match self.next_word()? {
                Some(word) => {
                    *row = parse_row(&word).with_context(|| format!("row {}", index + 1))?
                }
                None if index == 0 => return Ok(None),
                None => bail!("the case is cut off after {index} of its {VISIBLE_ROWS} rows"),
            }
        }
        let mut field = Pit::empty(FIELD);
        field.lock(0, &rows);
        Ok(Some(field))
    }

    fn read_pieces(&mut self) -> Result<[Piece; 2]> {
        let mut pieces = Vec::new();
        while pieces.len() < 2 {
            let word = self.next_word()?.context("the case is cut off before its two pieces")?;
            for letter in word.chars() {
                let Some(piece) = Piece::from_letter(letter) else {
                    bail!("unknown piece {letter:?}; the pieces are {LETTERS}");
                };
                pieces.push(piece);
            }
        }
        match pieces[..] {
            [first, second] => Ok([first, second]),
            _ => bail!("a case has two pieces, not {}", pieces.len()),
        }
    }

    /// `None` at the end of the input.
    fn next_word(&mut self) -> Result<Option<String>> {
        let mut run = Vec::new();
        while self.words.is_empty() {
            let byte = self.bytes.next().transpose()?;
            if let Some(byte) = byte.filter(|byte| !byte.is_ascii_whitespace()) {
                run.push(byte);
                self.word_line = self.line;
                ensure!(
                    run.len() <= MAX_RUN_BYTES,
                    "the word {} is far too long",
                    quote(&String::from_utf8_lossy(&run))
                );
                continue;
            }
            let text = std::str::from_utf8(&run).context("the text is not UTF-8")?;
            let words = text.rsplit(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
            self.words.extend(words.filter(|word| !word.is_empty()).map(String::from));
            self.line += u64::from(byte == Some(b'\n'));
            run.clear();
            if byte.is_none() {
                break;
            }
        }
        Ok(self.words.pop())
    }
}

fn parse_row(word: &str) -> Result<u64> {
    if let Some(stray) = word.chars().find(|cell| !matches!(cell, '#' | '.')) {
        bail!("stray character {stray:?} in {}; a row has only `#` and `.`", quote(word));
    }
    ensure!(word.len() == WIDTH, "it has {} cells, not {WIDTH}", word.len());
    ensure!(word.contains('.'), "it is full");
    Ok(word.bytes().rev().fold(0, |row, cell| row << 1 | u64::from(cell == b'#')))
}
