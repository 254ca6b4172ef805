//! The run's own arguments, from which every command that we print is built. So such a command keeps
//! each flag and case that the user gave, unless it is changed on purpose.

use crate::lab::common::files::upload;
use crate::lab::common::text::shell_word;
use crate::lab::measure::arena::Case;
use clap::parser::ValueSource;
use clap::{ArgMatches, Command};
use std::fmt;

#[derive(Clone, Default)]
pub struct Typed {
    command: String,
    /// The arguments that are no flags.
    words: Vec<String>,
    /// Each by its long name.
    flags: Vec<(String, Option<String>)>,
}

impl Typed {
    pub fn new(program: &Command, matches: &ArgMatches) -> Self {
        let Some((name, matches)) = matches.subcommand() else { return Self::default() };
        let mut typed = Self { command: name.into(), ..Self::default() };
        for argument in program.find_subcommand(name).into_iter().flat_map(Command::get_arguments) {
            let id = argument.get_id().as_str();
            let values = matches
                .get_raw(id)
                .filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine));
            for value in
                values.into_iter().flatten().map(|value| value.to_string_lossy().into_owned())
            {
                match argument.get_long() {
                    Some(flag) => typed
                        .flags
                        .push((flag.into(), argument.get_action().takes_values().then_some(value))),
                    None => typed.words.push(value),
                }
            }
        }
        typed
    }

    pub fn without(mut self, flags: &[&str]) -> Self {
        self.flags.retain(|(flag, _)| !flags.contains(&&flag[..]));
        self
    }

    /// In place of any value that the flag had.
    pub fn with(self, flag: &str, value: impl ToString) -> Self {
        let mut typed = self.without(&[flag]);
        typed.flags.push((flag.into(), Some(value.to_string())));
        typed
    }

    pub fn with_words(self, words: Vec<String>) -> Self {
        Self { words, ..self.without(&["case"]) }
    }

    pub fn for_command(self, command: &str) -> Self {
        Self { command: command.into(), ..self }
    }
}

/// A flag and its value, after a space. A value that looks like a flag has to be joined to its own.
pub fn spell(flag: &str, value: &str) -> String {
    format!(" --{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_word(value))
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words: String =
            self.words.iter().map(|word| format!(" {}", shell_word(word))).collect();
        let mut flags = String::new();
        for (flag, value) in &self.flags {
            flags += &value.as_ref().map_or(format!(" --{flag}"), |value| spell(flag, value));
        }
        match self.words.iter().any(|word| word.starts_with('-')) {
            true => write!(f, "blockout {}{flags} --{words}", self.command),
            false => write!(f, "blockout {}{words}{flags}", self.command),
        }
    }
}

/// Gives the working folder a network that covers a case.
pub fn train_command(case: &Case) -> String {
    let train = Typed::default()
        .for_command("train")
        .with_words(vec![case.with_seed(0).trim_end_matches("@0").into()]);
    train.with("time", "5m").with("output", upload::NETWORK.path).to_string()
}
