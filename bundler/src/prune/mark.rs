//! Marks what `main` can reach, until nothing more is found.

use super::index::{Id, Index, Kind, Node, ROOT};
use super::resolve::{paths_in, Resolution, Resolver};
use crate::tokens::{called_macro, ends_with_punct, name_of, names_in, walk};
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

pub struct Marks<'a> {
    index: &'a Index,
    resolver: Resolver<'a>,
    pub live: Vec<bool>,
    /// The modules with live code in or below them. Another live module only passes names on.
    pub active: BTreeSet<Id>,
    /// Every name in live code. Methods are found by these, since that would otherwise take types.
    pub mentioned: BTreeSet<String>,
    /// The names that pass through the bundle's macros, which may use them in any module.
    loose: BTreeSet<String>,
    macros: BTreeSet<&'a str>,
    macro_crates: &'a BTreeSet<String>,
    /// The modules in which live code looks for a name, each with the first item that does.
    pub needed: BTreeMap<Id, Span>,
    /// The modules whose contents would decide whether an import is live.
    pub consulted: BTreeSet<Id>,
}

impl<'a> Marks<'a> {
    pub fn of(index: &'a Index, macro_crates: &'a BTreeSet<String>) -> Self {
        let rules = index.nodes.iter().filter(|node| matches!(node.kind, Kind::MacroRules));
        let mut marks = Self {
            index,
            resolver: Resolver::new(index),
            live: vec![false; index.nodes.len()],
            active: BTreeSet::from([ROOT]),
            mentioned: BTreeSet::new(),
            loose: BTreeSet::new(),
            macros: rules.map(|node| node.name.as_str()).collect(),
            macro_crates,
            needed: BTreeMap::new(),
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
                self.take(resolution, node, found);
            }
            kind => {
                if let Kind::Member { block } = kind {
                    found.push(*block);
                }
                self.mark_code(node, found);
            }
        }
    }

    fn mark_code(&mut self, node: &Node, found: &mut Vec<Id>) {
        let mut module = node.scope;
        while !matches!(node.kind, Kind::MacroRules) && self.active.insert(module) {
            module = self.index.nodes[module].scope;
        }
        let names = names_in(node.tokens.clone());
        // A module inside a function has no scope here, so its paths cannot be followed either.
        if matches!(node.kind, Kind::MacroRules) || names.contains("mod") {
            self.loose.extend(names.iter().cloned());
        }
        self.mentioned.extend(names);
        self.loosen_macro_arguments(node.tokens.clone());
        for path in paths_in(node.tokens.clone()) {
            let resolution = self.resolver.resolve(node.scope, &path);
            if self.is_namesake_of_macro(&path, &resolution, node) {
                continue;
            }
            // One name alone that means only a module is a variable that shares its name.
            let is_module = |&id: &Id| matches!(self.index.nodes[id].kind, Kind::Module);
            if path.len() > 1
                || resolution.may_be_external
                || !resolution.targets.iter().all(is_module)
            {
                self.take(resolution, node, found);
            }
        }
    }

    /// Whether a name could only mean a procedural macro, but is not used as one.
    fn is_namesake_of_macro(&self, path: &[String], resolution: &Resolution, user: &Node) -> bool {
        let is_macro_crate = |&id: &Id| self.macro_crates.contains(&self.index.nodes[id].name);
        let [name] = path else { return false };
        if !resolution.targets.is_empty() || !resolution.searched.iter().any(is_macro_crate) {
            return false;
        }
        let mut is_used = matches!(user.kind, Kind::MacroRules);
        walk(user.tokens.clone(), &mut |before, token, _| {
            let TokenTree::Group(group) = token else { return };
            is_used |= called_macro(before).is_some_and(|it| name_of(it) == *name);
            is_used |= ends_with_punct(before, '#') && names_in(group.stream()).contains(name);
        });
        !is_used
    }

    fn loosen_macro_arguments(&mut self, tokens: TokenStream) {
        walk(tokens, &mut |before, token, _| {
            let (Some(name), TokenTree::Group(arguments)) = (called_macro(before), token) else {
                return;
            };
            let (name, exported) = (name_of(name), format!("_{}", name_of(name)));
            if self.macros.iter().any(|own| *own == name || own.ends_with(&exported)) {
                self.loose.append(&mut names_in(arguments.stream()));
            }
        });
    }

    fn take(&mut self, resolution: Resolution, user: &Node, found: &mut Vec<Id>) {
        found.extend(resolution.through);
        for module in resolution.searched {
            self.needed.entry(module).or_insert(user.span);
        }
    }

    /// Whether a node is needed although no path leads to it.
    fn is_implied(&mut self, id: Id) -> bool {
        let node = &self.index.nodes[id];
        let is_active = self.active.contains(&node.scope);
        let is_in_reach = is_active || self.live[node.scope] && !node.is_private;
        match &node.kind {
            Kind::MacroRules => self.mentioned.contains(&node.name),
            Kind::Impl { is_inherent, .. } => !is_inherent && self.applies(id),
            Kind::Member { block } => {
                (node.name.is_empty() || self.mentioned.contains(&node.name))
                    && self.applies(*block)
            }
            Kind::Opaque => is_active || self.may_implement_for_live_code(id),
            _ if !is_in_reach || self.is_inner_import(id) => false,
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
        let names = self.index.expansion(id);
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
        let is_opaque = |&id: &Id| matches!(self.index.nodes[id].kind, Kind::Opaque);
        let is_empty = |module: &Id| !self.index.nodes.iter().any(|node| node.scope == *module);
        // An empty module is a crate that is not loaded yet, or a procedural macro.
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
