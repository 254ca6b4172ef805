//! `paste`.

use super::shared::values::{self, Threads};
use super::shared::{fault_text, finish, paragraph, Notes, Terminal};
use crate::arena::Case;
use crate::files::{self, Output};
use crate::parameters::paste::{characters, fill_in, MAX_CHARACTERS, MAX_MIB};
use crate::parameters::twin::{self, Twin};
use crate::parameters::Parameters;
use crate::text::count;
use anyhow::{ensure, Context, Result};
use clap::Args;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Write tuned parameters into a copy of your bot's source, ready for CodinGame
#[derive(Args)]
#[command(after_help = "\
Mark each line that holds a parameter's value with a comment, in any language. The one number on that \
line is replaced in the copy, and the source itself is never changed:
  holes = float(os.environ.get(\"holes\", 4))  # tune: holes

Examples:
  blockout paste bot.py -o tuned.py --run \"python3 tuned.py\"
  blockout paste bot.cpp -o tuned.cpp --run ./tuned --bot ./bot")]
pub struct Arguments {
    /// Your bot's source file
    source: PathBuf,
    /// The tuned parameters
    #[arg(long, value_name = "FILE", default_value = "params.txt")]
    params: PathBuf,
    /// Where the copy goes [default: bot.tuned.py for bot.py]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The command that runs the copy, to check that it makes the tuned bot's moves
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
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
    pub fn run(self) -> Result<ExitCode> {
        let extension =
            self.source.extension().map_or("tuned".into(), |it| format!("tuned.{}", it.display()));
        let path = self.output.clone().unwrap_or(self.source.with_extension(extension));
        ensure!(
            !files::is_same_file(&path, &self.source),
            "the copy cannot replace the source; choose another --output"
        );
        let mut output = Output::open(&path)?;
        ensure!(output.is_file() || self.run.is_none(), "--run needs the copy in a file");
        let original = self.run.as_ref().map(|run| self.original(run, &path)).transpose()?;
        let parameters = Parameters::read(&self.params)?;
        let copy = self.copy(&parameters).with_context(|| files::name(&self.source))?;
        let length = count(characters(&copy) as u64);
        if characters(&copy) > MAX_CHARACTERS {
            return fail(format!(
                "The copy has {length} characters, and CodinGame takes {}, so it was not written.",
                count(MAX_CHARACTERS as u64)
            ));
        }
        output.write(copy, &Notes)?;
        let written = format!(
            "Wrote {}, with {length} of {} characters.",
            path.display(),
            count(MAX_CHARACTERS as u64)
        );
        match original.zip(self.run.as_ref()) {
            Some((original, run)) => self.check(&original, run, &parameters, written),
            None if output.is_file() => {
                finish(&paragraph(written + " Add --run COMMAND to check its moves."))
            }
            None => Ok(ExitCode::SUCCESS),
        }
    }

    fn copy(&self, parameters: &Parameters) -> Result<String> {
        let source = String::from_utf8(files::read_bytes(&self.source, MAX_MIB)?);
        fill_in(&source.context("it is not UTF-8")?, parameters)
    }

    /// The command of the bot that was tuned.
    fn original(&self, run: &str, copy: &Path) -> Result<String> {
        let [source, copy] = [&self.source, copy].map(|path| path.to_string_lossy());
        let derived = run.contains(&*copy).then(|| run.replace(&*copy, &source));
        self.bot
            .clone()
            .or(derived)
            .context("--run does not name the copy, so give the command that you tuned as --bot")
    }

    fn check(
        &self,
        original: &str,
        run: &str,
        parameters: &Parameters,
        written: String,
    ) -> Result<ExitCode> {
        let cases = if self.cases.is_empty() {
            Case::official_kinds()
        } else {
            values::cases(&self.cases)?
        };
        self.threads.set_up()?;
        match twin::compare(original, run, parameters, cases, &Terminal::progress_only()?)? {
            Twin::Same(turns) => finish(&paragraph(format!("{written} With no variables set, it made the tuned bot's move in all {} turns.", count(turns)))),
            Twin::Parts { case, turn, is_steady: true } => fail(format!(
                "{written} It is not the tuned bot: their moves part at turn {turn} of {case}. Check the marked lines, and that the copy was built again."
            )),
            Twin::Parts { .. } => fail(format!("{written} Its moves cannot be checked, as the tuned bot does not repeat its own.")),
            Twin::Fails { command, fault } => {
                let heading = format!("{written} The check could not be made, as a bot failed");
                finish(&fault_text(heading, &fault, Some(&command)))?;
                Ok(ExitCode::FAILURE)
            }
        }
    }
}

fn fail(message: String) -> Result<ExitCode> {
    finish(&paragraph(message)).map(|_| ExitCode::FAILURE)
}
