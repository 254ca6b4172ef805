//! Reading text line by line, with errors that say where and why.

use std::fmt;
use std::io::{BufRead, Read};

/// The longest line of a turn has about 1,550 bytes.
const MAX_LINE_BYTES: usize = 16_384;

/// A fault in a text.
#[derive(Debug, PartialEq, Eq)]
pub struct InputError {
    /// Where it is, from 1.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for InputError {}

/// Yields trimmed lines, and passes over blank ones and byte order marks.
pub struct LineReader<R> {
    source: R,
    line: usize,
    has_comments: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, line: 0, has_comments: false }
    }

    /// Also passes over the lines that start with `#`.
    pub fn with_comments(self) -> Self {
        Self { has_comments: true, ..self }
    }

    /// The next line, or `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<String>, InputError> {
        loop {
            let mut bytes = Vec::new();
            let read =
                (&mut self.source).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes);
            if matches!(read, Ok(0)) {
                return Ok(None);
            }
            self.line += 1;
            if bytes.trim_ascii().contains(&b'\r') {
                return Err(self.error("a line ends in CR alone; save the text with LF or CRLF"));
            }
            if read.map_err(|error| self.error(error))? > MAX_LINE_BYTES {
                return Err(self.error(format!("the line is longer than {MAX_LINE_BYTES} bytes")));
            }
            let text = String::from_utf8(bytes).map_err(|_| self.error("the text is not UTF-8"))?;
            let text = text.trim_start_matches('\u{feff}').trim();
            let is_comment = self.has_comments && text.starts_with('#');
            if !text.is_empty() && !is_comment {
                return Ok(Some(text.to_owned()));
            }
        }
    }

    /// Parses the next line, which must be there and hold `what`.
    pub fn parse_line<T>(
        &mut self,
        what: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, InputError> {
        match self.next_line()? {
            Some(line) => parse(&line).map_err(|cause| self.error(cause)),
            None => Err(self.error(format!("the input is cut off before {what}"))),
        }
    }

    /// Reads the line that opens a versioned file, such as `blockout-weights 1`, for its version.
    pub fn expect_format(&mut self, name: &str, newest: usize) -> Result<usize, InputError> {
        self.parse_line(&format!("the line `{name} {newest}`"), |line| {
            let (word, version) = line.split_once(char::is_whitespace).unwrap_or_default();
            if !word.eq_ignore_ascii_case(name) {
                return Err(format!("expected `{name} {newest}`, found {}", quote(line)));
            }
            match number(version.trim(), "version")? {
                version if (1..=newest).contains(&version) => Ok(version),
                version => Err(format!("this program reads up to version {newest}, not {version}")),
            }
        })
    }

    /// An error at the line that was read last.
    pub fn error(&self, cause: impl ToString) -> InputError {
        InputError { line: self.line.max(1), cause: cause.to_string() }
    }
}

pub fn number(word: &str, what: &str) -> Result<usize, String> {
    word.parse().map_err(|_| format!("expected a number for the {what}, found {}", quote(word)))
}

/// A user's text, made short and harmless to a terminal.
pub fn quote(text: &str) -> String {
    let excerpt: String = text.chars().take(40).collect();
    format!("{excerpt:?}{}", if excerpt.len() < text.len() { "..." } else { "" })
}
