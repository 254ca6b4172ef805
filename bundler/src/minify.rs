//! Prints tokens with only the white space that keeps them apart.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// Editors struggle with very long lines, so a line ends at the first `;` or `}` past this.
const LINE_BYTES: usize = 1000;

/// Pairs of characters that are read as one token, or as the start of one or of a comment.
const JOINING: [&str; 25] = [
    "::", "->", "<-", "=>", "==", "!=", "<=", ">=", "&&", "||", "..", ".=", "+=", "-=", "*=", "/=",
    "%=", "^=", "&=", "|=", "<<", ">>", "//", "/*", "##",
];

pub fn minify(tokens: TokenStream) -> String {
    let mut printer = Printer::default();
    printer.print(tokens);
    printer.text.trim_end().to_owned() + "\n"
}

#[derive(Default)]
struct Printer {
    text: String,
    line_start: usize,
}

impl Printer {
    fn print(&mut self, tokens: TokenStream) {
        let mut previous = None;
        for token in tokens {
            if previous.is_some_and(|previous| would_merge(&previous, &token)) {
                self.text.push(' ');
            }
            match &token {
                TokenTree::Group(group) => {
                    let (open, close) = match group.delimiter() {
                        Delimiter::Parenthesis => ("(", ")"),
                        Delimiter::Brace => ("{", "}"),
                        Delimiter::Bracket => ("[", "]"),
                        Delimiter::None => (" ", " "),
                    };
                    self.text += open;
                    self.print(group.stream());
                    self.text += close;
                }
                other => self.text += &other.to_string(),
            }
            if self.text.len() - self.line_start > LINE_BYTES && self.text.ends_with([';', '}']) {
                self.text.push('\n');
                self.line_start = self.text.len();
            }
            previous = Some(token);
        }
    }
}

fn would_merge(left: &TokenTree, right: &TokenTree) -> bool {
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
