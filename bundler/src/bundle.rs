//! The binary, and as much of its libraries as it can reach, as one syntax tree.

use crate::link::{limits, link, module_name};
use crate::load::load;
use crate::package::{Crate, CrateId, Package, BINARY};
use crate::prune::{prune, Library, Usage};
use crate::source::Sources;
use crate::tokens::{called_macro, is_punct, is_word, names_in, walk};
use anyhow::{ensure, Result};
use proc_macro2::TokenTree;
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};

/// These give a place in the code, which is another in the bundle.
const PLACE_MACROS: [&str; 4] = ["file", "line", "column", "module_path"];

/// The ways to seed one of rand's generators.
const SEEDING: [&str; 2] = ["seed_from_u64", "from_seed"];

pub struct Bundle {
    pub syntax: syn::File,
    /// The licences of the crates in it, as comments.
    pub notices: String,
    /// Those of CodinGame's crates that the code names.
    pub codingame_crates: Vec<CrateId>,
    pub warnings: Vec<String>,
    /// The crates that were read, as they were before linking.
    pub loaded: BTreeMap<CrateId, syn::File>,
}

pub fn build(package: &Package, sources: &mut Sources) -> Result<Bundle> {
    let mut loaded = BTreeMap::new();
    let (syntax, usage) = link_what_is_reached(package, &mut loaded, sources)?;
    limits::refuse_changes_of_meaning(&loaded, sources)?;
    let mut bundle = Bundle {
        loaded,
        notices: String::new(),
        codingame_crates: Vec::new(),
        warnings: place_warnings(&syntax, sources),
        syntax,
    };
    for (id, library) in package.crates.iter().enumerate().skip(1) {
        let module = module_name(package, id).to_string();
        let name = &library.package.name;
        if let Some((_, call)) = usage.proc_macro_call.as_ref().filter(|call| call.0 == module) {
            let cause = format!("`{name}` is a proc-macro crate, which cannot be bundled");
            return Err(sources.error_at(*call, cause));
        }
        if usage.active.contains(&module) {
            bundle.notices += &package.notice(id)?;
        }
        let Some(theirs) = library.codingame_version() else { continue };
        if is_named(package, &bundle.syntax, id) {
            bundle.codingame_crates.push(id);
            let ours = &library.package.version;
            if library.differs_from_codingame() {
                ensure!(
                    name.as_str() != "rand" || !seeds_a_generator(&bundle.syntax),
                    "the package seeds rand {ours}, but CodinGame has {theirs}, whose seeded numbers differ; depend on rand = \"{theirs}\""
                );
                bundle.warnings.push(format!(
                    "the package uses {name} {ours}, but CodinGame has {theirs}, which may behave otherwise"
                ));
            }
        }
    }
    Ok(bundle)
}

fn seeds_a_generator(syntax: &syn::File) -> bool {
    let names = names_in(syntax.to_token_stream());
    SEEDING.iter().any(|function| names.contains(*function))
}

/// Whether the live code of a crate that depends on this one names it.
fn is_named(package: &Package, syntax: &syn::File, id: CrateId) -> bool {
    let name = package.crates[id].package.name.as_str();
    syntax.items.iter().any(|item| {
        let is_its_module = |&user: &CrateId| matches!(item, syn::Item::Mod(it) if it.ident == module_name(package, user));
        let user = (1..package.crates.len()).find(is_its_module).unwrap_or(BINARY);
        let is_user = package.crates[user].dependencies.values().any(|&used| used == id);
        // Exported macros are moved out of their crates.
        (is_user || matches!(item, syn::Item::Macro(_))) && names_in(item.to_token_stream()).contains(name)
    })
}

/// Loads a library only once live code leads into it: the others need not even be readable.
fn link_what_is_reached(
    package: &Package,
    loaded: &mut BTreeMap<CrateId, syn::File>,
    sources: &mut Sources,
) -> Result<(syn::File, Usage)> {
    let mut libraries = Vec::new();
    for (id, library) in package.crates.iter().enumerate().skip(1) {
        let module = module_name(package, id).to_string();
        libraries.push(Library { module, proc_macros: library.proc_macro_names(sources)? });
    }
    let mut wanted = BTreeSet::from([BINARY]);
    loop {
        while let Some(id) = wanted.pop_first() {
            let syntax = load(&package.crates[id], sources)?;
            wanted.extend(macro_imports(&package.crates[id], &syntax));
            wanted.extend(imports_for_the_linker(&package.crates[id], &syntax));
            loaded.insert(id, syntax);
            wanted.retain(|id| can_be_inlined(&package.crates[*id]) && !loaded.contains_key(id));
        }
        let mut syntax = link(package, loaded)?;
        let usage = prune(&mut syntax, &libraries);
        for (id, library) in package.crates.iter().enumerate() {
            let module = module_name(package, id).to_string();
            let is_reached = usage.reached.contains(&module);
            if is_reached && can_be_inlined(library) && !loaded.contains_key(&id) {
                wanted.insert(id);
            }
        }
        if wanted.is_empty() {
            return Ok((syntax, usage));
        }
    }
}

fn can_be_inlined(library: &Crate) -> bool {
    library.codingame_version().is_none() && !library.target.is_proc_macro()
}

/// The crates whose macros come by `#[macro_use] extern crate`, with no path that leads to them.
fn macro_imports(user: &Crate, syntax: &syn::File) -> Vec<CrateId> {
    let mut found = Vec::new();
    for item in &syntax.items {
        let syn::Item::ExternCrate(import) = item else { continue };
        if import.attrs.iter().any(|attribute| attribute.path().is_ident("macro_use")) {
            found.extend(user.dependencies.get(&import.ident.to_string()));
        }
    }
    found
}

/// The crates that are named only by an import such as `use NAME as _;` or `extern crate NAME;`.
/// That is the way to get a crate's allocator or exported symbols.
fn imports_for_the_linker(user: &Crate, syntax: &syn::File) -> Vec<CrateId> {
    if user.dependencies.is_empty() {
        return Vec::new();
    }
    let mut imported = BTreeSet::new();
    let mut used = BTreeSet::new();
    walk(syntax.to_token_stream(), &mut |before, token, after| {
        let TokenTree::Ident(name) = token else { return };
        let Some(&id) = user.dependencies.get(&name.to_string()) else { return };
        let is_import = match (before, after) {
            (_, [keyword, alias, ..]) if is_word(keyword, "as") => is_word(alias, "_"),
            ([.., keyword], [end, ..]) if is_punct(end, ';') => {
                is_word(keyword, "use") || is_word(keyword, "crate")
            }
            _ => false,
        };
        if is_import {
            imported.insert(id);
        } else {
            used.insert(id);
        }
    });
    imported.difference(&used).copied().collect()
}

fn place_warnings(syntax: &syn::File, sources: &Sources) -> Vec<String> {
    let mut warnings = Vec::new();
    walk(syntax.to_token_stream(), &mut |before, token, _| {
        let call = called_macro(before).filter(|name| PLACE_MACROS.iter().any(|it| name == it));
        let what = match call {
            Some(name) if matches!(token, TokenTree::Group(it) if it.stream().is_empty()) => {
                format!("`{name}!`")
            }
            _ if is_word(token, "type_name") || is_word(token, "type_name_of_val") => {
                format!("`{token}`")
            }
            _ => return,
        };
        let place = sources.place(token.span());
        warnings.push(format!("{place}: {what} will tell of the bundle, not of this crate"));
    });
    warnings
}
