//! Runs `cargo check`, and notes how it compiled each crate.
//!
//! Cargo and rustc are the authorities on features, build scripts, `env!` and old editions, so the
//! bundler reads their answers instead of working out its own.

use super::choices::Options;
use crate::source::Fix;
use crate::toolchain::{Failed, Toolchain};
use anyhow::{anyhow, bail, Context, Result};
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, Edition, Message, Metadata, Package, PackageId, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// These lints suggest what `cargo fix --edition` would change.
const RUSTFLAGS: [&str; 3] = [
    "--cap-lints=warn",
    "--force-warn=rust-2018-compatibility",
    "--force-warn=rust-2021-compatibility",
];
/// Code that these lints flag compiles in edition 2021 too, with another meaning.
const SILENT_CHANGES: [&str; 4] = [
    "array_into_iter",
    "non_fmt_panics",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
];
/// The errors, beside those with no code, that mean a missing file or broken syntax.
const UNREADABLE: [&str; 7] = ["E0583", "E0748", "E0758", "E0761", "E0762", "E0765", "E0766"];

#[derive(Default)]
pub struct Compiled {
    pub features: BTreeSet<String>,
    /// What the build script or `--cfg` set, such as `wide` or `mode="fast"`.
    pub cfgs: BTreeSet<String>,
    /// Each variable that `env!` or `option_env!` asked for.
    pub environment: BTreeMap<String, Option<String>>,
    /// The variables that the build script set, and those that the manifest asks for.
    public: BTreeSet<String>,
    /// For each file, the edits that keep its meaning in edition 2021.
    pub fixes: BTreeMap<PathBuf, BTreeSet<Fix>>,
    /// A place whose meaning no edit keeps.
    pub unfixable: Option<String>,
}

/// The crates that go into the binary, in the order in which Cargo finished them.
pub fn check(
    toolchain: &Toolchain,
    workspace: &Metadata,
    package: &Package,
    binary: &Target,
    options: &Options,
) -> Result<Vec<(PackageId, Target, Compiled)>> {
    let cfgs = toolchain.configured_cfgs()?;
    let flags: Vec<String> = RUSTFLAGS
        .map(String::from)
        .into_iter()
        .chain(cfgs.iter().map(|cfg| format!("--cfg={cfg}")))
        .collect();
    // Without `-vv`, Cargo hides the lints of dependencies.
    let output = toolchain
        .cargo()
        .args(["check", "-vv", "--message-format=json", "--bin", &binary.name])
        .args(["--package", &package.id.repr])
        .args(["--manifest-path", package.manifest_path.as_str()])
        .args(["--target-dir", workspace.target_directory.join("bundler").as_str()])
        // With a target named, what is built for build scripts gets a folder of its own.
        .args(["--target", &toolchain.host])
        .args(options.cargo_flags())
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .output()
        .context("cannot run cargo")?;
    let messages: Vec<Message> = Message::parse_stream(&output.stdout[..]).flatten().collect();
    if !output.status.success() {
        return Err(failure(&messages, &String::from_utf8_lossy(&output.stderr)));
    }
    let mut crates = Vec::new();
    for message in &messages {
        let Message::CompilerArtifact(artifact) = message else { continue };
        // What runs at build time is compiled in full. The rest only gets its metadata.
        let is_linked = artifact.filenames.iter().all(|file| file.extension() == Some("rmeta"));
        if is_linked || artifact.target.is_proc_macro() {
            let mut compiled = describe(artifact, &messages, workspace.workspace_root.as_ref())?;
            compiled.cfgs.extend(cfgs.iter().cloned());
            compiled.public.extend(options.env.iter().cloned());
            crates.push((artifact.package_id.clone(), artifact.target.clone(), compiled));
        }
    }
    if !crates.last().is_some_and(|(_, target, _)| target.is_bin()) {
        bail!("cargo did not check the binary `{}`", binary.name);
    }
    Ok(crates)
}

