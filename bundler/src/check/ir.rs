//! A lexer for LLVM's textual IR. It tells only the names and strings from the rest.

pub enum Token<'a> {
    /// The inside of `c"…"`.
    String(&'a str),
    /// `@name`, without the `@`.
    Global(&'a str),
    /// `%name` or the label `name:`, without the sign.
    Local(&'a str),
    /// From `;` to the end of the line.
    Comment,
    /// `!7` or `#7`, which refers to a table of metadata or attributes.
    TableEntry,
    Other(&'a str),
}

pub fn tokens(mut ir: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        if ir.is_empty() {
            return None;
        }
        let (token, rest) = split_known_token(ir).unwrap_or_else(|| split_other_text(ir));
        ir = rest;
        Some(token)
    })
}

/// The token that a text starts with, and the text after it. `None` if that is `Token::Other`.
fn split_known_token(text: &str) -> Option<(Token<'_>, &str)> {
    let after_sign = text.get(1..)?;
    match text.as_bytes()[0] {
        b'c' => {
            let (string, rest) = after_sign.strip_prefix('"')?.split_once('"')?;
            Some((Token::String(string), rest))
        }
        b'@' => {
            let (name, rest) = split_name(after_sign)?;
            Some((Token::Global(name), rest))
        }
        b'%' => {
            let (name, rest) = split_name(after_sign)?;
            Some((Token::Local(name), rest))
        }
        b'\n' => {
            let (label, rest) = split_name(after_sign)?;
            Some((Token::Local(label), rest.strip_prefix(':')?))
        }
        b';' => {
            let line_end = text.find('\n').unwrap_or(text.len());
            Some((Token::Comment, &text[line_end..]))
        }
        b'!' | b'#' if after_sign.starts_with(|c: char| c.is_ascii_digit()) => {
            Some((Token::TableEntry, after_sign.trim_start_matches(|c: char| c.is_ascii_digit())))
        }
        _ => None,
    }
}

/// Splits a text before the next character that may start a known token.
fn split_other_text(text: &str) -> (Token<'_>, &str) {
    let bytes = text.as_bytes();
    let mut end = 1;
    while end < bytes.len()
        && !matches!(bytes[end], b'c' | b'@' | b'%' | b'\n' | b';' | b'!' | b'#')
    {
        end += 1;
    }
    (Token::Other(&text[..end]), &text[end..])
}

/// The name that a text starts with, and the text after it. A quoted name keeps its quotes.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let length = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => text.bytes().take_while(|&byte| is_name_byte(byte)).count(),
    };
    if length == 0 {
        return None;
    }
    Some(text.split_at(length))
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'$')
}
