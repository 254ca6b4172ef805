//! Marks what `main` can reach, until nothing more is found.

use super::index::{Id, Index, Kind, Node, ROOT};
use super::resolve::{paths_in, Resolution, Resolver};
use crate::tokens::{called_macro, name_of, names_in, walk};
use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeSet;

pub struct Marks<'a> {
    index: &'a Index,
    resolver: &'a Resolver<'a>,
    pub live: Vec<bool>,
    /// The modules with live code in or below them. Another live module only passes names on.
    pub active: BTreeSet<Id>,
    /// Every name in live code. Methods are found by these, since that would otherwise take types.
    pub mentioned: BTreeSet<String>,
    /// The names that pass through the bundle's macros, which may use them in any module.
    loose: BTreeSet<String>,
    macros: BTreeSet<&'a str>,
    /// The symbols that live code asks of the linker.
    imported_symbols: BTreeSet<&'a str>,
    /// Whether a live macro makes an `extern` block of its arguments.
    macros_import_symbols: bool,
    /// The modules in which live code looks for a name.
    pub needed: BTreeSet<Id>,
    /// The modules whose contents would decide whether an import is live.
    pub consulted: BTreeSet<Id>,
}

impl<'a> Marks<'a> {
    pub fn of(index: &'a Index, resolver: &'a Resolver) -> Self {
        let mut macros = BTreeSet::new();
        for node in &index.nodes {
            if let Kind::MacroRules { called_as, .. } = &node.kind {
                macros.extend([node.name.as_str(), called_as]);
            }
        }
        let mut marks = Self {
            index,
            resolver,
            live: vec![false; index.nodes.len()],
            active: BTreeSet::from([ROOT]),
            mentioned: BTreeSet::new(),
            loose: BTreeSet::new(),
            macros,
            imported_symbols: BTreeSet::new(),
            macros_import_symbols: false,
            needed: BTreeSet::new(),
            consulted: BTreeSet::new(),
        };
        let mut found = index.roots.clone();
        while !found.is_empty() {
            while let Some(id) = found.pop() {
                marks.mark(id, &mut found);
            }
            found.extend(
                (0..index.nodes.len()).filter(|&id| !marks.live[id] && marks.is_implied(id)),
            );
        }
        marks
    }

    /// Makes a node live, and adds what it names to `found`.
    fn mark(&mut self, id: Id, found: &mut Vec<Id>) {
        if std::mem::replace(&mut self.live[id], true) {
            return;
        }
        let node = &self.index.nodes[id];
        found.push(node.scope);
        found.extend(&node.inner_imports);
        match &node.kind {
            Kind::Module => {}
            Kind::Import { path } | Kind::Glob { path } => {
                self.mentioned.extend(path.iter().cloned());
                let resolution = self.resolver.resolve(node.scope, path);
                if matches!(node.kind, Kind::Glob { .. }) {
                    self.consulted.extend(&resolution.targets);
                }
                self.take(resolution, found);
            }
            kind => {
                if let Kind::Member { block } = kind {
                    found.push(*block);
                }
                self.mark_code(node, found);
            }
        }
    }

    fn mark_code(&mut self, node: &'a Node, found: &mut Vec<Id>) {
        let mut module = node.scope;
        while !matches!(node.kind, Kind::MacroRules { .. }) && self.active.insert(module) {
            module = self.index.nodes[module].scope;
        }
        let names = names_in(node.tokens.clone());
        // A module inside a function has no scope here, so its paths cannot be followed either.
        if matches!(node.kind, Kind::MacroRules { .. }) || names.contains("mod") {
            self.loose.extend(names.iter().cloned());
        }
        self.mentioned.extend(names);
        self.imported_symbols.extend(node.symbols.imported.iter().map(String::as_str));
        self.macros_import_symbols |= node.symbols.imports_an_argument;
        self.loosen_macro_arguments(node.tokens.clone());
        for path in paths_in(node.tokens.clone()) {
            let resolution = self.resolver.resolve(node.scope, &path);
            // One name alone that means only a module is a variable that shares its name.
            let is_module = |&id: &Id| matches!(self.index.nodes[id].kind, Kind::Module);
            if path.len() > 1
                || resolution.may_be_external
                || !resolution.targets.iter().all(is_module)
            {
                self.take(resolution, found);
            }
        }
    }

    fn loosen_macro_arguments(&mut self, tokens: TokenStream) {
        walk(tokens, &mut |before, token, _| {
            let (Some(name), TokenTree::Group(arguments)) = (called_macro(before), token) else {
                return;
            };
            if self.macros.contains(name_of(name).as_str()) {
                self.loose.append(&mut names_in(arguments.stream()));
            }
        });
    }

