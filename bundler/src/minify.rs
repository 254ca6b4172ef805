//! Prints tokens with only the white space that keeps them apart.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};

/// Editors struggle with very long lines, so a line ends at the first `;` or `}` past this.
const LINE_BYTES: usize = 2000;

/// Pairs of characters that are read as one token, or as the start of one or of a comment.
const JOINING: [&str; 25] = [
    "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", ".=", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "<<", ">>", "//", "/*", "##",
];

pub fn minify(tokens: TokenStream) -> String {
    let mut printer = Printer::new(Layout::Dense);
    printer.print(tokens);
    printer.text.trim_end().to_owned() + "\n"
}

/// Starts a line with every name, so that a compiler's line number leads back to a token. Returns
/// the text, and each line's token.
pub fn name_a_line(tokens: TokenStream) -> (String, Vec<Span>) {
    let mut printer = Printer::new(Layout::NameALine);
    printer.print(tokens);
    (printer.text, printer.lines)
}

/// With a space wherever the source had white space.
pub fn print_as_written(tokens: TokenStream) -> String {
    let mut printer = Printer::new(Layout::AsWritten);
    printer.print(tokens);
    printer.text
}

/// With the source's line breaks and indentation too.
pub fn print_in_lines(tokens: TokenStream) -> String {
    let mut printer = Printer::new(Layout::InLines);
    printer.print(tokens);
    printer.text + "\n"
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Dense,
    NameALine,
    AsWritten,
    InLines,
}

struct Printer {
    layout: Layout,
    text: String,
    line_start: usize,
    lines: Vec<Span>,
}

impl Printer {
    fn new(layout: Layout) -> Self {
        Self { layout, text: String::new(), line_start: 0, lines: vec![Span::call_site()] }
    }

    fn print(&mut self, tokens: TokenStream) {
        let mut previous = None;
        for token in tokens {
            self.separate(previous.as_ref(), &token);
            match &token {
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None => (" ", " "),
                    };
                    self.text += open;
                    if self.keeps_gaps() {
                        let first = group.stream().into_iter().next();
                        self.keep_gap(Some(group.span_open()), first.map(|token| token.span()));
                    }
                    self.print(group.stream());
                    if self.keeps_gaps() {
                        let last = group.stream().into_iter().last();
                        self.keep_gap(last.map(|token| token.span()), Some(group.span_close()));
                    }
                    self.text += close;
                }
                other => {
                    let text = other.to_string();
                    self.lines.extend(text.matches('\n').map(|_| other.span()));
                    self.text += &text;
                }
            }
            let is_long = self.text.len() - self.line_start > LINE_BYTES;
            if self.layout == Layout::Dense && is_long && self.text.ends_with([';', '}']) {
                self.text.push('\n');
                self.line_start = self.text.len();
            }
            previous = Some(token);
        }
    }

    fn separate(&mut self, previous: Option<&TokenTree>, token: &TokenTree) {
        let is_name = matches!(token, TokenTree::Ident(_)) && !self.text.ends_with('\'');
        // Before white space, the `2.` of `2.pow(3)` would be a float.
        let follows_number = self
            .text
            .strip_suffix('.')
            .is_some_and(|text| text.ends_with(|c: char| c.is_ascii_digit()));
        if self.layout == Layout::NameALine && is_name && !follows_number {
            self.text.push('\n');
            self.lines.push(token.span());
            return;
        }
        let has_gap = self.keep_gap(previous.map(TokenTree::span), Some(token.span()));
        if !has_gap && previous.is_some_and(|previous| would_merge(previous, token)) {
            self.text.push(' ');
        }
    }

    fn keeps_gaps(&self) -> bool {
        matches!(self.layout, Layout::AsWritten | Layout::InLines)
    }

    /// Prints the white space that the layout keeps between two tokens, and says if there is any.
    fn keep_gap(&mut self, left: Option<Span>, right: Option<Span>) -> bool {
        let (Some(left), Some(right)) = (left, right) else { return false };
        if !self.keeps_gaps() || left.file() != right.file() || left.end() >= right.start() {
            return false;
        }
        if self.layout == Layout::InLines && left.end().line < right.start().line {
            self.text += &format!("\n{}", " ".repeat(right.start().column));
        } else {
            self.text.push(' ');
        }
        true
    }
}

fn would_merge(left: &TokenTree, right: &TokenTree) -> bool {
    // Looking up places in the source is slow, so that comes last.
    may_merge(left, right) && !(matches!(right, TokenTree::Punct(_)) && touch(left, right))
}

/// Whether the source has two tokens with nothing between them.
fn touch(left: &TokenTree, right: &TokenTree) -> bool {
    let (left, right) = (left.span(), right.span());
    left.end() == right.start() && left.start() < left.end() && left.file() == right.file()
}

fn may_merge(left: &TokenTree, right: &TokenTree) -> bool {
    use TokenTree::{Ident, Literal, Punct};
    match (left, right) {
        (Ident(_) | Literal(_), Ident(_) | Literal(_)) => true,
        (Punct(left), Punct(right)) => {
            let pair = String::from_iter([left.as_char(), right.as_char()]);
            left.spacing() == Spacing::Alone && JOINING.contains(&pair.as_str())
        }
        // A word before these is a literal's prefix, and `1.` before a dot would make a range.
        (Ident(_) | Literal(_), Punct(right)) if matches!(right.as_char(), '#' | '\'') => true,
        (Literal(left), Punct(right)) => {
            right.as_char() == '.' && left.to_string().starts_with(|c: char| c.is_ascii_digit())
        }
        (Punct(left), Literal(right)) => {
            left.as_char() == '#' && right.to_string().starts_with('"')
        }
        _ => false,
    }
}
