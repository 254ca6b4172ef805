//! A list of the bundle's items, with the names that each module has.

use super::symbols::{words_in_arguments, Symbols};
use super::Library;
use crate::tokens::{name_of, names_in, walk};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeSet, HashMap};
use syn::visit::Visit;
use syn::{ImplItem, Item, UseTree, Visibility};

/// An index into `Index::nodes`. A module's scope goes by the module's own.
pub type Id = usize;
pub const ROOT: Id = 0;

pub enum Kind {
    Module,
    /// A struct, an enum or a union.
    Type,
    Trait {
        members: Vec<String>,
    },
    /// A function, a constant, a static or a type alias.
    Value,
    /// One end of a `use` tree.
    Import {
        path: Vec<String>,
    },
    Glob {
        path: Vec<String>,
    },
    /// `header` is the trait and the type, and `parameters` the generic ones among their names.
    Impl {
        header: TokenStream,
        parameters: BTreeSet<String>,
        is_inherent: bool,
    },
    /// An item of an inherent `impl` block.
    Member {
        block: Id,
    },
    MacroRules {
        /// The name by which code calls it. Linking gave an exported macro a longer one.
        called_as: String,
        /// The module of the library that exports it.
        library: Option<String>,
    },
    /// A macro call, `const _` or `extern` item, which may define any name in it.
    Opaque,
}

pub struct Node {
    pub kind: Kind,
    pub name: String,
    /// The module that holds it.
    pub scope: Id,
    pub is_private: bool,
    /// The code that comes to life with it.
    pub tokens: TokenStream,
    /// The `use` items in its blocks.
    pub inner_imports: Vec<Id>,
    pub span: Span,
    pub symbols: Symbols,
    /// For an opaque item, the names that it may hold once its macros are expanded.
    pub expanded_names: BTreeSet<String>,
}

#[derive(Default)]
pub struct Index {
    pub nodes: Vec<Node>,
    pub names: HashMap<(Id, String), Vec<Id>>,
    /// Live whatever else is.
    pub roots: Vec<Id>,
    /// The nodes that can be removed, in the order in which `sweep` meets them.
    pub order: Vec<Id>,
    /// For each module that stands for a proc-macro crate, the names of its macros.
    pub proc_macros: HashMap<Id, BTreeSet<String>>,
}

impl Index {
    pub fn of(file: &syn::File, libraries: &[Library]) -> Self {
        let mut index = Self::default();
        index.push(Kind::Module, String::new(), ROOT, TokenStream::new());
        index.add_items(&file.items, ROOT);
        index.roots.extend(index.names.get(&(ROOT, "main".into())).into_iter().flatten());
        for library in libraries {
            index.add_library(library);
        }
        index.expand_opaque_items();
        for (id, node) in index.nodes.iter().enumerate() {
            if node.symbols.is_entry_point && !matches!(node.kind, Kind::MacroRules { .. }) {
                index.roots.push(id);
            }
        }
        index
    }

    /// Notes which macros are a library's: its procedural ones, or those that it exports.
    fn add_library(&mut self, library: &Library) {
        let prefix = format!("{}_", library.module);
        for (id, node) in self.nodes.iter_mut().enumerate() {
            match (&node.kind, &library.proc_macros) {
                (Kind::Module, Some(names)) if node.name == library.module => {
                    self.proc_macros.insert(id, names.clone());
                }
                (Kind::MacroRules { .. }, None) => {
                    let Some(name) = node.name.strip_prefix(&prefix) else { continue };
                    let library = Some(library.module.clone());
                    node.kind = Kind::MacroRules { called_as: name.into(), library };
                }
                _ => {}
            }
        }
    }

    fn push(&mut self, kind: Kind, name: String, scope: Id, tokens: TokenStream) -> Id {
        let span =
            tokens.clone().into_iter().next().map_or(Span::call_site(), |first| first.span());
        self.nodes.push(Node {
            kind,
            name,
            scope,
            is_private: false,
            symbols: Symbols::of(tokens.clone()),
            expanded_names: BTreeSet::new(),
            tokens,
            inner_imports: Vec::new(),
            span,
        });
        self.nodes.len() - 1
    }

