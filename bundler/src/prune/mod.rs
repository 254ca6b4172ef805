//! Dead code elimination by mark and sweep.
//!
//! It works on names, before anything is compiled, because the code that goes may need crates that
//! cannot be bundled. Where it cannot tell, the code stays.

mod index;
mod mark;
mod proc_macros;
mod resolve;
mod symbols;

use index::{Index, Kind, ROOT};
use mark::Marks;
use proc_macro2::Span;
use resolve::Resolver;
use std::collections::BTreeSet;
use syn::{Item, UseTree};

/// A crate that linking has made a module of the root.
pub struct Library {
    pub module: String,
    /// If it is a proc-macro crate, the names of its macros.
    pub proc_macros: Option<BTreeSet<String>>,
}

/// What the live code makes of the modules in the root, by their names.
#[derive(Default)]
pub struct Usage {
    /// Those that it looks into, or may need for a trait.
    pub reached: BTreeSet<String>,
    /// Those that still hold code.
    pub active: BTreeSet<String>,
    /// One whose procedural macro it calls, and where.
    pub proc_macro_call: Option<(String, Span)>,
}

pub fn prune(file: &mut syn::File, libraries: &[Library]) -> Usage {
    let index = Index::of(file, libraries);
    let resolver = Resolver::new(&index);
    let marks = Marks::of(&index, &resolver);
    sweep(&mut file.items, &mut index.order.iter().map(|&id| marks.live[id]));
    let mut usage = Usage::default();
    if let Some(call) = proc_macros::first_call(&index, &resolver, &marks) {
        usage.proc_macro_call = Some((index.nodes[call.library].name.clone(), call.span));
    }
    for (id, node) in index.nodes.iter().enumerate() {
        match &node.kind {
            Kind::Module if node.scope == ROOT => {
                let is_named = marks.live[id] && marks.mentioned.contains(&node.name);
                if is_named || marks.needed.contains(&id) || marks.consulted.contains(&id) {
                    usage.reached.insert(node.name.clone());
                }
                if marks.active.contains(&id) {
                    usage.active.insert(node.name.clone());
                }
            }
            Kind::MacroRules { library: Some(library), .. } if marks.live[id] => {
                usage.active.insert(library.clone());
            }
            _ => {}
        }
    }
    usage
}

/// `live` answers for each item in the order of `Index::order`.
fn sweep(items: &mut Vec<Item>, live: &mut dyn Iterator<Item = bool>) {
    items.retain_mut(|item| {
        if let Item::Use(import) = item {
            return sweep_imports(&mut import.tree, live);
        }
        let stays = live.next() == Some(true);
        match item {
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => sweep(items, live),
            Item::Impl(block) if block.trait_.is_none() => {
                block.items.retain(|_| live.next() == Some(true));
            }
            _ => {}
        }
        stays
    });
}

/// Returns whether anything is left of the tree.
fn sweep_imports(tree: &mut UseTree, live: &mut dyn Iterator<Item = bool>) -> bool {
    match tree {
        UseTree::Path(path) => sweep_imports(&mut path.tree, live),
        UseTree::Group(group) => {
            let mut trees: Vec<UseTree> = std::mem::take(&mut group.items).into_iter().collect();
            trees.retain_mut(|tree| sweep_imports(tree, live));
            group.items.extend(trees);
            !group.items.is_empty()
        }
        _ => live.next() == Some(true),
    }
}
