//! The whole package as one syntax tree, and as text within CodinGame's limit.

use crate::check::{Compiler, Failed};
use crate::expand::Loader;
use crate::package::Package;
use crate::source::Sources;
use crate::{library, minify, rename};
use anyhow::{bail, ensure, Result};
use quote::ToTokens;
use std::collections::BTreeSet;
use std::path::PathBuf;

pub const MAX_LENGTH: usize = 100_000;
const CODINGAME_CRATES: [&str; 6] = ["chrono", "itertools", "libc", "rand", "regex", "time"];
const LARGEST_SHOWN: usize = 5;

pub struct Bundle {
    syntax: syn::File,
    /// The dependencies that the code names.
    pub crates: BTreeSet<String>,
    lengths: Vec<(usize, PathBuf)>,
}

pub fn build(package: &Package, sources: &mut Sources) -> Result<Bundle> {
    let mut loader = Loader { package, sources, lengths: Vec::new(), crates: Vec::new() };
    let mut syntax = loader.load_root(&package.binary)?;
    if let Some((name, root)) = &package.library {
        if crate::paths::mentions(syntax.to_token_stream(), &quote::format_ident!("{name}")) {
            syntax = library::merge(syntax, name, loader.load_root(root)?)?;
        }
    }
    let mut crates = BTreeSet::new();
    for (name, file) in loader.crates {
        let (real_name, file) = (&package.dependencies[&name].name, file.display());
        if CODINGAME_CRATES.contains(&real_name.as_str()) {
            ensure!(
                name == *real_name,
                "{file}: CodinGame knows the crate `{name}` only as `{real_name}`"
            );
            crates.insert(name);
        } else if !has_module(&syntax.items, &name) {
            bail!(
                "{file}: CodinGame lacks the crate `{real_name}`; it has {}",
                CODINGAME_CRATES.join(", ")
            );
        }
    }
    Ok(Bundle { syntax, crates, lengths: loader.lengths })
}

/// A module may share its name with a dependency. Then the compiler has the last word.
fn has_module(items: &[syn::Item], name: &str) -> bool {
    items.iter().any(|item| match item {
        syn::Item::Mod(module) => {
            module.ident == name || module.content.iter().any(|(_, inner)| has_module(inner, name))
        }
        _ => false,
    })
}

/// As CodinGame counts: a character beyond the Basic Multilingual Plane is two.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

impl Bundle {
    /// The most readable text that fits, and what its form is called.
    pub fn render(&self, minify: bool, compiler: &Compiler) -> Result<(String, &'static str)> {
        let readable = (!minify).then(|| prettyplease::unparse(&self.syntax));
        if let Some(text) = readable.filter(|text| length(text) <= MAX_LENGTH) {
            return Ok((text, "readable"));
        }
        let text = minify::minify(self.syntax.to_token_stream());
        if length(&text) <= MAX_LENGTH {
            return Ok((text, "minified"));
        }
        // Faults of the package are reported with its own names.
        compiler.accepts(&text)?;
        let text = rename::shorten(&self.syntax, |text| compiler.errors(text))?;
        if length(&text) <= MAX_LENGTH {
            return Ok((text, "minified with short names"));
        }
        let mut lengths = self.lengths.clone();
        lengths.sort_by(|a, b| b.cmp(a));
        let largest = lengths
            .iter()
            .take(LARGEST_SHOWN)
            .map(|(length, file)| format!("\n{length:>9}  {}", file.display()));
        bail!(Failed(format!(
            "even minified, the bundle has {} characters, and the limit is {MAX_LENGTH}. The largest modules:{}",
            length(&text),
            largest.collect::<String>()
        )))
    }
}