    fn declare(&mut self, scope: Id, name: &str, id: Id) {
        self.names.entry((scope, name.into())).or_default().push(id);
    }

    fn add_items(&mut self, items: &[Item], scope: Id) {
        for item in items {
            match item {
                Item::Use(import) => {
                    let leaves = self.add_import(import, scope);
                    self.order.extend(leaves);
                }
                Item::Mod(module) => {
                    let id = self.add_named(
                        Kind::Module,
                        &module.ident,
                        &module.vis,
                        scope,
                        TokenStream::new(),
                    );
                    self.add_items(module.content.as_ref().map_or(&[], |(_, items)| items), id);
                }
                Item::Impl(block) => self.add_impl(block, scope),
                _ => {
                    let id = self.add_definition(item, scope);
                    self.add_inner_imports(id, |finder| finder.visit_item(item));
                }
            }
        }
    }

    fn add_named(
        &mut self,
        kind: Kind,
        name: &syn::Ident,
        visibility: &Visibility,
        scope: Id,
        tokens: TokenStream,
    ) -> Id {
        let id = self.push(kind, name_of(name), scope, tokens);
        self.nodes[id].is_private = matches!(visibility, Visibility::Inherited);
        self.declare(scope, &name_of(name), id);
        self.order.push(id);
        id
    }

    fn add_definition(&mut self, item: &Item, scope: Id) -> Id {
        let tokens = item.to_token_stream();
        let (kind, name, visibility) = match item {
            Item::Struct(it) => (Kind::Type, &it.ident, &it.vis),
            Item::Enum(it) => (Kind::Type, &it.ident, &it.vis),
            Item::Union(it) => (Kind::Type, &it.ident, &it.vis),
            Item::Trait(it) => (Kind::Trait { members: trait_members(it) }, &it.ident, &it.vis),
            Item::Fn(it) => (Kind::Value, &it.sig.ident, &it.vis),
            Item::Const(it) if it.ident != "_" => (Kind::Value, &it.ident, &it.vis),
            Item::Static(it) => (Kind::Value, &it.ident, &it.vis),
            Item::Type(it) => (Kind::Value, &it.ident, &it.vis),
            Item::Macro(syn::ItemMacro { ident: Some(name), .. }) => {
                let id = self.push(
                    Kind::MacroRules { called_as: name_of(name), library: None },
                    name_of(name),
                    scope,
                    tokens,
                );
                self.order.push(id);
                return id;
            }
            _ => {
                let id = self.push(Kind::Opaque, String::new(), scope, tokens);
                self.order.push(id);
                return id;
            }
        };
        self.add_named(kind, name, visibility, scope, tokens)
    }

