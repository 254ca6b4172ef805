//! The run's own arguments, from which every command that we print is built. So such a command
//! keeps each flag and case that the user gave, unless it is changed on purpose.

use crate::lab::common::files::upload;
use crate::lab::common::text::shell_word;
use crate::lab::measure::arena::Case;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};
use std::fmt;

#[derive(Clone, Default)]
pub struct Typed {
    command: String,
    /// The arguments that are no flags.
    words: Vec<String>,
    flags: Vec<TypedFlag>,
}

#[derive(Clone)]
struct TypedFlag {
    /// Its long name, without the dashes.
    name: String,
    /// `None` for a switch.
    value: Option<String>,
}

impl Typed {
    pub fn new(program: &Command, matches: &ArgMatches) -> Self {
        let Some((name, matches)) = matches.subcommand() else { return Self::default() };
        let mut typed = Self { command: name.into(), ..Self::default() };
        let Some(command) = program.find_subcommand(name) else { return typed };
        for argument in command.get_arguments() {
            let id = argument.get_id().as_str();
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            for value in matches.get_raw(id).unwrap_or_default() {
                typed.add(argument, value.to_string_lossy().into_owned());
            }
        }
        typed
    }

    fn add(&mut self, argument: &Arg, value: String) {
        let Some(name) = argument.get_long() else {
            self.words.push(value);
            return;
        };
        let value = if argument.get_action().takes_values() { Some(value) } else { None };
        self.flags.push(TypedFlag { name: name.into(), value });
    }

    pub fn without(mut self, flags: &[&str]) -> Self {
        self.flags.retain(|flag| !flags.contains(&flag.name.as_str()));
        self
    }

    /// Sets a flag, in place of any value that it had.
    pub fn with(self, flag: &str, value: impl ToString) -> Self {
        let mut typed = self.without(&[flag]);
        typed.flags.push(TypedFlag { name: flag.into(), value: Some(value.to_string()) });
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
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!(" --{flag}{separator}{}", shell_word(value))
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words: String =
            self.words.iter().map(|word| format!(" {}", shell_word(word))).collect();
        let mut flags = String::new();
        for TypedFlag { name, value } in &self.flags {
            match value {
                Some(value) => flags += &spell(name, value),
                None => flags += &format!(" --{name}"),
            }
        }
        if self.words.iter().any(|word| word.starts_with('-')) {
            write!(f, "blockout {}{flags} --{words}", self.command)
        } else {
            write!(f, "blockout {}{words}{flags}", self.command)
        }
    }
}

/// The command that gives the working folder a network that covers a case.
pub fn train_command(case: &Case) -> String {
    let name = case.with_seed(0).trim_end_matches("@0").into();
    let train = Typed::default().for_command("train").with_words(vec![name]);
    train.with("time", "5m").with("output", upload::NETWORK.path).to_string()
}
