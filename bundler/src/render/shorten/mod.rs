//! The shortest form: short names, merged imports, trimmed punctuation, and a dictionary.
//!
//! None of these steps is proven right. A result is used only if it compiles to the same program.

mod census;
mod dictionary;
mod imports;
mod rename;
mod trim;

pub use census::Census;

use super::parts::Parts;
use crate::check::{Compilation, Compiler};
use crate::error::CheckFailed;
use anyhow::{bail, Result};
use proc_macro2::TokenStream;
use quote::ToTokens;
use rename::{Renaming, SafeNameSearch};

#[derive(Clone, Copy, PartialEq)]
enum Compression {
    /// Also imports with globs and trims. Either can change what a name means.
    Full,
    /// Only merges imports and makes the dictionary.
    Cautious,
}

/// The body as it would be if every step proved harmless. No validated body is shorter.
pub fn best_case(parts: &Parts, census: &Census) -> Result<TokenStream> {
    let renamed = Renaming::of(&census.candidates(), census).apply(parts.body.clone());
    compress(renamed, Compression::Full, parts)
}

/// The body after each step that leaves the compiled program as it is.
pub fn validated(parts: &Parts, census: &Census, compiler: &Compiler) -> Result<TokenStream> {
    let compile = |body| compiler.compile_to_ir(parts.program_with_body(body));
    let original = match compile(parts.body.clone())? {
        Compilation::Program(fingerprint) => fingerprint,
        Compilation::Errors(errors) => bail!(CheckFailed(errors.join("\n"))),
    };
    let search = SafeNameSearch { parts, census, compiler, original: &original };
    let renamed = search.run()?.apply(parts.body.clone());

    for compression in [Compression::Full, Compression::Cautious] {
        let compressed = compress(renamed.clone(), compression, parts)?;
        if let Compilation::Program(fingerprint) = compile(compressed.clone())? {
            if fingerprint == original {
                return Ok(compressed);
            }
        }
    }
    Ok(renamed)
}

fn compress(body: TokenStream, compression: Compression, parts: &Parts) -> Result<TokenStream> {
    let mut syntax: syn::File = syn::parse2(body)?;
    imports::merge(&mut syntax.items, compression);
    let tokens = match compression {
        Compression::Full => trim::trim(syntax),
        Compression::Cautious => syntax.into_token_stream(),
    };
    Ok(dictionary::compress(tokens, parts.stringified.names()))
}

/// Letters, then CJK ideographs, which CodinGame counts as one character too.
fn one_character_names() -> impl Iterator<Item = String> {
    ('a'..='z').chain('A'..='Z').chain('\u{4e00}'..='\u{9fa5}').map(String::from)
}
