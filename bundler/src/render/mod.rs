//! The bundle as text, in the most readable form that CodinGame's limit allows.

mod dictionary;
mod imports;
mod opening;
mod readable;
mod rename;
mod spelled;
mod survey;
mod tighten;

use crate::bundle::Bundle;
use crate::check::Compiler;
use crate::minify;
use crate::source::Sources;
use crate::tokens::{names_in, walk};
use crate::toolchain::Failed;
use anyhow::{bail, Result};
use opening::Opening;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use spelled::SpelledArguments;
use std::collections::BTreeMap;
use std::fmt;

pub const MAX_LENGTH: usize = 100_000;
const LARGEST_SHOWN: usize = 5;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Form {
    Readable,
    Minified,
    ShortNames,
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Readable => "readable",
            Self::Minified => "minified",
            Self::ShortNames => "minified with short names",
        })
    }
}

/// As CodinGame counts: a character beyond the Basic Multilingual Plane is two.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The text in the first form that fits, from `longest` on.
pub fn fit(
    bundle: &Bundle,
    longest: Form,
    compiler: &Compiler,
    sources: &mut Sources,
) -> Result<(String, Form)> {
    let mut body = bundle.syntax.clone();
    let (opening, opening_tokens) =
        Opening::of(compiler.package, sources)?.take_from(&mut body, sources);
    let (spelled, tokens) = SpelledArguments::set_aside(body.to_token_stream());
    let mut text = String::new();
    for form in [Form::Readable, Form::Minified, Form::ShortNames] {
        let code = match form {
            _ if form < longest => continue,
            Form::Readable => {
                readable::print(&syn::parse2::<syn::File>(tokens.clone())?.items, sources)
            }
            Form::Minified => minify::minify(tokens.clone()),
            Form::ShortNames => {
                minify::minify(shorten(&opening_tokens, &tokens, &spelled, compiler)?)
            }
        };
        text = format!("{opening}{}{}", spelled.restore_text(code), bundle.notices);
        if length(&text) <= MAX_LENGTH {
            return Ok((text, form));
        }
    }
    bail!(Failed(format!(
        "even minified, the bundle has {} characters, and the limit is {MAX_LENGTH}. The largest modules:{}",
        length(&text),
        largest_files(&bundle.syntax, sources),
    )))
}

/// Takes each step that leaves the compiled program as it is.
fn shorten(
    opening: &TokenStream,
    body: &TokenStream,
    spelled: &SpelledArguments,
    compiler: &Compiler,
) -> Result<TokenStream> {
    let compile = |body: TokenStream| {
        let body = spelled.restore(body);
        compiler.fingerprint(quote!(#opening #body))
    };
    let original = compile(body.clone())?.map_err(|errors| Failed(errors.join("\n")))?;
    let mut fixed = names_in(opening.clone());
    fixed.extend(spelled.names());
    let survey =
        survey::Survey::of(body, &fixed, compiler.package.toolchain.has_codingame_target())?;
    let renamed = rename::shorten(body, &survey, &original, &compile)?;
    for is_bold in [true, false] {
        let mut merged = syn::parse2::<syn::File>(renamed.clone())?;
        imports::merge(&mut merged.items, is_bold);
        let tokens = if is_bold {
            tighten::tighten(syn::parse2(merged.into_token_stream())?)
        } else {
            merged.into_token_stream()
        };
        let compressed = dictionary::compress(tokens, &spelled.names().collect());
        if compile(compressed.clone())?.is_ok_and(|compiled| compiled == original) {
            return Ok(compressed);
        }
    }
    Ok(renamed)
}

/// About how many characters each file adds, the largest first.
fn largest_files(syntax: &syn::File, sources: &Sources) -> String {
    let mut lengths = BTreeMap::new();
    let mut file = None;
    walk(syntax.to_token_stream(), &mut |_, token, _| {
        // An included text counts for the file that includes it.
        file = sources.origin(token.span()).map(|origin| &origin.path).or(file);
        let added =
            if matches!(token, TokenTree::Group(_)) { 2 } else { length(&token.to_string()) };
        *lengths.entry(file).or_default() += added;
    });
    let mut lengths: Vec<(usize, _)> =
        lengths.into_iter().filter_map(|(file, length)| Some((length, file?))).collect();
    lengths.sort_by(|a, b| b.cmp(a));
    lengths.truncate(LARGEST_SHOWN);
    lengths.iter().map(|(length, file)| format!("\n{length:>9}  {}", file.display())).collect()
}
