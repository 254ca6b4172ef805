//! The names that every module of a crate has without importing them.
//!
//! They come from Cargo's dependencies, and from each `extern crate` in the crate's root.

use super::macros::Macros;
use super::names::{exported_macro_name, is_in_extern_prelude};
use super::names::{path_for_extern_crate, path_to_crate};
use crate::attributes::has_attribute;
use crate::package::{CrateId, Package, BINARY};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::{BTreeMap, BTreeSet};
use syn::{parse_quote, File, Item, ItemExternCrate};

pub struct Aliases {
    /// The name of the module in the bundle's root that holds the aliases.
    pub module: Ident,
    /// The path of each crate, by its alias.
    pub crates: BTreeMap<Ident, TokenStream>,
    /// The path of each macro that `#[macro_use]` brings, by its alias.
    macros: BTreeMap<Ident, TokenStream>,
}

impl Aliases {
    pub fn of(id: CrateId, syntax: &File, package: &Package, macros: &Macros) -> Self {
        let krate = &package.crates[id];
        let module = format_ident!("crates_of_{id}");
        let mut aliases = Self { module, crates: BTreeMap::new(), macros: BTreeMap::new() };
        for (name, &dependency) in &krate.dependencies {
            if !is_in_extern_prelude(package, dependency, name) {
                aliases.crates.insert(format_ident!("{name}"), path_to_crate(package, dependency));
            }
        }
        // An exported macro may name its own crate, as its callers would.
        if id != BINARY && !macros.exported_by(id).is_empty() {
            let own_name = format_ident!("{}", krate.name_in_code());
            aliases.crates.entry(own_name).or_insert(path_to_crate(package, id));
        }
        for item in &syntax.items {
            if let Item::ExternCrate(import) = item {
                aliases.add_extern_crate(import, id, package, macros);
            }
        }
        aliases
    }

    fn add_extern_crate(
        &mut self,
        import: &ItemExternCrate,
        user: CrateId,
        package: &Package,
        macros: &Macros,
    ) {
        let Some(path) = path_for_extern_crate(package, user, import) else { return };
        if let Some((_, alias)) = &import.rename {
            if alias != "_" {
                self.crates.insert(alias.clone(), path);
            }
        }
        if !has_attribute(&import.attrs, "macro_use") {
            return;
        }
        let Some(dependency) = package.crates[user].dependency(&import.ident) else { return };
        for name in macros.exported_by(dependency) {
            let new_name = exported_macro_name(package, dependency, name);
            self.macros.insert(name.clone(), quote!(crate::#new_name));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.crates.is_empty() && self.macros.is_empty()
    }

    pub fn is_crate(&self, name: &Ident) -> bool {
        self.crates.contains_key(name)
    }

    pub fn any_among(&self, names: &BTreeSet<String>) -> bool {
        let mut aliases = self.crates.keys().chain(self.macros.keys());
        aliases.any(|alias| names.contains(&alias.to_string()))
    }

    pub fn to_module(&self) -> Item {
        let mut imports = TokenStream::new();
        for (alias, path) in self.crates.iter().chain(&self.macros) {
            imports.extend(quote!(pub use #path as #alias;));
        }
        let module = &self.module;
        parse_quote!(pub mod #module { #imports })
    }
}
