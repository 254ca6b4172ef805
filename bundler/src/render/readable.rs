//! Formats items as `rustfmt` would, but indents with tabs, and not at all for modules.
//!
//! In a bundle nearly all code is several levels deep, where spaces would take over a third of the
//! characters.

use crate::minify::print_in_lines;
use crate::source::Sources;
use crate::tokens::{is_punct, is_word, walk};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemMacro, ItemMod};

pub fn print(items: &[Item], sources: &Sources) -> String {
    let mut text = String::new();
    for item in items {
        match item {
            Item::Mod(module @ ItemMod { content: Some((brace, inner)), .. }) => {
                let empty = ItemMod { content: Some((*brace, Vec::new())), ..module.clone() };
                let header = format_item(empty.into());
                let header = header.trim_end().trim_end_matches('}').trim_end();
                text +=
                    &format!("\n{header}\n{}}} // mod {}\n", print(inner, sources), module.ident);
            }
            // Only its author knows how to lay out what a macro is given.
            Item::Macro(call) => text += &with_tabs(item, print_call(call, sources)),
            _ => text += &with_tabs(item, format_item(item.clone())),
        }
    }
    text
}

/// The functions that a macro is given keep their doc comments. Such a list is a table that its
/// reader is meant to extend.
fn print_call(call: &ItemMacro, sources: &Sources) -> String {
    let mut text = print_in_lines(call.to_token_stream());
    let tokens: Vec<TokenTree> = call.mac.tokens.clone().into_iter().collect();
    for pair in tokens.windows(2).filter(|pair| is_word(&pair[0], "fn")) {
        let start = format!("fn {}(", pair[1]);
        let Some(line) =
            text.lines().find(|line| line.trim_start().starts_with(&start)).map(String::from)
        else {
            continue;
        };
        let indent = &line[..line.len() - line.trim_start().len()];
        let comment: String = sources
            .doc_above(pair[0].span())
            .iter()
            .map(|it| format!("{indent}//{it}\n"))
            .collect();
        text = text.replacen(&format!("\n{line}"), &format!("\n{comment}{line}"), 1);
    }
    text
}

/// The formatter may run tokens together, as in `0. ..1.`. Such an item keeps its own layout.
fn format_item(item: Item) -> String {
    let tokens = item.to_token_stream();
    let text =
        prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items: vec![item] });
    if text.parse().is_ok_and(|printed| spelling(printed) == spelling(tokens.clone())) {
        text
    } else {
        print_in_lines(tokens)
    }
}

/// All tokens but the brackets and separators, which formatting adds and removes.
fn spelling(tokens: TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    walk(tokens, &mut |_, token, _| {
        if !matches!(token, TokenTree::Group(_)) && !is_punct(token, ',') && !is_punct(token, ';') {
            words.push(token.to_string());
        }
    });
    words
}

/// An item with a string of several lines keeps its spaces, as some of them are the string's.
fn with_tabs(item: &Item, text: String) -> String {
    let mut has_long_string = false;
    walk(item.to_token_stream(), &mut |_, token, _| {
        has_long_string |= matches!(token, TokenTree::Literal(it) if it.to_string().contains('\n'));
    });
    if has_long_string {
        return text;
    }
    let mut tabbed = String::new();
    for line in text.split_inclusive('\n') {
        let code = line.trim_start_matches("    ");
        tabbed += &"\t".repeat((line.len() - code.len()) / 4);
        tabbed += code;
    }
    tabbed
}
