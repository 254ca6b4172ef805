//! The binary, and as much of its libraries as it can reach, as one syntax tree.

mod codingame;
mod pathless_imports;
mod warnings;

use crate::link::{self, module_name};
use crate::load::{load, LoadedCrates};
use crate::package::{CrateId, Package, BINARY};
use crate::prune::{prune, Usage};
use crate::source::Sources;
use anyhow::Result;
use pathless_imports::pathless_imports;
use std::collections::{BTreeMap, BTreeSet};

pub struct Bundle {
    pub syntax: syn::File,
    /// The licences of the crates in it, as comments.
    pub notices: String,
    /// Those of CodinGame's crates that it imports.
    pub codingame_crates: Vec<CrateId>,
    pub warnings: Vec<String>,
    /// The crates that it was made from, as they were before linking.
    pub loaded: LoadedCrates,
}

impl Bundle {
    pub fn build(package: &Package, sources: &mut Sources) -> Result<Self> {
        let mut loaded = LoadedCrates::new();
        let (syntax, usage) = link_and_prune(package, &mut loaded, sources)?;
        link::limits::refuse_changes_of_meaning(&loaded, sources)?;
        if let Some(call) = &usage.proc_macro_call {
            let cause = link::limits::proc_macro_message(&package.crates[call.library]);
            return Err(sources.error_at(call.span, &cause));
        }

        let mut notices = String::new();
        for &id in &usage.libraries_with_code {
            notices += &package.licence_notice(id)?;
        }
        let codingame_crates = codingame::imported_crates(package, &syntax);
        let mut warnings = warnings::about_self_description(&syntax, sources);
        for &id in &codingame_crates {
            warnings.extend(codingame::check_version(&package.crates[id], &syntax)?);
        }
        Ok(Self { syntax, notices, codingame_crates, warnings, loaded })
    }
}

/// Loads a library only once live code leads into it, so the others need not even be readable.
/// That library may lead into further ones, so this repeats until no more is needed.
fn link_and_prune(
    package: &Package,
    loaded: &mut LoadedCrates,
    sources: &mut Sources,
) -> Result<(syn::File, Usage)> {
    let mut libraries = BTreeMap::new();
    for id in package.library_ids() {
        let library = crate::prune::Library {
            module: module_name(package, id).to_string(),
            proc_macros: package.crates[id].proc_macro_names(sources)?,
        };
        libraries.insert(id, library);
    }

    load_all(BTreeSet::from([BINARY]), package, loaded, sources)?;
    loop {
        let mut syntax = link::link(package, loaded)?;
        let usage = prune(&mut syntax, &libraries);
        let loaded_before = loaded.len();
        load_all(usage.reached_libraries.clone(), package, loaded, sources)?;
        if loaded.len() == loaded_before {
            return Ok((syntax, usage));
        }
    }
}

/// Loads those of the wanted crates that can go into a bundle, and their pathless imports.
fn load_all(
    mut wanted: BTreeSet<CrateId>,
    package: &Package,
    loaded: &mut LoadedCrates,
    sources: &mut Sources,
) -> Result<()> {
    while let Some(id) = wanted.pop_first() {
        let krate = &package.crates[id];
        let can_be_inlined = krate.codingame_version().is_none() && !krate.target.is_proc_macro();
        if can_be_inlined && !loaded.contains_key(&id) {
            let syntax = load(krate, sources)?;
            wanted.extend(pathless_imports(krate, &syntax));
            loaded.insert(id, syntax);
        }
    }
    Ok(())
}
