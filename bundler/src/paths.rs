//! Finds and rewrites paths among tokens, which works inside macros too.

use crate::tokens::{before_separator, is_punct, regroup, starts_with_separator};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

pub fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), name),
        token => is_word(&token, &name.to_string()),
    })
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

/// Whether a name with these tokens around it is the first part of a path, or is imported whole.
pub fn starts_path(before: &[TokenTree], after: &[TokenTree]) -> bool {
    let is_imported =
        before.last().is_some_and(|last| is_word(last, "use") || is_word(last, "crate"));
    is_imported
        || starts_with_separator(after)
            && before_separator(before).is_none_or(|rest| !ends_in_a_path(rest))
}

fn ends_in_a_path(tokens: &[TokenTree]) -> bool {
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

/// Applies `rewrite` to each name, given the tokens before and after it.
fn map_names(
    tokens: TokenStream,
    rewrite: &impl Fn(&mut Vec<TokenTree>, &Ident, &[TokenTree]),
) -> TokenStream {
    let (tokens, mut done): (Vec<TokenTree>, _) = (tokens.into_iter().collect(), Vec::new());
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

/// Makes `crate::` and `$crate::` lead into the module.
pub fn reroot(tokens: TokenStream, module: &Ident) -> TokenStream {
    map_names(tokens, &|done, name, after| {
        let is_renamed = after.first().is_some_and(|next| is_word(next, "as"));
        done.push(name.clone().into());
        if name == "crate" && (starts_with_separator(after) || is_renamed) {
            done.extend(quote!(::#module));
        }
    })
}

/// Makes `::library::` lead into the module, as it would otherwise look for a crate.
pub fn anchor(tokens: TokenStream, library: &Ident, module: &Ident) -> TokenStream {
    map_names(tokens, &|done, name, _| {
        if name == library && before_separator(done).is_some_and(|rest| !ends_in_a_path(rest)) {
            done.truncate(done.len() - 2);
            done.extend(quote!(crate::#module));
        } else {
            done.push(name.clone().into());
        }
    })
}
