//! Dead code elimination by mark and sweep.
//!
//! It works on names, before anything is compiled, because the code that goes may need crates that
//! cannot be bundled. Where it cannot tell, the code stays.

mod index;
mod mark;
mod node;
mod paths;
mod proc_macros;
mod resolve;
mod symbols;

use crate::package::CrateId;
use index::Index;
use mark::Marks;
use node::{Kind, NodeId};
use proc_macros::ProcMacroCall;
use resolve::Resolver;
use std::collections::{BTreeMap, BTreeSet};
use syn::{Item, ItemMod, UseTree};

/// A crate that linking has made a module of the root.
pub struct Library {
    pub module: String,
    /// If it is a proc-macro crate, the names of its macros.
    pub proc_macros: Option<BTreeSet<String>>,
}

/// What the live code needs of the libraries.
#[derive(Default)]
pub struct Usage {
    /// The libraries whose contents matter to it. One that was not loaded yet has to be.
    pub reached_libraries: BTreeSet<CrateId>,
    /// The libraries of which some code is left.
    pub libraries_with_code: BTreeSet<CrateId>,
    pub proc_macro_call: Option<ProcMacroCall>,
}

pub fn prune(file: &mut syn::File, libraries: &BTreeMap<CrateId, Library>) -> Usage {
    let index = Index::of(file, libraries);
    let resolver = Resolver::new(&index);
    let marks = Marks::of(&index, &resolver);
    Sweeper { nodes: index.sweep_order.iter(), marks: &marks }.sweep_items(&mut file.items);

    let proc_macro_call = proc_macros::first_call(&index, &resolver, &marks);
    let mut usage = Usage { proc_macro_call, ..Usage::default() };
    for (&module, &library) in &index.libraries {
        let is_named = marks.is_live(module) && marks.is_mentioned(&index[module].name);
        if is_named || marks.searched_modules.contains(&module) {
            usage.reached_libraries.insert(library);
        }
        if marks.modules_with_code.contains(&module) {
            usage.libraries_with_code.insert(library);
        }
    }
    for node in marks.live_nodes() {
        if let Kind::MacroRules { exported_by: Some(library), .. } = node.kind {
            usage.libraries_with_code.insert(library);
        }
    }
    usage
}

/// Goes through the syntax tree in the same order as `Index` did, and so knows each item's node.
struct Sweeper<'a> {
    nodes: std::slice::Iter<'a, NodeId>,
    marks: &'a Marks<'a>,
}

impl Sweeper<'_> {
    fn next_is_live(&mut self) -> bool {
        self.nodes.next().is_some_and(|&id| self.marks.is_live(id))
    }

    fn sweep_items(&mut self, items: &mut Vec<Item>) {
        items.retain_mut(|item| self.sweep_item(item));
    }

    /// Removes the dead parts of an item. Returns whether the item stays.
    fn sweep_item(&mut self, item: &mut Item) -> bool {
        if let Item::Use(import) = item {
            return self.sweep_use_tree(&mut import.tree);
        }
        let stays = self.next_is_live();
        // The parts of a dead item are visited too, to keep in step with the nodes.
        match item {
            Item::Mod(ItemMod { content: Some((_, items)), .. }) => self.sweep_items(items),
            Item::Impl(block) if block.trait_.is_none() => {
                block.items.retain(|_member| self.next_is_live());
            }
            _ => {}
        }
        stays
    }

    /// Removes the dead leaves of a tree. Returns whether any leaf is left.
    fn sweep_use_tree(&mut self, tree: &mut UseTree) -> bool {
        match tree {
            UseTree::Path(path) => self.sweep_use_tree(&mut path.tree),
            UseTree::Group(group) => {
                for mut branch in std::mem::take(&mut group.items) {
                    if self.sweep_use_tree(&mut branch) {
                        group.items.push(branch);
                    }
                }
                !group.items.is_empty()
            }
            UseTree::Name(_) | UseTree::Rename(_) | UseTree::Glob(_) => self.next_is_live(),
        }
    }
}
