//! Gives the package's own names short ones: the last resort for a bundle that is too long.
//!
//! A name is replaced everywhere or nowhere, so scopes need no analysis. Whether a name also means
//! something outside the package, as `len` may, only the compiler knows. So the names that it
//! complains about are put back until it is content.

use crate::minify::minify;
use crate::survey::{format_position, is_settings, words, Survey};
use crate::tokens::regroup;
use anyhow::Result;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};

/// `errors` compiles a text. If it cannot be made to compile, the last attempt is returned.
pub fn shorten(
    syntax: &syn::File,
    errors: impl Fn(&str) -> Result<Option<String>>,
) -> Result<String> {
    let tokens = syntax.to_token_stream();
    let survey = Survey::of(syntax);
    let mut names: Vec<&String> = survey.renamable().collect();
    names.sort_by_key(|name| std::cmp::Reverse(survey.uses.get(*name)));
    loop {
        let unused = short_names().filter(|short| !survey.uses.contains_key(short));
        let renamed: BTreeMap<&String, String> = names.iter().copied().zip(unused).collect();
        let short = replace(tokens.clone(), None, &renamed);
        let text = minify(quote!(#![allow(nonstandard_style)] #short));
        let messages = errors(&text)?.unwrap_or_default();
        let first_quotes = messages
            .lines()
            .filter(|line| line.starts_with("error"))
            .filter_map(|line| line.split('`').nth(1));
        let blamed: BTreeSet<&str> = first_quotes.flat_map(words).collect();
        names
            .retain(|name| renamed.get(name).is_some_and(|short| !blamed.contains(short.as_str())));
        if names.len() == renamed.len() {
            return Ok(text);
        }
    }
}

/// One letter, then two of which the second is a capital, as in no keyword or method of std.
fn short_names() -> impl Iterator<Item = String> {
    let letters = || ('a'..='z').chain('A'..='Z');
    let pairs = letters()
        .flat_map(|first| ('A'..='Z').map(move |second| String::from_iter([first, second])));
    letters().map(String::from).chain(pairs)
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
            TokenTree::Ident(name) => match renamed.get(&name.to_string()) {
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
