//! The bundle as text, in the most readable form that CodinGame's limit allows.

mod header;
mod parts;
mod readable;
mod shorten;
mod stringified;
mod too_long;

use crate::bundle::Bundle;
use crate::check::Compiler;
use crate::package::Package;
use crate::source::Sources;
use anyhow::Result;
use parts::Parts;
use shorten::Census;
use std::fmt;

pub const MAX_LENGTH: usize = 100_000;

/// As CodinGame counts: a character beyond the Basic Multilingual Plane is two.
pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

fn fits(text: &str) -> bool {
    length(text) <= MAX_LENGTH
}

/// From the longest to the shortest.
#[derive(Clone, Copy, PartialEq)]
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

/// A bundle in the first form that can fit. Choosing that form needs no compiler, so a bundle that
/// is far too long is refused at once.
pub struct Draft<'a> {
    bundle: &'a Bundle,
    parts: Parts,
    text: DraftText,
}

enum DraftText {
    Readable(String),
    Minified(String),
    /// The compiler has yet to show which of the names can be shortened.
    ShortNames(Census),
}

impl<'a> Draft<'a> {
    /// The forms before `first_form` are not tried.
    pub fn new(
        bundle: &'a Bundle,
        package: &Package,
        first_form: Form,
        sources: &mut Sources,
    ) -> Result<Self> {
        let parts = Parts::of(bundle, package, sources)?;
        // Minifying is much quicker than formatting, and what does not fit then is never formatted.
        let minified = parts.minified_with_body(parts.body.clone());
        if fits(&minified) && first_form == Form::Readable {
            let readable = parts.readable(sources)?;
            if fits(&readable) {
                return Ok(Self { bundle, parts, text: DraftText::Readable(readable) });
            }
        }
        if fits(&minified) && first_form != Form::ShortNames {
            return Ok(Self { bundle, parts, text: DraftText::Minified(minified) });
        }
        let census = Census::of(&parts, package.toolchain.has_codingame_target());
        if !fits(&minified) {
            let best_case = parts.minified_with_body(shorten::best_case(&parts, &census)?);
            too_long::ensure_fits(&best_case, bundle, sources)?;
        }
        Ok(Self { bundle, parts, text: DraftText::ShortNames(census) })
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
            DraftText::ShortNames(census) => {
                let body = shorten::validated(&self.parts, &census, compiler)?;
                let text = self.parts.minified_with_body(body);
                too_long::ensure_fits(&text, self.bundle, sources)?;
                Ok(text)
            }
        }
    }
}
