//! Loads a crate as one syntax tree in edition 2021, with no reference left to any file.

mod cfg;
mod edition;
mod modules;
mod preprocess;
mod strip;

use crate::package::{Crate, CrateId};
use crate::source::Sources;
use anyhow::{bail, ensure, Result};
use cargo_metadata::Edition;
use cfg::{CfgEvaluator, Presence};
use modules::ModuleFolders;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use syn::visit_mut::VisitMut;

/// Modules or included files that are nested deeper than this must contain each other.
const MAX_DEPTH: usize = 64;

pub type LoadedCrates = BTreeMap<CrateId, syn::File>;

pub fn load(krate: &Crate, sources: &mut Sources) -> Result<syn::File> {
    let edition = krate.edition();
    if let Some(cause) = &krate.build.edition_fixes.unfixable {
        bail!("{cause}: this is edition {edition}, and CodinGame compiles edition 2021");
    }
    let root = krate.root_file();
    let mut syntax = Loader { krate, sources }.load_file(root, ModuleFolders::beside(root), 0)?;
    if edition > Edition::E2021 {
        edition::rewrite_as_2021(&mut syntax, sources)?;
    }
    Ok(syntax)
}

struct Loader<'a> {
    krate: &'a Crate,
    sources: &'a mut Sources,
}

impl<'a> Loader<'a> {
    /// One file with its modules in it. `depth` is the number of files that contain it.
    fn load_file(
        &mut self,
        file: &Path,
        folders: ModuleFolders,
        depth: usize,
    ) -> Result<syn::File> {
        ensure!(depth < MAX_DEPTH, "{}: modules contain each other", file.display());
        let preprocessed = preprocess::read(file, self.krate, self.sources)?;
        let mut syntax: syn::File = syn::parse2(preprocessed.tokens).map_err(|error| {
            self.sources.error_at(error.span(), &format!("syntax error: {error}"))
        })?;
        if self.cfg().resolve_attributes(&mut syntax.attrs) == Presence::Removed {
            syntax.items.clear();
        }
        strip::strip(&mut syntax, self.cfg(), preprocessed.has_false_cfg);
        CompleteFloats.visit_file_mut(&mut syntax);
        modules::inline_modules(&mut syntax, file, folders, depth, self)?;
        Ok(syntax)
    }

    fn cfg(&self) -> CfgEvaluator<'a> {
        CfgEvaluator::of(self.krate)
    }
}

/// Writes `1.` as `1.0`, since the formatter would run it into a following `..`.
struct CompleteFloats;

impl VisitMut for CompleteFloats {
    fn visit_lit_float_mut(&mut self, literal: &mut syn::LitFloat) {
        if literal.to_string().ends_with('.') {
            *literal = syn::LitFloat::new(&format!("{literal}0"), literal.span());
        }
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new(".")).into()
}