    fn add_impl(&mut self, block: &syn::ItemImpl, scope: Id) {
        let implemented = block.trait_.as_ref().map(|it| &it.1);
        let own_type = &block.self_ty;
        let is_inherent = implemented.is_none();
        let kind = Kind::Impl {
            header: quote::quote!(#implemented for #own_type),
            parameters: block.generics.type_params().map(|it| name_of(&it.ident)).collect(),
            is_inherent,
        };
        let items = if is_inherent { Vec::new() } else { block.items.clone() };
        let tokens = syn::ItemImpl { items, ..block.clone() }.to_token_stream();
        let id = self.push(kind, String::new(), scope, tokens);
        self.order.push(id);
        if !is_inherent {
            return self.add_inner_imports(id, |finder| finder.visit_item_impl(block));
        }
        for item in &block.items {
            let name = match item {
                ImplItem::Fn(it) => name_of(&it.sig.ident),
                ImplItem::Const(it) => name_of(&it.ident),
                _ => String::new(),
            };
            let member = self.push(Kind::Member { block: id }, name, scope, item.to_token_stream());
            self.order.push(member);
            self.add_inner_imports(member, |finder| finder.visit_impl_item(item));
        }
    }

    /// A `use` in a block counts for the whole module, which can only keep more alive.
    fn add_inner_imports(&mut self, owner: Id, search: impl FnOnce(&mut ImportFinder)) {
        let mut finder = ImportFinder(Vec::new());
        search(&mut finder);
        for import in finder.0 {
            let leaves = self.add_import(&import, self.nodes[owner].scope);
            self.nodes[owner].inner_imports.extend(leaves);
        }
    }

    fn add_import(&mut self, import: &syn::ItemUse, scope: Id) -> Vec<Id> {
        let first = self.nodes.len();
        let prefix = import.leading_colon.iter().map(|_| String::new()).collect();
        self.add_use_tree(&import.tree, prefix, scope);
        for node in &mut self.nodes[first..] {
            node.is_private = matches!(import.vis, Visibility::Inherited);
            node.span = import.use_token.span;
        }
        (first..self.nodes.len()).collect()
    }

    fn add_use_tree(&mut self, tree: &UseTree, mut path: Vec<String>, scope: Id) {
        let (last, alias) = match tree {
            UseTree::Path(it) => {
                path.push(name_of(&it.ident));
                return self.add_use_tree(&it.tree, path, scope);
            }
            UseTree::Group(it) => {
                return it
                    .items
                    .iter()
                    .for_each(|tree| self.add_use_tree(tree, path.clone(), scope));
            }
            UseTree::Glob(_) => {
                self.push(Kind::Glob { path }, String::new(), scope, TokenStream::new());
                return;
            }
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(name_of(&it.rename))),
        };
        if last != "self" || path.is_empty() {
            path.push(name_of(last));
        }
        let name = alias.or(path.last().cloned()).unwrap_or_default();
        let id = self.push(Kind::Import { path }, name.clone(), scope, TokenStream::new());
        self.declare(scope, &name, id);
    }

    /// Takes a macro call to define each name and symbol in it, and in the rules that it may reach.
    fn expand_opaque_items(&mut self) {
        for id in 0..self.nodes.len() {
            if !matches!(self.nodes[id].kind, Kind::Opaque) {
                continue;
            }
            let (code, mut names) = self.with_reachable_rules(self.nodes[id].tokens.clone());
            names.retain(|name| !["crate", "self", "super"].contains(&name.as_str()));
            for name in &names {
                self.declare(self.nodes[id].scope, name, id);
            }
            let node = &mut self.nodes[id];
            node.symbols = Symbols::of(code);
            if node.symbols.exports_an_argument {
                node.symbols.exported.extend(words_in_arguments(node.tokens.clone()));
            }
            node.expanded_names = names;
        }
    }

    /// Some code followed by the rules of each macro that it may reach, and the names in all that.
    fn with_reachable_rules(&self, mut code: TokenStream) -> (TokenStream, BTreeSet<String>) {
        let mut names = names_in(code.clone());
        let mut unreached: Vec<&Node> = self.nodes.iter().collect();
        unreached.retain(|node| matches!(node.kind, Kind::MacroRules { .. }));
        while let Some(position) = unreached.iter().position(|node| node.is_macro_among(&names)) {
            let rules = &unreached.swap_remove(position).tokens;
            names.extend(names_in(rules.clone()));
            code.extend(rules.clone());
        }
        (code, names)
    }
}

impl Node {
    fn is_macro_among(&self, names: &BTreeSet<String>) -> bool {
        let Kind::MacroRules { called_as, .. } = &self.kind else { return false };
        names.contains(&self.name) || names.contains(called_as)
    }
}

/// The names by which code can use a trait without naming it.
fn trait_members(item: &syn::ItemTrait) -> Vec<String> {
    let mut members = Vec::new();
    for member in &item.items {
        match member {
            syn::TraitItem::Fn(it) => members.push(name_of(&it.sig.ident)),
            syn::TraitItem::Const(it) => members.push(name_of(&it.ident)),
            other => walk(other.to_token_stream(), &mut |_, token, _| {
                if let TokenTree::Ident(name) = token {
                    members.push(name_of(name));
                }
            }),
        }
    }
    members
}

struct ImportFinder(Vec<syn::ItemUse>);

impl Visit<'_> for ImportFinder {
    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.0.push(import.clone());
    }
}
