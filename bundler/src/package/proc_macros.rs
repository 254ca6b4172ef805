//! The names of the macros that a proc-macro crate defines.

use crate::tokens::{attribute_start, is_word};
use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;

/// Only a crate's root file may define such macros, so that is all that is read.
pub fn names(root_file: TokenStream) -> BTreeSet<String> {
    let tokens: Vec<TokenTree> = root_file.into_iter().collect();
    let mut names = BTreeSet::new();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(attribute) = token else { continue };
        if attribute_start(&tokens[..index]).is_some() {
            names.extend(defined_name(attribute.stream(), &tokens[index + 1..]));
        }
    }
    names
}

/// The macro that an attribute makes of the function after it, if it makes one.
fn defined_name(attribute: TokenStream, function: &[TokenTree]) -> Option<String> {
    let attribute: Vec<TokenTree> = attribute.into_iter().collect();
    match &attribute[..] {
        [kind, TokenTree::Group(arguments)] if is_word(kind, "proc_macro_derive") => {
            Some(arguments.stream().into_iter().next()?.to_string())
        }
        [kind] if is_word(kind, "proc_macro") || is_word(kind, "proc_macro_attribute") => {
            let keyword = function.iter().position(|token| is_word(token, "fn"))?;
            Some(function.get(keyword + 1)?.to_string())
        }
        _ => None,
    }
}
