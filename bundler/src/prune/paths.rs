//! Finds the paths among tokens, which may be a macro's arguments and have no known syntax.

use crate::format_string::captured_names;
use crate::tokens::{ends_with_punct, is_punct, name_of, opens_attribute, walk};
use crate::tokens::{starts_with_macro_arguments, starts_with_separator, strip_separator};
use proc_macro2::{Ident, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// The names of `a::b::c`.
pub type Path = Vec<String>;

/// Everything among the tokens that may be a path. Any single name may.
pub fn paths_in(tokens: TokenStream) -> BTreeSet<Path> {
    let mut paths = BTreeSet::new();
    walk(tokens, &mut |before, token, after| match token {
        TokenTree::Ident(first) if starts_path(before) => {
            let (path, _) = split_path(first, after);
            paths.insert(path);
        }
        TokenTree::Literal(literal) => {
            for name in captured_names(literal) {
                paths.insert(vec![name]);
            }
        }
        _ => {}
    });
    paths
}

/// The paths that are written as macros: before `!`, or in an attribute.
pub fn macro_paths_in(tokens: TokenStream) -> BTreeSet<Path> {
    let mut paths = BTreeSet::new();
    walk(tokens, &mut |before, token, after| match token {
        TokenTree::Group(attribute) if opens_attribute(before) => {
            paths.extend(paths_in(attribute.stream()));
        }
        TokenTree::Ident(first) if starts_path(before) => {
            let (path, after_path) = split_path(first, after);
            if starts_with_macro_arguments(after_path) {
                paths.insert(path);
            }
        }
        _ => {}
    });
    paths
}

/// Whether a name after these tokens is neither a field, a method, nor a later part of a path.
fn starts_path(before: &[TokenTree]) -> bool {
    let is_range = matches!(before, [.., first_dot, _] if is_punct(first_dot, '.'));
    let is_member = ends_with_punct(before, '.') && !is_range;
    !is_member && strip_separator(before).is_none()
}

/// The path that starts with the name `first`, and the tokens after that path.
fn split_path<'a>(first: &Ident, mut after: &'a [TokenTree]) -> (Path, &'a [TokenTree]) {
    let mut path = vec![name_of(first)];
    while starts_with_separator(after) {
        let [_, _, TokenTree::Ident(next), rest @ ..] = after else { break };
        path.push(name_of(next));
        after = rest;
    }
    (path, after)
}
