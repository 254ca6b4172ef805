//! The bundle as a list of nodes, with the names that each module declares.

use super::node::{Kind, Node, NodeId, ROOT};
use super::paths::{paths_in, Path};
use super::symbols::Symbols;
use super::Library;
use crate::package::CrateId;
use crate::tokens::{name_of, names_in, walk};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use syn::visit::Visit;
use syn::{ImplItem, Item, ItemImpl, ItemUse, TraitItem, UseTree, Visibility};

#[derive(Default)]
pub struct Index {
    pub nodes: Vec<Node>,
    /// The nodes that can be removed, in the order of the source.
    pub sweep_order: Vec<NodeId>,
    /// The modules that stand for libraries, each with its crate.
    pub libraries: BTreeMap<NodeId, CrateId>,
    /// The modules that stand for proc-macro crates, each with the names of its macros.
    pub proc_macros: HashMap<NodeId, BTreeSet<String>>,
    /// For each module, the nodes that it declares under each name.
    declarations: HashMap<NodeId, HashMap<String, Vec<NodeId>>>,
}

impl std::ops::Index<NodeId> for Index {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Index {
    pub fn of(file: &syn::File, libraries: &BTreeMap<CrateId, Library>) -> Self {
        let mut index = Self::default();
        index.push(Node::new(Kind::Module, String::new(), ROOT, TokenStream::new()));
        index.add_items(&file.items, ROOT);
        for (&crate_id, library) in libraries {
            index.note_library(crate_id, library);
        }
        for id in 0..index.nodes.len() {
            if index[id].is_opaque() {
                index.guess_definitions(id);
            }
        }
        index
    }

    pub fn declared_in(&self, module: NodeId, name: &str) -> &[NodeId] {
        let declared = self.declarations.get(&module).and_then(|names| names.get(name));
        declared.map_or(&[], Vec::as_slice)
    }

    /// `main`, and what else runs although nothing in the program names it.
    pub fn entry_points(&self) -> Vec<NodeId> {
        let mut entry_points = self.declared_in(ROOT, "main").to_vec();
        for (id, node) in self.nodes.iter().enumerate() {
            if node.symbols.is_entry_point && !node.is_macro_rules() {
                entry_points.push(id);
            }
        }
        entry_points
    }

    pub fn is_empty_module(&self, module: NodeId) -> bool {
        self.nodes.iter().all(|node| node.parent != module)
    }

    fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn push_removable(&mut self, node: Node) -> NodeId {
        let id = self.push(node);
        self.sweep_order.push(id);
        id
    }

    fn declare(&mut self, id: NodeId, name: String) {
        let names = self.declarations.entry(self.nodes[id].parent).or_default();
        names.entry(name).or_default().push(id);
    }

    fn add_items(&mut self, items: &[Item], module: NodeId) {
        for item in items {
            match item {
                Item::Use(import) => {
                    let leaves = self.add_import(import, module);
                    self.sweep_order.extend(leaves);
                }
                Item::Impl(block) => self.add_impl(block, module),
                Item::Mod(inner) => {
                    let id = self.add_item(item, TokenStream::new(), module);
                    if let Some((_, items)) = &inner.content {
                        self.add_items(items, id);
                    }
                }
                _ => {
                    let id = self.add_item(item, item.to_token_stream(), module);
                    self.add_local_imports(id, |finder| finder.visit_item(item));
                }
            }
        }
    }

    fn add_item(&mut self, item: &Item, code: TokenStream, module: NodeId) -> NodeId {
        if let Some((kind, name, visibility)) = as_declaration(item) {
            let id = self.push_removable(Node::new(kind, name_of(name), module, code));
            self.nodes[id].is_private = is_private(visibility);
            self.declare(id, name_of(name));
            id
        } else if let Item::Macro(syn::ItemMacro { ident: Some(name), .. }) = item {
            // A macro is not declared in its module, because it is found by its name alone.
            let kind = Kind::MacroRules { called_as: name_of(name), exported_by: None };
            self.push_removable(Node::new(kind, name_of(name), module, code))
        } else {
            let kind = Kind::Opaque { possible_names: BTreeSet::new() };
            self.push_removable(Node::new(kind, String::new(), module, code))
        }
    }

