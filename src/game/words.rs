//! The words of a line. Every parser goes through these few functions: each use of std's generic
//! string searchers is another copy to compile, and CodinGame limits the compile time.

/// Without white space or byte order marks at either end.
#[inline(never)]
pub fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
}

/// The first word of a text and the rest, both trimmed and perhaps empty.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = trim(text);
    let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
    (word, trim(rest))
}

/// The words of a text that has exactly four.
pub fn four_words(mut text: &str) -> Option<[&str; 4]> {
    let mut words = [""; 4];
    for word in &mut words {
        (*word, text) = first_word(text);
    }
    (text.is_empty() && !words[3].is_empty()).then_some(words)
}

/// What comes before and after the first `separator`, which is ASCII and matches in either case.
#[inline(never)]
pub fn split(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte.to_ascii_lowercase() == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

#[inline(never)]
pub fn is_word(text: &str, word: &str) -> bool {
    text.eq_ignore_ascii_case(word)
}

/// The rest of a line that starts with `keyword` and goes on.
pub fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (word, rest) = first_word(line);
    (is_word(word, keyword) && !rest.is_empty()).then_some(rest)
}

pub fn number(word: &str, what: &str) -> Result<usize, String> {
    word.parse().map_err(|_| format!("expected a number for the {what}, found {}", quote(word)))
}

/// A user's text, made short and harmless to a terminal.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
