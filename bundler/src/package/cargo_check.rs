//! Runs `cargo check`, and notes how it compiled each crate.
//!
//! Cargo and rustc are the authorities on features, build scripts, `env!` and old editions, so the
//! bundler reads their answers instead of working out its own.

use super::edition_fixes::{self, EditionFixes};
use super::environment::Environment;
use super::options::Options;
use crate::error::CheckFailed;
use crate::toolchain::Toolchain;
use anyhow::{anyhow, bail, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, Edition, Message, Metadata, Package, PackageId, Target};
use std::collections::BTreeSet;
use std::path::Path;

/// rustc's errors for a module's missing or ambiguous file, and for unclosed strings and comments.
const UNREADABLE_CODES: [&str; 7] = ["E0583", "E0748", "E0758", "E0761", "E0762", "E0765", "E0766"];

pub struct CheckedCrate {
    pub package_id: PackageId,
    pub target: Target,
    pub build: BuildInfo,
}

/// What went into the build of one crate, beside its files.
#[derive(Default)]
pub struct BuildInfo {
    pub features: BTreeSet<String>,
    /// What the build script or `--cfg` set, such as `wide` or `mode="fast"`.
    pub cfgs: BTreeSet<String>,
    pub environment: Environment,
    pub edition_fixes: EditionFixes,
}

/// The crates that the binary is made from, in the order in which Cargo finished them.
pub fn run(
    toolchain: &Toolchain,
    workspace: &Metadata,
    package: &Package,
    binary: &Target,
    options: &Options,
) -> Result<Vec<CheckedCrate>> {
    // With other flags than the user's builds, this would evict those from a shared folder.
    let target_dir = workspace.target_directory.join("bundler");
    let configured_cfgs = toolchain.configured_cfgs(target_dir.as_ref())?;
    let mut rustflags = edition_fixes::RUSTFLAGS.map(String::from).to_vec();
    rustflags.extend(configured_cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
    let output = toolchain
        .cargo()
        // Without `-vv`, Cargo hides the lints of dependencies.
        .args(["check", "-vv", "--message-format=json", "--bin", &binary.name])
        .args(["--package", &package.id.repr])
        .args(["--manifest-path", package.manifest_path.as_str()])
        .args(["--target-dir", target_dir.as_str()])
        // With a target named, what is built for build scripts gets a folder of its own.
        .args(["--target", &toolchain.host])
        .args(options.cargo_flags())
        .env("CARGO_ENCODED_RUSTFLAGS", rustflags.join("\x1f"))
        .output()
        .context("cannot run cargo")?;
    let messages: Vec<Message> = Message::parse_stream(&output.stdout[..]).flatten().collect();
    if !output.status.success() {
        return Err(first_error(&messages, &String::from_utf8_lossy(&output.stderr)));
    }

    let mut crates = checked_crates(&messages, workspace.workspace_root.as_ref())?;
    if !crates.last().is_some_and(|last| last.target.is_bin()) {
        bail!("cargo did not check the binary `{}`", binary.name);
    }
    for CheckedCrate { build, .. } in &mut crates {
        build.cfgs.extend(configured_cfgs.iter().cloned());
        for name in &options.env {
            build.environment.allow(name);
        }
    }
    Ok(crates)
}

/// The compiler's first error, or else Cargo's own.
fn first_error(messages: &[Message], stderr: &str) -> anyhow::Error {
    for message in messages {
        let Message::CompilerMessage(message) = message else { continue };
        if message.message.level == DiagnosticLevel::Error {
            return compile_error(&message.message);
        }
    }
    let lines: Vec<&str> = stderr.lines().skip_while(|line| !line.starts_with("error")).collect();
    anyhow!("cargo cannot build the package:\n{}", lines.join("\n"))
}

/// Code that cannot be read is bad input. Code that can, but does not compile, fails a check.
fn compile_error(error: &Diagnostic) -> anyhow::Error {
    let rendered = error.rendered.as_deref().unwrap_or_default();
    let message = format!("the package does not compile:\n{rendered}");
    let is_unreadable = match &error.code {
        Some(code) => UNREADABLE_CODES.contains(&code.code.as_str()),
        // Most syntax errors have no code.
        None => true,
    };
    if is_unreadable {
        anyhow!(message)
    } else {
        CheckFailed(message).into()
    }
}

fn checked_crates(messages: &[Message], workspace_root: &Path) -> Result<Vec<CheckedCrate>> {
    let mut crates = Vec::new();
    for message in messages {
        let Message::CompilerArtifact(artifact) = message else { continue };
        // `cargo check` compiles in full what runs at build time. The rest only gets its metadata.
        let is_in_binary = artifact.filenames.iter().all(|file| file.extension() == Some("rmeta"));
        let build = if artifact.target.is_proc_macro() {
            BuildInfo::default()
        } else if is_in_binary {
            build_info(artifact, messages, workspace_root)?
        } else {
            continue;
        };
        let package_id = artifact.package_id.clone();
        crates.push(CheckedCrate { package_id, target: artifact.target.clone(), build });
    }
    Ok(crates)
}

fn build_info(
    artifact: &Artifact,
    messages: &[Message],
    workspace_root: &Path,
) -> Result<BuildInfo> {
    let metadata_file = artifact.filenames.first().context("cargo names no output")?;
    let profile_folder = metadata_file.ancestors().nth(2).context("cargo names no folder")?;
    let mut build = BuildInfo {
        features: artifact.features.iter().cloned().collect(),
        environment: Environment::read_beside(metadata_file)?,
        ..BuildInfo::default()
    };
    let has_old_edition = artifact.target.edition < Edition::E2021;
    for message in messages {
        match message {
            Message::BuildScriptExecuted(script) if script.package_id == artifact.package_id => {
                // A crate that a build script uses too is built twice, perhaps with other features.
                if !script.out_dir.starts_with(profile_folder) {
                    continue;
                }
                build.cfgs.extend(script.cfgs.iter().map(|cfg| cfg.replace(" = ", "=")));
                for (name, _) in &script.env {
                    build.environment.allow(name);
                }
            }
            Message::CompilerMessage(lint) if has_old_edition && lint.target == artifact.target => {
                build.edition_fixes.add(&lint.message, workspace_root);
            }
            _ => {}
        }
    }
    Ok(build)
}
