//! The names of the macros that a proc-macro crate defines.

use crate::tokens::{is_any_word, is_word, opens_attribute, to_vec, walk};
use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;

/// Only a crate's root file may define such macros, so that is all that is read.
pub fn names(root_file: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    walk(root_file, &mut |before, token, after| match token {
        TokenTree::Group(attribute) if opens_attribute(before) => {
            names.extend(defined_name(attribute.stream(), after));
        }
        _ => {}
    });
    names
}

/// The macro that an attribute makes of the function after it, if it makes one.
fn defined_name(attribute: TokenStream, function: &[TokenTree]) -> Option<String> {
    match &to_vec(attribute)[..] {
        [kind, TokenTree::Group(arguments)] if is_word(kind, "proc_macro_derive") => {
            Some(arguments.stream().into_iter().next()?.to_string())
        }
        [kind] if is_any_word(kind, &["proc_macro", "proc_macro_attribute"]) => {
            let keyword = function.iter().position(|token| is_word(token, "fn"))?;
            Some(function.get(keyword + 1)?.to_string())
        }
        _ => None,
    }
}
