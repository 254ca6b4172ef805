//! Protects the arguments that a macro turns into text, in which even the spaces show.
//!
//! Each is swapped for a placeholder while the bundle is printed, and put back as it was written.

use crate::print;
use crate::tokens::{called_macro, defined_macro, is_punct, is_word, name_of, names_in};
use crate::tokens::{rewrite_names, to_vec, walk, walk_macro_calls, with_contents};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, ToTokens};
use std::collections::{BTreeMap, BTreeSet};

pub struct StringifiedArguments {
    by_placeholder: BTreeMap<String, TokenStream>,
}

impl StringifiedArguments {
    /// Returns the code with placeholders, and the arguments that those stand for.
    pub fn set_aside(code: TokenStream) -> (TokenStream, Self) {
        let macros = stringifying_macros(&code);
        let mut arguments = Self { by_placeholder: BTreeMap::new() };
        let code = arguments.insert_placeholders(code, &macros);
        (code, arguments)
    }

    fn insert_placeholders(&mut self, code: TokenStream, macros: &BTreeSet<String>) -> TokenStream {
        let mut output = Vec::new();
        for token in code {
            let TokenTree::Group(group) = &token else {
                output.push(token);
                continue;
            };
            let is_stringified =
                called_macro(&output).is_some_and(|name| macros.contains(&name_of(name)));
            // In `stringify!($name)` only the variable's value shows.
            let contents = if is_stringified && lone_variable(group.stream()).is_none() {
                self.new_placeholder(group.stream())
            } else {
                self.insert_placeholders(group.stream(), macros)
            };
            output.push(with_contents(group, contents));
        }
        output.into_iter().collect()
    }

    fn new_placeholder(&mut self, arguments: TokenStream) -> TokenStream {
        let placeholder = format_ident!("spelled_{}_argument", self.by_placeholder.len());
        self.by_placeholder.insert(placeholder.to_string(), arguments);
        placeholder.into_token_stream()
    }

    /// The placeholders and the names behind them, which must all stay as they are.
    pub fn names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for (placeholder, arguments) in &self.by_placeholder {
            names.insert(placeholder.clone());
            names.extend(names_in(arguments.clone()));
        }
        names
    }

    pub fn restore_in_tokens(&self, code: TokenStream) -> TokenStream {
        if self.by_placeholder.is_empty() {
            return code;
        }
        rewrite_names(code, &|output, name, _| match self.by_placeholder.get(&name.to_string()) {
            Some(arguments) => output.extend(arguments.clone()),
            None => output.push(name.clone().into()),
        })
    }

    pub fn restore_in_text(&self, mut text: String) -> String {
        for (placeholder, arguments) in &self.by_placeholder {
            text = text.replace(placeholder, &print::with_source_spaces(arguments.clone()));
        }
        text
    }
}

/// `stringify`, and the macros that may pass it more than a single name, directly or not.
fn stringifying_macros(code: &TokenStream) -> BTreeSet<String> {
    let mut macros = BTreeSet::from(["stringify".to_owned()]);
    loop {
        let known_before = macros.len();
        walk(code.clone(), &mut |before, token, after| match (token, after) {
            (TokenTree::Group(rules), _) => {
                let Some(name) = defined_macro(before) else { return };
                if passes_code_to(&macros, rules.stream()) {
                    macros.insert(name_of(name));
                }
            }
            // An import under another name: `use std::stringify as text`.
            (TokenTree::Ident(name), [keyword, TokenTree::Ident(alias), ..])
                if is_word(keyword, "as") && macros.contains(&name_of(name)) =>
            {
                macros.insert(name_of(alias));
            }
            _ => {}
        });
        if macros.len() == known_before {
            return macros;
        }
    }
}

/// Whether these rules call one of the `macros` with anything but one variable of kind `ident`.
fn passes_code_to(macros: &BTreeSet<String>, rules: TokenStream) -> bool {
    let rules_text = rules.to_string().replace(' ', "");
    let mut found = false;
    walk_macro_calls(rules, |name, arguments| {
        let is_one_name = lone_variable(arguments)
            .is_some_and(|variable| rules_text.contains(&format!("${variable}:ident")));
        found |= macros.contains(&name_of(name)) && !is_one_name;
    });
    found
}

/// If the tokens are `$name` and nothing else, that name.
fn lone_variable(tokens: TokenStream) -> Option<Ident> {
    match &to_vec(tokens)[..] {
        [dollar, TokenTree::Ident(name)] if is_punct(dollar, '$') => Some(name.clone()),
        _ => None,
    }
}
