//! A bot's parameters as `params.txt` keeps them.
//!
//! Every line is `name = value`, also the ranges and the version, so that a script can turn the
//! whole file into variables. Version 1 has only the values.

use super::parameter::{checked_name, Change, Parameter, Range};
use super::set::Parameters;
use crate::game::words::trim;
use crate::game::{quote, InputError};
use crate::lab::common::files;
use anyhow::Context;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

const MAX_MIB: u64 = 1;
const VERSION_KEY: &str = "blockout_parameters";
const VERSION: u64 = 2;
const RANGE_KEY: &str = "blockout_range_";

impl Parameters {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        files::read_text(path, MAX_MIB)?.parse().with_context(|| files::name(path))
    }
}

/// A line that gives a parameter its value.
struct ValueLine<'a> {
    number: usize,
    name: &'a str,
    value: &'a str,
}

/// A line that gives a parameter its range.
struct RangeLine<'a> {
    number: usize,
    name: &'a str,
    range: Range,
}

/// A file's lines by their kinds. A range may stand before or after its value.
#[derive(Default)]
struct ParameterLines<'a> {
    values: Vec<ValueLine<'a>>,
    ranges: Vec<RangeLine<'a>>,
}

impl<'a> ParameterLines<'a> {
    fn add(&mut self, number: usize, line: &'a str) -> Result<(), String> {
        if trim(line).contains('\r') {
            return Err("a line ends in CR alone; save the text with LF or CRLF".into());
        }
        let content = trim(line.split('#').next().unwrap_or_default());
        if content.is_empty() {
            return Ok(());
        }
        let Some((name, value)) = content.split_once('=') else {
            return Err(format!("expected `name = value`, found {}", quote(content)));
        };
        let name = trim(name);
        let value = trim(value);
        if name.eq_ignore_ascii_case(VERSION_KEY) {
            check_version(value)?;
        } else if name.to_ascii_lowercase().starts_with(RANGE_KEY) {
            let name = &name[RANGE_KEY.len()..];
            self.ranges.push(RangeLine { number, name, range: value.parse()? });
        } else {
            self.values.push(ValueLine { number, name, value });
        }
        Ok(())
    }

    fn into_parameters(mut self) -> Result<Parameters, InputError> {
        let mut parameters = Parameters::default();
        for line in self.values {
            let mut range = None;
            if let Some(index) = self.ranges.iter().position(|range| range.name == line.name) {
                range = Some(self.ranges.remove(index).range);
            }
            add_parameter(&mut parameters, &line, range)
                .map_err(|cause| InputError { line: line.number, cause })?;
        }
        if let Some(unused) = self.ranges.first() {
            let cause = format!("{} has no value, or two ranges", quote(unused.name));
            return Err(InputError { line: unused.number, cause });
        }
        if parameters.0.is_empty() {
            return Err(InputError { line: 1, cause: "it has no line such as `holes = 4`".into() });
        }
        Ok(parameters)
    }
}

fn check_version(text: &str) -> Result<(), String> {
    match text.parse() {
        Ok(1..=VERSION) => Ok(()),
        _ => Err(format!("this program reads up to version {VERSION}, not {}", quote(text))),
    }
}

fn add_parameter(
    parameters: &mut Parameters,
    line: &ValueLine,
    range: Option<Range>,
) -> Result<(), String> {
    let name = checked_name(line.name)?;
    if parameters.find(&name).is_some() {
        return Err(format!("{name} is there twice"));
    }
    parameters.apply(Change { name, value: Some(line.value.into()), range })
}

impl FromStr for Parameters {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut lines = ParameterLines::default();
        for (number, line) in (1..).zip(text.lines()) {
            lines.add(number, line).map_err(|cause| InputError { line: number, cause })?;
        }
        lines.into_parameters()
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Parameter { name, value, .. } in &self.0 {
            writeln!(f, "{name} = {value}")?;
        }
        for Parameter { name, range, .. } in &self.0 {
            if *range != Range::ANY {
                writeln!(f, "{RANGE_KEY}{name} = {range}")?;
            }
        }
        writeln!(f, "{VERSION_KEY} = {VERSION}")
    }
}
