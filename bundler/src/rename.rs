//! Gives the package's own names short ones: the last resort for a bundle that is too long.
//!
//! A name is replaced everywhere or nowhere, so scopes need no analysis. Whether a name also means
//! something outside the package, as `len` may, only the compiler knows. So the names that it
//! complains about are put back until it is content.

use crate::minify::minify;
use crate::tokens::{before_separator, is_punct, regroup};
use anyhow::Result;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};

/// Names whose misuse the compiler would not notice.
const RESERVED: [&str; 3] = ["main", "self", "None"];

/// `errors` compiles a text. If it cannot be made to compile, the last attempt is returned.
pub fn shorten(
    syntax: &syn::File,
    errors: impl Fn(&str) -> Result<Option<String>>,
) -> Result<String> {
    let tokens = syntax.to_token_stream();
    let (mut declared, mut survey) = (Declared::default(), Survey::default());
    declared.visit_file(syntax);
    survey.scan(tokens.clone());
    let mut names: Vec<&String> =
        declared.0.iter().filter(|name| survey.may_rename(name)).collect();
    names.sort_by_key(|name| std::cmp::Reverse(survey.uses.get(*name)));
    loop {
        let unused = short_names().filter(|short| !survey.uses.contains_key(short));
        let renamed: BTreeMap<&String, String> = names.iter().copied().zip(unused).collect();
        let short = replace(tokens.clone(), &renamed);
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

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn replace(tokens: TokenStream, renamed: &BTreeMap<&String, String>) -> TokenStream {
    let mut done = Vec::<TokenTree>::new();
    for token in tokens {
        done.push(match &token {
            TokenTree::Group(group) if !is_settings(&done) => {
                regroup(group, replace(group.stream(), renamed))
            }
            TokenTree::Ident(name) => renamed
                .get(&name.to_string())
                .map_or(token.clone(), |short| Ident::new(short, name.span()).into()),
            _ => token,
        });
    }
    done.into_iter().collect()
}

/// Whether the group after these tokens is an attribute or `cfg!`, whose words are not the package's.
fn is_settings(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => name == "cfg",
        [.., hash, last] if is_punct(last, '!') => is_punct(hash, '#'),
        _ => before.last().is_some_and(|last| is_punct(last, '#')),
    }
}

/// The names that the package declares, outside macros.
#[derive(Default)]
struct Declared(BTreeSet<String>);

macro_rules! collect_names {
    ($($visit:ident($node:ident))*) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            self.0.insert(node.ident.to_token_stream().to_string());
            visit::$visit(self, node);
        }
    )*};
}

impl Visit<'_> for Declared {
    collect_names! {
        visit_pat_ident(PatIdent) visit_field(Field) visit_variant(Variant) visit_signature(Signature)
        visit_item_mod(ItemMod) visit_item_struct(ItemStruct) visit_item_enum(ItemEnum) visit_item_trait(ItemTrait)
        visit_item_type(ItemType) visit_item_const(ItemConst) visit_item_static(ItemStatic)
        visit_impl_item_const(ImplItemConst) visit_trait_item_type(TraitItemType) visit_const_param(ConstParam)
    }
}

/// How often each name is used, and which must stay as they are.
#[derive(Default)]
struct Survey {
    uses: BTreeMap<String, usize>,
    pinned: BTreeSet<String>,
    /// The macros that turn their arguments into text.
    spelling_macros: BTreeSet<String>,
}

impl Survey {
    fn may_rename(&self, name: &str) -> bool {
        name.len() > 2 && !self.pinned.contains(name) && !RESERVED.contains(&name)
    }

    fn scan(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Ident(name) => {
                    *self.uses.entry(name.to_string()).or_default() += 1;
                    // The linker knows these by name.
                    if name == "extern" {
                        self.pin_item(&tokens[index..]);
                    }
                }
                // A format string may capture a variable.
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let captures =
                        text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
                    self.pinned.extend(captures.flat_map(words).map(String::from));
                }
                TokenTree::Group(group) => {
                    self.scan_group(&tokens[..index], group, &tokens[index + 1..]);
                    self.scan(group.stream());
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn scan_group(
        &mut self,
        before: &[TokenTree],
        group: &proc_macro2::Group,
        after: &[TokenTree],
    ) {
        let inside = group.stream().to_string();
        match before {
            // The compiler does not check code for other targets, and CodinGame may be one.
            _ if is_settings(before) && words(&inside).next() == Some("cfg") => {
                self.pin_item(after)
            }
            [.., bang, TokenTree::Ident(name)]
                if is_punct(bang, '!') && words(&inside).any(|word| word == "stringify") =>
            {
                self.spelling_macros.insert(name.to_string());
            }
            [.., TokenTree::Ident(name), bang]
                if is_punct(bang, '!')
                    && (name == "stringify"
                        || self.spelling_macros.contains(&name.to_string())) =>
            {
                self.pinned.extend(group.stream().into_iter().map(|token| token.to_string()));
            }
            _ => {}
        }
    }

    /// Pins what may be foreign in the item that these tokens start with.
    fn pin_item(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            self.pin_foreign(&tokens[..index], token);
            let is_body =
                matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
            let goes_on = tokens.get(index + 1).is_some_and(|next| {
                matches!(next, TokenTree::Ident(word) if word == "else") || is_punct(next, '=')
            });
            if is_punct(token, ';') || is_body && !goes_on {
                break;
            }
        }
    }

    /// Pins members, the later parts of paths, imports, and what may implement a foreign trait.
    fn pin_foreign(&mut self, before: &[TokenTree], token: &TokenTree) {
        let after_word = |words: &[&str]| {
            before.last().is_some_and(|last| words.contains(&last.to_string().as_str()))
        };
        if before_separator(before).is_some() || after_word(&[".", "fn", "type", "static", "use"]) {
            self.pinned.extend(words(&token.to_string()).map(String::from));
        } else if let TokenTree::Group(group) = token {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            (0..inside.len()).for_each(|index| self.pin_foreign(&inside[..index], &inside[index]));
        }
    }
}