    fn take(&mut self, resolution: Resolution, found: &mut Vec<Id>) {
        found.extend(resolution.through);
        self.needed.extend(resolution.searched);
    }

    /// Whether live code may ask the linker for this symbol.
    fn is_imported(&self, symbol: &str) -> bool {
        // The libc crate is not in the bundle, but is one large `extern` block.
        let is_through_libc = self.mentioned.contains("libc") && self.mentioned.contains(symbol);
        let is_through_macro = self.macros_import_symbols && self.loose.contains(symbol);
        self.imported_symbols.contains(symbol) || is_through_libc || is_through_macro
    }

    /// Whether a node is needed although no path leads to it.
    fn is_implied(&mut self, id: Id) -> bool {
        let node = &self.index.nodes[id];
        let is_active = self.active.contains(&node.scope);
        let is_in_reach = is_active || self.live[node.scope] && !node.is_private;
        match &node.kind {
            Kind::MacroRules { .. } => self.mentioned.contains(&node.name),
            _ if node.symbols.exported.iter().any(|symbol| self.is_imported(symbol)) => true,
            Kind::Impl { is_inherent, .. } => !is_inherent && self.applies(id),
            Kind::Member { block } => {
                (node.name.is_empty() || self.mentioned.contains(&node.name))
                    && self.applies(*block)
            }
            Kind::Opaque => is_active || self.may_implement_for_live_code(id),
            _ if !is_in_reach || self.is_inner_import(id) => false,
            Kind::Import { path } if self.loose.contains(&node.name) => {
                !self.resolver.resolve(node.scope, path).is_only_proc_macro()
            }
            _ if self.loose.contains(&node.name) => true,
            Kind::Glob { .. } => true,
            Kind::Import { path } => self.may_import_a_used_trait(node.scope, path),
            _ => self.is_used_trait(id),
        }
    }

    fn is_inner_import(&self, id: Id) -> bool {
        self.index.order.binary_search(&id).is_err()
    }

    /// An `impl` block cannot apply while one of the bundle's types or traits in its header is dead.
    fn applies(&self, block: Id) -> bool {
        let node = &self.index.nodes[block];
        let Kind::Impl { header, parameters, .. } = &node.kind else { return false };
        let mut has_live_name = false;
        let mut has_dead_macro = false;
        for path in paths_in(header.clone()).iter().filter(|path| !parameters.contains(&path[0])) {
            let Resolution { targets, may_be_external, .. } =
                self.resolver.resolve(node.scope, path);
            let all = |test: fn(&Kind) -> bool| {
                targets.iter().all(|&id| test(&self.index.nodes[id].kind))
            };
            if targets.is_empty() || may_be_external {
                continue;
            } else if targets.iter().any(|&id| self.live[id]) {
                has_live_name = true;
            } else if all(|kind| matches!(kind, Kind::Opaque)) {
                has_dead_macro = true;
            } else if all(|kind| matches!(kind, Kind::Type | Kind::Trait { .. } | Kind::Opaque)) {
                return false;
            }
        }
        has_live_name || !has_dead_macro
    }

    fn may_implement_for_live_code(&self, id: Id) -> bool {
        let names = &self.index.nodes[id].expanded_names;
        let is_named = |(other, node): (Id, &Node)| {
            self.live[other]
                && matches!(node.kind, Kind::Type | Kind::Trait { .. })
                && names.contains(&node.name)
        };
        names.contains("impl") && self.index.nodes.iter().enumerate().any(is_named)
    }

    fn may_import_a_used_trait(&mut self, scope: Id, path: &[String]) -> bool {
        if !path.last().is_some_and(|name| name.starts_with(char::is_uppercase)) {
            return false;
        }
        let resolution = self.resolver.resolve(scope, path);
        if resolution.is_only_proc_macro() {
            return false;
        }
        let is_opaque = |&id: &Id| matches!(self.index.nodes[id].kind, Kind::Opaque);
        let is_empty = |module: &Id| !self.index.nodes.iter().any(|node| node.scope == *module);
        // An empty module is a crate that is not loaded yet.
        let unloaded: Vec<Id> = resolution.searched.iter().copied().filter(is_empty).collect();
        let is_external = unloaded.is_empty() && resolution.targets.iter().all(is_opaque);
        self.consulted.extend(unloaded);
        is_external || resolution.targets.iter().any(|&id| self.is_used_trait(id))
    }

    fn is_used_trait(&self, id: Id) -> bool {
        matches!(&self.index.nodes[id].kind, Kind::Trait { members }
            if members.iter().any(|member| self.mentioned.contains(member)))
    }
}
