//! The `macro_rules!` of the loaded crates.

use crate::attributes::has_attribute;
use crate::load::LoadedCrates;
use crate::package::CrateId;
use crate::tokens::names_in;
use proc_macro2::{Ident, TokenStream};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::Visit;

pub struct MacroDefinition {
    pub name: Ident,
    pub rules: TokenStream,
    pub is_exported: bool,
}

/// The macros that a crate defines, at any depth.
pub fn definitions(syntax: &syn::File) -> Vec<MacroDefinition> {
    let mut finder = DefinitionFinder { found: Vec::new() };
    finder.visit_file(syntax);
    finder.found
}

struct DefinitionFinder {
    found: Vec<MacroDefinition>,
}

impl Visit<'_> for DefinitionFinder {
    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        // A call of a macro has no name of its own.
        let Some(name) = item.ident.clone() else { return };
        let is_exported = has_attribute(&item.attrs, "macro_export");
        self.found.push(MacroDefinition { name, rules: item.mac.tokens.clone(), is_exported });
    }
}

#[derive(Default)]
pub struct Macros {
    exported: BTreeMap<CrateId, BTreeSet<Ident>>,
    /// The names in all rules. A call may bring any of them into any module.
    pub names_in_rules: BTreeSet<String>,
}

impl Macros {
    pub fn of(loaded: &LoadedCrates) -> Self {
        let mut macros = Self::default();
        for (&id, syntax) in loaded {
            for MacroDefinition { name, rules, is_exported } in definitions(syntax) {
                macros.names_in_rules.extend(names_in(rules));
                if is_exported {
                    macros.exported.entry(id).or_default().insert(name);
                }
            }
        }
        macros
    }

    pub fn exported_by(&self, id: CrateId) -> BTreeSet<&Ident> {
        self.exported.get(&id).into_iter().flatten().collect()
    }
}
