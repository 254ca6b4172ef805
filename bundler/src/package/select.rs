//! Finds the manifest, the package and the binary that the user means.

use anyhow::{bail, Context, Result};
use cargo_metadata::{Metadata, Package, Target};
use std::path::{Path, PathBuf};

/// The manifest that `path` names, or else the nearest one in or above that folder.
pub fn find_manifest(path: &Path) -> Result<PathBuf> {
    let path = path.canonicalize().with_context(|| path.display().to_string())?;
    for folder in path.ancestors() {
        let manifest = folder.join("Cargo.toml");
        if manifest.is_file() {
            return Ok(manifest);
        }
    }
    bail!("there is no Cargo.toml in or above {}", path.display())
}

/// The manifest's own package. For a workspace's root that has none, the only member that fits.
pub fn package<'a>(
    workspace: &'a Metadata,
    manifest: &Path,
    binary_name: Option<&str>,
) -> Result<&'a Package> {
    let mut candidates = Vec::new();
    for package in &workspace.packages {
        if package.manifest_path.canonicalize()? == manifest {
            return Ok(package);
        }
        if binary(package, binary_name).is_ok() {
            candidates.push(package);
        }
    }
    match candidates[..] {
        [only] => Ok(only),
        _ => bail!("this is a workspace; name the folder of one of its packages"),
    }
}

/// The binary of this name. With no name: `default-run`, the only one, or that of `src/main.rs`.
pub fn binary<'a>(package: &'a Package, name: Option<&str>) -> Result<&'a Target> {
    let binaries: Vec<&Target> = package.targets.iter().filter(|target| target.is_bin()).collect();
    if binaries.is_empty() {
        bail!("the package has no binary");
    }
    let name = name.or(package.default_run.as_deref());
    for &binary in &binaries {
        let is_meant = match name {
            Some(name) => binary.name == name,
            None => binaries.len() == 1 || binary.src_path.ends_with("src/main.rs"),
        };
        if is_meant {
            return Ok(binary);
        }
    }
    let names: Vec<&str> = binaries.iter().map(|binary| binary.name.as_str()).collect();
    bail!("choose a binary with --bin: {}", names.join(", "))
}
