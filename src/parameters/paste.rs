//! Writes parameters into a copy of a bot's source, in any language.
//!
//! A comment such as `# tune: holes` marks a line, and the one number before it on that line is
//! replaced. For a choice among words, it is the one such word.

use super::file::Parameters;
use super::parameter::{Parameter, Range, Value};
use crate::files;
use crate::game::InputError;
use anyhow::{bail, Result};
use std::ops;
use std::path::PathBuf;

pub const MAX_MIB: u64 = 4;
const MARKER: &str = "tune:";
/// CodinGame's limit, in the UTF-16 units that it counts.
pub const MAX_CHARACTERS: usize = 100_000;

pub fn characters(source: &str) -> usize {
    source.encode_utf16().count()
}

/// The first of some files that has a marked line.
pub fn marked_file(files: Vec<PathBuf>) -> Option<PathBuf> {
    files.into_iter().find(|path| {
        files::read_text(path, MAX_MIB)
            .is_ok_and(|text| text.lines().any(|line| marker(line).is_some()))
    })
}

/// Every byte but those of the values stays as it is.
pub fn fill_in(source: &str, parameters: &Parameters) -> Result<String> {
    let mut copy = String::new();
    let mut unmarked: Vec<&str> = parameters.0.iter().map(|it| &it.name[..]).collect();
    for (number, line) in (1..).zip(source.split_inclusive('\n')) {
        let marked = marker(line).and_then(|(code, name)| Some((code, parameters.find(name)?)));
        let Some((code, parameter)) = marked else {
            copy += line;
            continue;
        };
        let (place, text) =
            replacement(code, parameter).map_err(|cause| InputError { line: number, cause })?;
        copy.extend([&line[..place.start], &text, &line[place.end..]]);
        unmarked.retain(|name| *name != parameter.name);
    }
    if let Some(name) = unmarked.first() {
        bail!("no line is marked for {}; end the line that holds a value with a comment such as `{MARKER} {name}`", unmarked.join(", "));
    }
    Ok(copy)
}

/// What comes before a line's marker, and the name after it.
fn marker(line: &str) -> Option<(&str, &str)> {
    let at = line.to_ascii_lowercase().rfind(MARKER)?;
    let name = line[at + MARKER.len()..].trim_start().split(|it| !is_in_word(it)).next()?;
    Some((&line[..at], name))
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn replacement(
    code: &str,
    Parameter { name, value, range }: &Parameter,
) -> Result<(ops::Range<usize>, String), String> {
    let (places, what) = match range {
        Range::Words(words) => {
            (words.iter().flat_map(|word| places_of(word, code)).collect(), "of its choices")
        }
        Range::Numbers { .. } => (numbers_in(code), "number"),
    };
    let [place] = &places[..] else {
        return Err(format!(
            "the line for {name} must hold one {what} before its comment, not {}",
            places.len()
        ));
    };
    let mut text = value.to_string();
    if let Value::Number(number) = value {
        // A typed language tells 4 from 4.0, and `x-4` must not become `x--3`.
        if code[place.clone()].contains(['.', 'e', 'E']) && number.fract() == 0.0 {
            text += ".0";
        }
        if *number < 0.0
            && code[..place.start].ends_with('-')
            && !is_shell_default(&code[..place.start])
        {
            text.insert(0, ' ');
        }
    }
    Ok((place.clone(), text))
}

fn places_of(word: &str, code: &str) -> Vec<ops::Range<usize>> {
    let places = code.match_indices(word).map(|(at, _)| at..at + word.len());
    places
        .filter(|it| {
            !code[..it.start].ends_with(is_in_word) && !code[it.end..].starts_with(is_in_word)
        })
        .collect()
}

/// Each number with its sign, but without a suffix such as `f` or `_f64`.
fn numbers_in(code: &str) -> Vec<ops::Range<usize>> {
    let mut places = Vec::new();
    let mut at = 0;
    while let Some(offset) = code[at..].find(|it: char| it.is_ascii_digit()) {
        let mut start = at + offset;
        let length = (1..=code.len() - start)
            .rfind(|&length| code.get(start..start + length).is_some_and(is_number));
        at = start + length.unwrap_or(1);
        start -= usize::from(
            code[..start].ends_with('.')
                && !code[..start - 1].ends_with(|it| is_in_word(it) || it == '.'),
        );
        if !code[..start].ends_with(is_in_word) {
            places.push(start - usize::from(ends_with_sign(&code[..start]))..at);
        }
    }
    places
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok() && !text.ends_with('.')
}

/// A minus is a sign unless a value stands before it.
fn ends_with_sign(code: &str) -> bool {
    let Some(before) = code.strip_suffix('-').map(str::trim_end) else { return false };
    let follows_value = before.ends_with(|it| is_in_word(it) || ")]".contains(it));
    let follows_keyword =
        ["or", "else", "return", "then"].iter().any(|word| before.ends_with(&format!(" {word}")));
    (!follows_value || follows_keyword) && !is_shell_default(code)
}

/// Whether the code ends in the `${name:-` of a shell.
fn is_shell_default(code: &str) -> bool {
    code.strip_suffix(":-")
        .is_some_and(|before| before.trim_end_matches(is_in_word).ends_with("${"))
}
