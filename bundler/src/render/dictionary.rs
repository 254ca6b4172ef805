//! Dictionary compression that the compiler itself undoes.
//!
//! The code becomes the body of one macro, whose arguments are its frequent words and attributes.
//! Each then takes two characters, such as `$a`. That serves the words that cannot be renamed:
//! keywords, std's names, and those that the program prints.

use super::rename::short_names;
use crate::tokens::{attribute_start, captures, defined_macro, ends_with_punct, regroup, walk};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// The length of `$a`, and what `$a:tt` and a space add to the macro.
const USE_LENGTH: usize = 2;
const ENTRY_LENGTH: usize = 6;

/// The names in `fixed` stay in place.
pub fn compress(tokens: TokenStream, fixed: &BTreeSet<String>) -> TokenStream {
    // Hygiene: a variable that a format string captures must come from where that string does.
    let mut fixed = fixed.clone();
    walk(tokens.clone(), &mut |_, token, _| {
        if let TokenTree::Literal(literal) = token {
            fixed.extend(captures(&literal.to_string()).concat());
        }
    });
    let mut candidates = BTreeMap::new();
    count(tokens.clone(), &mut candidates);
    let mut entries: Vec<(String, Entry)> = candidates.into_iter().collect();
    entries.retain(|(text, entry)| {
        // Hygiene again: every `self` comes from the arguments, whether alone or in an idiom.
        let pays = entry.saving > text.chars().count() + ENTRY_LENGTH;
        (pays || text == "self" || is_idiom(&entry.token)) && !fixed.contains(text)
    });

    let variables: Vec<Ident> = short_names()
        .take(entries.len())
        .map(|name| Ident::new(&name, Span::call_site()))
        .collect();
    let dictionary = entries.iter().map(|(text, _)| text.as_str()).zip(&variables).collect();
    let body = substitute(tokens, &dictionary);
    let arguments = entries.iter().map(|(_, entry)| &entry.token);
    quote! {
        macro_rules! bundle { (#($#variables:tt)*) => { #body } }
        bundle! { #(#arguments)* }
    }
}

struct Entry {
    token: TokenTree,
    saving: usize,
}

/// Whether a token can be an argument. A macro's rules have to be one, since they hold `$` themselves.
fn is_unit(before: &[TokenTree], token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(_) => {
            attribute_start(before).is_some() || defined_macro(before).is_some() || is_idiom(token)
        }
        TokenTree::Ident(name) => name != "macro_rules" && !ends_with_punct(before, '\''),
        _ => false,
    }
}

/// Groups that most programs repeat, and that name no variable but `self`.
fn is_idiom(token: &TokenTree) -> bool {
    const IDIOMS: [&str; 5] = ["(self)", "(&self)", "(&mutself)", "(super)", "(crate)"];
    let TokenTree::Group(group) = token else { return false };
    group.delimiter() == Delimiter::Parenthesis
        && group.stream().into_iter().last().is_some_and(|last| {
            ["self", "super", "crate"].iter().any(|word| crate::tokens::is_word(&last, word))
        })
        && IDIOMS.contains(&token.to_string().replace(' ', "").as_str())
}

fn count(tokens: TokenStream, entries: &mut BTreeMap<String, Entry>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        if is_unit(before, token) {
            let length = match token {
                TokenTree::Ident(name) => name.to_string().chars().count(),
                _ => crate::minify::minify(token.clone().into()).trim_end().chars().count(),
            };
            // `$` needs no space between it and the word before.
            let space = usize::from(matches!(before.last(), Some(TokenTree::Ident(_))));
            let entry = entries
                .entry(token.to_string())
                .or_insert(Entry { token: token.clone(), saving: 0 });
            entry.saving += (length + space).saturating_sub(USE_LENGTH) * usize::from(length > 1);
            if matches!(token, TokenTree::Group(_)) && defined_macro(before).is_some() {
                entry.saving = u32::MAX as usize / 2;
            }
        } else if let TokenTree::Group(group) = token {
            count(group.stream(), entries);
        }
    }
}

fn substitute(tokens: TokenStream, dictionary: &BTreeMap<&str, &Ident>) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut done = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            _ if is_unit(&tokens[..index], token) => {
                match dictionary.get(token.to_string().as_str()) {
                    Some(variable) => done.extend(quote!($#variable)),
                    None => done.extend([token.clone()]),
                }
            }
            TokenTree::Group(group) => {
                done.extend([regroup(group, substitute(group.stream(), dictionary))])
            }
            _ => done.extend([token.clone()]),
        }
    }
    done.into_iter().collect()
}
