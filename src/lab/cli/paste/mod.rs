//! `paste`.

use super::shared::values::{self, Threads};
use super::shared::{fault_text, finish, next_step, note_verbatim, paragraph};
use super::shared::{Notes, Terminal, Typed};
use crate::lab::common::files::{self, Output};
use crate::lab::common::text::{count, shell_word};
use crate::lab::measure::arena::{files_in, Case};
use crate::lab::parameters::paste::{
    self, check_copy, Commands, CopyCheck, Language, MAX_CHARACTERS,
};
use crate::lab::parameters::Parameters;
use anyhow::{ensure, Context, Result};
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

/// Write tuned parameters into a copy of your bot's source, ready for CodinGame
#[derive(Args)]
#[command(after_help = "\
Mark each line that holds a parameter's value with a comment. The number on that line is replaced \
in the copy, and the source itself is never changed:
  holes = float(os.environ.get(\"holes\", 4))  # tune: holes
  double w[] = {4.0, 0.5, 1.0};  // tune: holes, bumps, stack

Examples:
  blockout paste bot.py -o tuned.py --run \"python3 tuned.py\"
  blockout paste bot.cpp -o tuned.cpp --build \"g++ -O2 -o tuned tuned.cpp\" \\
    --run ./tuned --bot ./bot")]
pub struct Arguments {
    /// Your bot's source file
    source: PathBuf,
    /// The tuned parameters
    #[arg(long, value_name = "FILE", default_value = "params.txt")]
    params: PathBuf,
    /// Where the copy goes [default: bot.tuned.py for bot.py, or a name that its compiler takes]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The command that runs the copy, to check that it makes the tuned bot's moves
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// The command that compiles the copy before that
    #[arg(long, value_name = "COMMAND", requires = "run")]
    build: Option<String>,
    /// The command that you tuned [default: --run, with the source in place of the copy]
    #[arg(long, value_name = "COMMAND", requires = "run")]
    bot: Option<String>,
    /// A case for that check [default: the official ones]
    #[arg(long = "case", value_name = "CASE", requires = "run", hide_short_help = true)]
    cases: Vec<String>,
    #[command(flatten)]
    threads: Threads,
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let source = self.read_source().with_context(|| files::name(&self.source))?;
        let language = Language::of(&self.source, &source);
        let path = self.output.clone().unwrap_or(language.copy_path(&self.source));
        ensure!(
            !files::is_same_file(&path, &self.source) && !files::is_same_file(&path, &self.params),
            "the copy cannot replace the source or the parameters; choose another --output"
        );
        let tuned_command = self.tuned_command(&path)?;
        let parameters = Parameters::read(&self.params)?;
        let copy = paste::fill_in(&source, language, &parameters)
            .with_context(|| files::name(&self.source))?;
        let length = paste::characters(&copy);
        let [characters, limit] = [length, MAX_CHARACTERS].map(|number| count(number as u64));
        if length > MAX_CHARACTERS {
            return fail(format!(
                "The copy has {characters} characters, and CodinGame takes {limit}, so it was not \
                 written."
            ));
        }
        let mut output = Output::open(&path)?;
        ensure!(output.is_file() || self.run.is_none(), "--run needs the copy in a file");
        output.permissions = files::permissions_for_copy(&self.source);
        output.write(copy, &Notes)?;
        if !output.is_file() {
            note_verbatim("The copy is unchecked. To check it, write it to a file with --run.");
            return Ok(ExitCode::SUCCESS);
        }
        let written = format!("Wrote {}, with {characters} of {limit} characters.", path.display());
        if let (Some(tuned_command), Some(run)) = (&tuned_command, &self.run) {
            return self.check(tuned_command, run, &parameters, written);
        }
        let check = with_check(typed, language, &self.source, &path, None);
        finish(&(paragraph(written + " The copy is unchecked.") + &next_step("To check it", check)))
    }

    fn read_source(&self) -> Result<String> {
        let bytes = files::read_bytes(&self.source, paste::MAX_MIB)?;
        String::from_utf8(bytes).context("it is not UTF-8")
    }

    /// The command of the bot that was tuned, if the copy is to be checked.
    fn tuned_command(&self, copy: &Path) -> Result<Option<String>> {
        let (Some(run), None) = (&self.run, &self.bot) else { return Ok(self.bot.clone()) };
        let command = with_other_file(run, copy, &self.source);
        let advice = "--run does not name the copy, so give the command that you tuned as --bot";
        Ok(Some(command.context(advice)?))
    }

    fn check(
        &self,
        tuned_command: &str,
        run: &str,
        parameters: &Parameters,
        written: String,
    ) -> Result<ExitCode> {
        let mut cases = values::cases(&self.cases)?;
        if cases.is_empty() {
            cases = Case::official_kinds();
        }
        if let Some(build) = &self.build {
            let status = Command::new("sh").args(["-c", build]).stdout(std::io::stderr()).status();
            if !status.context("cannot start --build")?.success() {
                return fail(format!("{written} It is unchecked, as --build failed."));
            }
        }
        self.threads.set_up()?;
        match check_copy(tuned_command, run, parameters, &cases, &Terminal::progress_only()?)? {
            CopyCheck::Passed { turns } => finish(&paragraph(format!(
                "{written} With no variables set, it made the tuned bot's move in all {} turns.",
                count(turns as u64)
            ))),
            CopyCheck::Differs { case, turn } => fail(format!(
                "{written} It is not the tuned bot: their moves part at turn {turn} of {case}. \
                 Check the marked lines, that the source reads each variable, and that the copy \
                 was built again."
            )),
            CopyCheck::Unsteady => fail(format!(
                "{written} Its moves cannot be checked, as the tuned bot does not repeat its own."
            )),
            CopyCheck::Fails { command, fault } => {
                let heading = format!("{written} The check could not be made, as a bot failed");
                finish(&fault_text(heading, &fault, Some(&command)))?;
                Ok(ExitCode::FAILURE)
            }
        }
    }
}

fn fail(message: String) -> Result<ExitCode> {
    finish(&paragraph(message))?;
    Ok(ExitCode::FAILURE)
}

/// The `paste` command that follows a tuning of `bot`. It checks the copy.
pub fn command_after_tuning(bot: &str, parameters: &Parameters, file: &Path) -> Typed {
    let typed = Typed::default().for_command("paste").with("params", file.display());
    let Some(source) = marked_source(bot, parameters) else {
        let unknown = typed.with_words(vec!["SOURCE".into()]).with("output", "COPY");
        return unknown.with("run", "COMMAND_FOR_THE_COPY").with("bot", bot);
    };
    let text = files::read_text(&source, paste::MAX_MIB).unwrap_or_default();
    let language = Language::of(&source, &text);
    let typed = typed.with_words(vec![source.display().to_string()]);
    with_check(typed, language, &source, &language.copy_path(&source), Some(bot))
}

/// A marked file that a command names, or else one beside such a file that shares its stem.
fn marked_source(command: &str, parameters: &Parameters) -> Option<PathBuf> {
    let named = files_in(command);
    let mut candidates = named.clone();
    for program in &named {
        let folder = Path::new(".").join(program.with_file_name(""));
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let sibling = program.with_file_name(entry.file_name());
            if sibling.file_stem() == program.file_stem() {
                candidates.push(sibling);
            }
        }
    }
    candidates.into_iter().find(|path| paste::is_marked(path, parameters))
}

