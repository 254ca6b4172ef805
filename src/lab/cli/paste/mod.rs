//! `paste`.

mod suggestion;

pub use suggestion::command_after_tuning;

use super::shared::run_flags::Threads;
use super::shared::values;
use super::shared::{finish, loss_text, next_step, note_verbatim, paragraph};
use super::shared::{Notes, Terminal, Typed};
use crate::lab::common::files::{self, Output};
use crate::lab::common::text::count;
use crate::lab::measure::arena::Case;
use crate::lab::parameters::paste::{self, check_copy, CopyCheck, Language, MAX_CHARACTERS};
use crate::lab::parameters::Parameters;
use anyhow::{ensure, Context, Result};
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use suggestion::{with_check, with_other_file};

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
        let characters = count(length as u64);
        let limit = count(MAX_CHARACTERS as u64);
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
        if self.bot.is_some() {
            return Ok(self.bot.clone());
        }
        let Some(run) = &self.run else { return Ok(None) };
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
                finish(&loss_text(heading, &fault, Some(&command)))?;
                Ok(ExitCode::FAILURE)
            }
        }
    }
}

fn fail(message: String) -> Result<ExitCode> {
    finish(&paragraph(message))?;
    Ok(ExitCode::FAILURE)
}
