//! Gives the bundle's own names short ones.
//!
//! A name is replaced everywhere or nowhere, so scopes need no analysis. A renaming is used only
//! if it compiles to the very same program. The names that spoil that are those that std has too,
//! or that the program can print. The compiler's errors and the program's strings point to most of
//! them, and bisection finds the rest.

use super::census::{opens_compiler_words, Census};
use super::one_character_names;
use crate::check::{Compilation, Compiler, Fingerprint};
use crate::format_string;
use crate::render::parts::Parts;
use crate::tokens::{is_punct, with_contents, words};
use anyhow::Result;
use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

pub struct Renaming<'a> {
    short_names: BTreeMap<&'a str, String>,
}

impl<'a> Renaming<'a> {
    pub fn of(names: &[&'a str], census: &Census) -> Self {
        let free_names = one_character_names().filter(|short| !census.is_taken(short));
        Self { short_names: names.iter().copied().zip(free_names).collect() }
    }

    pub fn apply(&self, code: TokenStream) -> TokenStream {
        self.rename_tokens(code, None)
    }

    fn short_name(&self, name: &str) -> Option<&str> {
        self.short_names.get(name).map(String::as_str)
    }

    /// `format_index` is where the format string is, if the tokens are a formatting macro's.
    fn rename_tokens(&self, tokens: TokenStream, format_index: Option<usize>) -> TokenStream {
        let mut output = Vec::new();
        for (index, token) in tokens.into_iter().enumerate() {
            let renamed = match token {
                TokenTree::Group(group) if !opens_compiler_words(&output) => {
                    let inner_index = format_string::index_in_arguments(&output, &group);
                    with_contents(&group, self.rename_tokens(group.stream(), inner_index))
                }
                TokenTree::Ident(name) if !precedes_fragment_kind(&output) => {
                    self.rename_ident(name).into()
                }
                TokenTree::Literal(format) if format_index == Some(index) => {
                    self.rename_in_format_string(format).into()
                }
                unchanged => unchanged,
            };
            output.push(renamed);
        }
        output.into_iter().collect()
    }

    fn rename_ident(&self, name: Ident) -> Ident {
        match self.short_name(&name.to_string()) {
            Some(short) => Ident::new(short, name.span()),
            None => name,
        }
    }

    fn rename_in_format_string(&self, format: Literal) -> Literal {
        let text = format.to_string();
        let renamed = format_string::rename_arguments(&text, |name| self.short_name(name));
        renamed.parse().unwrap_or(format)
    }

    /// The original names of what the errors quote first, as in "no method named `a`".
    fn names_blamed_by(&self, errors: &[String]) -> BTreeSet<String> {
        let mut quoted = BTreeSet::new();
        for error in errors {
            if let Some(first_quote) = error.split('`').nth(1) {
                quoted.extend(words(first_quote));
            }
        }
        let mut blamed = BTreeSet::new();
        for (&name, short) in &self.short_names {
            if quoted.contains(short.as_str()) {
                blamed.insert(name.to_owned());
            }
        }
        blamed
    }
}

/// Whether a name after these tokens is the kind of a macro's variable, as in `$body:block`.
fn precedes_fragment_kind(before: &[TokenTree]) -> bool {
    matches!(before, [.., dollar, _name, colon] if is_punct(dollar, '$') && is_punct(colon, ':'))
}

/// Finds the names that can be shortened without changing the program.
pub struct SafeNameSearch<'a> {
    pub parts: &'a Parts,
    pub census: &'a Census,
    pub compiler: &'a Compiler<'a>,
    /// What the bundle compiles to with its own names.
    pub original: &'a Fingerprint,
}

/// The result of compiling with some names shortened.
enum Trial {
    SameProgram,
    /// The suspects are the names that may be to blame. There may be none.
    Changed {
        suspects: BTreeSet<String>,
    },
}

impl<'a> SafeNameSearch<'a> {
    pub fn run(&self) -> Result<Renaming<'a>> {
        let mut safe = Vec::new();
        self.add_safe_names(&mut safe, self.census.candidates())?;
        Ok(Renaming::of(&safe, self.census))
    }

    /// Adds to `safe` those of the candidates that can be shortened together with it.
    fn add_safe_names(&self, safe: &mut Vec<&'a str>, mut candidates: Vec<&'a str>) -> Result<()> {
        while !candidates.is_empty() {
            let Trial::Changed { suspects } = self.try_names(&[&safe[..], &candidates].concat())?
            else {
                safe.extend(candidates);
                break;
            };
            if candidates.len() == 1 {
                // That one name is to blame.
                break;
            } else if candidates.iter().any(|&name| suspects.contains(name)) {
                candidates.retain(|&name| !suspects.contains(name));
            } else {
                // Bisection: settle one half, and then go on with the other.
                let second_half = candidates.split_off(candidates.len() / 2);
                self.add_safe_names(safe, second_half)?;
            }
        }
        Ok(())
    }

    fn try_names(&self, names: &[&str]) -> Result<Trial> {
        let renaming = Renaming::of(names, self.census);
        let program = self.parts.program_with_body(renaming.apply(self.parts.body.clone()));
        let suspects = match self.compiler.compile_to_ir(program)? {
            Compilation::Program(renamed) if renamed == *self.original => {
                return Ok(Trial::SameProgram);
            }
            Compilation::Program(renamed) => self.words_in_changed_strings(&renamed),
            Compilation::Errors(errors) => renaming.names_blamed_by(&errors),
        };
        Ok(Trial::Changed { suspects })
    }

    fn words_in_changed_strings(&self, renamed: &Fingerprint) -> BTreeSet<String> {
        let changed = self.original.strings.difference(&renamed.strings);
        changed.flat_map(|string| words(string)).map(String::from).collect()
    }
}
