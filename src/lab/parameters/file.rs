//! All of a bot's parameters, as `params.txt` keeps them and as its command gets them.
//!
//! Every line is `name = value`, also the ranges and the version, so that a script can turn the whole
//! file into variables. Version 1 has only the values.

use super::parameter::{checked_name, Change, Parameter, Range, Value};
use crate::game::words::trim;
use crate::game::{quote, InputError};
use crate::lab::common::files;
use anyhow::Context;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

const MAX_PARAMETERS: usize = 100;
const MAX_MIB: u64 = 1;
const VERSION_KEY: &str = "blockout_parameters";
const VERSION: u64 = 2;
const RANGE_KEY: &str = "blockout_range_";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameters(pub Vec<Parameter>);

impl Parameters {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        files::read_text(path, MAX_MIB)?.parse().with_context(|| files::name(path))
    }

    pub fn find(&self, name: &str) -> Option<&Parameter> {
        self.0.iter().find(|parameter| parameter.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|parameter| parameter.name.as_str())
    }

    /// Fails for a name that is one of these in another letter case.
    pub fn check_spelling(&self, name: &str) -> Result<(), String> {
        match self.names().find(|own| own.eq_ignore_ascii_case(name)) {
            Some(own) if self.find(name).is_none() => {
                Err(format!("it has {name}, but the parameter is spelled {own}"))
            }
            _ => Ok(()),
        }
    }

    /// These with one more parameter, or with another in the place of its namesake.
    pub fn with(&self, parameter: Parameter) -> Self {
        let mut all = self.clone();
        match all.0.iter_mut().find(|own| own.name == parameter.name) {
            Some(own) => *own = parameter,
            None => all.0.push(parameter),
        }
        all
    }

    /// These with another value for one of them.
    pub fn with_value(&self, parameter: &Parameter, value: Value) -> Self {
        self.with(parameter.with_value(value))
    }

    /// Adds a parameter, or changes one. A value that a new range leaves out moves to its nearest end.
    pub fn apply(&mut self, Change { name, value, range }: Change) -> Result<(), String> {
        let old = self.find(&name);
        let range = range.or(old.map(|old| old.range.clone())).unwrap_or(Range::ANY);
        let value = match (value, old) {
            (Some(text), _) => range.value(&text)?,
            (None, Some(old)) => range.nearest(&old.value)?,
            (None, None) => {
                return Err(format!("it has no value yet; give one, as in {name}=4:0..9"))
            }
        };
        match self.0.iter().position(|parameter| parameter.name == name) {
            Some(index) => self.0[index] = Parameter { name, value, range },
            None if self.0.len() < MAX_PARAMETERS => self.0.push(Parameter { name, value, range }),
            None => return Err(format!("a bot has at most {MAX_PARAMETERS} parameters")),
        }
        Ok(())
    }

    /// These with another file's values, and with its parameters that these lack.
    pub fn overlaid(&self, other: &Self) -> Result<Self, String> {
        let mut all = self.clone();
        for parameter in &other.0 {
            self.check_spelling(&parameter.name)?;
            all = match self.find(&parameter.name) {
                Some(own) if own.range.value(&parameter.value.to_string()).is_ok() => {
                    all.with_value(own, parameter.value.clone())
                }
                _ => all.with(parameter.clone()),
            };
        }
        Ok(all)
    }

    /// A shell command that gives the bot these values: in its environment, and for each `{name}`.
    pub fn in_command(&self, command: &str) -> String {
        let mut filled = command.to_owned();
        let mut assignments = Vec::new();
        for Parameter { name, value, .. } in &self.0 {
            // After a `$`, the braces are the shell's, which finds the same value.
            let [place, variable] = [format!("{{{name}}}"), format!("${{{name}}}")];
            let parts: Vec<String> = filled
                .split(&variable)
                .map(|part| part.replace(&place, &value.to_string()))
                .collect();
            filled = parts.join(&variable);
            assignments.push(format!("{name}={value}"));
        }
        // Plain assignments reach only the first program of a line, and no `$name` in it.
        if assignments.is_empty() {
            filled
        } else if filled.contains([';', '&', '|', '(', '$', '`', '\n']) {
            format!("export {}; {filled}", assignments.join(" "))
        } else {
            format!("{} {filled}", assignments.join(" "))
        }
    }

    fn add_line(&mut self, name: &str, text: &str, range: Option<Range>) -> Result<(), String> {
        let name = checked_name(name)?;
        if self.find(&name).is_some() {
            return Err(format!("{name} is there twice"));
        }
        self.apply(Change { name, value: Some(text.into()), range })
    }
}

impl FromStr for Parameters {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut values = Vec::new();
        let mut ranges = Vec::new();
        for (line, content) in (1..).zip(text.lines()) {
            let fail = |cause| InputError { line, cause };
            if trim(content).contains('\r') {
                return Err(fail("a line ends in CR alone; save the text with LF or CRLF".into()));
            }
            let content = trim(content.split('#').next().unwrap_or_default());
            let Some((name, value)) =
                content.split_once('=').map(|(name, value)| (trim(name), trim(value)))
            else {
                if content.is_empty() {
                    continue;
                }
                return Err(fail(format!("expected `name = value`, found {}", quote(content))));
            };
            if name.eq_ignore_ascii_case(VERSION_KEY) {
                if !value.parse().is_ok_and(|version| (1..=VERSION).contains(&version)) {
                    return Err(fail(format!(
                        "this program reads up to version {VERSION}, not {}",
                        quote(value)
                    )));
                }
            } else if name.to_ascii_lowercase().starts_with(RANGE_KEY) {
                ranges.push((
                    line,
                    &name[RANGE_KEY.len()..],
                    value.parse::<Range>().map_err(fail)?,
                ));
            } else {
                values.push((line, name, value));
            }
        }
        let mut parameters = Self::default();
        for (line, name, value) in values {
            let range = ranges
                .iter()
                .position(|(_, of, _)| *of == name)
                .map(|index| ranges.remove(index).2);
            parameters.add_line(name, value, range).map_err(|cause| InputError { line, cause })?;
        }
        match ranges.first() {
            Some((line, name, _)) => Err(InputError {
                line: *line,
                cause: format!("{} has no value, or two ranges", quote(name)),
            }),
            None if parameters.0.is_empty() => {
                Err(InputError { line: 1, cause: "it has no line such as `holes = 4`".into() })
            }
            None => Ok(parameters),
        }
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Parameter { name, value, .. } in &self.0 {
            writeln!(f, "{name} = {value}")?;
        }
        for Parameter { name, range, .. } in self.0.iter().filter(|it| it.range != Range::ANY) {
            writeln!(f, "{RANGE_KEY}{name} = {range}")?;
        }
        writeln!(f, "{VERSION_KEY} = {VERSION}")
    }
}
