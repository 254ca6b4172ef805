//! Turns the library into a module of the binary, and keeps every path to it right.
//!
//! In the library, `crate::` gets the module's name after it. In the binary, each module imports
//! that module under the crate's name, so paths stay as written and local names still shadow it.

use crate::paths::{anchor, mentions, reroot};
use anyhow::Result;
use proc_macro2::Ident;
use quote::{format_ident, ToTokens};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, File, Item, ItemMacro, ItemMod, UseTree};

pub fn merge(binary: File, name: &str, library: File) -> Result<File> {
    // Not the crate's own name, which the binary may need for something else.
    let (name, module) = (format_ident!("{name}"), format_ident!("{name}_lib"));
    let File { mut attrs, mut items, .. } =
        syn::parse2(reroot(library.to_token_stream(), &module))?;
    let macros = exported_macros(&items);
    let mut binary: File = syn::parse2(anchor(binary.to_token_stream(), &name, &module))?;
    let wants_macros = binary.items.iter().any(|item| {
        matches!(item, Item::ExternCrate(import) if import.ident == name && has(&import.attrs, "macro_use"))
    });
    let mut imports = Imports {
        name: &name,
        module: &module,
        macros: &macros,
        wants_macros,
        is_root: true,
        is_shadowed: false,
    };
    imports.fix(&mut binary.items);

    // `extern crate` reaches the whole crate only from its root.
    for item in &items {
        let is_same = |other: &Item| {
            other.to_token_stream().to_string() == item.to_token_stream().to_string()
        };
        if matches!(item, Item::ExternCrate(_)) && !binary.items.iter().any(is_same) {
            binary.items.insert(0, item.clone());
        }
    }
    for item in &mut items {
        if let Item::ExternCrate(import) = item {
            import.attrs.retain(|attribute| !attribute.path().is_ident("macro_use"));
        }
    }
    attrs.retain(|attribute| {
        ["allow", "warn", "deny", "forbid", "cfg"]
            .iter()
            .any(|name| attribute.path().is_ident(name))
    });
    let exports = macros.iter().map(ExportedMacro::import);
    // What a library offers need not be used, but in a module that would be a warning.
    let module = parse_quote!(#[allow(dead_code, unused_imports)] mod #module { #(#attrs)* #(#items)* #(#exports)* });
    binary.items.insert(0, module);
    Ok(binary)
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

/// A `#[macro_export]` macro, which lands at the root of the bundle.
struct ExportedMacro {
    name: Ident,
    conditions: Vec<syn::Meta>,
}

impl ExportedMacro {
    fn import(&self) -> Item {
        let Self { name, conditions } = self;
        parse_quote!(#(#[#conditions])* #[allow(unused_imports)] pub use crate::#name;)
    }
}

fn exported_macros(items: &[Item]) -> Vec<ExportedMacro> {
    let mut all = Vec::new();
    for item in items {
        let (attributes, mut found) = match item {
            Item::Macro(ItemMacro { ident: Some(name), attrs, .. })
                if has(attrs, "macro_export") =>
            {
                (attrs, vec![ExportedMacro { name: name.clone(), conditions: Vec::new() }])
            }
            Item::Mod(ItemMod { attrs, content: Some((_, inner)), .. }) => {
                (attrs, exported_macros(inner))
            }
            _ => continue,
        };
        let conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        for exported in &mut found {
            exported.conditions.extend(conditions.clone().map(|condition| condition.meta.clone()));
        }
        all.append(&mut found);
    }
    all
}

/// Brings the library's module into scope wherever the binary had the crate.
#[derive(Clone, Copy)]
struct Imports<'a> {
    name: &'a Ident,
    module: &'a Ident,
    macros: &'a [ExportedMacro],
    /// Whether the binary has `#[macro_use] extern crate`.
    wants_macros: bool,
    is_root: bool,
    /// Whether the current module has a module of its own with the crate's name.
    is_shadowed: bool,
}

impl Imports<'_> {
    /// Fixes the items of one module.
    fn fix(&mut self, items: &mut Vec<Item>) {
        let Self { name, module, .. } = *self;
        self.is_shadowed =
            items.iter().any(|item| matches!(item, Item::Mod(own) if own.ident == *name));
        items.iter_mut().for_each(|item| self.visit_item_mut(item));
        let imports = |items: &[Item], name| {
            items.iter().any(|item| matches!(item, Item::Use(it) if binds(&it.tree, name)))
        };
        if !self.is_shadowed && !items.iter().any(|item| self.takes_the_name(item)) {
            items.insert(0, parse_quote!(#[allow(unused_imports)] use crate::#module as #name;));
        }
        for exported in self.macros.iter().filter(|_| self.wants_macros && !self.is_root) {
            if !imports(items, &exported.name) {
                items.insert(0, exported.import());
            }
        }
    }

    /// Whether an item imports a module under the crate's name. Something of that name from
    /// within the library is taken to be a function, which leaves the name free for paths.
    fn takes_the_name(&self, item: &Item) -> bool {
        let Item::Use(import) = item else { return false };
        binds(&import.tree, self.name)
            && (!mentions(import.tree.to_token_stream(), self.module)
                || is_renamed_to(&import.tree, self.name))
    }

    /// Points an import that starts with the crate's name at the module.
    fn redirect(&self, tree: &mut UseTree) {
        let Self { name, module, .. } = *self;
        match tree {
            UseTree::Group(group) => group.items.iter_mut().for_each(|tree| self.redirect(tree)),
            UseTree::Name(used) if used.ident == *name => {
                *tree = parse_quote!(crate::#module as #name)
            }
            UseTree::Rename(syn::UseRename { ident, rename, .. }) if ident == name => {
                *tree = parse_quote!(crate::#module as #rename)
            }
            UseTree::Path(path) if path.ident == *name => {
                let mut rest = (*path.tree).clone();
                if let UseTree::Group(group) = &mut rest {
                    for tree in group
                        .items
                        .iter_mut()
                        .filter(|tree| matches!(tree, UseTree::Name(it) if it.ident == "self"))
                    {
                        *tree = parse_quote!(self as #name);
                    }
                }
                self.drop_macros_at_root(&mut rest);
                *tree = parse_quote!(crate::#module::#rest);
            }
            _ => {}
        }
    }

    /// The exported macros are at the root already, where importing them would define them twice.
    fn drop_macros_at_root(&self, tree: &mut UseTree) {
        match tree {
            UseTree::Path(path) => self.drop_macros_at_root(&mut path.tree),
            UseTree::Group(group) => {
                group.items.iter_mut().for_each(|tree| self.drop_macros_at_root(tree))
            }
            UseTree::Name(used)
                if self.is_root
                    && self.macros.iter().any(|exported| exported.name == used.ident) =>
            {
                *tree = parse_quote!({});
            }
            _ => {}
        }
    }
}

impl VisitMut for Imports<'_> {
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::ExternCrate(import) if import.ident == *self.name => {
                let (module, vis) = (self.module, &import.vis);
                let alias = import.rename.as_ref().map_or(self.name, |(_, alias)| alias);
                *item = parse_quote!(#[allow(unused_imports)] #vis use crate::#module as #alias;);
            }
            Item::Use(import) if !self.is_shadowed => {
                if self.macros.iter().any(|exported| binds(&import.tree, &exported.name)) {
                    import.attrs.push(parse_quote!(#[allow(unused_imports)]));
                }
                self.redirect(&mut import.tree);
            }
            Item::Mod(ItemMod { content: Some((_, items)), .. }) => {
                Self { is_root: false, ..*self }.fix(items)
            }
            _ => visit_mut::visit_item_mut(self, item),
        }
    }
}

/// The ends of an import's paths.
fn leaves(tree: &UseTree) -> Vec<&UseTree> {
    match tree {
        UseTree::Path(path) => leaves(&path.tree),
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

fn is_renamed_to(tree: &UseTree, name: &Ident) -> bool {
    leaves(tree).iter().any(|leaf| matches!(leaf, UseTree::Rename(used) if used.rename == *name))
}

/// Whether an import brings something into scope under this name.
fn binds(tree: &UseTree, name: &Ident) -> bool {
    is_renamed_to(tree, name)
        || leaves(tree)
            .iter()
            .any(|leaf| matches!(leaf, UseTree::Name(used) if used.ident == *name))
}
