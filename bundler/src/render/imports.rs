//! Merges each module's `use` items into one tree, so that a shared path is written once.

use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use std::collections::BTreeMap;
use syn::{Item, UseTree};

/// Items with an attribute or a leading `::` stay as they are. With `globs`, several private imports
/// from one of the bundle's modules become `*`.
pub fn merge(items: &mut Vec<Item>, globs: bool) {
    let mut by_visibility = BTreeMap::<String, (syn::Visibility, Trie)>::new();
    items.retain_mut(|item| match item {
        Item::Use(import) if import.attrs.is_empty() && import.leading_colon.is_none() => {
            let key = import.vis.to_token_stream().to_string();
            let (_, trie) =
                by_visibility.entry(key).or_insert((import.vis.clone(), Trie::default()));
            trie.insert(&import.tree);
            false
        }
        Item::Mod(module) => {
            module.content.iter_mut().for_each(|(_, items)| merge(items, globs));
            true
        }
        _ => true,
    });
    for (visibility, mut trie) in by_visibility.into_values() {
        for (root, branch) in &mut trie.branches {
            if globs
                && matches!(visibility, syn::Visibility::Inherited)
                && (root == "crate" || root == "super")
            {
                branch.use_globs();
            }
        }
        let tree = trie.tokens();
        items.push(syn::parse_quote!(#visibility use #tree;));
    }
}

#[derive(Default)]
struct Trie {
    leaves: Vec<UseTree>,
    branches: BTreeMap<syn::Ident, Trie>,
}

impl Trie {
    fn insert(&mut self, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                self.branches.entry(path.ident.clone()).or_default().insert(&path.tree)
            }
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.insert(tree)),
            leaf => self.leaves.push(leaf.clone()),
        }
    }

    fn use_globs(&mut self) {
        let is_plain = |leaf: &UseTree| matches!(leaf, UseTree::Name(name) if name.ident != "self");
        if self.leaves.len() > 1 && self.leaves.iter().all(is_plain) {
            self.leaves = vec![syn::parse_quote!(*)];
        }
        self.branches.values_mut().for_each(Self::use_globs);
    }

    fn tokens(&self) -> TokenStream {
        let mut parts: Vec<_> = self.leaves.iter().map(ToTokens::to_token_stream).collect();
        for (name, branch) in &self.branches {
            let rest = branch.tokens();
            parts.push(quote!(#name::#rest));
        }
        // `self` is allowed only in braces.
        let has_self = self.leaves.iter().any(|leaf| match leaf {
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => ident == "self",
            _ => false,
        });
        match &parts[..] {
            [only] if !has_self => only.clone(),
            _ => quote!({ #(#parts),* }),
        }
    }
}
