//! Replaces each `mod name;` of one file with `mod name { … }`, by rustc's rules for finding files.

use super::cfg::{CfgAttr, Condition};
use super::{folder_of, Loader};
use crate::attributes::{assigned_text, has_attribute, is_named};
use crate::tokens::name_of;
use anyhow::Result;
use proc_macro2::TokenStream;
use std::path::{Path, PathBuf};
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, Item, ItemMod, Meta};

/// Where the files of a module's children lie.
#[derive(Clone)]
pub struct ModuleFolders {
    /// The folder for `mod name;`. For the file `shapes.rs` it is `shapes/`.
    by_name: PathBuf,
    /// The folder that `#[path]` is relative to. For the file `shapes.rs` it is the file's own.
    by_path: PathBuf,
}

impl ModuleFolders {
    pub fn beside(file: &Path) -> Self {
        Self::both(folder_of(file))
    }

    fn both(folder: PathBuf) -> Self {
        Self { by_name: folder.clone(), by_path: folder }
    }

    /// The two files that `mod name;` may mean.
    fn files_by_name(&self, name: &str) -> Vec<PathBuf> {
        vec![self.by_name.join(format!("{name}.rs")), self.by_name.join(name).join("mod.rs")]
    }
}

pub fn inline_modules(
    syntax: &mut syn::File,
    file: &Path,
    folders: ModuleFolders,
    depth: usize,
    loader: &mut Loader,
) -> Result<()> {
    let mut inliner = Inliner { loader, file, folders, depth, first_error: None };
    inliner.split_conditional_modules(&mut syntax.items);
    inliner.visit_file_mut(syntax);
    match inliner.first_error {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

struct Inliner<'a, 'b> {
    loader: &'a mut Loader<'b>,
    file: &'a Path,
    /// The folders of the module that is being visited.
    folders: ModuleFolders,
    depth: usize,
    /// A visitor cannot return an error.
    first_error: Option<anyhow::Error>,
}

/// The parts of `#[cfg_attr(condition, path = "…")]`, if the condition depends on the target.
struct ConditionalPath {
    condition: TokenStream,
    path: Meta,
}

impl VisitMut for Inliner<'_, '_> {
    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        let path = take_path(&mut module.attrs);
        if module.content.is_some() {
            self.visit_inline_module(module, path);
        } else if let Err(error) = self.inline_file(module, path) {
            self.first_error.get_or_insert(error);
        }
    }
}

impl Inliner<'_, '_> {
    /// A module that is written inline counts as a folder for the modules in it.
    fn visit_inline_module(&mut self, module: &mut ItemMod, path: Option<String>) {
        let folder = match path {
            Some(path) => self.folders.by_path.join(path),
            None => self.folders.by_name.join(name_of(&module.ident)),
        };
        let outer_folders = std::mem::replace(&mut self.folders, ModuleFolders::both(folder));
        if let Some((_, items)) = &mut module.content {
            self.split_conditional_modules(items);
        }
        visit_mut::visit_item_mod_mut(self, module);
        self.folders = outer_folders;
    }

    fn inline_file(&mut self, module: &mut ItemMod, path: Option<String>) -> Result<()> {
        let name = name_of(&module.ident);
        let folders = self.folders_around(module);
        let mut files = match &path {
            Some(path) => vec![folders.by_path.join(path)],
            None => folders.files_by_name(&name),
        };
        files.retain(|file| self.loader.sources.exists(file));

        let items = if let [file] = &files[..] {
            let mut inner_folders = ModuleFolders::beside(file);
            if path.is_none() {
                inner_folders.by_name = folders.by_name.join(&name);
            }
            let syntax = self.loader.load_file(file, inner_folders, self.depth + 1)?;
            module.attrs.extend(syntax.attrs);
            syntax.items
        } else {
            // Cargo has accepted the package, so this module is for another target.
            let message = format!("module `{name}` has no file");
            vec![parse_quote!(compile_error!(#message);)]
        };
        module.content = Some((Default::default(), items));
        module.semi = None;
        Ok(())
    }

    /// A module that came by `include!` has its file beside the included one.
    fn folders_around(&self, module: &ItemMod) -> ModuleFolders {
        match self.loader.sources.file_of(module.ident.span()) {
            Some(included) if included.path != self.file => ModuleFolders::beside(&included.path),
            _ => self.folders.clone(),
        }
    }

    fn split_conditional_modules(&self, items: &mut Vec<Item>) {
        for item in std::mem::take(items) {
            match item {
                Item::Mod(module) => items.extend(self.one_module_per_file(module)),
                other => items.push(other),
            }
        }
    }

    /// Turns `#[cfg_attr(unix, path = "a.rs")] mod m;` into a module under a `cfg` for each file.
    fn one_module_per_file(&self, mut module: ItemMod) -> Vec<Item> {
        let mut conditional_paths = Vec::new();
        for attribute in std::mem::take(&mut module.attrs) {
            match self.conditional_path(&attribute) {
                Some(conditional) => conditional_paths.push(conditional),
                None => module.attrs.push(attribute),
            }
        }
        if conditional_paths.is_empty() {
            return vec![module.into()];
        }

        let mut modules = Vec::new();
        for ConditionalPath { condition, path } in &conditional_paths {
            modules.push(parse_quote!(#[cfg(#condition)] #[#path] #module));
        }
        let usual_files = self.folders.files_by_name(&name_of(&module.ident));
        if has_attribute(&module.attrs, "path") || usual_files.iter().any(|file| file.is_file()) {
            let conditions = conditional_paths.iter().map(|conditional| &conditional.condition);
            modules.push(parse_quote!(#[cfg(not(any(#(#conditions),*)))] #module));
        }
        modules
    }

    fn conditional_path(&self, attribute: &Attribute) -> Option<ConditionalPath> {
        let CfgAttr { condition, attributes } = self.loader.cfg().parse_cfg_attr(attribute)?;
        let Condition::Open(condition) = condition else { return None };
        let path = attributes.into_iter().find(|inner| inner.path().is_ident("path"))?;
        Some(ConditionalPath { condition, path })
    }
}

/// Removes `#[path = "…"]`, and returns its text.
fn take_path(attributes: &mut Vec<Attribute>) -> Option<String> {
    let last = attributes.extract_if(.., |attribute| is_named(attribute, "path")).last()?;
    assigned_text(&last, "path")
}
