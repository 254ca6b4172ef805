//! What Cargo knows about the package: the binary, and every crate that it may use.

mod cargo_check;
mod edition_fixes;
mod environment;
mod licence;
mod options;
mod proc_macros;
mod select;

pub use cargo_check::BuildInfo;
pub use options::OptionFlags;
pub use select::find_manifest;

use crate::source::Sources;
use crate::toolchain::Toolchain;
use anyhow::{Context, Result};
use cargo_metadata::{DependencyKind, Edition, Metadata, PackageId, Target};
use options::Options;
use proc_macro2::{Ident, TokenStream};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// An index into `Package::crates`.
pub type CrateId = usize;
pub const BINARY: CrateId = 0;

pub struct Package {
    pub target_dir: PathBuf,
    pub toolchain: Toolchain,
    pub options: Options,
    /// The binary, and then the libraries by name.
    pub crates: Vec<Crate>,
}

impl Package {
    pub fn load(manifest: &Path, flags: &OptionFlags, sources: &mut Sources) -> Result<Self> {
        Self::ask_cargo(manifest, flags, sources).with_context(|| manifest.display().to_string())
    }

    fn ask_cargo(manifest: &Path, flags: &OptionFlags, sources: &mut Sources) -> Result<Self> {
        let toolchain = Toolchain::of(manifest.parent().unwrap_or(manifest))?;
        let workspace = toolchain.metadata(manifest, &["--no-deps".into()])?;
        let package = select::package(&workspace, manifest, flags.bin.as_deref())?;
        let options = Options::new(&package.metadata["bundler"], flags)?;
        let binary = select::binary(package, options.bin.as_deref())?;
        sources.watch_package(package);
        let checked = cargo_check::run(&toolchain, &workspace, package, binary, &options)?;

        let mut graph_flags = options.cargo_flags();
        // The filter keeps Cargo from fetching the dependencies of other systems.
        graph_flags.extend(["--filter-platform".into(), toolchain.host.clone()]);
        let graph = toolchain.metadata(package.manifest_path.as_ref(), &graph_flags)?;
        let crates = crates_with_dependencies(checked, &graph);
        Ok(Self { target_dir: workspace.target_directory.into(), toolchain, options, crates })
    }

    pub fn library_ids(&self) -> Range<CrateId> {
        BINARY + 1..self.crates.len()
    }

    /// The comment that has to go with a crate's code. The package's own library needs none.
    pub fn licence_notice(&self, id: CrateId) -> Result<String> {
        let package = &self.crates[id].package;
        if package.id == self.crates[BINARY].package.id {
            return Ok(String::new());
        }
        licence::notice(package)
    }
}

pub struct Crate {
    pub package: cargo_metadata::Package,
    pub target: Target,
    pub build: BuildInfo,
    /// The crates that it may use, by the names that its code has for them.
    pub dependencies: BTreeMap<String, CrateId>,
}

impl Crate {
    pub fn package_name(&self) -> &str {
        self.package.name.as_str()
    }

    /// The name that code has for this crate, unless a manifest renames it.
    pub fn name_in_code(&self) -> String {
        self.target.name.replace('-', "_")
    }

    pub fn edition(&self) -> Edition {
        self.target.edition
    }

    pub fn root_file(&self) -> &Path {
        self.target.src_path.as_ref()
    }

    pub fn dependency(&self, name: &Ident) -> Option<CrateId> {
        self.dependencies.get(&name.to_string()).copied()
    }

    /// Reads one of its files, with the fixes that an old edition needs.
    pub fn read_tokens(&self, path: &Path, sources: &mut Sources) -> Result<TokenStream> {
        sources.read_tokens(path, self.edition(), self.build.edition_fixes.of_file(path))
    }

    /// If it is a proc-macro crate, the names of its macros.
    pub fn proc_macro_names(&self, sources: &mut Sources) -> Result<Option<BTreeSet<String>>> {
        if !self.target.is_proc_macro() {
            return Ok(None);
        }
        Ok(Some(proc_macros::names(self.read_tokens(self.root_file(), sources)?)))
    }

    /// CodinGame's version of this crate, if it has one.
    pub fn codingame_version(&self) -> Option<&'static str> {
        if !self.package.source.as_ref()?.is_crates_io() {
            return None;
        }
        match self.package_name() {
            "chrono" => Some("0.4.41"),
            "itertools" => Some("0.14.0"),
            "libc" => Some("0.2.175"),
            "rand" => Some("0.9.2"),
            "regex" => Some("1.11.2"),
            "time" => Some("0.3.43"),
            _ => None,
        }
    }

    /// CodinGame's version of this crate, if its major or minor number is not the package's.
    pub fn incompatible_codingame_version(&self) -> Option<&'static str> {
        let ours = &self.package.version;
        let series = format!("{}.{}.", ours.major, ours.minor);
        self.codingame_version().filter(|theirs| !theirs.starts_with(&series))
    }
}

/// `checked` is in the order in which Cargo finished the crates, so the binary is last.
fn crates_with_dependencies(
    checked: Vec<cargo_check::CheckedCrate>,
    graph: &Metadata,
) -> Vec<Crate> {
    let mut crates = Vec::new();
    for cargo_check::CheckedCrate { package_id, target, build } in checked.into_iter().rev() {
        let package = graph[&package_id].clone();
        crates.push(Crate { package, target, build, dependencies: BTreeMap::new() });
    }
    // Cargo's order of the libraries varies from run to run, and a bundle must not.
    crates[BINARY + 1..]
        .sort_by_key(|krate| (krate.package_name().to_owned(), krate.package.version.clone()));
    for id in 0..crates.len() {
        crates[id].dependencies = dependencies_of(id, &crates, graph);
    }
    crates
}

fn dependencies_of(id: CrateId, crates: &[Crate], graph: &Metadata) -> BTreeMap<String, CrateId> {
    let package_id = &crates[id].package.id;
    let mut dependencies = BTreeMap::new();
    for edge in edges_from(package_id, graph) {
        let is_linked = edge.dep_kinds.iter().any(|usage| usage.kind == DependencyKind::Normal);
        let Some(library) = library_of(&edge.pkg, crates) else { continue };
        if is_linked {
            dependencies.insert(edge.name.clone(), library);
        }
    }
    if id == BINARY {
        if let Some(own_library) = library_of(package_id, crates) {
            dependencies.insert(crates[own_library].name_in_code(), own_library);
        }
    }
    dependencies
}

fn edges_from<'a>(package_id: &PackageId, graph: &'a Metadata) -> &'a [cargo_metadata::NodeDep] {
    let Some(resolved) = &graph.resolve else { return &[] };
    match resolved.nodes.iter().find(|node| node.id == *package_id) {
        Some(node) => &node.deps,
        None => &[],
    }
}

fn library_of(package_id: &PackageId, crates: &[Crate]) -> Option<CrateId> {
    crates.iter().position(|krate| krate.package.id == *package_id && !krate.target.is_bin())
}