    fn add_impl(&mut self, block: &ItemImpl, module: NodeId) {
        let is_inherent = block.trait_.is_none();
        let kind = Kind::Impl { header_paths: header_paths(block), is_inherent };
        if !is_inherent {
            let code = block.to_token_stream();
            let id = self.push_removable(Node::new(kind, String::new(), module, code));
            self.add_local_imports(id, |finder| finder.visit_item_impl(block));
            return;
        }
        let without_members = ItemImpl { items: Vec::new(), ..block.clone() }.into_token_stream();
        let block_id = self.push_removable(Node::new(kind, String::new(), module, without_members));
        for member in &block.items {
            let name = match member {
                ImplItem::Fn(function) => name_of(&function.sig.ident),
                ImplItem::Const(constant) => name_of(&constant.ident),
                _ => String::new(),
            };
            let kind = Kind::Member { block: block_id };
            let id = self.push_removable(Node::new(kind, name, module, member.to_token_stream()));
            self.add_local_imports(id, |finder| finder.visit_impl_item(member));
        }
    }

    /// A `use` in a block is declared for the whole module, which can only keep more code alive.
    fn add_local_imports(&mut self, owner: NodeId, visit_owner: impl FnOnce(&mut ImportFinder)) {
        let mut finder = ImportFinder { found: Vec::new() };
        visit_owner(&mut finder);
        for import in finder.found {
            for leaf in self.add_import(&import, self[owner].parent) {
                self.nodes[leaf].is_local_import = true;
                self.nodes[owner].local_imports.push(leaf);
            }
        }
    }

    /// Adds a node for each leaf of a `use` item, and returns them.
    fn add_import(&mut self, import: &ItemUse, module: NodeId) -> std::ops::Range<NodeId> {
        let first = self.nodes.len();
        // A leading `::` leads out of the bundle, as does an empty name.
        let prefix = if import.leading_colon.is_some() { vec![String::new()] } else { Vec::new() };
        self.add_use_tree(&import.tree, prefix, module);
        for leaf in &mut self.nodes[first..] {
            leaf.is_private = is_private(&import.vis);
        }
        first..self.nodes.len()
    }

    fn add_use_tree(&mut self, tree: &UseTree, mut path: Path, module: NodeId) {
        match tree {
            UseTree::Path(step) => {
                path.push(name_of(&step.ident));
                self.add_use_tree(&step.tree, path, module);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_use_tree(branch, path.clone(), module);
                }
            }
            UseTree::Glob(_) => {
                self.push(Node::new(
                    Kind::Glob { path },
                    String::new(),
                    module,
                    TokenStream::new(),
                ));
            }
            UseTree::Name(leaf) => {
                let path = with_last_name(path, &leaf.ident);
                let name = path.last().cloned().unwrap_or_default();
                self.add_named_import(path, name, module);
            }
            UseTree::Rename(leaf) => {
                let path = with_last_name(path, &leaf.ident);
                self.add_named_import(path, name_of(&leaf.rename), module);
            }
        }
    }

    fn add_named_import(&mut self, path: Path, name: String, module: NodeId) {
        let node = Node::new(Kind::Import { path }, name.clone(), module, TokenStream::new());
        let id = self.push(node);
        self.declare(id, name);
    }

    /// Finds a library's module, and the macros that linking has given that module's name.
    fn note_library(&mut self, crate_id: CrateId, library: &Library) {
        let macro_prefix = format!("{}_", library.module);
        for (id, node) in self.nodes.iter_mut().enumerate() {
            if node.is_module() && node.parent == ROOT && node.name == library.module {
                self.libraries.insert(id, crate_id);
                if let Some(names) = &library.proc_macros {
                    self.proc_macros.insert(id, names.clone());
                }
            } else if node.is_macro_rules() {
                let Some(name) = node.name.strip_prefix(&macro_prefix) else { continue };
                node.kind =
                    Kind::MacroRules { called_as: name.into(), exported_by: Some(crate_id) };
            }
        }
    }

