//! Gives the package's own names short ones: the last resort for a bundle that is too long.
//!
//! A name is replaced everywhere or nowhere, so scopes need no analysis. A renaming is used only
//! if it compiles to the very same program. The names that spoil that are those that std has too,
//! or that the program can print. The compiler's errors and the program's strings point to most of
//! them, and bisection finds the rest.

use super::survey::{format_position, is_fragment, is_settings, Survey};
use crate::check::Fingerprint;
use crate::tokens::{regroup, words};
use anyhow::Result;
use proc_macro2::{Ident, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

/// What some tokens compile to, or else the compiler's errors.
type Compile<'a> = &'a dyn Fn(TokenStream) -> Result<Result<Fingerprint, Vec<String>>>;

pub fn shorten(
    tokens: &TokenStream,
    survey: &Survey,
    original: &Fingerprint,
    compile: Compile,
) -> Result<TokenStream> {
    let search = Search { tokens, survey, original, compile };
    let mut safe = Vec::new();
    search.add_safe_names(&mut safe, survey.renamable())?;
    Ok(replace(tokens.clone(), None, &assign(&safe, survey)))
}

/// Shortens every name that might be, with no check. No valid renaming gives less text.
pub fn shorten_all(tokens: &TokenStream, survey: &Survey) -> TokenStream {
    replace(tokens.clone(), None, &assign(&survey.renamable(), survey))
}

fn assign<'a>(names: &[&'a String], survey: &Survey) -> BTreeMap<&'a String, String> {
    let unused = short_names().filter(|short| !survey.is_taken(short));
    names.iter().copied().zip(unused).collect()
}

/// Letters, then CJK ideographs, which CodinGame counts as one character too.
pub fn short_names() -> impl Iterator<Item = String> {
    ('a'..='z').chain('A'..='Z').chain('\u{4e00}'..='\u{9fa5}').map(String::from)
}

struct Search<'a> {
    tokens: &'a TokenStream,
    survey: &'a Survey,
    original: &'a Fingerprint,
    compile: Compile<'a>,
}

impl<'a> Search<'a> {
    /// Adds to `safe` those of the candidates that can be renamed together with it.
    fn add_safe_names(
        &self,
        safe: &mut Vec<&'a String>,
        mut candidates: Vec<&'a String>,
    ) -> Result<()> {
        while !candidates.is_empty() {
            let renamed = assign(&[&safe[..], &candidates].concat(), self.survey);
            let suspects = match (self.compile)(replace(self.tokens.clone(), None, &renamed))? {
                Ok(compiled) if compiled == *self.original => {
                    safe.append(&mut candidates);
                    break;
                }
                Ok(compiled) => printed_names(self.original, &compiled),
                Err(errors) => blamed_names(&errors, &renamed),
            };
            let count = candidates.len();
            candidates.retain(|name| count > 1 && !suspects.contains(*name));
            if candidates.len() == count {
                self.add_safe_names(safe, candidates.split_off(count / 2))?;
            }
        }
        Ok(())
    }
}

/// The words of the strings that the renaming changed.
fn printed_names(original: &Fingerprint, renamed: &Fingerprint) -> BTreeSet<String> {
    let changed = original.strings.difference(&renamed.strings);
    changed.flat_map(|string| words(string)).map(String::from).collect()
}

/// The names that errors quote first, as in "no method named `len`".
fn blamed_names(errors: &[String], renamed: &BTreeMap<&String, String>) -> BTreeSet<String> {
    let quotes = errors.iter().filter_map(|error| error.split('`').nth(1));
    let quoted: BTreeSet<&str> = quotes.flat_map(words).collect();
    let blamed = renamed.iter().filter(|(_, short)| quoted.contains(short.as_str()));
    blamed.map(|(name, _)| (*name).clone()).collect()
}

/// `format` is where the format string is among these tokens, if they are a macro's arguments.
fn replace(
    tokens: TokenStream,
    format: Option<usize>,
    renamed: &BTreeMap<&String, String>,
) -> TokenStream {
    let mut done = Vec::<TokenTree>::new();
    for (index, token) in tokens.into_iter().enumerate() {
        done.push(match &token {
            TokenTree::Group(group) if !is_settings(&done) => {
                regroup(group, replace(group.stream(), format_position(&done, group), renamed))
            }
            TokenTree::Ident(name) if !is_fragment(&done) => match renamed.get(&name.to_string()) {
                Some(short) => Ident::new(short, name.span()).into(),
                None => token,
            },
            TokenTree::Literal(literal) if format == Some(index) => {
                replace_captures(&literal.to_string(), renamed)
                    .parse()
                    .map_or(token, TokenTree::Literal)
            }
            _ => token,
        });
    }
    done.into_iter().collect()
}

/// Renames each `{name}` and `{name:...}` in the source text of a format string.
fn replace_captures(format: &str, renamed: &BTreeMap<&String, String>) -> String {
    let replace_first = |text: &str| {
        let (name, rest) = text.split_at(text.find(['}', ':']).unwrap_or(0));
        format!("{}{rest}", renamed.get(&name.to_owned()).map_or(name, String::as_str))
    };
    let between_escapes = format.split("{{").map(|text| {
        let mut parts = text.split('{');
        parts
            .next()
            .map(String::from)
            .into_iter()
            .chain(parts.map(replace_first))
            .collect::<Vec<_>>()
            .join("{")
    });
    between_escapes.collect::<Vec<_>>().join("{{")
}
