//! Finds the items that a path may mean.
//!
//! It ignores namespaces and shadowing, so it finds all that the compiler would, and at times more.

use super::index::{Id, Index, Kind, ROOT};
use crate::tokens::{before_separator, captures, ends_with_punct, is_punct, name_of};
use crate::tokens::{starts_with_separator, walk};
use proc_macro2::{Ident, TokenStream, TokenTree};
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Resolution {
    pub targets: Vec<Id>,
    /// The imports and modules on the way.
    pub through: Vec<Id>,
    /// The modules in which a name was sought.
    pub searched: Vec<Id>,
    /// Whether an import on the way leads out of the bundle.
    pub may_be_external: bool,
    /// If the path also names a procedural macro, the module that stands for that macro's crate.
    pub proc_macro_library: Option<Id>,
}

impl Resolution {
    /// Whether the path names a procedural macro and nothing else.
    pub fn is_only_proc_macro(&self) -> bool {
        self.proc_macro_library.is_some() && self.targets.is_empty() && !self.may_be_external
    }
}

pub struct Resolver<'a> {
    index: &'a Index,
    /// For each module, those whose names reach it through globs.
    globbed: HashMap<Id, BTreeSet<Id>>,
}

impl<'a> Resolver<'a> {
    pub fn new(index: &'a Index) -> Self {
        let mut resolver = Self { index, globbed: HashMap::new() };
        // A glob's own path may need other globs, so repeat until nothing is added.
        while resolver.follow_globs() {}
        resolver
    }

    fn follow_globs(&mut self) -> bool {
        let mut has_grown = false;
        for node in &self.index.nodes {
            let Kind::Glob { path } = &node.kind else { continue };
            for target in self.resolve(node.scope, path).targets {
                let mut reached = self.globbed.get(&target).cloned().unwrap_or_default();
                reached.insert(target);
                let known = self.globbed.entry(node.scope).or_default();
                has_grown |= !reached.is_subset(known);
                known.append(&mut reached);
            }
        }
        has_grown
    }

    pub fn resolve(&self, scope: Id, path: &[String]) -> Resolution {
        self.follow(scope, path, &mut Vec::new())
    }

    /// `open_imports` are those that are being followed, so that a cycle of imports ends.
    fn follow(&self, scope: Id, path: &[String], open_imports: &mut Vec<Id>) -> Resolution {
        let mut found = Resolution { targets: vec![scope], ..Resolution::default() };
        for name in path {
            // Only the last name of a path can be a macro's.
            found.proc_macro_library = None;
            for id in std::mem::take(&mut found.targets) {
                let node = &self.index.nodes[id];
                match (&node.kind, name.as_str()) {
                    (Kind::Module, "crate") => found.targets.push(ROOT),
                    (Kind::Module, "self") => found.targets.push(id),
                    (Kind::Module, "super") => found.targets.push(node.scope),
                    (Kind::Module, _) => self.look_up(id, name, open_imports, &mut found),
                    // The rest of the path names a variant or a member.
                    _ => found.targets.push(id),
                }
            }
            found.targets.sort_unstable();
            found.targets.dedup();
        }
        found
    }

    /// Adds to `found` what a name means in a module, by its own items or through its globs.
    fn look_up(&self, module: Id, name: &str, open_imports: &mut Vec<Id>, found: &mut Resolution) {
        found.searched.push(module);
        for &scope in [module].iter().chain(self.globbed.get(&module).into_iter().flatten()) {
            if let Some(macros) = self.index.proc_macros.get(&scope) {
                // A path into such a crate can only mean a macro, even one that is not listed.
                if scope == module || macros.contains(name) {
                    found.proc_macro_library = Some(scope);
                }
            }
            for &id in self.index.names.get(&(scope, name.into())).into_iter().flatten() {
                let node = &self.index.nodes[id];
                let is_hidden = node.is_private && !self.is_within(module, scope);
                if is_hidden || open_imports.contains(&id) {
                    continue;
                }
                if let Kind::Import { path } = &node.kind {
                    open_imports.push(id);
                    let imported = self.follow(scope, path, open_imports);
                    open_imports.pop();
                    self.add_import(id, imported, found);
                } else {
                    found.targets.push(id);
                    found.through.push(id);
                }
            }
        }
    }

    /// Adds to `found` an import, and what the import's own path leads to.
    fn add_import(&self, import: Id, imported: Resolution, found: &mut Resolution) {
        found.proc_macro_library = found.proc_macro_library.or(imported.proc_macro_library);
        if imported.is_only_proc_macro() {
            return;
        }
        let is_opaque = |&id: &Id| matches!(self.index.nodes[id].kind, Kind::Opaque);
        found.may_be_external |= imported.may_be_external || imported.targets.iter().all(is_opaque);
        found.through.extend(imported.through);
        found.through.push(import);
        found.searched.extend(imported.searched);
        found.targets.extend(imported.targets);
    }

    fn is_within(&self, mut module: Id, outer: Id) -> bool {
        while module != outer && module != ROOT {
            module = self.index.nodes[module].scope;
        }
        module == outer
    }
}

/// Everything among the tokens that may be a path.
pub fn paths_in(tokens: TokenStream) -> BTreeSet<Vec<String>> {
    let mut paths = BTreeSet::new();
    walk(tokens, &mut |before, token, after| match token {
        TokenTree::Ident(first) if starts_path(before) => {
            let (path, _) = split_path(first, after);
            paths.insert(path);
        }
        TokenTree::Literal(literal) => {
            paths
                .extend(captures(&literal.to_string()).concat().into_iter().map(|name| vec![name]));
        }
        _ => {}
    });
    paths
}

/// The path that starts with the name `first`, and the tokens after that path.
pub fn split_path<'a>(first: &Ident, mut rest: &'a [TokenTree]) -> (Vec<String>, &'a [TokenTree]) {
    let mut path = vec![name_of(first)];
    while starts_with_separator(rest) {
        let [_, _, TokenTree::Ident(next), after @ ..] = rest else { break };
        path.push(name_of(next));
        rest = after;
    }
    (path, rest)
}

/// Whether a name after these tokens is neither a field, a method, nor a later part of a path.
pub fn starts_path(before: &[TokenTree]) -> bool {
    let is_range = matches!(before, [.., first, _] if is_punct(first, '.'));
    let is_member = ends_with_punct(before, '.') && !is_range;
    !is_member && before_separator(before).is_none()
}
