//! The notices that a dependency's licence wants kept with its code.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use std::path::{Path, PathBuf};

/// A file whose name starts with one of these is a notice.
const NOTICE_NAMES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];

/// A comment with the crate's name, licence and licence files. Empty if it states none.
pub fn notice(package: &Package) -> Result<String> {
    let files = notice_files(package)?;
    if package.license.is_none() && files.is_empty() {
        return Ok(String::new());
    }
    let mut text = format!("This file includes {} {}.\n", package.name, package.version);
    if let Some(licence) = &package.license {
        text += &format!("Licence: {licence}\n");
    }
    for author in &package.authors {
        text += &format!("Author: {author}\n");
    }
    if let Some(url) = &package.repository {
        text += &format!("Source: {url}\n");
    }
    for file in files {
        let bytes = std::fs::read(&file).with_context(|| file.display().to_string())?;
        text += &format!("\n{}", String::from_utf8_lossy(&bytes));
    }
    Ok(as_comment(&text))
}

fn as_comment(text: &str) -> String {
    let mut comment = String::new();
    for line in text.lines() {
        comment += format!("// {}", line.trim()).trim_end();
        comment.push('\n');
    }
    comment
}

fn notice_files(package: &Package) -> Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = Vec::new();
    if let Some(named_in_manifest) = package.license_file() {
        files.push(named_in_manifest.into());
    }
    let folder = package.manifest_path.parent().context("the manifest has no folder")?;
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let is_notice = NOTICE_NAMES.iter().any(|name| upper_case_name(&path).starts_with(name));
        if is_notice && path.is_file() && !files.contains(&path) {
            files.push(path);
        }
    }
    files.sort();
    prefer_mit(package.license.as_deref().unwrap_or_default(), &mut files);
    Ok(files)
}

/// Where there is a choice of licences, keeps only MIT. Apache's would fill a tenth of the bundle.
fn prefer_mit(licence: &str, files: &mut Vec<PathBuf>) {
    let is_mit = |file: &PathBuf| upper_case_name(file).contains("MIT");
    let is_licence = |file: &PathBuf| upper_case_name(file).starts_with("LICEN");
    let mit_is_enough = licence.contains("MIT") && !licence.contains("AND");
    if mit_is_enough && files.iter().any(is_mit) {
        files.retain(|file| is_mit(file) || !is_licence(file));
    }
}

fn upper_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase()
}
