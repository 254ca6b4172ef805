//! Marks what `main` can reach.
//!
//! Most nodes are reached by a path in live code. Others are implied by it, as an `impl` block is
//! by its type. Marking follows the paths, adds what is implied, and repeats until nothing is new.

use super::index::Index;
use super::node::{Kind, Node, NodeId, ROOT};
use super::paths::{paths_in, Path};
use super::resolve::{Resolution, Resolver};
use crate::tokens::{name_of, names_in, walk_macro_calls};
use std::collections::BTreeSet;

pub struct Marks<'a> {
    index: &'a Index,
    resolver: &'a Resolver<'a>,
    /// The names by which code can call the bundle's own macros.
    own_macros: BTreeSet<&'a str>,

    live: Vec<bool>,
    /// The nodes that are known to be needed, and have yet to be marked.
    worklist: Vec<NodeId>,
    /// The modules with live code in or below them. Any other live module only passes names on.
    pub modules_with_code: BTreeSet<NodeId>,
    /// The modules whose contents decide what is live.
    pub searched_modules: BTreeSet<NodeId>,
    /// Every name in live code. Methods are found by these, since that would otherwise take types.
    mentioned_names: BTreeSet<String>,
    /// The names that pass through the bundle's macros, which may use them in any module.
    unscoped_names: BTreeSet<String>,
    /// The symbols that live code asks of the linker.
    imported_symbols: BTreeSet<&'a str>,
    /// Whether a live macro makes an `extern` block of its arguments.
    macros_import_symbols: bool,
}

impl<'a> Marks<'a> {
    pub fn of(index: &'a Index, resolver: &'a Resolver) -> Self {
        let mut marks = Self {
            index,
            resolver,
            own_macros: index.nodes.iter().flat_map(Node::macro_names).collect(),
            live: vec![false; index.nodes.len()],
            worklist: index.entry_points(),
            modules_with_code: BTreeSet::from([ROOT]),
            searched_modules: BTreeSet::new(),
            mentioned_names: BTreeSet::new(),
            unscoped_names: BTreeSet::new(),
            imported_symbols: BTreeSet::new(),
            macros_import_symbols: false,
        };
        while !marks.worklist.is_empty() {
            while let Some(id) = marks.worklist.pop() {
                marks.mark(id);
            }
            for id in 0..index.nodes.len() {
                if !marks.live[id] && marks.is_implied(id) {
                    marks.worklist.push(id);
                }
            }
        }
        marks
    }

    pub fn is_live(&self, id: NodeId) -> bool {
        self.live[id]
    }

    pub fn live_nodes(&self) -> impl Iterator<Item = &Node> {
        (0..self.live.len()).filter(|&id| self.live[id]).map(|id| &self.index[id])
    }

    pub fn is_mentioned(&self, name: &str) -> bool {
        self.mentioned_names.contains(name)
    }
}

/// Following the paths in live code.
impl<'a> Marks<'a> {
    /// Makes a node live, and puts what it needs on the worklist.
    fn mark(&mut self, id: NodeId) {
        if self.live[id] {
            return;
        }
        self.live[id] = true;
        let node = &self.index[id];
        self.worklist.push(node.parent);
        self.worklist.extend(&node.local_imports);
        match &node.kind {
            Kind::Module => {}
            Kind::Import { path } | Kind::Glob { path } => self.mark_import(node, path),
            Kind::Member { block } => {
                self.worklist.push(*block);
                self.mark_code(node);
            }
            _ => self.mark_code(node),
        }
    }

    fn mark_import(&mut self, import: &Node, path: &Path) {
        self.mentioned_names.extend(path.iter().cloned());
        let resolution = self.resolver.resolve(import.parent, path);
        if matches!(import.kind, Kind::Glob { .. }) {
            self.searched_modules.extend(&resolution.targets);
        }
        self.keep_path(resolution);
    }

    fn mark_code(&mut self, node: &'a Node) {
        // A macro's rules are no code of the module that defines them.
        if !node.is_macro_rules() {
            let mut module = node.parent;
            while self.modules_with_code.insert(module) {
                module = self.index[module].parent;
            }
        }
        self.note_names(node);
        self.imported_symbols.extend(node.symbols.imported.iter().map(String::as_str));
        self.macros_import_symbols |= node.symbols.imports_an_argument;
        for path in paths_in(node.code.clone()) {
            let resolution = self.resolver.resolve(node.parent, &path);
            if !self.is_variable_named_like_module(&path, &resolution) {
                self.keep_path(resolution);
            }
        }
    }

    fn note_names(&mut self, node: &Node) {
        let names = names_in(node.code.clone());
        // A module inside a function has no node, so the paths in it cannot be followed either.
        if node.is_macro_rules() || names.contains("mod") {
            self.unscoped_names.extend(names.iter().cloned());
        }
        self.mentioned_names.extend(names);
        walk_macro_calls(node.code.clone(), |name, arguments| {
            if self.own_macros.contains(name_of(name).as_str()) {
                self.unscoped_names.extend(names_in(arguments));
            }
        });
    }

