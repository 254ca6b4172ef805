//! The crates that CodinGame has. A bundle imports them, and holds no copy.

use crate::link::module_name;
use crate::package::{Crate, CrateId, Package, BINARY};
use crate::tokens::names_in;
use anyhow::{bail, Result};
use quote::ToTokens;
use syn::Item;

/// The ways to seed one of rand's generators.
const SEEDING_FUNCTIONS: [&str; 2] = ["seed_from_u64", "from_seed"];

/// Those of CodinGame's crates that the bundle names.
pub fn imported_crates(package: &Package, bundle: &syn::File) -> Vec<CrateId> {
    let mut imported = Vec::new();
    for id in package.library_ids() {
        let is_codingames = package.crates[id].codingame_version().is_some();
        if is_codingames && bundle.items.iter().any(|item| names_crate(item, id, package)) {
            imported.push(id);
        }
    }
    imported
}

/// Whether an item of the bundle's root has a crate's name, and comes from code that depends on it.
fn names_crate(item: &Item, id: CrateId, package: &Package) -> bool {
    let owner = &package.crates[owner_of(item, package)];
    let is_dependency = owner.dependencies.values().any(|&dependency| dependency == id);
    // A macro in the root may be called from any crate.
    let may_use_crate = is_dependency || matches!(item, Item::Macro(_));
    may_use_crate && names_in(item.to_token_stream()).contains(package.crates[id].package_name())
}

/// The crate that an item of the bundle's root comes from.
fn owner_of(item: &Item, package: &Package) -> CrateId {
    let Item::Mod(module) = item else { return BINARY };
    package.library_ids().find(|&id| module.ident == module_name(package, id)).unwrap_or(BINARY)
}

/// Returns a warning if CodinGame has another version of the crate. Seeding another version of rand
/// is an error, because the program would certainly get other numbers.
pub fn check_version(library: &Crate, bundle: &syn::File) -> Result<Option<String>> {
    let Some(theirs) = library.incompatible_codingame_version() else { return Ok(None) };
    let name = library.package_name();
    let ours = &library.package.version;
    if name == "rand" && seeds_a_generator(bundle) {
        bail!(
            "the package seeds rand {ours}, but CodinGame has {theirs}, whose seeded numbers \
             differ; depend on rand = \"{theirs}\""
        );
    }
    Ok(Some(format!(
        "the package uses {name} {ours}, but CodinGame has {theirs}, which may behave otherwise"
    )))
}

fn seeds_a_generator(bundle: &syn::File) -> bool {
    let names = names_in(bundle.to_token_stream());
    SEEDING_FUNCTIONS.iter().any(|function| names.contains(*function))
}
