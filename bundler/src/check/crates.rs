//! CodinGame's crates, built for the check.

use crate::package::{CrateId, Package};
use anyhow::{ensure, Result};
use cargo_metadata::Message;

/// Builds CodinGame's versions of some crates. Returns their names, and the flags that link them.
pub fn build_crates(package: &Package, crates: &[CrateId]) -> Result<(Vec<String>, Vec<String>)> {
    let mut manifest = String::from(
        "[package]\nname = 'codingame'\nedition = '2021'\nrust-version = '1.90'\nresolver = '3'\n\
         [lib]\npath = 'lib.rs'\n[workspace]\n[dependencies]\n",
    );
    let mut names = Vec::new();
    for library in crates.iter().map(|&id| &package.crates[id]) {
        let name = &library.package.name;
        let version = library.codingame_version().unwrap_or("*");
        if !names.contains(&format!("{name} {version}")) {
            manifest += &format!("{name} = '={version}'\n");
            names.push(format!("{name} {version}"));
        }
    }
    if names.is_empty() {
        return Ok(Default::default());
    }
    // Under the target folder, so that the crates stay built from one run to the next.
    let folder = package.target_dir.join("bundler/codingame");
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("Cargo.toml"), manifest)?;
    std::fs::write(folder.join("lib.rs"), "")?;
    let output = package
        .toolchain
        .cargo()
        .args(["build", "--message-format=json"])
        .current_dir(&folder)
        .output()?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "cannot build {}:\n{stderr}", names.join(", "));

    let mut flags = Vec::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        let name = &artifact.target.name;
        let file = &artifact.filenames[0];
        if names.iter().any(|wanted| wanted.split(' ').next() == Some(name)) {
            flags.push(format!("--extern={name}={file}"));
            flags.extend(file.parent().map(|folder| format!("-Ldependency={folder}")));
        }
    }
    Ok((names, flags))
}
