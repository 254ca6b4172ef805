//! What linking cannot follow. It works on tokens, and does not know what a macro expands to.

use super::has;
use crate::package::{CrateId, Package, BINARY};
use crate::source::Sources;
use crate::tokens::{
    called_macro, ends_with_punct, is_punct, is_word, names_in, starts_with_separator, walk,
};
use anyhow::Result;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::visit::Visit;
use syn::{File, ItemMacro};

/// Refuses the macros with which a bundle would compile, and do something else.
pub fn refuse_changes_of_meaning(
    loaded: &BTreeMap<CrateId, File>,
    sources: &Sources,
) -> Result<()> {
    for (&id, syntax) in loaded.iter().filter(|(&id, _)| id != BINARY) {
        let mut all = Definitions::default();
        all.visit_file(syntax);
        let (exported, local): (Vec<_>, Vec<_>) =
            all.0.into_iter().partition(|(_, it)| has(&it.attrs, "macro_export"));
        for (name, item) in &exported {
            if let Some((twin, _)) = local.iter().find(|(other, _)| other == name) {
                let cause = format!(
                    "the macro `{name}` is also exported under this name; rename one of the two"
                );
                return Err(sources.error_at(twin.span(), cause));
            }
            let others =
                loaded.iter().filter(|(&other, _)| other != id).map(|(_, it)| it.to_token_stream());
            let mut callers = others.chain(
                exported
                    .iter()
                    .filter(|(other, _)| other != name)
                    .map(|(_, it)| it.mac.tokens.clone()),
            );
            if names_callers_crate(&item.mac.tokens)
                && callers.any(|tokens| names_in(tokens).contains(&name.to_string()))
            {
                let cause = format!("in the exported macro `{name}`, `crate::` means its caller's crate; write `$crate::`, or take the path as an argument");
                return Err(sources.error_at(name.span(), cause));
            }
        }
    }
    Ok(())
}

fn names_callers_crate(rules: &TokenStream) -> bool {
    let mut found = false;
    walk(rules.clone(), &mut |before, token, after| {
        found |= is_word(token, "crate")
            && !ends_with_punct(before, '$')
            && starts_with_separator(after);
    });
    found
}

/// What makes a bundle fail to compile if it is used, each with what to write instead.
pub fn suspects(
    package: &Package,
    loaded: &BTreeMap<CrateId, File>,
    sources: &Sources,
) -> Vec<String> {
    let mut suspects = Vec::new();
    for (&id, syntax) in loaded {
        for dependency in package.crates[id].dependencies.values().map(|&it| &package.crates[it]) {
            let name = &dependency.package.name;
            suspects.extend(
                dependency
                    .target
                    .is_proc_macro()
                    .then(|| format!("`{name}` is a proc-macro crate, which cannot be bundled")),
            );
        }
        walk(syntax.to_token_stream(), &mut |before, token, _| {
            let name = called_macro(before).or(crate::tokens::defined_macro(before));
            let (Some(name), TokenTree::Group(inside)) = (name, token) else { return };
            if let Some(cause) = hidden_item(inside.stream()) {
                suspects
                    .push(format!("{}: the macro `{name}` {cause}", sources.place(name.span())));
            }
        });
    }
    suspects.sort();
    suspects.dedup();
    suspects
}

fn hidden_item(tokens: TokenStream) -> Option<&'static str> {
    let mut found = None;
    walk(tokens, &mut |_, token, after| match after {
        [_, end, ..] | [TokenTree::Punct(_), _, end, ..]
            if is_word(token, "mod") && is_punct(end, ';') =>
        {
            found = Some("declares a module that has its own file; put `mod` outside it, under a `#[cfg]` if need be");
        }
        [next, ..] if is_word(token, "extern") && is_word(next, "crate") => {
            found = Some("has `extern crate`; write `$crate::` paths instead")
        }
        _ if is_word(token, "macro_export") => {
            found = Some("makes an exported macro; write that one out")
        }
        _ => {}
    });
    found
}

#[derive(Default)]
struct Definitions<'a>(Vec<(&'a Ident, &'a ItemMacro)>);

impl<'a> Visit<'a> for Definitions<'a> {
    fn visit_item_macro(&mut self, item: &'a ItemMacro) {
        self.0.extend(item.ident.as_ref().map(|name| (name, item)));
    }
}
