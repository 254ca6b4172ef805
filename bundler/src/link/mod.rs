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
//! | `#[macro_export] macro_rules! area`, `area!()` | `macro_rules! geo_lib_area`, `crate::geo_lib_area!()` |
//! | `::other::f` | `crate::crates_of_1::other::f` |
//! | `extern crate other as o;` | `use crate::other_lib as o;` |

pub mod limits;
mod modules;

use crate::package::{CrateId, Package, BINARY};
use crate::tokens::{before_separator, ends_in_a_path, ends_with_punct, is_punct, is_word};
use crate::tokens::{map_names, names_in, starts_with_separator};
use anyhow::Result;
use modules::Modules;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{parse_quote, Attribute, File, Item, ItemMacro};

/// The module that holds a library. The number tells two versions of one crate apart.
pub fn module_name(package: &Package, id: CrateId) -> Ident {
    let name = |id: CrateId| package.crates[id].target.name.replace('-', "_");
    match (1..id).filter(|&other| name(other) == name(id)).count() {
        0 => format_ident!("{}_lib", name(id)),
        earlier => format_ident!("{}_lib{}", name(id), earlier + 1),
    }
}

/// One file of the crates that are loaded. Each other crate is an empty module.
pub fn link(package: &Package, loaded: &BTreeMap<CrateId, File>) -> Result<File> {
    let mut linker = Linker { package, macros: BTreeMap::new(), root: Vec::new() };
    let mut in_macros = BTreeSet::new();
    for (&id, syntax) in loaded {
        let mut found = Macros::default();
        found.visit_file(syntax);
        in_macros.append(&mut found.mentioned);
        linker.macros.insert(id, found.exported);
    }
    let mut bundle = linker.link_crate(BINARY, &loaded[&BINARY], &in_macros)?;
    let mut libraries = Vec::new();
    for id in 1..package.crates.len() {
        let module = module_name(package, id);
        let mut module: syn::ItemMod = parse_quote!(pub mod #module {});
        if let Some(syntax) = loaded.get(&id) {
            let mut library = linker.link_crate(id, syntax, &in_macros)?;
            library.attrs.retain(|attribute| attribute.path().is_ident("allow"));
            module.attrs = library.attrs;
            module.content = Some((Default::default(), library.items));
        }
        libraries.push(module.into());
    }
    let limit = loaded.values().flat_map(|file| &file.attrs).filter_map(recursion_limit).max();
    bundle.attrs.retain(|attribute| recursion_limit(attribute).is_none());
    if let Some(limit) = limit.map(|limit| limit.to_string()) {
        bundle.attrs.push(parse_quote!(#![recursion_limit = #limit]));
    }
    // The binary's code comes first, unless its `macro_rules!` would then reach into the libraries.
    let has_macros = names_in(bundle.to_token_stream()).contains("macro_rules");
    let mut parts = [bundle.items, libraries, linker.root];
    parts.rotate_left(usize::from(has_macros));
    bundle.items = parts.into_iter().flatten().collect();
    drop_repeated_imports(&mut bundle.items);
    Ok(bundle)
}

fn recursion_limit(attribute: &Attribute) -> Option<u32> {
    let pair = attribute.meta.require_name_value().ok()?;
    let value = pair.value.to_token_stream().to_string();
    pair.path.is_ident("recursion_limit").then(|| value.trim_matches('"').parse().ok())?
}

struct Linker<'a> {
    package: &'a Package,
    /// The macros that each loaded crate exports.
    macros: BTreeMap<CrateId, BTreeSet<Ident>>,
    /// What the bundle's root gains.
    root: Vec<Item>,
}

impl Linker<'_> {
    fn link_crate(
        &mut self,
        id: CrateId,
        syntax: &File,
        in_macros: &BTreeSet<String>,
    ) -> Result<File> {
        let aliases = self.aliases(id, syntax);
        let mut tokens = syntax.to_token_stream();
        if id != BINARY {
            tokens = self.reroot(id, tokens);
        }
        let table = format_ident!("crates_of_{id}");
        if !aliases.crates.is_empty() {
            tokens = anchor(tokens, &aliases.crates, &table);
        }
        let mut syntax: File = syn::parse2(tokens)?;
        let names =
            aliases.crates.keys().chain(aliases.macros.keys()).map(Ident::to_string).collect();
        let mut modules =
            Modules { linker: self, id, aliases: &aliases, table: &table, names, in_macros };
        modules.import_aliases(&mut syntax.items);
        modules.visit_file_mut(&mut syntax);
        for name in self.macros[&id].iter().filter(|_| id != BINARY) {
            let unique = self.unique_macro(id, name);
            syntax.items.push(parse_quote!(pub use crate::#unique as #name;));
        }
        let all = aliases.crates.iter().chain(&aliases.macros);
        let imports = all.map(|(name, path)| quote!(pub use #path as #name;));
        self.root.push(parse_quote!(pub mod #table { #(#imports)* }));
        Ok(syntax)
    }

    /// The names that every module of a crate has: Cargo's, and those of `extern crate` in its root.
    fn aliases(&self, id: CrateId, syntax: &File) -> Aliases {
        let dependencies = &self.package.crates[id].dependencies;
        let mut aliases = Aliases::default();
        for (name, &dependency) in dependencies {
            let path = self.path_to(dependency);
            // One of CodinGame's crates needs no alias under its own name.
            if path.to_string() != quote!(::).to_string() + " " + name {
                aliases.crates.insert(format_ident!("{name}"), path);
            }
        }
        // An exported macro may name its own crate, as its callers would.
        if id != BINARY && !self.macros[&id].is_empty() {
            let name = format_ident!("{}", self.package.crates[id].target.name.replace('-', "_"));
            aliases.crates.entry(name).or_insert(self.path_to(id));
        }
        for item in &syntax.items {
            let Item::ExternCrate(import) = item else { continue };
            let Some(path) = self.imported_crate(id, import) else { continue };
            if let Some((_, name)) = import.rename.as_ref().filter(|(_, name)| name != "_") {
                aliases.crates.insert(name.clone(), path);
            }
            let dependency = dependencies.get(&import.ident.to_string());
            let Some(&dependency) = dependency.filter(|_| has(&import.attrs, "macro_use")) else {
                continue;
            };
            for name in self.macros.get(&dependency).into_iter().flatten() {
                let unique = self.unique_macro(dependency, name);
                aliases.macros.insert(name.clone(), quote!(crate::#unique));
            }
        }
        aliases
    }

    fn path_to(&self, id: CrateId) -> TokenStream {
        let target = &self.package.crates[id];
        let (name, module) = (
            format_ident!("{}", target.target.name.replace('-', "_")),
            module_name(self.package, id),
        );
        match target.codingame_version() {
            Some(_) => quote!(::#name),
            None if id == BINARY => quote!(crate),
            None => quote!(crate::#module),
        }
    }

    /// What `extern crate` names, unless that is a crate outside the bundle under its own name.
    fn imported_crate(&self, id: CrateId, import: &syn::ItemExternCrate) -> Option<TokenStream> {
        if import.ident == "self" {
            return Some(self.path_to(id));
        }
        let &dependency = self.package.crates[id].dependencies.get(&import.ident.to_string())?;
        let target = &self.package.crates[dependency];
        let stays = target.codingame_version().is_some() && import.ident == target.target.name;
        (!stays).then(|| self.path_to(dependency))
    }

    /// Exported macros all land in the bundle's root, so each needs a name of its own.
    fn unique_macro(&self, id: CrateId, name: &Ident) -> Ident {
        format_ident!("{}_{name}", module_name(self.package, id), span = name.span())
    }

    /// Makes `crate` and `$crate` mean the library's module, and calls its macros by their new names.
    fn reroot(&self, id: CrateId, tokens: TokenStream) -> TokenStream {
        let module = module_name(self.package, id);
        map_names(tokens, &|done, name, after| {
            let is_bare = before_separator(done).is_none() && !ends_with_punct(done, '$');
            let is_call = matches!(after, [bang, proc_macro2::TokenTree::Group(_), ..] if is_punct(bang, '!'));
            let is_extern = done.last().is_some_and(|last| is_word(last, "extern"));
            if is_call && is_bare && self.macros[&id].contains(name) {
                let unique = self.unique_macro(id, name);
                done.extend(quote!(crate::#unique));
            } else if name != "crate" || is_extern {
                done.push(name.clone().into());
            } else if done.is_empty() && after.is_empty() {
                done.extend(quote!(in #name::#module));
            } else if ends_with_punct(done, '$') && !starts_with_separator(after) {
                done.extend(quote!(#name));
            } else {
                done.extend(quote!(#name::#module));
            }
        })
    }
}

/// Paths, by the names that a crate has for them.
#[derive(Default)]
struct Aliases {
    crates: BTreeMap<Ident, TokenStream>,
    macros: BTreeMap<Ident, TokenStream>,
}

/// Makes `::library::` lead to the alias, as it would otherwise look for a real crate.
fn anchor(
    tokens: TokenStream,
    crates: &BTreeMap<Ident, TokenStream>,
    table: &Ident,
) -> TokenStream {
    map_names(tokens, &|done, name, _| {
        let is_method = |rest: &[_]| ends_with_punct(rest, '>') && !is_arrow(rest);
        let is_global =
            before_separator(done).is_some_and(|rest| !ends_in_a_path(rest) && !is_method(rest));
        if is_global && crates.contains_key(name) {
            done.truncate(done.len() - 2);
            done.extend(quote!(crate::#table::));
        }
        done.push(name.clone().into());
    })
}

fn is_arrow(tokens: &[proc_macro2::TokenTree]) -> bool {
    matches!(tokens, [.., shaft, _] if is_punct(shaft, '-') || is_punct(shaft, '='))
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

#[derive(Default)]
struct Macros {
    exported: BTreeSet<Ident>,
    /// The names in all rules. A crate's name among them may turn up in any module that calls one.
    mentioned: BTreeSet<String>,
}

impl Visit<'_> for Macros {
    fn visit_item_macro(&mut self, item: &ItemMacro) {
        let Some(name) = &item.ident else { return };
        self.mentioned.append(&mut names_in(item.mac.tokens.clone()));
        if has(&item.attrs, "macro_export") {
            self.exported.insert(name.clone());
        }
    }
}

/// Drops each `extern crate` of the root that repeats another, and keeps one with `#[macro_use]`.
fn drop_repeated_imports(items: &mut Vec<Item>) {
    let name = |import: &syn::ItemExternCrate| {
        import.rename.as_ref().map_or(&import.ident, |it| &it.1).clone()
    };
    let mut best = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        if let Item::ExternCrate(import) = item {
            let rank = (has(&import.attrs, "macro_use"), index);
            let entry = best.entry(name(import)).or_insert(rank);
            *entry = rank.max(*entry);
        }
    }
    let mut indices = 0..;
    items.retain(|item| match (item, indices.next()) {
        (Item::ExternCrate(import), index) => Some(best[&name(import)].1) == index,
        _ => true,
    });
}
