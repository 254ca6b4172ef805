//! Rewrites the paths that start at a root. It works on tokens, to reach those in macros too.

use super::aliases::Aliases;
use super::macros::Macros;
use super::names::{exported_macro_name, module_name};
use crate::package::{CrateId, Package};
use crate::tokens::{ends_with_any_word, ends_with_punct, is_any_word, is_punct, rewrite_names};
use crate::tokens::{starts_with_macro_arguments, starts_with_separator};
use crate::tokens::{strip_separator, SEPARATOR_TOKENS};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

const KEYWORDS_BEFORE_PATHS: [&str; 16] = [
    "use", "as", "in", "for", "impl", "dyn", "mut", "const", "let", "if", "while", "match",
    "return", "break", "where", "pub",
];

/// Makes `crate` mean a library's module, and calls the library's macros by their new names.
pub fn move_into_module(
    tokens: TokenStream,
    library: CrateId,
    package: &Package,
    macros: &Macros,
) -> TokenStream {
    let module = module_name(package, library);
    let exported_macros = macros.exported_by(library);
    rewrite_names(tokens, &|output, name, after| {
        if is_bare_macro_call(output, after) && exported_macros.contains(name) {
            let new_name = exported_macro_name(package, library, name);
            output.extend(quote!(crate::#new_name));
        } else if name == "crate" {
            let replacement = replace_crate_keyword(output, name, after, &module);
            output.extend(replacement);
        } else {
            output.push(name.clone().into());
        }
    })
}

/// Whether the name between these tokens is a macro that is called with no path before it.
fn is_bare_macro_call(before: &[TokenTree], after: &[TokenTree]) -> bool {
    let is_macro_variable = ends_with_punct(before, '$');
    starts_with_macro_arguments(after) && strip_separator(before).is_none() && !is_macro_variable
}

fn replace_crate_keyword(
    before: &[TokenTree],
    keyword: &Ident,
    after: &[TokenTree],
    module: &Ident,
) -> TokenStream {
    let is_extern_crate = ends_with_any_word(before, &["extern"]);
    let is_lone_dollar_crate = ends_with_punct(before, '$') && !starts_with_separator(after);
    // Only in `pub(crate)` is the keyword alone in its group.
    let is_visibility = before.is_empty() && after.is_empty();
    if is_extern_crate || is_lone_dollar_crate {
        quote!(#keyword)
    } else if is_visibility {
        quote!(in #keyword::#module)
    } else {
        quote!(#keyword::#module)
    }
}

/// Makes `::library::f` lead to the library's alias, as it would otherwise look for a real crate.
pub fn redirect_global_paths(tokens: TokenStream, aliases: &Aliases) -> TokenStream {
    if aliases.crates.is_empty() {
        return tokens;
    }
    let alias_module = &aliases.module;
    rewrite_names(tokens, &|output, name, _| {
        if ends_with_leading_separator(output) && aliases.is_crate(name) {
            output.truncate(output.len() - SEPARATOR_TOKENS);
            output.extend(quote!(crate::#alias_module::));
        }
        output.push(name.clone().into());
    })
}

/// Whether the tokens end with a `::` that starts a path, and does not continue one.
fn ends_with_leading_separator(tokens: &[TokenTree]) -> bool {
    let Some(before) = strip_separator(tokens) else { return false };
    match before {
        // A lifetime, as in `&'a ::geo::Point`.
        [.., tick, TokenTree::Ident(_)] if is_punct(tick, '\'') => true,
        [.., word @ TokenTree::Ident(_)] => is_any_word(word, &KEYWORDS_BEFORE_PATHS),
        // The arrows `->` and `=>`.
        [.., shaft, _] if is_punct(shaft, '-') || is_punct(shaft, '=') => true,
        // Any other `>` closes generic arguments, as in `Vec::<u8>::new`.
        _ => !ends_with_punct(before, '>'),
    }
}
