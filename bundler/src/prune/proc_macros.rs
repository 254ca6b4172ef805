//! Finds the procedural macros that live code calls.
//!
//! Macros have a namespace of their own. So a path means a procedural macro only where it is
//! written as one: before `!`, or in an attribute. Marking ignores such macros everywhere.

use super::index::Index;
use super::mark::Marks;
use super::paths::macro_paths_in;
use super::resolve::Resolver;
use crate::package::CrateId;
use proc_macro2::Span;
use std::collections::BTreeSet;

pub struct ProcMacroCall {
    /// The crate that defines the macro.
    pub library: CrateId,
    /// Where the item with the call starts.
    pub span: Span,
}

pub fn first_call(index: &Index, resolver: &Resolver, marks: &Marks) -> Option<ProcMacroCall> {
    if index.proc_macros.is_empty() {
        return None;
    }
    for node in marks.live_nodes() {
        let mut modules = BTreeSet::from([node.parent]);
        // A path in a macro's rules is resolved in the module that calls the macro.
        if node.is_macro_rules() {
            modules.extend(&marks.modules_with_code);
        }
        for path in macro_paths_in(node.code.clone()) {
            for &module in &modules {
                if let Some(found) = resolver.resolve(module, &path).proc_macro_module {
                    let library = index.libraries[&found];
                    return Some(ProcMacroCall { library, span: node.span() });
                }
            }
        }
    }
    None
}
