//! The notices that a dependency's licence wants kept with its code.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use std::path::PathBuf;

const FILE_NAMES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];

/// A comment with the crate's name, licence and licence files. Empty if it states none.
pub fn notice(package: &Package) -> Result<String> {
    let files = files(package)?;
    if package.license.is_none() && files.is_empty() {
        return Ok(String::new());
    }
    let mut text = format!("This file includes {} {}.\n", package.name, package.version);
    text.extend(package.license.as_ref().map(|licence| format!("Licence: {licence}\n")));
    text.extend(package.authors.iter().map(|author| format!("Author: {author}\n")));
    text.extend(package.repository.as_ref().map(|url| format!("Source: {url}\n")));
    for file in files {
        let bytes = std::fs::read(&file).with_context(|| file.display().to_string())?;
        text += &format!("\n{}", String::from_utf8_lossy(&bytes));
    }
    Ok(text
        .lines()
        .map(|line| format!("// {}", line.trim()).trim_end().to_owned() + "\n")
        .collect())
}

fn files(package: &Package) -> Result<Vec<PathBuf>> {
    let folder = package.manifest_path.parent().context("the manifest has no folder")?;
    let mut files: Vec<PathBuf> = package.license_file().into_iter().map(Into::into).collect();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let is_notice = FILE_NAMES.iter().any(|start| name(&path).starts_with(start));
        if is_notice && path.is_file() && !files.contains(&path) {
            files.push(path);
        }
    }
    files.sort();
    // Where there is a choice, take MIT: Apache's text alone would fill a tenth of the bundle.
    let licence = package.license.as_deref().unwrap_or_default();
    let offers_mit = licence.contains("MIT") && !licence.contains("AND");
    if offers_mit && files.iter().any(|file| name(file).contains("MIT")) {
        files.retain(|file| name(file).contains("MIT") || !name(file).starts_with("LICEN"));
    }
    Ok(files)
}

fn name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}
