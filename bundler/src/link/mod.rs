//! Makes each library a module of the binary, and keeps every path right.
//!
//! `crate::` in a library gets the module's name after it. The crates that a crate may use stand in
//! a module of aliases, which its modules import with a glob. Any other name shadows a glob, as it
//! would shadow a crate, so paths can stay as they are written.
//!
//! | in the library `geo`, which is crate 1 | in the bundle |
//! | --- | --- |
//! | `crate::side`, `$crate::side` | `crate::geo_lib::side`, `$crate::geo_lib::side` |
//! | `pub(crate)` | `pub(in crate::geo_lib)` |
//! | `#[macro_export] macro_rules! area` | `#[macro_export] macro_rules! geo_lib_area` |
//! | `area!()` | `crate::geo_lib_area!()` |
//! | `::other::f` | `crate::crates_of_1::other::f` |
//! | `extern crate other as o;` | `use crate::other_lib as o;` |

mod aliases;
mod items;
pub mod limits;
mod macros;
mod names;
mod paths;

pub use names::module_name;

use crate::attributes::{assigned_text, has_attribute, is_named};
use crate::load::LoadedCrates;
use crate::package::{CrateId, Package, BINARY};
use crate::tokens::names_in;
use aliases::Aliases;
use anyhow::Result;
use macros::Macros;
use names::{exported_macro_name, imported_name};
use quote::ToTokens;
use std::collections::BTreeMap;
use syn::{parse_quote, Attribute, File, Item, ItemMod};

/// One file of the crates that are loaded. Each other library is an empty module.
pub fn link(package: &Package, loaded: &LoadedCrates) -> Result<File> {
    let mut linker = Linker { package, macros: Macros::of(loaded), root_items: Vec::new() };
    let mut bundle = linker.link_crate(BINARY, &loaded[&BINARY])?;
    let mut libraries = Vec::new();
    for id in package.library_ids() {
        libraries.push(Item::Mod(linker.library_module(id, loaded.get(&id))?));
    }
    set_highest_recursion_limit(&mut bundle.attrs, loaded);

    // The binary's code comes first, unless its `macro_rules!` would then reach into the libraries.
    let binary_has_macros = names_in(bundle.to_token_stream()).contains("macro_rules");
    let additions = libraries.into_iter().chain(linker.root_items);
    if binary_has_macros {
        bundle.items.splice(0..0, additions);
    } else {
        bundle.items.extend(additions);
    }
    drop_repeated_extern_crates(&mut bundle.items);
    Ok(bundle)
}

struct Linker<'a> {
    package: &'a Package,
    macros: Macros,
    /// What the bundle's root gains beside the libraries: modules of aliases, and `extern crate`s.
    root_items: Vec<Item>,
}

impl Linker<'_> {
    fn library_module(&mut self, id: CrateId, syntax: Option<&File>) -> Result<ItemMod> {
        let name = module_name(self.package, id);
        let mut module: ItemMod = parse_quote!(pub mod #name {});
        let Some(syntax) = syntax else { return Ok(module) };

        let File { mut attrs, mut items, .. } = self.link_crate(id, syntax)?;
        // A path such as `geo::area!` finds an exported macro in its crate's root.
        for name in self.macros.exported_by(id) {
            let new_name = exported_macro_name(self.package, id, name);
            items.push(parse_quote!(pub use crate::#new_name as #name;));
        }
        // A crate's other attributes, such as `no_std`, are not allowed on a module.
        attrs.retain(|attribute| is_named(attribute, "allow"));
        module.attrs = attrs;
        module.content = Some((Default::default(), items));
        Ok(module)
    }

    fn link_crate(&mut self, id: CrateId, syntax: &File) -> Result<File> {
        let aliases = Aliases::of(id, syntax, self.package, &self.macros);
        let mut tokens = syntax.to_token_stream();
        if id != BINARY {
            tokens = paths::move_into_module(tokens, id, self.package, &self.macros);
        }
        let mut syntax: File = syn::parse2(paths::redirect_global_paths(tokens, &aliases))?;
        items::link_items(&mut syntax, id, &aliases, self);
        self.root_items.push(aliases.to_module());
        Ok(syntax)
    }
}

/// The limit counts for a whole crate, so the bundle needs the highest that any of its crates has.
fn set_highest_recursion_limit(attributes: &mut Vec<Attribute>, loaded: &LoadedCrates) {
    attributes.retain(|attribute| recursion_limit(attribute).is_none());
    let all_attributes = loaded.values().flat_map(|syntax| &syntax.attrs);
    if let Some(highest) = all_attributes.filter_map(recursion_limit).max() {
        let highest = highest.to_string();
        attributes.push(parse_quote!(#![recursion_limit = #highest]));
    }
}

fn recursion_limit(attribute: &Attribute) -> Option<u32> {
    assigned_text(attribute, "recursion_limit")?.parse().ok()
}

/// Keeps one `extern crate` for each name: the last with `#[macro_use]`, or else the last.
fn drop_repeated_extern_crates(items: &mut Vec<Item>) {
    let mut last = BTreeMap::new();
    let mut last_with_macro_use = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        let Item::ExternCrate(import) = item else { continue };
        last.insert(imported_name(import).clone(), index);
        if has_attribute(&import.attrs, "macro_use") {
            last_with_macro_use.insert(imported_name(import).clone(), index);
        }
    }
    for (index, item) in std::mem::take(items).into_iter().enumerate() {
        if let Item::ExternCrate(import) = &item {
            let name = imported_name(import);
            if last_with_macro_use.get(name).or(last.get(name)) != Some(&index) {
                continue;
            }
        }
        items.push(item);
    }
}
