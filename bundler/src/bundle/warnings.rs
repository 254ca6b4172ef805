//! Warns of code that describes its own source, which is another in a bundle.

use crate::source::Sources;
use crate::tokens::{called_macro, is_any_word, walk};
use proc_macro2::TokenTree;
use quote::ToTokens;

const PLACE_MACROS: [&str; 4] = ["file", "line", "column", "module_path"];
const TYPE_NAME_FUNCTIONS: [&str; 2] = ["type_name", "type_name_of_val"];

pub fn about_self_description(bundle: &syn::File, sources: &Sources) -> Vec<String> {
    let mut warnings = Vec::new();
    walk(bundle.to_token_stream(), &mut |before, token, _| {
        if let Some(name) = self_description(before, token) {
            let place = sources.place(token.span());
            warnings.push(format!("{place}: `{name}` will tell of the bundle, not of this crate"));
        }
    });
    warnings
}

/// The name of the macro or function, if this token is a use of one that describes the source.
fn self_description(before: &[TokenTree], token: &TokenTree) -> Option<String> {
    if is_any_word(token, &TYPE_NAME_FUNCTIONS) {
        return Some(token.to_string());
    }
    let TokenTree::Group(arguments) = token else { return None };
    let name = called_macro(before)?.to_string();
    if PLACE_MACROS.contains(&name.as_str()) && arguments.stream().is_empty() {
        return Some(format!("{name}!"));
    }
    None
}