    /// Code cannot use a module by itself, so one name that can mean nothing else is a variable.
    fn is_variable_named_like_module(&self, path: &Path, resolution: &Resolution) -> bool {
        path.len() == 1
            && !resolution.may_be_external
            && resolution.targets.iter().all(|&target| self.index[target].is_module())
    }

    fn keep_path(&mut self, resolution: Resolution) {
        self.worklist.extend(resolution.visited);
        self.searched_modules.extend(resolution.searched_modules);
    }
}

/// Finding the nodes that live code needs although none of its paths leads to them.
impl Marks<'_> {
    fn is_implied(&mut self, id: NodeId) -> bool {
        let node = &self.index[id];
        match &node.kind {
            Kind::MacroRules { .. } => self.is_mentioned(&node.name),
            _ if node.symbols.exported.iter().any(|symbol| self.is_imported(symbol)) => true,
            Kind::Impl { is_inherent, .. } => !is_inherent && self.may_apply(id),
            Kind::Member { block } => {
                let is_macro_call = node.name.is_empty();
                (is_macro_call || self.is_mentioned(&node.name)) && self.may_apply(*block)
            }
            Kind::Opaque { possible_names } => {
                self.modules_with_code.contains(&node.parent)
                    || self.may_implement_for_live_type(possible_names)
            }
            _ if node.is_local_import || !self.is_visible_to_live_code(node) => false,
            Kind::Glob { .. } => true,
            Kind::Import { path } => self.is_implied_import(node, path),
            _ => self.unscoped_names.contains(&node.name) || self.is_used_trait(id),
        }
    }

    /// Whether live code may ask the linker for this symbol.
    fn is_imported(&self, symbol: &str) -> bool {
        // The libc crate is not in the bundle, but is one large `extern` block.
        let is_through_libc = self.is_mentioned("libc") && self.is_mentioned(symbol);
        let is_through_macro = self.macros_import_symbols && self.unscoped_names.contains(symbol);
        self.imported_symbols.contains(symbol) || is_through_libc || is_through_macro
    }

    fn is_visible_to_live_code(&self, node: &Node) -> bool {
        let is_public_in_live_module = self.live[node.parent] && !node.is_private;
        is_public_in_live_module || self.modules_with_code.contains(&node.parent)
    }

    /// An `impl` block cannot apply while a type or trait in its header is dead.
    fn may_apply(&self, block: NodeId) -> bool {
        let block = &self.index[block];
        let Kind::Impl { header_paths, .. } = &block.kind else { return false };
        let mut names_live_node = false;
        let mut names_dead_opaque_item = false;
        for path in header_paths {
            let resolution = self.resolver.resolve(block.parent, path);
            if resolution.targets.is_empty() || resolution.may_be_external {
                continue;
            }
            let mut targets = resolution.targets.iter().map(|&target| &self.index[target]);
            if resolution.targets.iter().any(|&target| self.live[target]) {
                names_live_node = true;
            } else if resolution.has_no_known_target(self.index) {
                names_dead_opaque_item = true;
            } else if targets.all(|target| target.is_type_or_trait() || target.is_opaque()) {
                return false;
            }
        }
        // What an opaque item defines is only a guess, so a live name in the header outweighs it.
        names_live_node || !names_dead_opaque_item
    }

    /// Whether an opaque item with these names may hold an `impl` of a live type or trait.
    fn may_implement_for_live_type(&self, names: &BTreeSet<String>) -> bool {
        names.contains("impl")
            && self.live_nodes().any(|node| node.is_type_or_trait() && names.contains(&node.name))
    }

    /// An import is needed if a macro may use its name, or if it may bring a trait into scope.
    /// This also notes the libraries that have to be loaded to tell.
    fn is_implied_import(&mut self, import: &Node, path: &Path) -> bool {
        let macro_may_use_it = self.unscoped_names.contains(&import.name);
        let may_be_trait = path.last().is_some_and(|name| name.starts_with(char::is_uppercase));
        if !macro_may_use_it && !may_be_trait {
            return false;
        }
        let resolution = self.resolver.resolve(import.parent, path);
        if resolution.is_only_proc_macro() {
            return false;
        }
        if macro_may_use_it {
            return true;
        }
        // A library that is not loaded yet is an empty module.
        let mut unloaded = resolution.searched_modules.clone();
        unloaded.retain(|&module| self.index.is_empty_module(module));
        let is_external = unloaded.is_empty() && resolution.has_no_known_target(self.index);
        self.searched_modules.extend(unloaded);
        is_external || resolution.targets.iter().any(|&target| self.is_used_trait(target))
    }

    /// Whether a node is a trait, and live code has the name of one of its members.
    fn is_used_trait(&self, id: NodeId) -> bool {
        let Kind::Trait { member_names } = &self.index[id].kind else { return false };
        member_names.iter().any(|name| self.is_mentioned(name))
    }
}
