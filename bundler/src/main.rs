//! Merges a Cargo package into one source file for CodinGame. `docs/bundler.md` is the manual.
//!
//! | step | module |
//! | --- | --- |
//! | ask Cargo how it builds the package | `package` |
//! | read each crate as one syntax tree | `load` |
//! | make the libraries modules of the binary | `link` |
//! | remove what `main` cannot reach | `prune` |
//! | print the result in a form that fits | `render` |
//! | compile it on its own | `check` |
//!
//! `bundle` repeats loading, linking and pruning until no further crate is needed.

mod attributes;
mod bundle;
mod check;
mod error;
mod format_string;
mod link;
mod load;
mod output;
mod package;
mod print;
mod prune;
mod render;
mod source;
mod tokens;
mod toolchain;
mod watch;

use anyhow::{ensure, Context, Result};
use bundle::Bundle;
use check::Compiler;
use clap::Parser;
use package::{OptionFlags, Package};
use render::{Draft, Form};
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
    option_flags: OptionFlags,
}

impl Arguments {
    fn first_form(&self) -> Form {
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
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            print_error(&error);
            error::exit_code(&error)
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let manifest = package::find_manifest(&arguments.crate_dir)?;
    if arguments.watch {
        watch::forever(&manifest, |sources| {
            if let Err(error) = bundle_once(arguments, &manifest, sources) {
                print_error(&error);
            }
        });
    }
    bundle_once(arguments, &manifest, &mut Sources::default())
}

fn bundle_once(arguments: &Arguments, manifest: &Path, sources: &mut Sources) -> Result<()> {
    let package = Package::load(manifest, &arguments.option_flags, sources)?;
    let bundle = Bundle::build(&package, sources)?;
    let draft = Draft::new(&bundle, &package, arguments.first_form(), sources)?;
    let form = draft.form();

    let compiler = Compiler::new(&package, &bundle.codingame_crates)?;
    compiler.check_meaning(&bundle, sources)?;
    let text = draft.finish(&compiler, sources)?;
    compiler.build_and_run_sample(&text)?;

    for warning in &bundle.warnings {
        print_to_stderr(&format!("warning: {warning}"));
    }
    let summary = format!(
        "It has {} of {} characters, {form}.\n{}",
        render::length(&text),
        render::MAX_LENGTH,
        compiler.describe_checks(),
    );
    let path = arguments.output.clone().unwrap_or(package.target_dir.join("codingame.rs"));
    if path == Path::new("-") {
        print_to_stderr(&summary);
        return print_to_stdout(&text);
    }
    save(&text, &path, &package, sources)?;
    let short_path = path.strip_prefix(std::env::current_dir()?).unwrap_or(&path);
    print_to_stdout(&format!("Wrote {}.\n{summary}\n", short_path.display()))
}

fn save(text: &str, path: &Path, package: &Package, sources: &mut Sources) -> Result<()> {
    ensure!(!sources.contains(path), "{} is one of the package's sources", path.display());
    let backup = output::write(path, text, &package.target_dir.join("bundler-outputs"))
        .with_context(|| format!("cannot write {}", path.display()))?;
    if let Some(backup) = backup {
        let (path, backup) = (path.display(), backup.display());
        print_to_stderr(&format!("The earlier {path} is kept as {backup}."));
    }
    sources.ignore_own_write(path);
    Ok(())
}

fn print_error(error: &anyhow::Error) {
    print_to_stderr(&format!("error: {error:#}"));
}

/// A message may quote the user's files, so it loses the characters that would steer a terminal.
fn print_to_stderr(message: &str) {
    let harmless: String = message.chars().filter(|&c| c == '\n' || !c.is_control()).collect();
    // If stderr is closed, there is nowhere left to say so.
    let _ = writeln!(std::io::stderr(), "{harmless}");
}

/// A reader that stops early, such as `head`, is no error.
fn print_to_stdout(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
