//! Dead code elimination by mark and sweep.
//!
//! It works on names, before anything is compiled, because the code that goes may need crates that
//! cannot be bundled. Where it cannot tell, the code stays.

mod index;
mod mark;
mod resolve;

use index::{Index, Kind, ROOT};
use mark::Marks;
use proc_macro2::Span;
use std::collections::{BTreeMap, BTreeSet};
use syn::{Item, UseTree};

/// What the live code makes of the modules in the root, by their names.
pub struct Usage {
    /// Those that it looks into, each with a place that does.
    pub needed: BTreeMap<String, Span>,
    /// Those that it may need for a trait.
    pub consulted: BTreeSet<String>,
    /// Those that still hold code.
    pub active: BTreeSet<String>,
}

/// `macro_crates` names the modules that stand for procedural macros.
pub fn prune(file: &mut syn::File, macro_crates: &BTreeSet<String>) -> Usage {
    let index = Index::of(file);
    let marks = Marks::of(&index, macro_crates);
    sweep(&mut file.items, &mut index.order.iter().map(|&id| marks.live[id]));
    let mut usage =
        Usage { needed: BTreeMap::new(), consulted: BTreeSet::new(), active: BTreeSet::new() };
    for (id, node) in index.nodes.iter().enumerate() {
        if node.scope == ROOT && matches!(node.kind, Kind::Module) {
            let name = || node.name.clone();
            let loose =
                (marks.live[id] && marks.mentioned.contains(&node.name)).then_some(node.span);
            usage.needed.extend(marks.needed.get(&id).map(|&span| (name(), span)));
            usage.consulted.extend((loose.is_some() || marks.consulted.contains(&id)).then(name));
            usage
                .active
                .extend((marks.active.contains(&id) || has_macros(&index, &marks, id)).then(name));
        }
    }
    usage
}

fn has_macros(index: &Index, marks: &Marks, library: index::Id) -> bool {
    let prefix = format!("{}_", index.nodes[library].name);
    let mut nodes = index.nodes.iter().zip(&marks.live);
    nodes.any(|(node, &live)| {
        live && matches!(node.kind, Kind::MacroRules) && node.name.starts_with(&prefix)
    })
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
