//! Dictionary compression that the compiler itself undoes.
//!
//! The code becomes the body of one macro, whose arguments are its frequent words and attributes.
//! Each then takes two characters, such as `$a`. That serves the words that cannot be renamed:
//! keywords, std's names, and those that the program prints.

use super::one_character_names;
use crate::format_string::captured_names;
use crate::print;
use crate::tokens::{defined_macro, ends_with_punct, is_any_word, is_word, opens_attribute};
use crate::tokens::{is_punct, to_vec, walk, with_contents};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

const USE_LENGTH: usize = "$a".len();
/// What an entry adds beside its own text: its variable, and a space among the arguments.
const ENTRY_OVERHEAD: usize = "$a:tt ".len();

/// A token that could be an argument of the macro.
struct Entry {
    token: TokenTree,
    /// The characters saved at all its uses.
    saving: usize,
    /// Whether it has to be an argument, even if that saves nothing.
    is_required: bool,
}

/// The `pinned` names get no entry.
pub fn compress(code: TokenStream, mut pinned: BTreeSet<String>) -> TokenStream {
    // Hygiene: a variable that a format string captures must come from where that string does.
    walk(code.clone(), &mut |_, token, _| {
        if let TokenTree::Literal(literal) = token {
            pinned.extend(captured_names(literal));
        }
    });
    let mut entries = BTreeMap::new();
    add_entries(code.clone(), &mut entries);
    entries.retain(|text, entry| {
        let pays = entry.saving > text.chars().count() + ENTRY_OVERHEAD;
        (pays || entry.is_required) && !pinned.contains(text)
    });

    let mut variables = BTreeMap::new();
    for (text, name) in entries.keys().zip(one_character_names()) {
        variables.insert(text.as_str(), Ident::new(&name, Span::call_site()));
    }
    let body = substitute(code, &variables);
    let parameters = variables.values();
    let arguments = entries.values().map(|entry| &entry.token);
    quote! {
        macro_rules! bundle { (#($#parameters:tt)*) => { #body } }
        bundle! { #(#arguments)* }
    }
}

/// Makes an entry, under its text, for each token that could have one, and sums up the savings.
fn add_entries(tokens: TokenStream, entries: &mut BTreeMap<String, Entry>) {
    let tokens = to_vec(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        if can_be_entry(before, token) {
            let entry = entries.entry(token.to_string()).or_insert_with(|| Entry {
                token: token.clone(),
                saving: 0,
                is_required: false,
            });
            entry.saving += saving_at_one_use(before, token);
            entry.is_required |= must_be_entry(before, token);
        } else if let TokenTree::Group(group) = token {
            add_entries(group.stream(), entries);
        }
    }
}

fn can_be_entry(before: &[TokenTree], token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(_) => opens_attribute(before) || must_be_entry(before, token),
        TokenTree::Ident(name) => {
            let is_lifetime = ends_with_punct(before, '\'');
            name != "macro_rules" && !is_lifetime
        }
        _ => false,
    }
}

/// A macro's rules cannot be in another macro's body, since they have `$` themselves. And for the
/// sake of hygiene every `self` comes from the arguments, whether alone or in an idiom.
fn must_be_entry(before: &[TokenTree], token: &TokenTree) -> bool {
    let is_rules = matches!(token, TokenTree::Group(_)) && defined_macro(before).is_some();
    is_rules || is_word(token, "self") || is_idiom(token)
}

/// Whether a token is one of the groups that most programs repeat: `(self)`, `(&self)`,
/// `(&mut self)`, `(super)` and `(crate)`.
fn is_idiom(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else { return false };
    if group.delimiter() != Delimiter::Parenthesis {
        return false;
    }
    let is_ampersand = |token| is_punct(token, '&');
    match &to_vec(group.stream())[..] {
        [word] => is_any_word(word, &["self", "super", "crate"]),
        [first, last] => is_ampersand(first) && is_word(last, "self"),
        [first, middle, last] => {
            is_ampersand(first) && is_word(middle, "mut") && is_word(last, "self")
        }
        _ => false,
    }
}

fn saving_at_one_use(before: &[TokenTree], token: &TokenTree) -> usize {
    let length = match token {
        TokenTree::Group(_) => print::minified(token.clone().into()).trim_end().chars().count(),
        word => word.to_string().chars().count(),
    };
    if length < USE_LENGTH {
        return 0;
    }
    // `$` needs no space between it and the word before.
    let follows_word = matches!(before.last(), Some(TokenTree::Ident(_)));
    length - USE_LENGTH + usize::from(follows_word)
}

/// Replaces each token that has an entry with that entry's variable.
fn substitute(tokens: TokenStream, variables: &BTreeMap<&str, Ident>) -> TokenStream {
    let tokens = to_vec(tokens);
    let mut output = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if can_be_entry(&tokens[..index], token) {
            match variables.get(token.to_string().as_str()) {
                Some(variable) => output.extend(quote!($#variable)),
                None => output.push(token.clone()),
            }
        } else if let TokenTree::Group(group) = token {
            output.push(with_contents(group, substitute(group.stream(), variables)));
        } else {
            output.push(token.clone());
        }
    }
    output.into_iter().collect()
}
