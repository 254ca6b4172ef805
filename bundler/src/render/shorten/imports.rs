//! Merges each module's `use` items into one tree, so that a shared path is written once.

use super::Compression;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use std::collections::BTreeMap;
use syn::{parse_quote, Item, ItemUse, UseTree, Visibility};

/// Imports with an attribute or a leading `::` stay as they are. The others go to the module's end.
pub fn merge(items: &mut Vec<Item>, compression: Compression) {
    let mut by_visibility = BTreeMap::<String, MergedImports>::new();
    for mut item in std::mem::take(items) {
        match &mut item {
            Item::Use(ItemUse { attrs, leading_colon: None, vis, tree, .. })
                if attrs.is_empty() =>
            {
                let merged = by_visibility
                    .entry(vis.to_token_stream().to_string())
                    .or_insert(MergedImports { visibility: vis.clone(), trie: Trie::default() });
                merged.trie.insert(tree);
                continue;
            }
            Item::Mod(syn::ItemMod { content: Some((_, inner)), .. }) => merge(inner, compression),
            _ => {}
        }
        items.push(item);
    }
    for MergedImports { visibility, mut trie } in by_visibility.into_values() {
        // A public glob would pass on more names than the module did.
        if compression == Compression::Full && matches!(visibility, Visibility::Inherited) {
            trie.use_globs_for_own_modules();
        }
        let tree = trie.to_use_tree();
        items.push(parse_quote!(#visibility use #tree;));
    }
}

struct MergedImports {
    visibility: Visibility,
    trie: Trie,
}

/// A prefix tree of import paths.
#[derive(Default)]
struct Trie {
    /// The names, renamings and globs that end here.
    leaves: Vec<UseTree>,
    /// The longer paths, by their next name.
    branches: BTreeMap<syn::Ident, Trie>,
}

impl Trie {
    fn insert(&mut self, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                self.branches.entry(path.ident.clone()).or_default().insert(&path.tree);
            }
            UseTree::Group(group) => {
                for inner in &group.items {
                    self.insert(inner);
                }
            }
            leaf => self.leaves.push(leaf.clone()),
        }
    }

    fn use_globs_for_own_modules(&mut self) {
        for (first_name, branch) in &mut self.branches {
            if first_name == "crate" || first_name == "super" {
                branch.use_globs();
            }
        }
    }

    /// Replaces each list of several plain names with `*`.
    fn use_globs(&mut self) {
        let is_plain_name = |leaf: &UseTree| matches!(leaf, UseTree::Name(_)) && !is_self(leaf);
        if self.leaves.len() > 1 && self.leaves.iter().all(is_plain_name) {
            self.leaves = vec![parse_quote!(*)];
        }
        for branch in self.branches.values_mut() {
            branch.use_globs();
        }
    }

    fn to_use_tree(&self) -> TokenStream {
        let mut parts: Vec<_> = self.leaves.iter().map(ToTokens::to_token_stream).collect();
        for (name, branch) in &self.branches {
            let rest = branch.to_use_tree();
            parts.push(quote!(#name::#rest));
        }
        match &parts[..] {
            // `self` is allowed only in braces.
            [only] if !self.leaves.iter().any(is_self) => only.clone(),
            _ => quote!({ #(#parts),* }),
        }
    }
}

fn is_self(leaf: &UseTree) -> bool {
    match leaf {
        UseTree::Name(leaf) => leaf.ident == "self",
        UseTree::Rename(leaf) => leaf.ident == "self",
        _ => false,
    }
}