/// Adds the flags that check the copy of a source. `bot` is the command that was tuned, if known.
fn with_check(
    typed: Typed,
    language: &Language,
    source: &Path,
    copy: &Path,
    bot: Option<&str>,
) -> Typed {
    let program = |ending: &str| {
        let stem = source.file_stem().unwrap_or_default().display();
        source.with_file_name(format!("{stem}-{ending}"))
    };
    let of_copy = language.commands(copy, &program("tuned"));
    let of_source = language.commands(source, &program("untuned"));
    let is_compiled = of_copy.as_ref().is_some_and(|commands| commands.build.is_some());
    if let (Some(bot), false) = (bot, is_compiled) {
        if let Some(run) = with_other_file(bot, source, copy) {
            return typed.with("run", run).with("bot", bot);
        }
    }
    let (Some(of_copy), Some(of_source)) = (of_copy, of_source) else {
        let typed = typed.with("run", format!("COMMAND {}", shell_word(&copy.to_string_lossy())));
        return match bot {
            Some(bot) => typed.with("bot", bot),
            None => typed,
        };
    };
    let Commands { mut build, run } = of_copy;
    if let (Some(build), Some(source_build), None) = (&mut build, &of_source.build, bot) {
        *build += &format!(" && {source_build}");
    }
    let typed = typed.with("run", run).with("bot", bot.unwrap_or(&of_source.run));
    match build {
        Some(build) => typed.with("build", build),
        None => typed,
    }
}

/// A command with another file in the place of one that it names, if it does.
fn with_other_file(command: &str, old: &Path, new: &Path) -> Option<String> {
    let old = old.to_string_lossy();
    let is_in_name = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
    let is_whole = |&(start, _): &(usize, &str)| {
        !command[..start].ends_with(is_in_name)
            && !command[start + old.len()..].starts_with(is_in_name)
    };
    let (start, _) = command.rmatch_indices(&*old).find(is_whole)?;
    Some(format!("{}{}{}", &command[..start], new.display(), &command[start + old.len()..]))
}
