//! The dependencies that a crate needs although none of its paths leads into them.

use crate::attributes::has_attribute;
use crate::package::{Crate, CrateId};
use crate::tokens::{ends_with_any_word, is_punct, is_word, walk};
use proc_macro2::TokenTree;
use quote::ToTokens;
use std::collections::BTreeSet;

pub fn pathless_imports(krate: &Crate, syntax: &syn::File) -> BTreeSet<CrateId> {
    if krate.dependencies.is_empty() {
        return BTreeSet::new();
    }
    let mut imports = imports_for_macros(krate, syntax);
    imports.extend(imports_for_symbols(krate, syntax));
    imports
}

/// The crates of `#[macro_use] extern crate NAME;`, whose macros are called by their bare names.
fn imports_for_macros(krate: &Crate, syntax: &syn::File) -> BTreeSet<CrateId> {
    let mut imports = BTreeSet::new();
    for item in &syntax.items {
        let syn::Item::ExternCrate(import) = item else { continue };
        if has_attribute(&import.attrs, "macro_use") {
            imports.extend(krate.dependency(&import.ident));
        }
    }
    imports
}

/// The crates that are named only by an import such as `use NAME as _;` or `extern crate NAME;`.
/// That is the way to get a crate's allocator or its exported symbols.
fn imports_for_symbols(krate: &Crate, syntax: &syn::File) -> BTreeSet<CrateId> {
    let mut imported = BTreeSet::new();
    let mut used = BTreeSet::new();
    walk(syntax.to_token_stream(), &mut |before, token, after| {
        let TokenTree::Ident(name) = token else { return };
        let Some(dependency) = krate.dependency(name) else { return };
        if is_bare_import(before, after) {
            imported.insert(dependency);
        } else {
            used.insert(dependency);
        }
    });
    &imported - &used
}

/// Whether the name between these tokens is imported as `_`, or is all that an import names.
fn is_bare_import(before: &[TokenTree], after: &[TokenTree]) -> bool {
    match after {
        [keyword, alias, ..] if is_word(keyword, "as") => is_word(alias, "_"),
        [end, ..] if is_punct(end, ';') => ends_with_any_word(before, &["use", "crate"]),
        _ => false,
    }
}
