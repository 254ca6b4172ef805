//! Formats items as `rustfmt` would, except that modules do not indent theirs.
//!
//! In a bundle nearly all code is several modules deep, where indenting would take a fifth of the
//! characters.

use crate::minify::print_in_lines;
use crate::source::Sources;
use crate::tokens::is_word;
use proc_macro2::TokenTree;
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
            Item::Macro(call) => text += &print_call(call, sources),
            _ => text += &format_item(item.clone()),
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

fn format_item(item: Item) -> String {
    prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items: vec![item] })
}
