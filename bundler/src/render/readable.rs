//! Formats items as `rustfmt` would, except that modules do not indent theirs.
//!
//! In a bundle nearly all code is several modules deep, where indenting would take a fifth of the
//! characters.

use super::minify::print_in_lines;
use quote::ToTokens;
use syn::{Item, ItemMod};

pub fn print(items: &[Item]) -> String {
    let mut text = String::new();
    for item in items {
        match item {
            Item::Mod(module @ ItemMod { content: Some((brace, inner)), .. }) => {
                let empty = ItemMod { content: Some((*brace, Vec::new())), ..module.clone() };
                let header = format_item(empty.into());
                let header = header.trim_end().trim_end_matches('}').trim_end();
                text += &format!("\n{header}\n{}}} // mod {}\n", print(inner), module.ident);
            }
            // Only its author knows how to lay out what a macro is given.
            Item::Macro(_) => text += &print_in_lines(item.to_token_stream()),
            _ => text += &format_item(item.clone()),
        }
    }
    text
}

fn format_item(item: Item) -> String {
    prettyplease::unparse(&syn::File { shebang: None, attrs: Vec::new(), items: vec![item] })
}