fn failure(messages: &[Message], stderr: &str) -> anyhow::Error {
    for message in messages {
        let Message::CompilerMessage(message) = message else { continue };
        let Diagnostic { level: DiagnosticLevel::Error, code, rendered, .. } = &message.message
        else {
            continue;
        };
        let text = format!("the package does not compile:\n{}", rendered.as_deref().unwrap_or(""));
        return match code {
            Some(code) if !UNREADABLE.contains(&code.code.as_str()) => Failed(text).into(),
            _ => anyhow!(text),
        };
    }
    let lines: Vec<&str> = stderr.lines().skip_while(|line| !line.starts_with("error")).collect();
    anyhow!("cargo cannot build the package:\n{}", lines.join("\n"))
}

fn describe(artifact: &Artifact, messages: &[Message], workspace: &Path) -> Result<Compiled> {
    let mut compiled = Compiled::default();
    if artifact.target.is_proc_macro() {
        return Ok(compiled);
    }
    compiled.features = artifact.features.iter().cloned().collect();
    compiled.environment = environment(artifact)?;
    // A crate that a build script uses too is built twice, perhaps with other features.
    let folder = artifact.filenames[0].ancestors().nth(2).context("cargo names no folder")?;
    for message in messages {
        match message {
            Message::BuildScriptExecuted(script)
                if script.package_id == artifact.package_id
                    && script.out_dir.starts_with(folder) =>
            {
                compiled.cfgs.extend(script.cfgs.iter().map(|cfg| cfg.replace(" = ", "=")));
                compiled.public.extend(script.env.iter().map(|(name, _)| name.clone()));
            }
            Message::CompilerMessage(message)
                if message.target == artifact.target && message.target.edition < Edition::E2021 =>
            {
                compiled.add_fixes(&message.message, workspace);
            }
            _ => {}
        }
    }
    Ok(compiled)
}

/// Reads the `# env-dep:` lines of the dependency file that rustc wrote beside the metadata.
fn environment(artifact: &Artifact) -> Result<BTreeMap<String, Option<String>>> {
    let metadata = artifact.filenames.first().context("cargo names no output")?;
    let stem = metadata.file_stem().and_then(|stem| stem.strip_prefix("lib")).unwrap_or_default();
    let path = metadata.with_file_name(format!("{stem}.d"));
    let text = std::fs::read_to_string(&path).with_context(|| path.to_string())?;
    let mut variables = BTreeMap::new();
    for line in text.lines().filter_map(|line| line.strip_prefix("# env-dep:")) {
        match line.split_once('=') {
            Some((name, value)) => variables.insert(name.into(), Some(unescape(value))),
            None => variables.insert(line.into(), None),
        };
    }
    Ok(variables)
}

fn unescape(value: &str) -> String {
    let parts = value.split("\\\\").map(|part| part.replace("\\n", "\n").replace("\\r", "\r"));
    parts.collect::<Vec<_>>().join("\\")
}

impl Compiled {
    /// Whether a variable's value is the package's own, and neither the user's nor their machine's.
    pub fn may_publish(&self, name: &str) -> bool {
        name.starts_with("CARGO_PKG_")
            || ["CARGO_CRATE_NAME", "CARGO_BIN_NAME"].contains(&name)
            || self.public.contains(name)
    }

    fn add_fixes(&mut self, lint: &Diagnostic, workspace: &Path) {
        let (Some(code), Some(place)) = (&lint.code, lint.spans.first()) else { return };
        if !lint.children.iter().any(|note| note.message.contains("dition"))
            && !SILENT_CHANGES.contains(&code.code.as_str())
        {
            return;
        }
        let mut is_fixed = false;
        for span in lint.children.iter().flat_map(|suggestion| &suggestion.spans) {
            let (Some(text), Some(Applicability::MachineApplicable)) =
                (&span.suggested_replacement, &span.suggestion_applicability)
            else {
                continue;
            };
            // On one line, so that the lines after it keep their numbers.
            let text = text.replace('\n', " ");
            let fix = Fix { start: span.byte_start as usize, end: span.byte_end as usize, text };
            let file = workspace.join(&span.file_name);
            self.fixes.entry(file.canonicalize().unwrap_or(file)).or_default().insert(fix);
            is_fixed = true;
        }
        if !is_fixed && SILENT_CHANGES.contains(&code.code.as_str()) {
            let cause = format!("{}:{}: {}", place.file_name, place.line_start, lint.message);
            self.unfixable.get_or_insert(cause);
        }
    }
}
