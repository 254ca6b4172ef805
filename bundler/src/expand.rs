//! Loads a crate's root file and puts every module file in its place.

use crate::cfg::{string_value, Condition, Config};
use crate::package::Package;
use crate::paths::starts_path;
use crate::source::{error_at, syntax_error, Sources};
use crate::strip::Strip;
use crate::tokens::{Preprocessor, MAX_NESTING};
use anyhow::{anyhow, bail, ensure, Result};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::path::{Path, PathBuf};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, Attribute, Item, ItemMod, Meta};

pub struct Loader<'a> {
    pub package: &'a Package,
    pub sources: &'a mut Sources,
    /// Each file's own length when minified.
    pub lengths: Vec<(usize, PathBuf)>,
    /// Each of the package's dependencies that a file names.
    pub crates: Vec<(String, PathBuf)>,
}

impl Loader<'_> {
    pub fn load_root(&mut self, file: &Path) -> Result<syn::File> {
        self.load(file, folder_of(file), 0)
    }

    /// `children` is the folder that holds the files of this file's modules.
    fn load(&mut self, file: &Path, children: PathBuf, nesting: usize) -> Result<syn::File> {
        ensure!(nesting < MAX_NESTING, "{}: modules contain each other", file.display());
        let tokens =
            Preprocessor { package: self.package, sources: self.sources, file, nesting: 0 }
                .read()?;
        let mut syntax: syn::File =
            syn::parse2(tokens).map_err(|error| syntax_error(file, &error))?;
        if !self.config().resolve(&mut syntax.attrs) {
            syntax.items.clear();
        }
        Strip(self.config()).visit_file_mut(&mut syntax);
        let tokens = syntax.to_token_stream();
        self.lengths
            .push((crate::bundle::length(&crate::minify::minify(tokens.clone())), file.into()));
        self.inspect(tokens, file)?;
        let mut modules =
            Modules { loader: self, file, paths: folder_of(file), children, nesting, error: None };
        modules.visit_file_mut(&mut syntax);
        modules.error.map_or(Ok(syntax), Err)
    }

    fn config(&self) -> Config<'_> {
        Config { features: &self.package.features }
    }

    /// Notes the crates that the code names, and reports an include that failed in code that stays.
    fn inspect(&mut self, tokens: TokenStream, file: &Path) -> Result<()> {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match (token, tokens.get(index + 2)) {
                (TokenTree::Group(group), _) => self.inspect(group.stream(), file)?,
                (TokenTree::Ident(name), Some(TokenTree::Group(arguments)))
                    if name == "compile_error" =>
                {
                    let message = syn::parse2::<syn::LitStr>(arguments.stream())
                        .map(|message| message.value());
                    if let Some(message) =
                        message.ok().filter(|message| message.starts_with(&*file.to_string_lossy()))
                    {
                        bail!(message);
                    }
                }
                (TokenTree::Ident(name), _)
                    if self.package.dependencies.contains_key(&name.to_string()) =>
                {
                    let is_path = starts_path(&tokens[..index], &tokens[index + 1..]);
                    self.crates.extend(is_path.then(|| (name.to_string(), file.into())));
                }
                _ => {}
            }
        }
        Ok(())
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
        let candidates = match &path {
            Some(path) => vec![self.paths.join(path)],
            None => vec![
                self.children.join(format!("{name}.rs")),
                self.children.join(&name).join("mod.rs"),
            ],
        };
        let found: Vec<&PathBuf> =
            candidates.iter().filter(|file| self.loader.sources.exists(file)).collect();
        let [file] = found[..] else {
            let list: Vec<String> =
                candidates.iter().map(|file| file.display().to_string()).collect();
            let cause = match found.is_empty() {
                true => anyhow!("module `{name}` has no file: looked for {}", list.join(" and ")),
                false => anyhow!("module `{name}` has two files: {}", list.join(" and ")),
            };
            return Err(error_at(self.file, module.ident.span(), cause));
        };
        let children = if path.is_some() { folder_of(file) } else { self.children.join(&name) };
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
