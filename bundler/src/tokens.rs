//! Reads and rewrites tokens. Unlike a syntax tree, they reach into macros too.
//!
//! Throughout the bundler, `before` and `after` are the tokens around one token, within its group.

use crate::format_string::captured_names;
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// The number of tokens in `::`.
pub const SEPARATOR_TOKENS: usize = 2;

pub fn to_vec(tokens: TokenStream) -> Vec<TokenTree> {
    tokens.into_iter().collect()
}

pub fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn is_any_word(token: &TokenTree, words: &[&str]) -> bool {
    words.iter().any(|word| is_word(token, word))
}

pub fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

pub fn ends_with_punct(tokens: &[TokenTree], c: char) -> bool {
    tokens.last().is_some_and(|last| is_punct(last, c))
}

pub fn ends_with_any_word(tokens: &[TokenTree], words: &[&str]) -> bool {
    tokens.last().is_some_and(|last| is_any_word(last, words))
}

/// A name without the `r#` of a raw identifier.
pub fn name_of(ident: &Ident) -> String {
    syn::ext::IdentExt::unraw(ident).to_string()
}

/// Whether the tokens start with `::`.
pub fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    let [TokenTree::Punct(first), second, ..] = tokens else { return false };
    first.as_char() == ':' && first.spacing() == Spacing::Joint && is_punct(second, ':')
}

/// If the tokens end with `::`, those before it.
pub fn strip_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (rest, end) = tokens.split_at(tokens.len().checked_sub(SEPARATOR_TOKENS)?);
    if starts_with_separator(end) {
        Some(rest)
    } else {
        None
    }
}

/// If the tokens end with the `#` or `#!` of an attribute, those before it.
pub fn strip_attribute_sign(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [rest @ .., hash] if is_punct(hash, '#') => Some(rest),
        [rest @ .., hash, bang] if is_punct(hash, '#') && is_punct(bang, '!') => Some(rest),
        _ => None,
    }
}

/// Whether a group after these tokens is the inside of an attribute.
pub fn opens_attribute(before: &[TokenTree]) -> bool {
    strip_attribute_sign(before).is_some()
}

/// If a group after these tokens is a macro's arguments, the macro's name.
pub fn called_macro(before: &[TokenTree]) -> Option<&Ident> {
    match before {
        [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => Some(name),
        _ => None,
    }
}

/// If a group after these tokens is the rules of `macro_rules!`, the macro's name.
pub fn defined_macro(before: &[TokenTree]) -> Option<&Ident> {
    match before {
        [.., keyword, _bang, TokenTree::Ident(name)] if is_word(keyword, "macro_rules") => {
            Some(name)
        }
        _ => None,
    }
}

/// If a group after these tokens is a macro's arguments or its rules, the macro's name.
pub fn called_or_defined_macro(before: &[TokenTree]) -> Option<&Ident> {
    called_macro(before).or(defined_macro(before))
}

/// Whether a name before these tokens is that of a macro that is being called.
pub fn starts_with_macro_arguments(after: &[TokenTree]) -> bool {
    matches!(after, [bang, TokenTree::Group(_), ..] if is_punct(bang, '!'))
}

/// A group with the brackets and the place of `original`, around other tokens.
pub fn with_contents(original: &Group, contents: TokenStream) -> TokenTree {
    let mut group = Group::new(original.delimiter(), contents);
    group.set_span(original.span());
    group.into()
}

/// Calls `visit(before, token, after)` for every token at any depth, in the order of the source.
pub fn walk(tokens: TokenStream, visit: &mut impl FnMut(&[TokenTree], &TokenTree, &[TokenTree])) {
    let tokens = to_vec(tokens);
    for (index, token) in tokens.iter().enumerate() {
        visit(&tokens[..index], token, &tokens[index + 1..]);
        if let TokenTree::Group(group) = token {
            walk(group.stream(), visit);
        }
    }
}

/// Whether `test(before, token, after)` holds for a token at any depth.
pub fn any_token(
    tokens: TokenStream,
    test: impl Fn(&[TokenTree], &TokenTree, &[TokenTree]) -> bool,
) -> bool {
    let mut found = false;
    walk(tokens, &mut |before, token, after| found |= test(before, token, after));
    found
}

/// Calls `visit(name, arguments)` for every call of a macro, at any depth.
pub fn walk_macro_calls(tokens: TokenStream, mut visit: impl FnMut(&Ident, TokenStream)) {
    walk(tokens, &mut |before, token, _| {
        if let (Some(name), TokenTree::Group(arguments)) = (called_macro(before), token) {
            visit(name, arguments.stream());
        }
    });
}

/// Copies tokens, except that for each name at any depth it calls `rewrite(output, name, after)`.
/// That has to add the name, or its replacement, to the output of the name's group.
pub fn rewrite_names(
    tokens: TokenStream,
    rewrite: &impl Fn(&mut Vec<TokenTree>, &Ident, &[TokenTree]),
) -> TokenStream {
    let tokens = to_vec(tokens);
    let mut output = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                output.push(with_contents(group, rewrite_names(group.stream(), rewrite)));
            }
            TokenTree::Ident(name) => rewrite(&mut output, name, &tokens[index + 1..]),
            other => output.push(other.clone()),
        }
    }
    output.into_iter().collect()
}

/// Every name among the tokens, and those that a string would capture if it were a format string.
pub fn names_in(tokens: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    walk(tokens, &mut |_, token, _| match token {
        TokenTree::Ident(name) => {
            names.insert(name_of(name));
        }
        TokenTree::Literal(literal) => names.extend(captured_names(literal)),
        _ => {}
    });
    names
}

/// Splits a text at each character that no name can have.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}
