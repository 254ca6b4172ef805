//! Rewrites the items of one crate: its imports, its `extern crate`s and its exported macros.

use super::aliases::Aliases;
use super::names::{exported_macro_name, imported_name, path_for_extern_crate};
use super::Linker;
use crate::attributes::{has_attribute, is_named};
use crate::package::{CrateId, BINARY};
use crate::tokens::{any_token, is_punct, names_in};
use quote::{quote, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, File, Item, ItemExternCrate, ItemMacro, ItemMod, UseTree, Visibility};

pub fn link_items(syntax: &mut File, id: CrateId, aliases: &Aliases, linker: &mut Linker) {
    let mut item_linker = ItemLinker { linker, id, aliases };
    item_linker.link_imports(&mut syntax.items);
    item_linker.visit_file_mut(syntax);
}

struct ItemLinker<'a, 'b> {
    linker: &'a mut Linker<'b>,
    id: CrateId,
    aliases: &'a Aliases,
}

impl VisitMut for ItemLinker<'_, '_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Mod(ItemMod { content: Some((_, items)), .. }) => self.link_imports(items),
            Item::Macro(definition) if self.id != BINARY => self.rename_if_exported(definition),
            Item::ExternCrate(import) => {
                if let Some(replacement) = self.as_use_item(import) {
                    *item = replacement;
                } else if self.id != BINARY {
                    self.copy_to_root(import);
                }
            }
            _ => {}
        }
        visit_mut::visit_item_mut(self, item);
    }
}

impl ItemLinker<'_, '_> {
    /// Lets the items of one module reach the crate's aliases.
    fn link_imports(&self, items: &mut Vec<Item>) {
        if self.may_use_an_alias(items) {
            let alias_module = &self.aliases.module;
            items.insert(0, parse_quote!(use crate::#alias_module::*;));
        }
        if items.iter().any(|item| self.shadows_a_crate(item)) {
            return;
        }
        for item in items {
            if let Item::Use(import) = item {
                self.spell_out_ambiguous_imports(&mut import.tree);
            }
        }
    }

    fn may_use_an_alias(&self, items: &[Item]) -> bool {
        if self.aliases.is_empty() {
            return false;
        }
        let own_items = items.iter().filter(|item| !matches!(item, Item::Mod(_)));
        self.aliases.any_among(&self.linker.macros.names_in_rules)
            || self.aliases.any_among(&names_in(quote!(#(#own_items)*)))
    }

    fn shadows_a_crate(&self, item: &Item) -> bool {
        matches!(item, Item::Mod(module) if self.aliases.is_crate(&module.ident))
    }

    /// A `use` that may import its crate's own name, as `use log::log` does, cannot find that crate
    /// through the glob. It becomes `use crate::crates_of_1::log::log`.
    fn spell_out_ambiguous_imports(&self, tree: &mut UseTree) {
        if let UseTree::Group(group) = tree {
            for branch in &mut group.items {
                self.spell_out_ambiguous_imports(branch);
            }
        } else if self.may_import_crates_own_name(tree) {
            let alias_module = &self.aliases.module;
            *tree = parse_quote!(crate::#alias_module::#tree);
        }
    }

    fn may_import_crates_own_name(&self, tree: &UseTree) -> bool {
        match tree {
            UseTree::Name(name) => self.aliases.is_crate(&name.ident),
            UseTree::Path(path) if self.aliases.is_crate(&path.ident) => {
                let rest = path.tree.to_token_stream();
                let has_glob = any_token(rest.clone(), |_, token, _| is_punct(token, '*'));
                let names = names_in(rest);
                has_glob || names.contains("self") || names.contains(&path.ident.to_string())
            }
            _ => false,
        }
    }

    fn rename_if_exported(&self, definition: &mut ItemMacro) {
        let Some(name) = &mut definition.ident else { return };
        if has_attribute(&definition.attrs, "macro_export") {
            *name = exported_macro_name(self.linker.package, self.id, name);
            // This drops `local_inner_macros`, since calls of the crate's macros now have paths.
            definition.attrs.retain(|attribute| !is_named(attribute, "macro_export"));
            definition.attrs.push(parse_quote!(#[macro_export]));
        }
    }

    /// The `use` that replaces an `extern crate`. `None` if the item can stay.
    fn as_use_item(&self, import: &ItemExternCrate) -> Option<Item> {
        let path = path_for_extern_crate(self.linker.package, self.id, import)?;
        let name = imported_name(import);
        let visibility = &import.vis;
        let conditions = import.attrs.iter().filter(|attribute| is_named(attribute, "cfg"));
        Some(parse_quote!(#(#conditions)* #visibility use #path as #name;))
    }

    /// `extern crate alloc;` reaches all modules only from the root, and only there may it have
    /// `#[macro_use]`. So the root gets a copy, which takes over that attribute.
    fn copy_to_root(&mut self, import: &mut ItemExternCrate) {
        let macro_use = import.attrs.extract_if(.., |attribute| is_named(attribute, "macro_use"));
        let mut attrs: Vec<_> = macro_use.collect();
        // The bundle has std's macros anyway, and `alloc` and `core` have no others.
        if ["std", "core", "alloc"].iter().any(|name| import.ident == name) {
            attrs.clear();
        }
        let root_has_it_anyway = import.ident == "std" && import.rename.is_none();
        if !root_has_it_anyway {
            let copy = ItemExternCrate { attrs, vis: Visibility::Inherited, ..import.clone() };
            self.linker.root_items.push(copy.into());
        }
    }
}
