//! Finds the items that a path may mean.
//!
//! It ignores namespaces and shadowing, so it finds all that the compiler would, and at times more.

use super::index::{Id, Index, Kind, ROOT};
use crate::tokens::{before_separator, captures, ends_with_punct, is_punct, name_of};
use crate::tokens::{starts_with_separator, walk};
use proc_macro2::{TokenStream, TokenTree};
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
        let mut resolution = Resolution::default();
        resolution.targets = self.follow(scope, path, &mut Vec::new(), &mut resolution);
        resolution
    }

    /// `open` holds the imports that are being followed, so that a circle of them ends.
    fn follow(
        &self,
        scope: Id,
        path: &[String],
        open: &mut Vec<Id>,
        found: &mut Resolution,
    ) -> Vec<Id> {
        let mut current = vec![scope];
        for name in path {
            let mut next = Vec::new();
            for id in current {
                let node = &self.index.nodes[id];
                match (&node.kind, name.as_str()) {
                    (Kind::Module, "crate") => next.push(ROOT),
                    (Kind::Module, "self") => next.push(id),
                    (Kind::Module, "super") => next.push(node.scope),
                    (Kind::Module, _) => next.extend(self.look_up(id, name, open, found)),
                    // The rest of the path names a variant or a member.
                    _ => next.push(id),
                }
            }
            next.sort_unstable();
            next.dedup();
            current = next;
        }
        current
    }

    fn look_up(
        &self,
        module: Id,
        name: &str,
        open: &mut Vec<Id>,
        found: &mut Resolution,
    ) -> Vec<Id> {
        found.searched.push(module);
        let mut targets = Vec::new();
        for &scope in [module].iter().chain(self.globbed.get(&module).into_iter().flatten()) {
            for &id in self.index.names.get(&(scope, name.into())).into_iter().flatten() {
                let node = &self.index.nodes[id];
                if open.contains(&id) || node.is_private && !self.is_within(module, scope) {
                    continue;
                }
                let Kind::Import { path } = &node.kind else {
                    targets.push(id);
                    continue;
                };
                open.push(id);
                let imported = self.follow(scope, path, open, found);
                open.pop();
                found.through.push(id);
                found.may_be_external |=
                    imported.iter().all(|&it| matches!(self.index.nodes[it].kind, Kind::Opaque));
                targets.extend(imported);
            }
        }
        found.through.extend(&targets);
        targets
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
    walk(tokens, &mut |before, token, mut after| match token {
        TokenTree::Ident(first) if !continues_something(before) => {
            let mut path = vec![name_of(first)];
            while let [_, _, TokenTree::Ident(next), rest @ ..] = after {
                if !starts_with_separator(after) {
                    break;
                }
                path.push(name_of(next));
                after = rest;
            }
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

/// Whether a name after these tokens is a field, a method, or a later part of a path.
fn continues_something(before: &[TokenTree]) -> bool {
    let is_range = matches!(before, [.., first, _] if is_punct(first, '.'));
    ends_with_punct(before, '.') && !is_range || before_separator(before).is_some()
}
