//! Finds the marked lines of a source, and writes the values into them.

use super::language::{Language, Syntax};
use super::number::is_plain_number;
use super::statement::{CodeLine, Scanner};
use super::tokens::{is_in_word, word_length, Edit};
use crate::game::InputError;
use crate::lab::common::text::counted;
use crate::lab::parameters::{Parameter, Parameters, Range, Value};
use anyhow::{bail, Result};

const MARKER: &str = "tune:";
/// The most code on a marked line. Reading it takes a time that grows with its square.
const MAX_LINE_BYTES: usize = 4096;

/// A line with a marker.
struct MarkedLine<'a> {
    before_marker: &'a str,
    names: Vec<&'a str>,
}

/// The names after all the markers of a source.
pub fn marked_names(source: &str) -> Vec<&str> {
    source.lines().filter_map(MarkedLine::find).flat_map(|mark| mark.names).collect()
}

/// Every byte but those of the values stays as it is.
pub fn fill_in(source: &str, language: &Language, parameters: &Parameters) -> Result<String> {
    let mut copy = String::new();
    let mut unmarked: Vec<&str> = parameters.names().collect();
    let mut scanner = Scanner::new(language);
    for (number, text) in (1..).zip(source.split_inclusive('\n')) {
        let mark = MarkedLine::find(text);
        let marker = mark.as_ref().map(|mark| mark.before_marker.len());
        let (Some(line), Some(mark)) = (scanner.read(text, marker), mark) else {
            copy += text;
            continue;
        };
        let edits =
            mark.edits(line, parameters).map_err(|cause| InputError { line: number, cause })?;
        copy += &edited(text, edits);
        unmarked.retain(|name| !mark.names.contains(name));
    }
    if let Some(name) = unmarked.first() {
        bail!(
            "no line is marked for {}; end the line that holds a value with a comment such as \
             `{MARKER} {name}`",
            unmarked.join(", ")
        );
    }
    Ok(copy)
}

/// The edits are in their order in the line. The last is made first, so that no span moves.
fn edited(line: &str, edits: Vec<Edit>) -> String {
    let mut line = line.to_owned();
    for Edit { span, text } in edits.into_iter().rev() {
        line.replace_range(span, &text);
    }
    line
}

impl<'a> MarkedLine<'a> {
    fn find(line: &'a str) -> Option<Self> {
        let at = line.to_ascii_lowercase().rfind(MARKER)?;
        let mut names = Vec::new();
        for part in line[at + MARKER.len()..].split(',') {
            let part = part.trim();
            let (name, rest) = part.split_at(word_length(part));
            // The words of `tune: holes, the cost of one` are no list of names.
            let starts_sentence = rest.trim_start().starts_with(is_in_word);
            if names.is_empty() || !starts_sentence && !name.is_empty() {
                names.push(name);
            }
            if !rest.is_empty() {
                break;
            }
        }
        Some(Self { before_marker: &line[..at], names })
    }

    /// The edits in their order in the line. A name that is not tuned leaves its number as it is.
    fn edits(&self, line: &CodeLine, parameters: &Parameters) -> Result<Vec<Edit>, String> {
        let mut tuned = Vec::new();
        for &name in &self.names {
            tuned.push(parameters.find(name));
            parameters.check_spelling(name)?;
        }
        if tuned.iter().all(Option::is_none) {
            return Ok(Vec::new());
        }
        if self.before_marker.len() > MAX_LINE_BYTES {
            return Err(format!("a marked line has at most {MAX_LINE_BYTES} bytes of code"));
        }
        let code = &self.before_marker[..line.tokens.last().map_or(0, |token| token.end())];
        match tuned[..] {
            [Some(parameter)] if number_of(parameter).is_none() => choice_edit(code, parameter),
            _ if line.language.syntax == Syntax::Shell || has_shell_default(code) => {
                self.shell_edits(code, &tuned)
            }
            _ => self.number_edits(line, &tuned),
        }
    }

