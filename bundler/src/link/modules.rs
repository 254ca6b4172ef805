//! Rewrites the items of one crate: its imports, its `extern crate`s and its exported macros.

use super::{has, Aliases, Linker};
use crate::package::{CrateId, BINARY};
use crate::tokens::names_in;
use proc_macro2::Ident;
use quote::{quote, ToTokens};
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, File, Item, ItemMacro};

pub(super) struct Modules<'a, 'b> {
    pub linker: &'a mut Linker<'b>,
    pub id: CrateId,
    pub aliases: &'a Aliases,
    pub table: &'a Ident,
    pub names: BTreeSet<String>,
    pub in_macros: &'a BTreeSet<String>,
}

impl Modules<'_, '_> {
    /// Adds `use crate::crates_of_1::*;` to a module that may name another crate.
    pub fn import_aliases(&self, items: &mut Vec<Item>) {
        if self.names.is_empty() {
            return;
        }
        let own = items.iter().filter(|item| !matches!(item, Item::Mod(_)));
        let mentioned = names_in(quote!(#(#own)*));
        if !self.names.is_disjoint(&mentioned) || !self.names.is_disjoint(self.in_macros) {
            let table = self.table;
            items.insert(0, parse_quote!(use crate::#table::*;));
        }
    }

    /// A `use` that imports its crate's own name, as `use log::log` does, cannot go by the glob:
    /// it becomes `use crate::crates_of_1::log::log`.
    fn redirect(&self, tree: &mut syn::UseTree) {
        let table = self.table;
        match tree {
            syn::UseTree::Group(group) => group.items.iter_mut().for_each(|it| self.redirect(it)),
            syn::UseTree::Name(syn::UseName { ident })
                if self.aliases.crates.contains_key(ident) =>
            {
                *tree = parse_quote!(crate::#table::#tree);
            }
            syn::UseTree::Path(path) if self.aliases.crates.contains_key(&path.ident) => {
                let rest = names_in(path.tree.to_token_stream());
                let is_glob = path.tree.to_token_stream().to_string().contains('*');
                if is_glob || rest.contains("self") || rest.contains(&path.ident.to_string()) {
                    *tree = parse_quote!(crate::#table::#tree);
                }
            }
            _ => {}
        }
    }

    /// Redirects a module's imports, unless a module in it shadows the crate.
    fn redirect_all(&self, items: &mut [Item]) {
        let is_shadow = |item: &Item| matches!(item, Item::Mod(it) if self.aliases.crates.contains_key(&it.ident));
        if items.iter().any(is_shadow) {
            return;
        }
        for item in items {
            if let Item::Use(import) = item {
                self.redirect(&mut import.tree);
            }
        }
    }
}

impl VisitMut for Modules<'_, '_> {
    fn visit_file_mut(&mut self, file: &mut File) {
        self.redirect_all(&mut file.items);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
                self.import_aliases(items);
                self.redirect_all(items);
            }
            Item::Macro(ItemMacro { ident: Some(name), attrs, .. })
                if self.id != BINARY && has(attrs, "macro_export") =>
            {
                *name = self.linker.unique_macro(self.id, name);
                attrs.retain(|attribute| !attribute.path().is_ident("macro_export"));
                attrs.push(parse_quote!(#[macro_export]));
            }
            Item::ExternCrate(import) => match self.linker.imported_crate(self.id, import) {
                Some(path) => {
                    let name = import.rename.as_ref().map_or(&import.ident, |(_, name)| name);
                    let visibility = &import.vis;
                    let conditions = import.attrs.iter().filter(|it| it.path().is_ident("cfg"));
                    *item = parse_quote!(#(#conditions)* #visibility use #path as #name;);
                }
                None if self.id != BINARY => self.hoist(import),
                None => {}
            },
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }
}

impl Modules<'_, '_> {
    /// `extern crate alloc;` reaches all modules only from the root, and so does its `#[macro_use]`.
    fn hoist(&mut self, import: &mut syn::ItemExternCrate) {
        let mut copy = syn::ItemExternCrate { vis: syn::Visibility::Inherited, ..import.clone() };
        // The bundle has std's macros anyway, and `alloc` and `core` have no others.
        let is_standard = ["std", "core", "alloc"].iter().any(|name| import.ident == name);
        copy.attrs.retain(|attribute| !is_standard && attribute.path().is_ident("macro_use"));
        import.attrs.retain(|attribute| !attribute.path().is_ident("macro_use"));
        if copy.ident != "std" || copy.rename.is_some() {
            self.linker.root.push(copy.into());
        }
    }
}
