//! The bundle as text, in the most readable form that CodinGame's limit allows.

mod dictionary;
mod imports;
mod opening;
mod readable;
mod rename;
mod spelled;
mod survey;
mod tighten;
mod too_long;

use crate::bundle::Bundle;
use crate::check::Compiler;
use crate::minify::minify;
use crate::package::Package;
use crate::source::Sources;
use crate::tokens::names_in;
use crate::toolchain::Failed;
use anyhow::Result;
use opening::Opening;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use spelled::SpelledArguments;
use std::fmt;
use survey::Survey;

pub const MAX_LENGTH: usize = 100_000;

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

/// A bundle in the first form that can fit. Choosing that form needs no compiler, so a bundle that
/// is far too long is refused at once.
pub struct Draft<'a> {
    parts: Parts<'a>,
    text: DraftText,
}

enum DraftText {
    Readable(String),
    Minified(String),
    /// The compiler has yet to show which of the surveyed names can be shortened.
    ShortNames(Survey),
}

impl<'a> Draft<'a> {
    /// The forms before `longest` are skipped.
    pub fn new(
        bundle: &'a Bundle,
        package: &Package,
        longest: Form,
        sources: &mut Sources,
    ) -> Result<Self> {
        let parts = Parts::of(bundle, package, sources)?;
        let text = parts.first_that_fits(package, longest, sources)?;
        Ok(Self { parts, text })
    }

    pub fn form(&self) -> Form {
        match self.text {
            DraftText::Readable(_) => Form::Readable,
            DraftText::Minified(_) => Form::Minified,
            DraftText::ShortNames(_) => Form::ShortNames,
        }
    }

    pub fn finish(self, compiler: &Compiler, sources: &Sources) -> Result<String> {
        match self.text {
            DraftText::Readable(text) | DraftText::Minified(text) => Ok(text),
            DraftText::ShortNames(survey) => {
                let text = self.parts.assemble(minify(self.parts.shorten(&survey, compiler)?));
                self.parts.refuse_if_too_long(&text, sources)?;
                Ok(text)
            }
        }
    }
}

/// A bundle's body, which each form prints in its own way, and what is the same in all forms.
struct Parts<'a> {
    bundle: &'a Bundle,
    opening: String,
    opening_tokens: TokenStream,
    syntax: syn::File,
    body: TokenStream,
    spelled: SpelledArguments,
}

impl<'a> Parts<'a> {
    fn of(bundle: &'a Bundle, package: &Package, sources: &mut Sources) -> Result<Self> {
        let mut syntax = bundle.syntax.clone();
        let (opening, opening_tokens) =
            Opening::of(package, sources)?.take_from(&mut syntax, sources);
        let (spelled, body) = SpelledArguments::set_aside(syntax.to_token_stream());
        Ok(Self { bundle, opening, opening_tokens, syntax, body, spelled })
    }

    fn first_that_fits(
        &self,
        package: &Package,
        longest: Form,
        sources: &Sources,
    ) -> Result<DraftText> {
        // Minifying is much quicker than formatting, and what does not fit then is never formatted.
        let minified = self.assemble(minify(self.body.clone()));
        let minified_fits = length(&minified) <= MAX_LENGTH;
        if minified_fits && longest == Form::Readable {
            let syntax: syn::File = syn::parse2(self.body.clone())?;
            let readable = self.assemble(readable::print(&syntax.items, sources));
            if length(&readable) <= MAX_LENGTH {
                return Ok(DraftText::Readable(readable));
            }
        }
        if minified_fits && longest != Form::ShortNames {
            return Ok(DraftText::Minified(minified));
        }
        let mut fixed = names_in(self.opening_tokens.clone());
        fixed.extend(self.spelled.names());
        let survey =
            Survey::of(&self.syntax, &self.body, &fixed, package.toolchain.has_codingame_target());
        if !minified_fits {
            let best_case = self.compress(rename::shorten_all(&self.body, &survey), true)?;
            self.refuse_if_too_long(&self.assemble(minify(best_case)), sources)?;
        }
        Ok(DraftText::ShortNames(survey))
    }

    fn assemble(&self, body: String) -> String {
        format!("{}{}{}", self.opening, self.spelled.restore_text(body), self.bundle.notices)
    }

    fn refuse_if_too_long(&self, text: &str, sources: &Sources) -> Result<()> {
        if length(text) > MAX_LENGTH {
            return Err(too_long::error(length(text), &self.bundle.syntax, sources));
        }
        Ok(())
    }

    /// Takes each step that leaves the compiled program as it is.
    fn shorten(&self, survey: &Survey, compiler: &Compiler) -> Result<TokenStream> {
        let compile = |body: TokenStream| {
            let opening = &self.opening_tokens;
            let body = self.spelled.restore(body);
            compiler.fingerprint(quote!(#opening #body))
        };
        let original = compile(self.body.clone())?.map_err(|errors| Failed(errors.join("\n")))?;
        let renamed = rename::shorten(&self.body, survey, &original, &compile)?;
        for is_bold in [true, false] {
            let compressed = self.compress(renamed.clone(), is_bold)?;
            if compile(compressed.clone())?.is_ok_and(|compiled| compiled == original) {
                return Ok(compressed);
            }
        }
        Ok(renamed)
    }

    fn compress(&self, body: TokenStream, is_bold: bool) -> Result<TokenStream> {
        let mut syntax: syn::File = syn::parse2(body)?;
        imports::merge(&mut syntax.items, is_bold);
        let tokens = if is_bold { tighten::tighten(syntax) } else { syntax.into_token_stream() };
        Ok(dictionary::compress(tokens, &self.spelled.names().collect()))
    }
}
