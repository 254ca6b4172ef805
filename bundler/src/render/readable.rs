//! Formats items as `rustfmt` would, but indents with tabs, and not at all for modules.
//!
//! In a bundle nearly all code is several levels deep, where spaces would take over a third of the
//! characters.

use crate::print;
use crate::source::Sources;
use crate::tokens::{any_token, is_punct, is_word, to_vec, walk};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemMacro, ItemMod};

const INDENT: &str = "    ";

pub fn print_items(items: &[Item], sources: &Sources) -> String {
    let mut text = String::new();
    for item in items {
        text += &match item {
            Item::Mod(module @ ItemMod { content: Some((_, items)), .. }) => {
                let opening = opening_of(module);
                let contents = print_items(items, sources);
                format!("\n{opening}\n{contents}}} // mod {}\n", module.ident)
            }
            Item::Macro(call) => indent_with_tabs(print_macro(call, sources), item),
            _ => indent_with_tabs(format_item(item.clone()), item),
        };
    }
    text
}

/// A module's text up to its `{`, and its inner attributes.
fn opening_of(module: &ItemMod) -> String {
    let empty = ItemMod {
        attrs: module.attrs.clone(),
        vis: module.vis.clone(),
        ident: module.ident.clone(),
        content: Some(Default::default()),
        ..*module
    };
    format_item(empty.into()).trim_end().trim_end_matches('}').trim_end().into()
}

/// Only its author knows how to lay out a macro, so it keeps its lines. The functions that a macro
/// is given also keep their doc comments: such a list is a table that its reader may extend.
fn print_macro(call: &ItemMacro, sources: &Sources) -> String {
    let mut text = print::with_source_lines(call.to_token_stream());
    for pair in to_vec(call.mac.tokens.clone()).windows(2) {
        let (keyword, name) = (&pair[0], &pair[1]);
        if is_word(keyword, "fn") {
            let comment = sources.doc_comment_above(keyword.span());
            text = with_comment_above(&text, &format!("fn {name}("), &comment);
        }
    }
    text
}

/// Puts a comment above the first line whose code starts with `start`, with the same indentation.
fn with_comment_above(text: &str, start: &str, comment_lines: &[&str]) -> String {
    let Some(line) = text.lines().find(|line| line.trim_start().starts_with(start)) else {
        return text.into();
    };
    let indent = &line[..line.len() - line.trim_start().len()];
    let mut comment = String::new();
    for comment_line in comment_lines {
        comment += &format!("{indent}//{comment_line}\n");
    }
    text.replacen(&format!("\n{line}"), &format!("\n{comment}{line}"), 1)
}

/// The formatter may run tokens together, as in `0. ..1.`. Such an item keeps its own layout.
fn format_item(item: Item) -> String {
    let original = item.to_token_stream();
    let file = syn::File { shebang: None, attrs: Vec::new(), items: vec![item] };
    let formatted = prettyplease::unparse(&file);
    let keeps_tokens = match formatted.parse() {
        Ok(reread) => essential_tokens(reread) == essential_tokens(original.clone()),
        Err(_) => false,
    };
    if keeps_tokens {
        formatted
    } else {
        print::with_source_lines(original)
    }
}

/// All tokens but the brackets, commas and semicolons, which formatting may add and remove.
fn essential_tokens(tokens: TokenStream) -> Vec<String> {
    let mut essential = Vec::new();
    walk(tokens, &mut |_, token, _| {
        if !matches!(token, TokenTree::Group(_)) && !is_punct(token, ',') && !is_punct(token, ';') {
            essential.push(token.to_string());
        }
    });
    essential
}

/// An item with a string of several lines keeps its spaces, as some of them are the string's.
fn indent_with_tabs(text: String, item: &Item) -> String {
    if any_token(item.to_token_stream(), |_, token, _| is_multiline_literal(token)) {
        return text;
    }
    let mut with_tabs = String::new();
    for line in text.split_inclusive('\n') {
        let code = line.trim_start_matches(INDENT);
        let levels = (line.len() - code.len()) / INDENT.len();
        with_tabs += &"\t".repeat(levels);
        with_tabs += code;
    }
    with_tabs
}

fn is_multiline_literal(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Literal(literal) if literal.to_string().contains('\n'))
}