    fn number_edits(
        &self,
        line: &CodeLine,
        tuned: &[Option<&Parameter>],
    ) -> Result<Vec<Edit>, String> {
        let places = line.numbers();
        self.check_count(places.len())?;
        let mut edits = Vec::new();
        for (place, parameter) in places.into_iter().zip(tuned) {
            let Some(parameter) = parameter else { continue };
            let name = &parameter.name;
            let value =
                number_of(parameter).ok_or(format!("give the choice {name} its own line"))?;
            edits.push(line.replace(place, value).map_err(|cause| format!("{name}: {cause}"))?);
        }
        Ok(edits)
    }

    /// A shell has only text, so a value goes in as it is: in `name=4` or in `${name:-4}`.
    fn shell_edits(&self, code: &str, tuned: &[Option<&Parameter>]) -> Result<Vec<Edit>, String> {
        if code.contains("((") {
            return Err(
                "a shell computes with integers; give the value a line such as `x=4`".into()
            );
        }
        let openings: &[&str] = if has_shell_default(code) { &[":-", ":="] } else { &["="] };
        let mut spans = Vec::new();
        for (at, opening) in openings.iter().flat_map(|opening| code.match_indices(opening)) {
            let rest = code[at + opening.len()..].trim_start_matches(['"', '\'']);
            let value = rest.split([' ', '\t', ';', '}', '"', '\'']).next().unwrap_or_default();
            if is_plain_number(value) {
                let start = code.len() - rest.len();
                spans.push(start..start + value.len());
            }
        }
        spans.sort_by_key(|span| span.start);
        self.check_count(spans.len())?;
        let mut edits = Vec::new();
        for (span, parameter) in spans.into_iter().zip(tuned) {
            if let Some(parameter) = parameter {
                edits.push(Edit { span, text: parameter.value.to_string() });
            }
        }
        Ok(edits)
    }

    fn check_count(&self, found: usize) -> Result<(), String> {
        let wanted = match self.names.len() {
            count if count == found => return Ok(()),
            1 => "one number".into(),
            count => counted(count as u64, "number"),
        };
        Err(format!(
            "the line for {} must hold {wanted} before its comment, not {found}; give each value \
             a line such as `x = 4.0`, or name them all, as in `{MARKER} a, b, c`",
            self.names.join(", ")
        ))
    }
}

fn has_shell_default(code: &str) -> bool {
    code.split("${").skip(1).any(|rest| {
        let after_name = rest.trim_start_matches(is_in_word);
        after_name.starts_with(":-") || after_name.starts_with(":=")
    })
}

/// A choice among numbers, such as `1,2,4`, is pasted as a number.
fn number_of(parameter: &Parameter) -> Option<f64> {
    match (&parameter.value, &parameter.range) {
        (Value::Number(number), _) => Some(*number),
        (Value::Word(word), Range::Words(words))
            if words.iter().all(|choice| is_plain_number(choice)) =>
        {
            word.parse().ok()
        }
        (Value::Word(_), _) => None,
    }
}

/// Replaces the one word of a line that is among a parameter's choices.
fn choice_edit(code: &str, parameter: &Parameter) -> Result<Vec<Edit>, String> {
    if ["==", "!=", "equals", " in "].iter().any(|comparison| code.contains(comparison)) {
        let name = &parameter.name;
        return Err(format!("{name}: this line compares; give the default a line of its own"));
    }
    let mut edits = Vec::new();
    for word in parameter.range.words() {
        for (start, _) in code.match_indices(word) {
            let end = start + word.len();
            if !code[..start].ends_with(is_in_word) && !code[end..].starts_with(is_in_word) {
                edits.push(Edit { span: start..end, text: parameter.value.to_string() });
            }
        }
    }
    if edits.len() != 1 {
        return Err(format!(
            "the line for {} must hold one of its choices before its comment, not {}",
            parameter.name,
            edits.len()
        ));
    }
    Ok(edits)
}
