//! Reads a source line by line, and keeps what a later line needs: the statement that is under way,
//! and whether a comment or a long text is still open.

use super::language::{Language, Syntax};
use super::tokens::{self, Token, TokenKind};

/// Of a longer statement only the opening and the end are kept, each of this many tokens.
const KEPT_TOKENS: usize = 200;
/// After one of these, a statement goes on in the next line.
const UNFINISHED: &str = "= + - * / ? ?? || &&";

/// The code of one line, after that of the earlier lines of its statement.
pub struct CodeLine<'a> {
    pub language: &'a Language,
    pub tokens: Vec<Token<'a>>,
    /// The place of the line's own first token.
    pub first: usize,
    /// The last token before all these, as an expression may go on from there.
    previous: Option<Token<'a>>,
}

pub struct Scanner<'a> {
    line: CodeLine<'a>,
    /// What ends the comment, the long text or the `#if 0` that is open.
    closer: Option<&'static str>,
}

impl<'a> Scanner<'a> {
    pub fn new(language: &'a Language) -> Self {
        let line = CodeLine { language, tokens: Vec::new(), first: 0, previous: None };
        Self { line, closer: None }
    }

    /// Reads the next line. `marker` is where its marker starts, if it has one. The result is `None`
    /// unless that marker is in a comment that follows live code.
    pub fn read(&mut self, text: &'a str, marker: Option<usize>) -> Option<&CodeLine<'a>> {
        self.line.start_next();
        let language = self.line.language;
        let mut start = 0;
        if let Some(closer) = self.closer {
            start = text.find(closer)? + closer.len();
        }
        let code = tokens::split(text, start, language);
        self.closer = code.closer;
        let Some(marker) = marker.filter(|&marker| marker >= start) else {
            self.line.tokens.extend(code.tokens);
            return None;
        };
        let marked = tokens::split(&text[..marker], start, language);
        let is_marked = marked.ends_in_comment && !marked.tokens.is_empty();
        self.line.tokens.extend(if is_marked { marked.tokens } else { code.tokens });
        if is_marked {
            Some(&self.line)
        } else {
            None
        }
    }
}

impl<'a> CodeLine<'a> {
    /// Keeps only the tokens of a statement that goes on.
    fn start_next(&mut self) {
        let end = self.tokens.len();
        self.previous = self.tokens.last().copied().or(self.previous);
        self.tokens.drain(..self.statement_start(end));
        let end = self.tokens.len();
        let is_in_brackets = self.open_bracket(end).is_some();
        let goes_on = is_in_brackets || end > 0 && self.is_after(end, UNFINISHED);
        if !goes_on || matches!(self.language.syntax, Syntax::Lisp | Syntax::Unknown) {
            self.tokens.clear();
        } else if end > 2 * KEPT_TOKENS {
            self.tokens.drain(KEPT_TOKENS..end - KEPT_TOKENS);
        }
        if !self.tokens.is_empty() {
            self.previous = None;
        }
        self.first = self.tokens.len();
    }

    /// Where the statement starts that a token is in: after the last `;` or brace of a block.
    pub fn statement_start(&self, index: usize) -> usize {
        let mut start = 0;
        let mut depth = 0_usize;
        for (at, token) in self.tokens[..index].iter().enumerate() {
            match token.text {
                "{" if self.opens_block(at) => {
                    depth = 0;
                    start = at + 1;
                }
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth > 0 => depth -= 1,
                ";" | "}" if depth == 0 => start = at + 1,
                _ => {}
            }
        }
        start
    }

    /// Whether a brace opens a block of statements, and no list of values.
    fn opens_block(&self, brace: usize) -> bool {
        let follows_name =
            self.is_attached(brace) && self.tokens[brace - 1].kind == TokenKind::Word;
        !follows_name && !self.is_after(brace, "= , : ( [ { ] >")
    }

    pub fn before(&self, index: usize) -> Option<Token<'a>> {
        match index {
            0 => self.previous,
            _ => Some(self.tokens[index - 1]),
        }
    }

    pub fn after(&self, index: usize) -> Option<Token<'a>> {
        self.tokens.get(index + 1).copied()
    }

    /// Whether the next token is one of a list.
    pub fn is_before(&self, index: usize, list: &str) -> bool {
        self.after(index).is_some_and(|token| token.is_one_of(list))
    }

    /// Whether the previous token is one of a list.
    pub fn is_after(&self, index: usize, list: &str) -> bool {
        self.before(index).is_some_and(|token| token.is_one_of(list))
    }

    /// Whether no space parts a token from the one before it.
    pub fn is_attached(&self, index: usize) -> bool {
        index > 0 && index != self.first && self.tokens[index - 1].end() == self.tokens[index].start
    }

    /// The innermost bracket that is open at a token.
    pub fn open_bracket(&self, index: usize) -> Option<usize> {
        let mut open = Vec::new();
        for (at, token) in self.tokens[..index].iter().enumerate() {
            if token.is_one_of("( [ {") {
                open.push(at);
            } else if token.is_one_of(") ] }") {
                open.pop();
            }
        }
        open.pop()
    }
}
