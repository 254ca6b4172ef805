//! Decides the conditions that do not depend on the target: features, tests, a build script's.

use crate::package::Compiled;
use crate::toolchain::is_decided_by_codingame;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{parse_quote, Attribute, Expr, Lit, LitBool, Meta, Token};

/// Attributes that only steer lints, documentation, or what other crates may do. A bundle is one crate.
const INERT: [&str; 9] = [
    "non_exhaustive",
    "doc",
    "warn",
    "deny",
    "forbid",
    "must_use",
    "deprecated",
    "rustfmt",
    "clippy",
];

pub enum Condition {
    Known(bool),
    /// What is left for the compiler to decide.
    Open(TokenStream),
}

enum Predicate {
    Literal(LitBool),
    Meta(Box<Meta>),
}

impl Parse for Predicate {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitBool) {
            input.parse().map(Self::Literal)
        } else {
            input.parse().map(Self::Meta)
        }
    }
}

fn parse_list(tokens: TokenStream) -> Option<Vec<Predicate>> {
    Punctuated::<Predicate, Token![,]>::parse_terminated.parse2(tokens).ok().map(Vec::from_iter)
}

#[derive(Clone, Copy)]
pub struct Config<'a>(pub &'a Compiled);

impl Config<'_> {
    /// Evaluates the inside of `cfg(...)`.
    pub fn evaluate(self, tokens: TokenStream) -> Condition {
        match parse_list(tokens.clone()).as_deref() {
            Some([predicate]) => self.decide(predicate),
            _ => Condition::Open(tokens),
        }
    }

    fn decide(self, predicate: &Predicate) -> Condition {
        let meta = match predicate {
            Predicate::Literal(literal) => return Condition::Known(literal.value),
            Predicate::Meta(meta) => &**meta,
        };
        let name = meta.path().get_ident().map(ToString::to_string).unwrap_or_default();
        let open = || Condition::Open(meta.to_token_stream());
        match (name.as_str(), meta) {
            ("feature", Meta::NameValue(pair)) => string_value(&pair.value)
                .map_or_else(open, |feature| Condition::Known(self.0.features.contains(&feature))),
            ("not", Meta::List(list)) => match self.evaluate(list.tokens.clone()) {
                Condition::Known(value) => Condition::Known(!value),
                Condition::Open(rest) => Condition::Open(quote!(not(#rest))),
            },
            ("all" | "any", Meta::List(list)) => parse_list(list.tokens.clone())
                .map_or_else(open, |parts| self.combine(&list.path, &parts)),
            (_, Meta::Path(_)) if self.0.cfgs.contains(&name) => Condition::Known(true),
            _ if is_decided_by_codingame(&name) => open(),
            (_, Meta::Path(_)) => Condition::Known(false),
            (_, Meta::NameValue(pair)) => string_value(&pair.value).map_or_else(open, |value| {
                Condition::Known(self.0.cfgs.contains(&format!("{name}={value:?}")))
            }),
            _ => open(),
        }
    }

    fn combine(self, operator: &syn::Path, parts: &[Predicate]) -> Condition {
        let deciding = operator.is_ident("any");
        let mut open = Vec::new();
        for part in parts {
            match self.decide(part) {
                Condition::Known(value) if value == deciding => return Condition::Known(deciding),
                Condition::Known(_) => {}
                Condition::Open(rest) => open.push(rest),
            }
        }
        match &open[..] {
            [] => Condition::Known(!deciding),
            [only] => Condition::Open(only.clone()),
            _ => Condition::Open(quote!(#operator(#(#open),*))),
        }
    }

    /// Resolves `cfg` and `cfg_attr`, and drops inert attributes. Returns whether their owner stays.
    pub fn resolve(self, attributes: &mut Vec<Attribute>) -> bool {
        let mut pending: Vec<Attribute> = attributes.drain(..).rev().collect();
        while let Some(attribute) = pending.pop() {
            let with = |meta| Attribute { meta, ..attribute.clone() };
            let name = attribute.path().segments[0].ident.to_string();
            match (name.as_str(), &attribute.meta) {
                (name, _) if INERT.contains(&name) => {}
                ("test" | "bench", Meta::Path(_)) => return false,
                ("cfg", Meta::List(list)) => match self.evaluate(list.tokens.clone()) {
                    Condition::Known(true) => {}
                    Condition::Known(false) => return false,
                    Condition::Open(rest) => attributes.push(with(parse_quote!(cfg(#rest)))),
                },
                ("cfg_attr", Meta::List(list)) => match self.conditional(list.tokens.clone()) {
                    Some((Condition::Known(true), metas)) => {
                        pending.extend(metas.into_iter().rev().map(with))
                    }
                    Some((Condition::Known(false), _)) => {}
                    Some((Condition::Open(rest), metas)) => {
                        attributes.push(with(parse_quote!(cfg_attr(#rest, #(#metas),*))))
                    }
                    None => attributes.push(attribute),
                },
                _ => attributes.push(attribute),
            }
        }
        true
    }

    /// Splits the inside of `cfg_attr(...)` into its condition and its attributes.
    pub fn conditional(self, tokens: TokenStream) -> Option<(Condition, Vec<Meta>)> {
        let mut parts = parse_list(tokens)?.into_iter();
        let condition = self.decide(&parts.next()?);
        let meta = |part| if let Predicate::Meta(meta) = part { Some(*meta) } else { None };
        Some((condition, parts.map(meta).collect::<Option<_>>()?))
    }
}

pub fn string_value(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
