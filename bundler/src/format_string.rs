//! The variables that a format string captures, as `"{total:width$}"` does.

use crate::tokens::{called_macro, is_punct, words};
use proc_macro2::{Group, Literal, TokenTree};

/// One `{…}` of a format string.
pub struct Placeholder {
    /// The word before the colon, which is empty in `{}`.
    pub argument: String,
    /// The words after the colon, among which may be variables for the width and the precision.
    pub options: Vec<String>,
}

/// The placeholders that a literal would have as a format string. A macro may make it one.
pub fn placeholders(literal: &Literal) -> Vec<Placeholder> {
    let mut found = Vec::new();
    for after_brace in literal.to_string().split('{').skip(1) {
        let Some((inside, _)) = after_brace.split_once('}') else { continue };
        let mut words = words(inside).map(String::from);
        let argument = words.next().unwrap_or_default();
        found.push(Placeholder { argument, options: words.collect() });
    }
    found
}

/// Every word in a literal's placeholders.
pub fn captured_names(literal: &Literal) -> Vec<String> {
    let mut names = Vec::new();
    for placeholder in placeholders(literal) {
        names.push(placeholder.argument);
        names.extend(placeholder.options);
    }
    names
}

/// Renames the argument of each `{name}` and `{name:…}` for which `new_name` has an answer.
pub fn rename_arguments<'a>(format: &str, new_name: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut renamed = String::new();
    let mut rest = format;
    while let Some(brace) = rest.find('{') {
        let is_escape = rest[brace..].starts_with("{{");
        let braces = if is_escape { 2 } else { 1 };
        renamed += &rest[..brace + braces];
        rest = &rest[brace + braces..];
        if !is_escape {
            let name_length = rest.find(['}', ':']).unwrap_or(0);
            if let Some(name) = new_name(&rest[..name_length]) {
                renamed += name;
                rest = &rest[name_length..];
            }
        }
    }
    renamed + rest
}

/// If a group is the arguments of one of std's formatting macros, the index of its format string.
pub fn index_in_arguments(before: &[TokenTree], arguments: &Group) -> Option<usize> {
    match called_macro(before)?.to_string().as_str() {
        "format" | "print" | "println" | "eprint" | "eprintln" | "panic" => Some(0),
        "write" | "writeln" => {
            let comma = arguments.stream().into_iter().position(|token| is_punct(&token, ','))?;
            Some(comma + 1)
        }
        _ => None,
    }
}
