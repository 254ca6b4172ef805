//! What Cargo knows about the package: the binary, and every crate that it may use.

mod choices;
mod compiled;
mod licence;
mod proc_macros;

pub use choices::Choices;
pub use compiled::Compiled;

use crate::source::Sources;
use crate::toolchain::Toolchain;
use anyhow::{anyhow, bail, Context, Result};
use cargo_metadata::{DependencyKind, Edition, Metadata, PackageId, Target};
use choices::Options;
use proc_macro2::TokenStream;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The crates that CodinGame has, with its versions.
pub const CODINGAME_CRATES: [(&str, &str); 6] = [
    ("chrono", "0.4.41"),
    ("itertools", "0.14.0"),
    ("libc", "0.2.175"),
    ("rand", "0.9.2"),
    ("regex", "1.11.2"),
    ("time", "0.3.43"),
];

/// An index into `Package::crates`.
pub type CrateId = usize;
pub const BINARY: CrateId = 0;

pub struct Package {
    pub target_dir: PathBuf,
    pub toolchain: Toolchain,
    pub options: Options,
    pub crates: Vec<Crate>,
}

pub struct Crate {
    pub package: cargo_metadata::Package,
    pub target: Target,
    pub compiled: Compiled,
    /// The crates that it may use, by the names that its code has for them.
    pub dependencies: BTreeMap<String, CrateId>,
}

impl Crate {
    pub fn edition(&self) -> Edition {
        self.target.edition
    }

    /// One of its files, with the edits that an old edition needs.
    pub fn tokens(&self, path: &Path, sources: &mut Sources) -> Result<TokenStream> {
        let fixes = path.canonicalize().ok().and_then(|path| self.compiled.fixes.get(&path));
        sources.tokens(path, self.edition(), fixes)
    }

    /// If it is a proc-macro crate, the names of its macros.
    pub fn proc_macro_names(&self, sources: &mut Sources) -> Result<Option<BTreeSet<String>>> {
        if !self.target.is_proc_macro() {
            return Ok(None);
        }
        let root_file = self.tokens(self.target.src_path.as_ref(), sources)?;
        Ok(Some(proc_macros::names(root_file)))
    }

    /// Whether CodinGame has this crate in another major or minor version.
    pub fn differs_from_codingame(&self) -> bool {
        let Some(theirs) = self.codingame_version() else { return false };
        let ours = &self.package.version;
        !theirs.starts_with(&format!("{}.{}.", ours.major, ours.minor))
    }

    /// CodinGame's version of this crate, if it has one.
    pub fn codingame_version(&self) -> Option<&'static str> {
        let is_published = self.package.source.as_ref().is_some_and(|source| source.is_crates_io());
        let known = CODINGAME_CRATES.iter().find(|(name, _)| *name == self.package.name.as_str());
        known.filter(|_| is_published).map(|(_, version)| *version)
    }
}

/// The manifest that `path` names, or else the nearest one in or above that folder.
pub fn find_manifest(path: &Path) -> Result<PathBuf> {
    let full = path.canonicalize().with_context(|| path.display().to_string())?;
    let mut candidates = full.ancestors().map(|folder| folder.join("Cargo.toml"));
    candidates
        .find(|manifest| manifest.is_file())
        .with_context(|| format!("there is no Cargo.toml in or above {}", full.display()))
}

impl Package {
    pub fn load(manifest: &Path, choices: &Choices, sources: &mut Sources) -> Result<Self> {
        Self::read(manifest, choices, sources).with_context(|| manifest.display().to_string())
    }

    fn read(manifest: &Path, choices: &Choices, sources: &mut Sources) -> Result<Self> {
        let toolchain = Toolchain::of(manifest.parent().unwrap_or(manifest))?;
        let workspace = toolchain.metadata(manifest, &["--no-deps".into()])?;
        let package = choose_package(&workspace, manifest, choices)?;
        let options = choices.over(&package.metadata["bundler"])?;
        let binary = choose_binary(package, options.bin.as_ref())?;
        sources.watch_package(package);

        let target_dir = PathBuf::from(&workspace.target_directory);
        let compiled = compiled::check(&toolchain, &workspace, package, binary, &options)?;
        // The filter keeps Cargo from fetching the dependencies of other systems.
        let flags =
            [options.cargo_flags(), vec!["--filter-platform".into(), toolchain.host.clone()]];
        let graph = toolchain.metadata(package.manifest_path.as_ref(), &flags.concat())?;
        let mut crates = Vec::new();
        for (id, target, compiled) in compiled {
            let package = graph[&id].clone();
            crates.push(Crate { package, target, compiled, dependencies: BTreeMap::new() });
        }
        // Cargo finishes the binary last.
        crates.reverse();
        // The order in which it finishes the others varies from run to run, and a bundle must not.
        crates[1..].sort_by_key(|library| {
            (library.package.name.to_string(), library.package.version.clone())
        });
        for id in 0..crates.len() {
            crates[id].dependencies = dependencies(&graph, &crates, id);
        }
        Ok(Self { target_dir, toolchain, options, crates })
    }

    /// The licence notice that has to go with a crate's code. The package's own code needs none.
    pub fn notice(&self, id: CrateId) -> Result<String> {
        let package = &self.crates[id].package;
        if package.id == self.crates[BINARY].package.id {
            return Ok(String::new());
        }
        licence::notice(package)
    }
}

fn dependencies(graph: &Metadata, crates: &[Crate], id: CrateId) -> BTreeMap<String, CrateId> {
    let library_of = |package: &PackageId| {
        crates.iter().position(|other| other.package.id == *package && !other.target.is_bin())
    };
    let package = &crates[id].package.id;
    let mut found = BTreeMap::new();
    let nodes = graph.resolve.iter().flat_map(|resolve| &resolve.nodes);
    for dependency in nodes.filter(|node| node.id == *package).flat_map(|node| &node.deps) {
        if dependency.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal) {
            found.extend(library_of(&dependency.pkg).map(|it| (dependency.name.clone(), it)));
        }
    }
    if let Some(library) = library_of(package).filter(|_| id == BINARY) {
        found.insert(crates[library].target.name.replace('-', "_"), library);
    }
    found
}

/// The manifest's own package. In a workspace's root that has none, the only one that can be meant.
fn choose_package<'a>(
    workspace: &'a Metadata,
    manifest: &Path,
    choices: &Choices,
) -> Result<&'a cargo_metadata::Package> {
    let mut candidates = Vec::new();
    for package in &workspace.packages {
        if Path::new(&package.manifest_path).canonicalize()? == manifest {
            return Ok(package);
        }
        if choose_binary(package, choices.bin.as_ref()).is_ok() {
            candidates.push(package);
        }
    }
    match candidates[..] {
        [only] => Ok(only),
        _ => bail!("this is a workspace; name the folder of one of its packages"),
    }
}

fn choose_binary<'a>(
    package: &'a cargo_metadata::Package,
    name: Option<&String>,
) -> Result<&'a Target> {
    let binaries: Vec<&Target> = package.targets.iter().filter(|target| target.is_bin()).collect();
    let chosen = match (name.or(package.default_run.as_ref()), &binaries[..]) {
        (_, []) => bail!("the package has no binary"),
        (None, [only]) => Some(only),
        (None, _) => binaries.iter().find(|binary| binary.src_path.ends_with("src/main.rs")),
        (Some(name), _) => binaries.iter().find(|binary| binary.name == *name),
    };
    let names: Vec<&str> = binaries.iter().map(|binary| binary.name.as_str()).collect();
    chosen.copied().ok_or_else(|| anyhow!("choose a binary with --bin: {}", names.join(", ")))
}
