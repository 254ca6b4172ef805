//! What Cargo knows about the package: its targets, features and dependencies.

use anyhow::{anyhow, bail, ensure, Context, Result};
use cargo_metadata::{Dependency, DependencyKind, MetadataCommand, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Each of these can also be set under `[package.metadata.bundler]`.
#[derive(clap::Args)]
pub struct Choices {
    /// The binary to bundle, if there are several
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// Features to turn on, between commas
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    features: Option<Vec<String>>,
    /// Turn the default features off
    #[arg(long)]
    no_default_features: bool,
}

pub struct Package {
    pub target_dir: PathBuf,
    pub binary: PathBuf,
    /// The library's name and root file.
    pub library: Option<(String, PathBuf)>,
    pub features: BTreeSet<String>,
    /// By the name that the code uses.
    pub dependencies: BTreeMap<String, Dependency>,
    /// The variables that Cargo would set for `env!`.
    pub environment: BTreeMap<&'static str, String>,
}

impl Package {
    pub fn load(folder: &Path, choices: &Choices) -> Result<Self> {
        let manifest = folder.join("Cargo.toml");
        let manifest = manifest.canonicalize().with_context(|| manifest.display().to_string())?;
        Self::read(&manifest, choices).with_context(|| manifest.display().to_string())
    }

    fn read(manifest: &Path, choices: &Choices) -> Result<Self> {
        let metadata = MetadataCommand::new().manifest_path(manifest).no_deps().exec()?;
        let package = metadata.packages.iter().find(|package| package.manifest_path == manifest);
        let package =
            package.context("this is a workspace; name the folder of one of its packages")?;
        let choices = choices.over(&package.metadata["bundler"])?;
        let features = enabled_features(&package.features, &choices)?;
        let is_library = |target: &&Target| target.is_lib() || target.is_rlib();
        let is_linked = |dependency: &&Dependency| dependency.kind == DependencyKind::Normal;
        let code_name = |dependency: &Dependency| {
            dependency.rename.as_ref().unwrap_or(&dependency.name).replace('-', "_")
        };
        let binary =
            choose_binary(&package.targets, choices.bin.as_ref().or(package.default_run.as_ref()))?;
        Ok(Self {
            target_dir: metadata.target_directory.clone().into(),
            binary: binary.src_path.clone().into(),
            library: package
                .targets
                .iter()
                .find(is_library)
                .map(|lib| (lib.name.replace('-', "_"), lib.src_path.clone().into())),
            features,
            dependencies: package
                .dependencies
                .iter()
                .filter(is_linked)
                .map(|it| (code_name(it), it.clone()))
                .collect(),
            environment: BTreeMap::from([
                ("CARGO_MANIFEST_DIR", manifest.parent().unwrap_or(manifest).display().to_string()),
                ("CARGO_BIN_NAME", binary.name.clone()),
                ("CARGO_PKG_NAME", package.name.to_string()),
                ("CARGO_PKG_VERSION", package.version.to_string()),
                ("CARGO_PKG_AUTHORS", package.authors.join(":")),
                ("CARGO_PKG_DESCRIPTION", package.description.clone().unwrap_or_default()),
            ]),
        })
    }
}

impl Choices {
    /// These choices, with the manifest's where the command line is silent.
    fn over(&self, metadata: &serde_json::Value) -> Result<Self> {
        let mut manifest = Self { bin: None, features: None, no_default_features: false };
        for (key, value) in metadata.as_object().into_iter().flatten() {
            let context = || format!("`{key}` in [package.metadata.bundler]");
            let value = value.clone();
            match key.as_str() {
                "bin" => manifest.bin = serde_json::from_value(value).with_context(context)?,
                "features" => {
                    manifest.features = serde_json::from_value(value).with_context(context)?
                }
                "default-features" => {
                    manifest.no_default_features =
                        !serde_json::from_value::<bool>(value).with_context(context)?;
                }
                _ => bail!("{}: the keys are bin, features and default-features", context()),
            }
        }
        Ok(Self {
            bin: self.bin.clone().or(manifest.bin),
            features: self.features.clone().or(manifest.features),
            no_default_features: self.no_default_features || manifest.no_default_features,
        })
    }
}

fn choose_binary<'a>(targets: &'a [Target], name: Option<&String>) -> Result<&'a Target> {
    let binaries: Vec<&Target> = targets.iter().filter(|target| target.is_bin()).collect();
    let chosen = match (name, &binaries[..]) {
        (_, []) => bail!("the package has no binary"),
        (None, [only]) => Some(only),
        (None, _) => binaries.iter().find(|binary| binary.src_path.ends_with("src/main.rs")),
        (Some(name), _) => binaries.iter().find(|binary| binary.name == *name),
    };
    let names: Vec<&str> = binaries.iter().map(|binary| binary.name.as_str()).collect();
    chosen.copied().ok_or_else(|| anyhow!("choose a binary with --bin: {}", names.join(", ")))
}

/// The chosen features, and all that they turn on.
fn enabled_features(
    declared: &BTreeMap<String, Vec<String>>,
    choices: &Choices,
) -> Result<BTreeSet<String>> {
    let mut pending: Vec<&str> =
        choices.features.iter().flatten().flat_map(|list| list.split_whitespace()).collect();
    for feature in &pending {
        ensure!(declared.contains_key(*feature), "the package has no feature `{feature}`");
    }
    pending.extend((!choices.no_default_features).then_some("default"));
    let mut enabled = BTreeSet::new();
    while let Some(entry) = pending.pop() {
        // `serde/derive` turns on the feature `serde` too.
        let feature = entry.split('/').next().unwrap_or(entry);
        if let Some(implied) = declared.get(feature).filter(|_| enabled.insert(feature.to_owned()))
        {
            pending.extend(implied.iter().map(String::as_str));
        }
    }
    Ok(enabled)
}
