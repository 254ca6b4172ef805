//! Prints tokens as text, in four layouts. Each keeps apart the tokens that would otherwise merge.

use crate::tokens::to_vec;
use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};

/// Editors struggle with very long lines, so a minified line ends at the next `;` or `}` past this.
const MINIFIED_LINE_BYTES: usize = 2000;

/// Pairs of characters that are read as one token, or as the start of one or of a comment.
const MERGING_PAIRS: [&str; 25] = [
    "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", ".=", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "<<", ">>", "//", "/*", "##",
];

/// Prints no white space that can be left out.
pub fn minified(tokens: TokenStream) -> String {
    Printer::run(Layout::Minified, tokens).text.trim_end().to_owned() + "\n"
}

/// Prints a space wherever the source had white space.
pub fn with_source_spaces(tokens: TokenStream) -> String {
    Printer::run(Layout::SourceSpaces, tokens).text
}

/// Prints the source's spaces, line breaks and indentation.
pub fn with_source_lines(tokens: TokenStream) -> String {
    Printer::run(Layout::SourceLines, tokens).text + "\n"
}

/// A text in which the line number of a compiler's message leads back to a token.
pub struct MappedText {
    pub text: String,
    /// The token that each line starts with.
    pub line_starts: Vec<Span>,
}

/// Starts a new line with every name.
pub fn one_name_per_line(tokens: TokenStream) -> MappedText {
    let Printer { text, line_starts, .. } = Printer::run(Layout::OneNamePerLine, tokens);
    MappedText { text, line_starts }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Minified,
    SourceSpaces,
    SourceLines,
    OneNamePerLine,
}

struct Printer {
    layout: Layout,
    text: String,
    /// For `Layout::Minified`: where in `text` the last line break was put.
    last_break: usize,
    /// For `Layout::OneNamePerLine`: the token that each line starts with.
    line_starts: Vec<Span>,
}

impl Printer {
    fn run(layout: Layout, tokens: TokenStream) -> Self {
        let line_starts = vec![Span::call_site()];
        let mut printer = Self { layout, text: String::new(), last_break: 0, line_starts };
        printer.print_all(&to_vec(tokens));
        printer
    }

    fn print_all(&mut self, tokens: &[TokenTree]) {
        let mut previous = None;
        for token in tokens {
            self.print_separator(previous, token);
            match token {
                TokenTree::Group(group) => self.print_group(group),
                leaf => self.print_leaf(leaf),
            }
            if self.layout == Layout::Minified {
                self.break_long_line();
            }
            previous = Some(token);
        }
    }

    fn print_group(&mut self, group: &Group) {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ('(', ')'),
            Delimiter::Brace => ('{', '}'),
            Delimiter::Bracket => ('[', ']'),
            Delimiter::None => (' ', ' '),
        };
        let contents = to_vec(group.stream());
        self.text.push(open);
        if let (Some(first), Some(last)) = (contents.first(), contents.last()) {
            self.text.extend(self.source_gap(group.span_open(), first.span()));
            self.print_all(&contents);
            self.text.extend(self.source_gap(last.span(), group.span_close()));
        }
        self.text.push(close);
    }

    fn print_leaf(&mut self, token: &TokenTree) {
        let text = token.to_string();
        // A string literal may have several lines.
        for _ in text.matches('\n') {
            self.line_starts.push(token.span());
        }
        self.text += &text;
    }

    fn print_separator(&mut self, previous: Option<&TokenTree>, token: &TokenTree) {
        if self.layout == Layout::OneNamePerLine && self.can_start_line(token) {
            self.text.push('\n');
            self.line_starts.push(token.span());
            return;
        }
        let Some(previous) = previous else { return };
        if let Some(gap) = self.source_gap(previous.span(), token.span()) {
            self.text += &gap;
        } else if needs_space(previous, token) {
            self.text.push(' ');
        }
    }

    /// Whether a token is a name, before which a line break changes nothing.
    fn can_start_line(&self, token: &TokenTree) -> bool {
        let is_lifetime = self.text.ends_with('\'');
        // Before white space, the `2.` of `2.pow(3)` would be a float.
        let before_dot = self.text.strip_suffix('.').unwrap_or_default();
        let is_method_of_number = before_dot.ends_with(|c: char| c.is_ascii_digit());
        matches!(token, TokenTree::Ident(_)) && !is_lifetime && !is_method_of_number
    }

    fn break_long_line(&mut self) {
        let is_long = self.text.len() - self.last_break > MINIFIED_LINE_BYTES;
        if is_long && self.text.ends_with([';', '}']) {
            self.text.push('\n');
            self.last_break = self.text.len();
        }
    }

    /// The source's white space between two tokens, if there is any and the layout keeps it.
    fn source_gap(&self, left: Span, right: Span) -> Option<String> {
        let follows_source = matches!(self.layout, Layout::SourceSpaces | Layout::SourceLines);
        if !follows_source || left.file() != right.file() || left.end() >= right.start() {
            return None;
        }
        if self.layout == Layout::SourceLines && left.end().line < right.start().line {
            return Some(format!("\n{}", " ".repeat(right.start().column)));
        }
        Some(" ".into())
    }
}

fn needs_space(left: &TokenTree, right: &TokenTree) -> bool {
    if !may_merge(left, right) {
        return false;
    }
    // Punctuation may follow a token directly if it does so in the source.
    let is_punctuation = matches!(right, TokenTree::Punct(_));
    !(is_punctuation && touch_in_source(left.span(), right.span()))
}

/// Whether two tokens may be read as something else if nothing is between them.
fn may_merge(left: &TokenTree, right: &TokenTree) -> bool {
    use TokenTree::{Ident, Literal, Punct};
    match (left, right) {
        (Ident(_) | Literal(_), Ident(_) | Literal(_)) => true,
        (Punct(left), Punct(right)) => {
            let pair = String::from_iter([left.as_char(), right.as_char()]);
            left.spacing() == Spacing::Alone && MERGING_PAIRS.contains(&pair.as_str())
        }
        // A word before one of these would be the prefix of a literal, as in `b'x'`.
        (Ident(_) | Literal(_), Punct(right)) if matches!(right.as_char(), '#' | '\'') => true,
        // A dot would become part of a number.
        (Literal(left), Punct(right)) => {
            right.as_char() == '.' && left.to_string().starts_with(|c: char| c.is_ascii_digit())
        }
        // `#"` is reserved for a new kind of string.
        (Punct(left), Literal(right)) => {
            left.as_char() == '#' && right.to_string().starts_with('"')
        }
        _ => false,
    }
}

fn touch_in_source(left: Span, right: Span) -> bool {
    // A token that the bundler made has an empty span.
    let is_from_source = left.start() < left.end();
    is_from_source && left.end() == right.start() && left.file() == right.file()
}
