//! Splits one line of a source into words, numbers, texts and symbols, up to its last comment.

use super::language::{Language, Syntax};
use std::ops::Range;

/// Symbols of two characters that every language here reads as one.
const PAIRS: [&str; 20] = [
    "**", "//", "<<", ">>", "==", "!=", "<=", ">=", "=>", "->", ":=", "??", "||", "&&", "?:", "..",
    "::", "+=", "-=", "*=",
];
/// What may open a comment in a language that we do not know.
const COMMENT_SIGNS: &str = "#/*-;%'!({ \t";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    /// With its suffix. Only in Lisp is a sign part of it.
    Number,
    /// With its quotes.
    Text,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its first byte's place in the line.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is one of some words or symbols, which are listed with spaces between them.
    pub fn is_one_of(&self, list: &str) -> bool {
        list.split(' ').any(|entry| entry == self.text)
    }
}

pub struct Code<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Whether a comment is still open where the text ends.
    pub ends_in_comment: bool,
    /// What ends a comment, a long text or dead code that goes on in the next line.
    pub closer: Option<&'static str>,
}

/// New text for a part of a line.
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Splits a line from its byte `start` on.
pub fn split<'a>(mut line: &'a str, start: usize, language: &Language) -> Code<'a> {
    let mut code = Code { tokens: Vec::new(), ends_in_comment: false, closer: None };
    if language.syntax == Syntax::Unknown {
        line = line.trim_end_matches(|sign| COMMENT_SIGNS.contains(sign));
        code.ends_in_comment = true;
    }
    let mut rest = &line[start..];
    loop {
        rest =
            rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        if rest.is_empty() {
            return code;
        }
        if language.line_comments.iter().any(|opener| rest.starts_with(opener)) {
            return Code { ends_in_comment: true, ..code };
        }
        if let Some(gap) = language.gaps().iter().find(|gap| rest.starts_with(gap.opener)) {
            let Some((_, after)) = rest[gap.opener.len()..].split_once(gap.closer) else {
                return Code { ends_in_comment: gap.is_comment, closer: Some(gap.closer), ..code };
            };
            rest = after;
            continue;
        }
        let start = line.len() - rest.len();
        let (kind, length) = next_token(&line[..start], rest, language.syntax);
        let mut text = &rest[..length];
        if text == "//" && language.has_defined_or {
            text = "??";
        }
        code.tokens.push(Token { kind, text, start });
        rest = &rest[length..];
    }
}

/// The kind and the length of the token that `rest` starts with.
fn next_token(before: &str, rest: &str, syntax: Syntax) -> (TokenKind, usize) {
    if let Some(length) = text_length(rest, syntax) {
        return (TokenKind::Text, length);
    }
    if let Some(length) = character_length(rest) {
        return (TokenKind::Word, length);
    }
    if syntax == Syntax::Lisp {
        return lisp_token(rest);
    }
    let follows_value = |text: &str| {
        let is_cast = text.ends_with("(float)") || text.ends_with("(double)");
        !is_cast && text.ends_with(|last| is_in_word(last) || ")]".contains(last))
    };
    // The 0 of `pair.0` names a field, and the 1 of `$1` a variable.
    let is_name = before.strip_suffix('.').is_some_and(follows_value)
        || before.ends_with('$') && syntax != Syntax::Haskell;
    let is_bare_fraction = rest.strip_prefix('.').is_some_and(starts_with_digit)
        && !follows_value(before)
        && !before.ends_with('.');
    if starts_with_digit(rest) && !is_name || is_bare_fraction {
        return (TokenKind::Number, number_length(rest));
    }
    match word_length(rest) {
        0 => (TokenKind::Symbol, symbol_length(rest, syntax)),
        length => (TokenKind::Word, length),
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}

pub fn word_length(text: &str) -> usize {
    text.find(|letter| !is_in_word(letter)).unwrap_or(text.len())
}

/// `None` unless a quote opens a text here. One that is not closed runs to the end of the line.
fn text_length(rest: &str, syntax: Syntax) -> Option<usize> {
    let quotes: &[char] = match syntax {
        Syntax::Script | Syntax::Shell | Syntax::Unknown => &['"', '\''],
        _ => &['"'],
    };
    let quote = rest.chars().next()?;
    if !quotes.contains(&quote) {
        return None;
    }
    let mut is_escaped = false;
    for (at, letter) in rest.char_indices().skip(1) {
        if letter == quote && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    Some(rest.len())
}

/// The length of a character such as `'4'` or `'\0'`, which is no number.
fn character_length(rest: &str) -> Option<usize> {
    let inside = rest.strip_prefix('\'')?;
    let mut letters = inside.strip_prefix('\\').unwrap_or(inside).chars();
    letters.next()?;
    let after = letters.as_str().strip_prefix('\'')?;
    Some(rest.len() - after.len())
}

fn lisp_token(rest: &str) -> (TokenKind, usize) {
    let ends_atom = |letter: char| letter.is_whitespace() || "()[]{},;\"".contains(letter);
    match rest.find(ends_atom).unwrap_or(rest.len()) {
        0 => (TokenKind::Symbol, 1),
        length if starts_with_digit(rest.strip_prefix(['-', '+']).unwrap_or(rest)) => {
            (TokenKind::Number, length)
        }
        length => (TokenKind::Word, length),
    }
}

/// Takes all that belongs to a number, also a suffix that we do not know.
fn number_length(rest: &str) -> usize {
    for (at, letter) in rest.char_indices() {
        let so_far = &rest[..at];
        let after = &rest[at + letter.len_utf8()..];
        let belongs = match letter {
            '\'' => starts_with_digit(after),
            '.' => starts_with_digit(after) || is_closing_point(so_far, after),
            '+' | '-' => {
                let is_hexadecimal = so_far.contains(['x', 'X']);
                so_far.ends_with(['e', 'E']) && starts_with_digit(after) && !is_hexadecimal
            }
            _ => is_in_word(letter),
        };
        if !belongs {
            return at;
        }
    }
    rest.len()
}

/// Whether a point with no digit after it is part of a number, as in `4.` and `4.f`. In `4..9` and
/// `4.max(x)` it is not.
fn is_closing_point(digits: &str, after: &str) -> bool {
    let word = after[..word_length(after)].to_lowercase();
    let is_suffix = ["", "f", "d", "l"].contains(&word.as_str());
    let is_exponent = word == "e" || word.strip_prefix('e').is_some_and(starts_with_digit);
    let is_whole = digits.chars().all(|digit| digit.is_ascii_digit() || "_'".contains(digit));
    is_whole && !after.starts_with('.') && (is_suffix || is_exponent)
}

fn symbol_length(rest: &str, syntax: Syntax) -> usize {
    let own_pairs: &[&str] = match syntax {
        Syntax::Haskell => &["<-", "^^"],
        Syntax::OCaml => &["<-", "+.", "-.", "*.", "/."],
        _ => &["++", "--", "/="],
    };
    // In `x--4` the second minus is a sign.
    let is_minus_and_sign = rest
        .strip_prefix("--")
        .is_some_and(|after| starts_with_digit(after.trim_start_matches('.')));
    if !is_minus_and_sign && PAIRS.iter().chain(own_pairs).any(|pair| rest.starts_with(pair)) {
        return 2;
    }
    rest.chars().next().map_or(0, char::len_utf8)
}