    /// Takes an opaque item to define each name and symbol that its expansion may hold.
    fn guess_definitions(&mut self, id: NodeId) {
        let mut possible_names = names_in(self[id].code.clone());
        let rules = self.follow_macros(&mut possible_names);
        possible_names.retain(|name| !["crate", "self", "super"].contains(&name.as_str()));
        for name in &possible_names {
            self.declare(id, name.clone());
        }
        let node = &mut self.nodes[id];
        node.symbols = Symbols::of_macro_call(node.code.clone(), rules);
        node.kind = Kind::Opaque { possible_names };
    }

    /// Adds to `names` those in the rules of each macro among them, until no further macro turns
    /// up. Returns the rules of all these macros.
    fn follow_macros(&self, names: &mut BTreeSet<String>) -> TokenStream {
        let mut all_rules = TokenStream::new();
        let mut unreached: Vec<&Node> =
            self.nodes.iter().filter(|node| node.is_macro_rules()).collect();
        loop {
            let is_called =
                |node: &&Node| node.macro_names().iter().any(|&name| names.contains(name));
            let Some(position) = unreached.iter().position(is_called) else { return all_rules };
            let rules = &unreached.swap_remove(position).code;
            names.extend(names_in(rules.clone()));
            all_rules.extend(rules.clone());
        }
    }
}

/// The kind, name and visibility of an item that declares exactly one name in its module.
fn as_declaration(item: &Item) -> Option<(Kind, &Ident, &Visibility)> {
    Some(match item {
        Item::Mod(item) => (Kind::Module, &item.ident, &item.vis),
        Item::Struct(item) => (Kind::Type, &item.ident, &item.vis),
        Item::Enum(item) => (Kind::Type, &item.ident, &item.vis),
        Item::Union(item) => (Kind::Type, &item.ident, &item.vis),
        Item::Trait(item) => {
            (Kind::Trait { member_names: member_names(item) }, &item.ident, &item.vis)
        }
        Item::Fn(item) => (Kind::Value, &item.sig.ident, &item.vis),
        Item::Const(item) if item.ident != "_" => (Kind::Value, &item.ident, &item.vis),
        Item::Static(item) => (Kind::Value, &item.ident, &item.vis),
        Item::Type(item) => (Kind::Value, &item.ident, &item.vis),
        _ => return None,
    })
}

fn is_private(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Inherited)
}

/// Ends an import's path. In `use a::{self}` the path is `a`.
fn with_last_name(mut path: Path, last: &Ident) -> Path {
    if last != "self" || path.is_empty() {
        path.push(name_of(last));
    }
    path
}

fn header_paths(block: &ItemImpl) -> BTreeSet<Path> {
    let implemented_trait = block.trait_.as_ref().map(|(_, path, _)| path);
    let self_type = &block.self_ty;
    let mut paths = paths_in(quote!(#implemented_trait for #self_type));
    for parameter in block.generics.type_params() {
        paths.retain(|path| path[0] != name_of(&parameter.ident));
    }
    paths
}

fn member_names(item: &syn::ItemTrait) -> Vec<String> {
    let mut names = Vec::new();
    for member in &item.items {
        match member {
            TraitItem::Fn(function) => names.push(name_of(&function.sig.ident)),
            TraitItem::Const(constant) => names.push(name_of(&constant.ident)),
            // An associated type or a macro call counts with all its words.
            other => walk(other.to_token_stream(), &mut |_, token, _| {
                if let TokenTree::Ident(name) = token {
                    names.push(name_of(name));
                }
            }),
        }
    }
    names
}

struct ImportFinder {
    found: Vec<ItemUse>,
}

impl Visit<'_> for ImportFinder {
    fn visit_item_use(&mut self, import: &ItemUse) {
        self.found.push(import.clone());
    }
}
