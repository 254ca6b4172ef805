//! Reading text line by line, with errors that say where and why.

use super::words::{after, number, quote, trim};
use std::fmt;
use std::io::{stdin, BufRead, Read};

/// The longest line of a turn has about 1,550 bytes.
const MAX_LINE_BYTES: usize = 16_384;

/// An error in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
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

/// Yields trimmed lines, and passes over blank ones and byte order marks. A parser returns only the
/// cause of an error, and [`error`](Self::error) adds the line.
pub struct LineReader<'a> {
    /// What is left of it, or `None` for standard input.
    text: Option<&'a [u8]>,
    line: usize,
    has_comments: bool,
}

impl<'a> LineReader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: Some(text.as_bytes()), ..Self::stdin() }
    }

    pub fn stdin() -> Self {
        Self { text: None, line: 0, has_comments: false }
    }

    /// The next line, or `None` at the end of the input.
    pub fn next_line(&mut self) -> Result<Option<String>, String> {
        loop {
            let mut bytes = Vec::new();
            let limit = MAX_LINE_BYTES as u64 + 1;
            let read = match &mut self.text {
                Some(text) => text.take(limit).read_until(b'\n', &mut bytes),
                None => stdin().lock().take(limit).read_until(b'\n', &mut bytes),
            };
            if matches!(read, Ok(0)) {
                return Ok(None);
            }
            self.line += 1;
            // Such a text fails anyway, for a less plain cause.
            #[cfg(feature = "lab")]
            if bytes.trim_ascii().contains(&b'\r') {
                return Err("a line ends in CR alone; save the text with LF or CRLF".into());
            }
            if read.map_err(|cause| format!("{cause}"))? > MAX_LINE_BYTES {
                return Err(format!("the line is longer than {MAX_LINE_BYTES} bytes"));
            }
            let text = std::str::from_utf8(&bytes).map_err(|_| "the text is not UTF-8")?;
            let text = trim(text);
            let is_comment = self.has_comments && text.starts_with('#');
            if !text.is_empty() && !is_comment {
                return Ok(Some(text.into()));
            }
        }
    }

    /// The next line, which must be there and hold `what`.
    pub fn expect_line(&mut self, what: &str) -> Result<String, String> {
        self.next_line()?.ok_or_else(|| format!("the input is cut off before {what}"))
    }

    /// Reads the line that opens a versioned file, such as `blockout-weights 1`, for its version.
    /// In such a file, lines that start with `#` are passed over too.
    pub fn expect_format(&mut self, name: &str, newest: usize) -> Result<usize, String> {
        self.has_comments = true;
        let line = self.expect_line(&format!("the line `{name} {newest}`"))?;
        let Some(version) = after(name, &line) else {
            return Err(format!("expected `{name} {newest}`, found {}", quote(&line)));
        };
        match number(version, "version")? {
            version if (1..=newest).contains(&version) => Ok(version),
            version => Err(format!("this program reads up to version {newest}, not {version}")),
        }
    }

    /// An error at the line that was read last.
    pub fn locate(&self, cause: String) -> InputError {
        InputError { line: self.line.max(1), cause }
    }
}
