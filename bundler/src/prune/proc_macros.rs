//! Finds the procedural macros that live code calls.
//!
//! Macros have a namespace of their own. So a path means a procedural macro only where it is
//! written as one: before `!`, or in an attribute. Marking ignores them everywhere.

use super::index::{Id, Index, Kind};
use super::mark::Marks;
use super::resolve::{paths_in, split_path, starts_path, Resolver};
use crate::tokens::{attribute_start, is_punct, walk};
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::BTreeSet;

pub struct ProcMacroCall {
    /// The module that stands for the macro's crate.
    pub library: Id,
    /// Where the item with the call starts.
    pub span: Span,
}

pub fn first_call(index: &Index, resolver: &Resolver, marks: &Marks) -> Option<ProcMacroCall> {
    if index.proc_macros.is_empty() {
        return None;
    }
    for (id, node) in index.nodes.iter().enumerate() {
        if !marks.live[id] {
            continue;
        }
        let mut scopes = BTreeSet::from([node.scope]);
        // A path in a macro's rules is resolved in the module that calls the macro.
        if matches!(node.kind, Kind::MacroRules { .. }) {
            scopes.extend(&marks.active);
        }
        for path in macro_paths_in(node.tokens.clone()) {
            for &scope in &scopes {
                if let Some(library) = resolver.resolve(scope, &path).proc_macro_library {
                    return Some(ProcMacroCall { library, span: node.span });
                }
            }
        }
    }
    None
}

fn macro_paths_in(tokens: TokenStream) -> BTreeSet<Vec<String>> {
    let mut paths = BTreeSet::new();
    walk(tokens, &mut |before, token, after| match token {
        TokenTree::Group(attribute) if attribute_start(before).is_some() => {
            paths.extend(paths_in(attribute.stream()));
        }
        TokenTree::Ident(first) if starts_path(before) => {
            let (path, rest) = split_path(first, after);
            if matches!(rest, [bang, TokenTree::Group(_), ..] if is_punct(bang, '!')) {
                paths.insert(path);
            }
        }
        _ => {}
    });
    paths
}
