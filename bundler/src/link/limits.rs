//! What linking cannot follow, because it does not know what a macro expands to.

use super::macros::{definitions, MacroDefinition};
use crate::load::LoadedCrates;
use crate::package::{Crate, CrateId, Package, BINARY};
use crate::source::Sources;
use crate::tokens::{any_token, called_or_defined_macro, ends_with_punct, is_punct, is_word};
use crate::tokens::{names_in, starts_with_separator, walk};
use anyhow::Result;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeSet;

/// Refuses the exported macros with which a bundle would compile, and do something else.
pub fn refuse_changes_of_meaning(loaded: &LoadedCrates, sources: &Sources) -> Result<()> {
    for (&id, syntax) in loaded {
        if id == BINARY {
            continue;
        }
        let (exported, local): (Vec<_>, Vec<_>) =
            definitions(syntax).into_iter().partition(|definition| definition.is_exported);
        for MacroDefinition { name, rules, .. } in &exported {
            // Linking would send the calls of the local macro to the exported one.
            if let Some(namesake) = local.iter().find(|other| other.name == *name) {
                let cause = format!(
                    "the macro `{name}` is also exported under this name; rename one of the two"
                );
                return Err(sources.error_at(namesake.name.span(), &cause));
            }
            // Linking makes `crate::` mean the macro's own library.
            if has_plain_crate_path(rules)
                && may_be_called_from_outside(name, id, &exported, loaded)
            {
                let cause = format!(
                    "in the exported macro `{name}`, `crate::` means its caller's crate; write \
                     `$crate::`, or take the path as an argument"
                );
                return Err(sources.error_at(name.span(), &cause));
            }
        }
    }
    Ok(())
}

/// Whether the rules have `crate::` with no `$` before it.
fn has_plain_crate_path(rules: &TokenStream) -> bool {
    any_token(rules.clone(), |before, token, after| {
        is_word(token, "crate") && !ends_with_punct(before, '$') && starts_with_separator(after)
    })
}

/// Whether a library's macro is named by another crate, or by another of its `exported` macros.
fn may_be_called_from_outside(
    name: &Ident,
    library: CrateId,
    exported: &[MacroDefinition],
    loaded: &LoadedCrates,
) -> bool {
    let has_name = |code: TokenStream| names_in(code).contains(&name.to_string());
    loaded.iter().any(|(&id, syntax)| id != library && has_name(syntax.to_token_stream()))
        || exported.iter().any(|other| other.name != *name && has_name(other.rules.clone()))
}

pub fn proc_macro_message(library: &Crate) -> String {
    format!("`{}` is a proc-macro crate, which cannot be bundled", library.package_name())
}

/// For a bundle that does not compile: what in its crates may be why, and what to write instead.
pub fn hints(package: &Package, loaded: &LoadedCrates, sources: &Sources) -> BTreeSet<String> {
    let mut hints = BTreeSet::new();
    for (&id, syntax) in loaded {
        for &dependency in package.crates[id].dependencies.values() {
            if package.crates[dependency].target.is_proc_macro() {
                hints.insert(proc_macro_message(&package.crates[dependency]));
            }
        }
        walk(syntax.to_token_stream(), &mut |before, token, _| {
            let TokenTree::Group(contents) = token else { return };
            let Some(name) = called_or_defined_macro(before) else { return };
            if let Some(advice) = advice_on_hidden_item(contents.stream()) {
                let place = sources.place(name.span());
                hints.insert(format!("{place}: the macro `{name}` {advice}"));
            }
        });
    }
    hints
}

/// Looks inside a macro for an item that the bundler has to rewrite, and cannot there.
fn advice_on_hidden_item(macro_contents: TokenStream) -> Option<&'static str> {
    let mut advice = None;
    walk(macro_contents, &mut |_, token, after| {
        if is_word(token, "mod") && starts_with_name_and_semicolon(after) {
            advice = Some(
                "declares a module that has its own file; put `mod` outside it, under a `#[cfg]` \
                 if need be",
            );
        } else if is_word(token, "extern") && after.first().is_some_and(is_crate_keyword) {
            advice = Some("has `extern crate`; write `$crate::` paths instead");
        } else if is_word(token, "macro_export") {
            advice = Some("makes an exported macro; write that one out");
        }
    });
    advice
}

fn is_crate_keyword(token: &TokenTree) -> bool {
    is_word(token, "crate")
}

/// Whether the tokens start with `name;` or `$name;`.
fn starts_with_name_and_semicolon(tokens: &[TokenTree]) -> bool {
    match tokens {
        [_name, end, ..] if is_punct(end, ';') => true,
        [TokenTree::Punct(_dollar), _name, end, ..] => is_punct(end, ';'),
        _ => false,
    }
}
