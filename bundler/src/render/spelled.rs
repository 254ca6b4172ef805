//! Protects the arguments that a macro turns into text, in which even the spaces show.
//!
//! Each is swapped for a placeholder while the bundle is printed, and put back as it was written.

use crate::minify::print_as_written;
use crate::tokens::{called_macro, defined_macro, map_names, name_of, names_in, regroup, walk};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, ToTokens};
use std::collections::{BTreeMap, BTreeSet};

pub struct SpelledArguments {
    macros: BTreeSet<String>,
    /// By their placeholders.
    arguments: BTreeMap<String, TokenStream>,
}

impl SpelledArguments {
    pub fn set_aside(tokens: TokenStream) -> (Self, TokenStream) {
        let mut spelled = Self { macros: spelling_macros(&tokens), arguments: BTreeMap::new() };
        let rest = spelled.replace(tokens);
        (spelled, rest)
    }

    fn replace(&mut self, tokens: TokenStream) -> TokenStream {
        let mut done = Vec::new();
        for token in tokens {
            let TokenTree::Group(group) = &token else {
                done.push(token);
                continue;
            };
            let is_spelled =
                called_macro(&done).is_some_and(|name| self.macros.contains(&name_of(name)));
            let inside = if is_spelled && !is_one_variable(&group.stream()) {
                let placeholder = format_ident!("spelled_{}_argument", self.arguments.len());
                self.arguments.insert(placeholder.to_string(), group.stream());
                placeholder.into_token_stream()
            } else {
                self.replace(group.stream())
            };
            done.push(regroup(group, inside));
        }
        done.into_iter().collect()
    }

    /// The placeholders and the names behind them, which must all stay as they are.
    pub fn names(&self) -> impl Iterator<Item = String> + '_ {
        let inside = self.arguments.values().flat_map(|tokens| names_in(tokens.clone()));
        self.arguments.keys().cloned().chain(inside)
    }

    pub fn restore(&self, tokens: TokenStream) -> TokenStream {
        if self.arguments.is_empty() {
            return tokens;
        }
        map_names(tokens, &|done, name, _| match self.arguments.get(&name.to_string()) {
            Some(original) => done.extend(original.clone()),
            None => done.push(name.clone().into()),
        })
    }

    pub fn restore_text(&self, mut text: String) -> String {
        for (placeholder, original) in &self.arguments {
            text = text.replace(placeholder, &print_as_written(original.clone()));
        }
        text
    }
}

/// `stringify`, and the macros that may pass it more than a single name.
fn spelling_macros(tokens: &TokenStream) -> BTreeSet<String> {
    let mut macros = BTreeSet::from(["stringify".to_owned()]);
    loop {
        let known = macros.clone();
        walk(
            tokens.clone(),
            &mut |before, token, after| match (defined_macro(before), token, after) {
                (Some(name), TokenTree::Group(rules), _) if spells(rules.stream(), &known) => {
                    macros.insert(name_of(name));
                }
                (_, TokenTree::Ident(name), [keyword, TokenTree::Ident(alias), ..])
                    if keyword.to_string() == "as" && known.contains(&name_of(name)) =>
                {
                    macros.insert(name_of(alias));
                }
                _ => {}
            },
        );
        if macros == known {
            return macros;
        }
    }
}

fn spells(rules: TokenStream, known: &BTreeSet<String>) -> bool {
    let text = rules.to_string().replace(' ', "");
    let mut found = false;
    walk(rules, &mut |before, token, _| {
        let (Some(name), TokenTree::Group(arguments)) = (called_macro(before), token) else {
            return;
        };
        let is_one_name = is_one_variable(&arguments.stream())
            && text.contains(&format!("{}:ident", arguments.stream().to_string().replace(' ', "")));
        found |= known.contains(&name_of(name)) && !is_one_name;
    });
    found
}

/// Whether the tokens are `$name`.
fn is_one_variable(tokens: &TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    matches!(&tokens[..], [dollar, TokenTree::Ident(_)] if dollar.to_string() == "$")
}
