//! Reads and rewrites tokens, which unlike a syntax tree works inside macros too.

use proc_macro2::{Group, Ident, Spacing, TokenStream, TokenTree};
use std::collections::BTreeSet;

pub fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == c)
}

pub fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

pub fn ends_with_punct(tokens: &[TokenTree], c: char) -> bool {
    tokens.last().is_some_and(|last| is_punct(last, c))
}

/// A name without the `r#` of a raw identifier.
pub fn name_of(ident: &Ident) -> String {
    syn::ext::IdentExt::unraw(ident).to_string()
}

/// If the tokens end in `::`, those before it.
pub fn before_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (rest, last) = tokens.split_at(tokens.len().checked_sub(2)?);
    starts_with_separator(last).then_some(rest)
}

pub fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(first), second, ..]
        if first.as_char() == ':' && first.spacing() == Spacing::Joint && is_punct(second, ':'))
}

/// Whether a `::` after these tokens continues a path, instead of starting one.
pub fn ends_in_a_path(tokens: &[TokenTree]) -> bool {
    const KEYWORDS: [&str; 16] = [
        "use", "as", "in", "for", "impl", "dyn", "mut", "const", "let", "if", "while", "match",
        "return", "break", "where", "pub",
    ];
    match tokens {
        [.., tick, _] if is_punct(tick, '\'') => false,
        [.., TokenTree::Ident(last)] => !KEYWORDS.iter().any(|keyword| last == keyword),
        _ => false,
    }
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
        [.., keyword, _, TokenTree::Ident(name)] if is_word(keyword, "macro_rules") => Some(name),
        _ => None,
    }
}

/// How many of the last tokens are the `#` or `#!` of an attribute.
pub fn attribute_start(tokens: &[TokenTree]) -> Option<usize> {
    match tokens {
        [.., hash] if is_punct(hash, '#') => Some(1),
        [.., hash, bang] if is_punct(hash, '#') && is_punct(bang, '!') => Some(2),
        _ => None,
    }
}

/// A group like `original` around other tokens.
pub fn regroup(original: &Group, inside: TokenStream) -> TokenTree {
    let mut group = Group::new(original.delimiter(), inside);
    group.set_span(original.span());
    group.into()
}

/// Calls `visit` with every token at any depth, and with those before and after it in its group.
pub fn walk(tokens: TokenStream, visit: &mut impl FnMut(&[TokenTree], &TokenTree, &[TokenTree])) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        visit(&tokens[..index], token, &tokens[index + 1..]);
        if let TokenTree::Group(group) = token {
            walk(group.stream(), visit);
        }
    }
}

/// Lets `rewrite` add something for each name to the tokens so far, given those that follow.
pub fn map_names(
    tokens: TokenStream,
    rewrite: &impl Fn(&mut Vec<TokenTree>, &Ident, &[TokenTree]),
) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut done = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => {
                done.push(regroup(group, map_names(group.stream(), rewrite)))
            }
            TokenTree::Ident(name) => rewrite(&mut done, name, &tokens[index + 1..]),
            other => done.push(other.clone()),
        }
    }
    done.into_iter().collect()
}

/// Every name among the tokens, and those that a string would capture if it were a format.
pub fn names_in(tokens: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    walk(tokens, &mut |_, token, _| match token {
        TokenTree::Ident(name) => drop(names.insert(name_of(name))),
        TokenTree::Literal(literal) => names.extend(captures(&literal.to_string()).concat()),
        _ => {}
    });
    names
}

/// For each `{…}` of a format string, the words in it: its argument, then those after the colon.
pub fn captures(format: &str) -> Vec<Vec<String>> {
    let insides = format.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    insides.map(|inside| words(inside).map(String::from).collect()).collect()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}
