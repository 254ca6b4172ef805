//! Reads cases one at a time, in constant memory.

use super::piece::{Piece, LETTERS};
use super::{Case, FIELD, VISIBLE_ROWS, WIDTH};
use crate::game::{quote, Pit};
use anyhow::{anyhow, bail, ensure, Context, Result};
use std::io::{BufRead, Bytes};

/// No word of a case comes near this.
const MAX_WORD_BYTES: usize = 64;

pub struct Cases<R> {
    bytes: Bytes<R>,
    number: u64,
    line: u64,
    /// The last word, and the line that it is on.
    word: String,
    word_line: u64,
}

impl<R: BufRead> Cases<R> {
    pub fn new(source: R) -> Self {
        Self { bytes: source.bytes(), number: 0, line: 1, word: String::new(), word_line: 1 }
    }

    pub fn next_case(&mut self) -> Result<Option<Case>> {
        self.number += 1;
        self.read_case().with_context(|| format!("case {}, line {}", self.number, self.word_line))
    }

    fn read_case(&mut self) -> Result<Option<Case>> {
        let mut rows = [0; VISIBLE_ROWS];
        for (index, row) in rows.iter_mut().rev().enumerate() {
            match self.next_word()? {
                "" if index == 0 => return Ok(None),
                "" => bail!("the case is cut off after {index} of its {VISIBLE_ROWS} rows"),
                word => *row = parse_row(word).with_context(|| format!("row {}", index + 1))?,
            }
        }
        let mut field = Pit::empty(FIELD);
        field.lock(0, &rows);
        let mut pieces = Vec::new();
        while pieces.len() < 2 {
            let word = self.next_word()?;
            ensure!(!word.is_empty(), "the case is cut off before its two pieces");
            let piece = |letter| {
                Piece::from_letter(letter)
                    .ok_or_else(|| anyhow!("unknown piece {letter:?}; the pieces are {LETTERS}"))
            };
            pieces.extend(word.chars().map(piece).collect::<Result<Vec<_>>>()?);
        }
        let pieces = pieces
            .try_into()
            .map_err(|all: Vec<_>| anyhow!("a case has two pieces, not {}", all.len()))?;
        Ok(Some(Case { field, pieces }))
    }

    /// Empty at the end of the input.
    fn next_word(&mut self) -> Result<&str> {
        self.word.clear();
        while let Some(c) = self.next_char()? {
            if !c.is_whitespace() && c != '\u{feff}' {
                self.word.push(c);
                self.word_line = self.line;
                ensure!(
                    self.word.len() <= MAX_WORD_BYTES,
                    "the word {} is far too long",
                    quote(&self.word)
                );
                continue;
            }
            self.line += u64::from(c == '\n');
            if !self.word.is_empty() {
                break;
            }
        }
        Ok(&self.word)
    }

    fn next_char(&mut self) -> Result<Option<char>> {
        let mut encoded = [0; 4];
        for length in 1..=4 {
            match self.bytes.next().transpose()? {
                None if length == 1 => return Ok(None),
                None => break,
                Some(byte) => encoded[length - 1] = byte,
            }
            if let Ok(text) = std::str::from_utf8(&encoded[..length]) {
                return Ok(text.chars().next());
            }
        }
        self.word_line = self.line;
        bail!("the text is not UTF-8")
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
