//! Loads a crate's root file and puts every module file in its place.

mod cfg;
mod edition;
mod preprocess;
mod strip;

use crate::package::Crate;
use crate::source::Sources;
use anyhow::{bail, ensure, Result};
use cargo_metadata::Edition;
use cfg::{string_value, Condition, Config};
use preprocess::{Preprocessor, MAX_NESTING};
use proc_macro2::TokenStream;
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, Item, ItemMod, Meta};

/// A whole crate as one syntax tree, in edition 2021.
pub fn load(owner: &Crate, sources: &mut Sources) -> Result<syn::File> {
    if let Some(cause) = &owner.compiled.unfixable {
        bail!("{cause}: this is edition {}, and CodinGame compiles edition 2021", owner.edition());
    }
    let root = Path::new(&owner.target.src_path);
    let mut syntax = Loader { owner, sources }.load(root, folder_of(root), 0)?;
    if owner.edition() > Edition::E2021 {
        edition::lower(&mut syntax, sources)?;
    }
    Ok(syntax)
}

struct Loader<'a> {
    owner: &'a Crate,
    sources: &'a mut Sources,
}

impl Loader<'_> {
    /// `children` is the folder that holds the files of this file's modules.
    fn load(&mut self, file: &Path, children: PathBuf, nesting: usize) -> Result<syn::File> {
        ensure!(nesting < MAX_NESTING, "{}: modules contain each other", file.display());
        let tokens =
            Preprocessor { owner: self.owner, sources: self.sources, file, nesting: 0 }.read()?;
        let mut syntax: syn::File = syn::parse2(tokens).map_err(|error| {
            self.sources.error_at(error.span(), format!("syntax error: {error}"))
        })?;
        if !self.config().resolve(&mut syntax.attrs) {
            syntax.items.clear();
        }
        strip::strip(&mut syntax, self.config());
        let mut modules =
            Modules { loader: self, file, paths: folder_of(file), children, nesting, error: None };
        modules.visit_file_mut(&mut syntax);
        modules.error.map_or(Ok(syntax), Err)
    }

    fn config(&self) -> Config<'_> {
        Config(&self.owner.compiled)
    }
}

/// Fills in the `mod name;` items of one file.
struct Modules<'a, 'b> {
    loader: &'a mut Loader<'b>,
    file: &'a Path,
    /// What `#[path]` is relative to, and where modules without it lie.
    paths: PathBuf,
    children: PathBuf,
    nesting: usize,
    error: Option<anyhow::Error>,
}

impl Modules<'_, '_> {
    fn fill(&mut self, module: &mut ItemMod, path: Option<String>) -> Result<()> {
        let name = module.ident.unraw().to_string();
        // An included file has its modules beside itself.
        let (paths, children) = match self.loader.sources.origin(module.ident.span()) {
            Some(origin) if origin.path != self.file => {
                (folder_of(&origin.path), folder_of(&origin.path))
            }
            _ => (self.paths.clone(), self.children.clone()),
        };
        let candidates = match &path {
            Some(path) => vec![paths.join(path)],
            None => vec![children.join(format!("{name}.rs")), children.join(&name).join("mod.rs")],
        };
        let found: Vec<&PathBuf> =
            candidates.iter().filter(|file| self.loader.sources.exists(file)).collect();
        let [file] = found[..] else {
            // Cargo has passed the package, so this module is for another target.
            let message = format!("module `{name}` has no file");
            module.content =
                Some((Default::default(), vec![parse_quote!(compile_error!(#message);)]));
            module.semi = None;
            return Ok(());
        };
        let children = if path.is_some() { folder_of(file) } else { children.join(&name) };
        let syntax = self.loader.load(file, children, self.nesting + 1)?;
        module.attrs.extend(syntax.attrs);
        (module.content, module.semi) = (Some((Default::default(), syntax.items)), None);
        Ok(())
    }

    /// Turns `#[cfg_attr(unix, path = "a.rs")] mod m;` into a module for each file.
    fn split_by_target(&self, items: &mut Vec<Item>) {
        for item in std::mem::take(items) {
            let Item::Mod(mut module) = item else {
                items.push(item);
                continue;
            };
            let mut conditions = Vec::new();
            let paths: Vec<_> = module
                .attrs
                .iter()
                .filter_map(|attribute| self.conditional_path(attribute))
                .collect();
            module.attrs.retain(|attribute| self.conditional_path(attribute).is_none());
            for (condition, path) in paths {
                items.push(parse_quote!(#[cfg(#condition)] #[#path] #module));
                conditions.push(condition);
            }
            let name = module.ident.unraw();
            let has_default = [format!("{name}.rs"), format!("{name}/mod.rs")]
                .iter()
                .any(|file| self.children.join(file).is_file());
            if conditions.is_empty() {
                items.push(module.into());
            } else if has_default
                || module.attrs.iter().any(|attribute| attribute.path().is_ident("path"))
            {
                items.push(parse_quote!(#[cfg(not(any(#(#conditions),*)))] #module));
            }
        }
    }

    fn conditional_path(&self, attribute: &Attribute) -> Option<(TokenStream, Meta)> {
        let list =
            attribute.meta.require_list().ok().filter(|list| list.path.is_ident("cfg_attr"))?;
        let (Condition::Open(condition), metas) =
            self.loader.config().conditional(list.tokens.clone())?
        else {
            return None;
        };
        Some((condition, metas.into_iter().find(|meta| meta.path().is_ident("path"))?))
    }
}

impl VisitMut for Modules<'_, '_> {
    fn visit_file_mut(&mut self, file: &mut syn::File) {
        self.split_by_target(&mut file.items);
        visit_mut::visit_file_mut(self, file);
    }

    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        let path =
            module.attrs.extract_if(.., |attribute| attribute.path().is_ident("path")).last();
        let path = path
            .and_then(|attribute| string_value(&attribute.meta.require_name_value().ok()?.value));
        let Some((_, items)) = &mut module.content else {
            if let Err(error) = self.fill(module, path) {
                self.error.get_or_insert(error);
            }
            return;
        };
        let folder = path.map_or_else(
            || self.children.join(module.ident.unraw().to_string()),
            |path| self.paths.join(path),
        );
        let outer = (
            std::mem::replace(&mut self.paths, folder.clone()),
            std::mem::replace(&mut self.children, folder),
        );
        self.split_by_target(items);
        visit_mut::visit_item_mod_mut(self, module);
        (self.paths, self.children) = outer;
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new(".")).into()
}
