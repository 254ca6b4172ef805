//! Finds the items that a path may mean.
//!
//! It ignores namespaces and shadowing, so it finds all that the compiler would, and at times more.

use super::index::Index;
use super::node::{Kind, NodeId, ROOT};
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Resolution {
    /// The nodes that the whole path may mean.
    pub targets: Vec<NodeId>,
    /// The nodes that the path needs: its targets, and the imports and modules on the way.
    pub visited: Vec<NodeId>,
    /// The modules in which a name was sought.
    pub searched_modules: Vec<NodeId>,
    /// Whether an import on the way may lead out of the bundle.
    pub may_be_external: bool,
    /// If the path also names a procedural macro, the module that stands for that macro's crate.
    pub proc_macro_module: Option<NodeId>,
}

impl Resolution {
    /// Whether the path names a procedural macro and nothing else.
    pub fn is_only_proc_macro(&self) -> bool {
        self.proc_macro_module.is_some() && self.targets.is_empty() && !self.may_be_external
    }

    /// Whether the path leads to no item that is written out in the bundle.
    pub fn has_no_known_target(&self, index: &Index) -> bool {
        self.targets.iter().all(|&target| index[target].is_opaque())
    }
}

pub struct Resolver<'a> {
    index: &'a Index,
    /// For each module, the modules whose names reach it through one glob or a chain of them.
    glob_sources: HashMap<NodeId, BTreeSet<NodeId>>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index) -> Self {
        let mut resolver = Self { index, glob_sources: HashMap::new() };
        // A glob's own path may need other globs, so this repeats until nothing is added.
        while resolver.add_glob_sources() {}
        resolver
    }

    /// Returns whether any was added.
    fn add_glob_sources(&mut self) -> bool {
        let mut has_grown = false;
        for node in &self.index.nodes {
            let Kind::Glob { path } = &node.kind else { continue };
            for target in self.resolve(node.parent, path).targets {
                let mut sources = self.glob_sources.get(&target).cloned().unwrap_or_default();
                sources.insert(target);
                let known = self.glob_sources.entry(node.parent).or_default();
                has_grown |= !sources.is_subset(known);
                known.extend(sources);
            }
        }
        has_grown
    }

    /// Resolves a path that is written in `module`.
    pub fn resolve(&self, module: NodeId, path: &[String]) -> Resolution {
        self.follow(module, path, &mut Vec::new())
    }

    /// `open_imports` are those that are being followed, so that a cycle of imports ends.
    fn follow(
        &self,
        module: NodeId,
        path: &[String],
        open_imports: &mut Vec<NodeId>,
    ) -> Resolution {
        let mut found = Resolution { targets: vec![module], ..Resolution::default() };
        for name in path {
            // Only the last name of a path can be a macro's.
            found.proc_macro_module = None;
            for id in std::mem::take(&mut found.targets) {
                let node = &self.index[id];
                match name.as_str() {
                    // The rest of the path names a variant or a member of this node.
                    _ if !node.is_module() => found.targets.push(id),
                    "crate" => found.targets.push(ROOT),
                    "self" => found.targets.push(id),
                    "super" => found.targets.push(node.parent),
                    _ => self.look_up(id, name, open_imports, &mut found),
                }
            }
            found.targets.sort_unstable();
            found.targets.dedup();
        }
        found
    }

    /// Adds to `found` what a name means in a module, by its own items or through its globs.
    fn look_up(
        &self,
        module: NodeId,
        name: &str,
        open_imports: &mut Vec<NodeId>,
        found: &mut Resolution,
    ) {
        found.searched_modules.push(module);
        let glob_sources = self.glob_sources.get(&module).into_iter().flatten().copied();
        for source in std::iter::once(module).chain(glob_sources) {
            if let Some(macros) = self.index.proc_macros.get(&source) {
                // A path straight into such a crate can only mean a macro, even an unlisted one.
                if source == module || macros.contains(name) {
                    found.proc_macro_module = Some(source);
                }
            }
            for &id in self.index.declared_in(source, name) {
                let is_hidden = self.index[id].is_private && !self.is_within(module, source);
                if !is_hidden && !open_imports.contains(&id) {
                    self.add_declaration(id, open_imports, found);
                }
            }
        }
    }

    /// Adds a node to `found`. For an import, it also adds what the import's own path leads to.
    fn add_declaration(&self, id: NodeId, open_imports: &mut Vec<NodeId>, found: &mut Resolution) {
        let node = &self.index[id];
        let Kind::Import { path } = &node.kind else {
            found.targets.push(id);
            found.visited.push(id);
            return;
        };
        open_imports.push(id);
        let imported = self.follow(node.parent, path, open_imports);
        open_imports.pop();

        found.proc_macro_module = found.proc_macro_module.or(imported.proc_macro_module);
        // No bundle can keep such an import. It only tells which macro a call would mean.
        if imported.is_only_proc_macro() {
            return;
        }
        found.may_be_external |=
            imported.may_be_external || imported.has_no_known_target(self.index);
        found.visited.extend(imported.visited);
        found.visited.push(id);
        found.searched_modules.extend(imported.searched_modules);
        found.targets.extend(imported.targets);
    }

    fn is_within(&self, mut module: NodeId, outer: NodeId) -> bool {
        while module != outer && module != ROOT {
            module = self.index[module].parent;
        }
        module == outer
    }
}
