//! Decides the conditions that do not depend on the target: features, tests, a build script's.

use crate::attributes::{is_named, string_value};
use crate::package::{BuildInfo, Crate};
use crate::toolchain::is_decided_by_codingame;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{parse_quote, Attribute, LitBool, Meta, MetaList, Token};

/// Attributes that only steer tools, lints, or what other crates may do. A bundle is one crate.
const NEEDLESS_ATTRIBUTES: [&str; 9] = [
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
    /// The part that is left for CodinGame's compiler to decide.
    Open(TokenStream),
}

/// What its attributes mean for a piece of code.
#[derive(PartialEq)]
pub enum Presence {
    Kept,
    Removed,
}

/// The parts of `#[cfg_attr(condition, attributes…)]`.
pub struct CfgAttr {
    pub condition: Condition,
    pub attributes: Vec<Meta>,
}

/// Evaluates conditions for one crate.
#[derive(Clone, Copy)]
pub struct CfgEvaluator<'a> {
    build: &'a BuildInfo,
}

impl<'a> CfgEvaluator<'a> {
    pub fn of(krate: &'a Crate) -> Self {
        Self { build: &krate.build }
    }

    /// Decides `cfg` and `cfg_attr` as far as possible, and drops needless attributes.
    pub fn resolve_attributes(self, attributes: &mut Vec<Attribute>) -> Presence {
        for attribute in std::mem::take(attributes) {
            if self.resolve_attribute(attribute, attributes) == Presence::Removed {
                return Presence::Removed;
            }
        }
        Presence::Kept
    }

    /// Adds to `output` what is left of an attribute.
    fn resolve_attribute(self, attribute: Attribute, output: &mut Vec<Attribute>) -> Presence {
        if let Some(cfg_attr) = self.parse_cfg_attr(&attribute) {
            return self.resolve_cfg_attr(&attribute, cfg_attr, output);
        }
        let name = attribute.path().segments[0].ident.to_string();
        match (name.as_str(), &attribute.meta) {
            (name, _) if NEEDLESS_ATTRIBUTES.contains(&name) => {}
            ("test" | "bench", Meta::Path(_)) => return Presence::Removed,
            ("cfg", Meta::List(list)) => match self.evaluate(list.tokens.clone()) {
                Condition::Known(true) => {}
                Condition::Known(false) => return Presence::Removed,
                Condition::Open(rest) => {
                    output.push(Attribute { meta: parse_quote!(cfg(#rest)), ..attribute });
                }
            },
            _ => output.push(attribute),
        }
        Presence::Kept
    }

    fn resolve_cfg_attr(
        self,
        original: &Attribute,
        CfgAttr { condition, attributes }: CfgAttr,
        output: &mut Vec<Attribute>,
    ) -> Presence {
        match condition {
            Condition::Known(true) => {
                for meta in attributes {
                    let attribute = Attribute { meta, ..original.clone() };
                    if self.resolve_attribute(attribute, output) == Presence::Removed {
                        return Presence::Removed;
                    }
                }
            }
            Condition::Known(false) => {}
            Condition::Open(rest) => {
                let meta = parse_quote!(cfg_attr(#rest, #(#attributes),*));
                output.push(Attribute { meta, ..original.clone() });
            }
        }
        Presence::Kept
    }

    /// `None` for any other attribute, and for one with a macro's variable in it.
    pub fn parse_cfg_attr(self, attribute: &Attribute) -> Option<CfgAttr> {
        if !is_named(attribute, "cfg_attr") {
            return None;
        }
        let list = attribute.meta.require_list().ok()?;
        let mut arguments = parse_arguments(list.tokens.clone())?.into_iter();
        let condition = self.evaluate_argument(&arguments.next()?);
        let mut attributes = Vec::new();
        for argument in arguments {
            let Argument::Meta(meta) = argument else { return None };
            attributes.push(*meta);
        }
        Some(CfgAttr { condition, attributes })
    }

    /// Evaluates the inside of `cfg(…)`.
    pub fn evaluate(self, tokens: TokenStream) -> Condition {
        match parse_arguments(tokens.clone()).as_deref() {
            Some([argument]) => self.evaluate_argument(argument),
            _ => Condition::Open(tokens),
        }
    }

    fn evaluate_argument(self, argument: &Argument) -> Condition {
        match argument {
            Argument::Literal(literal) => Condition::Known(literal.value),
            Argument::Meta(meta) => match self.simplify(meta) {
                Some(condition) => condition,
                None => Condition::Open(meta.to_token_stream()),
            },
        }
    }

    /// `None` if the condition has to stay as it is written.
    fn simplify(self, condition: &Meta) -> Option<Condition> {
        let name = condition.path().get_ident().map(ToString::to_string).unwrap_or_default();
        let is_set = match condition {
            Meta::List(list) if name == "not" => return Some(self.negate(list)),
            Meta::List(list) if name == "all" || name == "any" => return self.combine(list),
            Meta::List(_) => return None,
            Meta::Path(_) if self.build.cfgs.contains(&name) => true,
            _ if is_decided_by_codingame(&name) => return None,
            Meta::Path(_) => false,
            Meta::NameValue(pair) => self.has_value(&name, &string_value(&pair.value)?),
        };
        Some(Condition::Known(is_set))
    }

    fn has_value(self, name: &str, value: &str) -> bool {
        if name == "feature" {
            return self.build.features.contains(value);
        }
        self.build.cfgs.contains(&format!("{name}={value:?}"))
    }

    fn negate(self, not: &MetaList) -> Condition {
        match self.evaluate(not.tokens.clone()) {
            Condition::Known(value) => Condition::Known(!value),
            Condition::Open(rest) => Condition::Open(quote!(not(#rest))),
        }
    }

    /// Evaluates `any(…)`, which one true part decides, or `all(…)`, which one false part decides.
    fn combine(self, list: &MetaList) -> Option<Condition> {
        let operator = &list.path;
        let deciding_value = operator.is_ident("any");
        let mut open_parts = Vec::new();
        for part in parse_arguments(list.tokens.clone())? {
            match self.evaluate_argument(&part) {
                Condition::Known(value) if value == deciding_value => {
                    return Some(Condition::Known(value));
                }
                Condition::Known(_) => {}
                Condition::Open(rest) => open_parts.push(rest),
            }
        }
        Some(match &open_parts[..] {
            [] => Condition::Known(!deciding_value),
            [only] => Condition::Open(only.clone()),
            _ => Condition::Open(quote!(#operator(#(#open_parts),*))),
        })
    }
}

/// An argument of `cfg`, `cfg_attr`, `all`, `any` or `not`.
enum Argument {
    Literal(LitBool),
    Meta(Box<Meta>),
}

impl Parse for Argument {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitBool) {
            Ok(Self::Literal(input.parse()?))
        } else {
            Ok(Self::Meta(input.parse()?))
        }
    }
}

/// Parses a list with commas. `None` if the tokens are something else.
pub fn parse_arguments<T: Parse>(tokens: TokenStream) -> Option<Vec<T>> {
    let list = Punctuated::<T, Token![,]>::parse_terminated.parse2(tokens).ok()?;
    Some(list.into_iter().collect())
}
