//! Merges a Cargo package into one source file for CodinGame. `docs/bundler.md` is the manual.

mod bundle;
mod cfg;
mod check;
mod expand;
mod library;
mod minify;
mod package;
mod paths;
mod rename;
mod source;
mod strip;
mod survey;
mod tokens;
mod watch;

use anyhow::{ensure, Context, Result};
use clap::Parser;
use package::{Choices, Package};
use source::Sources;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Merges a Cargo package into one source file for CodinGame, and checks that it compiles
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  bundler                          bundle the package in this folder
  bundler ../my-bot -o bot.rs --minify
  bundler --watch -o synced.rs     keep the file up to date"
)]
struct Arguments {
    /// The package's folder
    #[arg(default_value = ".")]
    crate_dir: PathBuf,
    /// Where the bundle goes; `-` is stdout [default: target/codingame.rs]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Drop all the white space that can go. A bundle that is too long gets this anyway
    #[arg(long)]
    minify: bool,
    /// Bundle again after each change, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    choices: Choices,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.watch {
        true => watch::run(&arguments.crate_dir, |sources| run(&arguments, sources)),
        false => run(&arguments, &mut Sources::default()),
    };
    result.map_or_else(|error| report(&error), |()| ExitCode::SUCCESS)
}

/// Prints an error. A bundle that fails a check exits with 1, and bad input with 2.
fn report(error: &anyhow::Error) -> ExitCode {
    note(&format!("error: {error:#}"));
    ExitCode::from(if error.is::<check::Failed>() { 1 } else { 2 })
}

fn note(message: &str) {
    let harmless: String = message.chars().filter(|&c| c == '\n' || !c.is_control()).collect();
    let _ = writeln!(std::io::stderr(), "{harmless}");
}

fn run(arguments: &Arguments, sources: &mut Sources) -> Result<()> {
    let package = Package::load(&arguments.crate_dir, &arguments.choices)?;
    let bundle = bundle::build(&package, sources)?;
    let compiler = check::Compiler { package: &package, crates: &bundle.crates };
    let (text, form) = bundle.render(arguments.minify, &compiler)?;
    compiler.accepts(&text)?;
    let path = arguments.output.clone().unwrap_or_else(|| package.target_dir.join("codingame.rs"));
    let summary = format!(
        "{} of {} characters, {form}; it compiles with {}.",
        bundle::length(&text),
        bundle::MAX_LENGTH,
        check::version()?,
    );
    if path == Path::new("-") {
        note(&summary);
        return print(&text);
    }
    ensure!(!sources.contains(&path), "{} is one of the package's sources", path.display());
    write_atomically(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
    print(&format!("Wrote {}: {summary}\n", path.display()))
}

fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn write_atomically(path: &Path, text: &str) -> std::io::Result<()> {
    if path.exists() && !path.is_file() {
        return std::fs::write(path, text);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}
