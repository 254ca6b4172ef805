//! Merges a Cargo package into one source file for CodinGame. `docs/bundler.md` is the manual.

mod bundle;
mod check;
mod link;
mod load;
mod minify;
mod output;
mod package;
mod prune;
mod render;
mod source;
mod tokens;
mod toolchain;
mod watch;

use anyhow::{ensure, Context, Result};
use check::Compiler;
use clap::Parser;
use package::{Choices, Package};
use render::Form;
use source::Sources;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Merges a Cargo package into one source file for CodinGame, and checks that it compiles
#[derive(Parser)]
#[command(
    version,
    max_term_width = 80,
    after_help = "\
Examples:
  bundler                          bundle the package in this folder
  bundler ../my-bot -o bot.rs --minify
  bundler --watch -o synced.rs     keep the file up to date"
)]
struct Arguments {
    /// The package's folder, one inside it, or its Cargo.toml
    #[arg(default_value = ".")]
    crate_dir: PathBuf,
    /// Where the bundle goes; `-` is stdout [default: target/codingame.rs]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Drop all the white space that can go. A bundle that is too long gets this anyway
    #[arg(long)]
    minify: bool,
    /// Minify, and shorten the names too. A bundle that is still too long gets this anyway
    #[arg(long)]
    short_names: bool,
    /// Bundle again after each change, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    choices: Choices,
}

impl Arguments {
    fn longest_form(&self) -> Form {
        if self.short_names {
            Form::ShortNames
        } else if self.minify {
            Form::Minified
        } else {
            Form::Readable
        }
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = package::find_manifest(&arguments.crate_dir).and_then(|manifest| {
        if arguments.watch {
            watch::run(&manifest, |sources| {
                _ = run(&arguments, &manifest, sources).map_err(|error| report(&error))
            });
        }
        run(&arguments, &manifest, &mut Sources::default())
    });
    result.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
}

/// Prints an error. A bundle that fails a check exits with 1, and bad input with 2.
fn report(error: &anyhow::Error) -> ExitCode {
    note(&format!("error: {error:#}"));
    ExitCode::from(if error.is::<toolchain::Failed>() { 1 } else { 2 })
}

fn note(message: &str) {
    let harmless: String = message.chars().filter(|&c| c == '\n' || !c.is_control()).collect();
    let _ = writeln!(std::io::stderr(), "{harmless}");
}

fn run(arguments: &Arguments, manifest: &Path, sources: &mut Sources) -> Result<()> {
    let package = Package::load(manifest, &arguments.choices, sources)?;
    let bundle = bundle::build(&package, sources)?;
    let draft = render::Draft::new(&bundle, &package, arguments.longest_form(), sources)?;
    let compiler = Compiler::new(&package, &bundle.codingame_crates)?;
    compiler.check_meaning(&bundle, sources)?;
    let form = draft.form();
    let text = draft.finish(&compiler, sources)?;
    compiler.check_text(&text, package.options.sample_input.as_deref())?;
    for warning in &bundle.warnings {
        note(&format!("warning: {warning}"));
    }
    let summary = format!(
        "It has {} of {} characters, {form}.\n{}",
        render::length(&text),
        render::MAX_LENGTH,
        compiler.describe(),
    );
    let path = arguments.output.clone().unwrap_or_else(|| package.target_dir.join("codingame.rs"));
    if path == Path::new("-") {
        note(&summary);
        return print(&text);
    }
    ensure!(!sources.contains(&path), "{} is one of the package's sources", path.display());
    let written = output::write(&path, &text, &package.target_dir.join("bundler-outputs"));
    if let Some(kept) = written.with_context(|| format!("cannot write {}", path.display()))? {
        note(&format!("The earlier {} is kept as {}.", path.display(), kept.display()));
    }
    sources.excuse(&path);
    let shown = path.strip_prefix(std::env::current_dir()?).unwrap_or(&path);
    print(&format!("Wrote {}.\n{summary}\n", shown.display()))
}

fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
