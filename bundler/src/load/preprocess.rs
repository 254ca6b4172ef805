//! Rewrites one file's tokens before they are parsed, so that it reaches into macros too: included
//! files and environment variables become literals, conditions are decided, and doc comments go.

use super::cfg::{string_value, Condition, Config};
use crate::package::Crate;
use crate::source::Sources;
use crate::tokens::{attribute_start, before_separator, is_punct, regroup};
use anyhow::{ensure, Context, Result};
use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use std::path::{Path, PathBuf};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

/// Deeper than this, files must be including each other.
pub const MAX_NESTING: usize = 64;

pub struct Preprocessor<'a> {
    pub owner: &'a Crate,
    pub sources: &'a mut Sources,
    pub file: &'a Path,
    pub nesting: usize,
}

impl Preprocessor<'_> {
    pub fn read(&mut self) -> Result<TokenStream> {
        let tokens = self.sources.tokens(self.file, self.owner)?;
        self.rewrite(tokens)
    }

    fn rewrite(&mut self, tokens: TokenStream) -> Result<TokenStream> {
        let mut done = Vec::<TokenTree>::new();
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let TokenTree::Group(group) = token else {
                done.push(token);
                continue;
            };
            if let Some(length) =
                attribute_start(&done).filter(|_| group.delimiter() == Delimiter::Bracket)
            {
                match self.attribute(&group) {
                    Some(inside) => done.push(regroup(&group, inside)),
                    None => done.truncate(done.len() - length),
                }
                continue;
            }
            let call = builtin_call(&done);
            let expansion =
                call.as_ref().and_then(|(name, _)| self.expand(name, &group).transpose());
            match (call, expansion) {
                (Some((name, length)), Some(Ok(expansion))) => {
                    done.truncate(done.len() - length);
                    if name == "include" && syn::parse2::<syn::File>(expansion.clone()).is_ok() {
                        tokens.next_if(|next| is_punct(next, ';'));
                        done.extend(expansion);
                    } else if name == "include" {
                        done.extend(quote!((#expansion)));
                    } else {
                        done.extend(expansion);
                    }
                }
                // Code that is configured away may name a missing file, so leave the verdict for later.
                (Some((_, length)), Some(Err(error))) => {
                    let message = self.sources.error_at(group.span(), error).to_string();
                    done.truncate(done.len() - length);
                    done.extend(quote_spanned!(group.span()=> compile_error!(#message)));
                }
                _ => done.push(regroup(&group, self.rewrite(group.stream())?)),
            }
        }
        Ok(done.into_iter().collect())
    }

    /// The inside of an attribute, or `None` if it can go. One that is false becomes `cfg(any())`,
    /// which also holds inside macros, where its owner cannot be removed.
    fn attribute(&self, group: &Group) -> Option<TokenStream> {
        let Ok(meta) = syn::parse2::<syn::Meta>(group.stream()) else {
            return Some(group.stream());
        };
        let mut attributes = vec![syn::parse_quote!(#[#meta])];
        if !self.config().resolve(&mut attributes) {
            return Some(quote!(cfg(any())));
        }
        let metas: Vec<_> = attributes.iter().map(|attribute| &attribute.meta).collect();
        match metas[..] {
            [] => None,
            [only] => Some(only.to_token_stream()),
            _ => Some(quote!(cfg_attr(all(), #(#metas),*))),
        }
    }

    fn config(&self) -> Config<'_> {
        Config(&self.owner.compiled)
    }

    /// What a call of a built-in macro stands for, if that is known now.
    fn expand(&mut self, name: &str, arguments: &Group) -> Result<Option<TokenStream>> {
        if name == "cfg" {
            return Ok(Some(match self.config().evaluate(arguments.stream()) {
                Condition::Known(value) => quote!(#value),
                Condition::Open(rest) => quote!(cfg!(#rest)),
            }));
        }
        let Some(argument) =
            parse_arguments(arguments.stream()).first().and_then(|first| self.constant(first))
        else {
            return Ok(None);
        };
        let variable = self.owner.compiled.environment.get(&argument);
        let path = || -> PathBuf { self.file.parent().unwrap_or(Path::new(".")).join(&argument) };
        Ok(match name {
            "env" => variable.and_then(Option::as_ref).map(|value| quote!(#value)),
            "option_env" => variable.map(|value| match value {
                Some(value) => quote!(::core::option::Option::Some(#value)),
                None => quote!(::core::option::Option::None::<&str>),
            }),
            "include_str" => {
                Some(string_literal(&self.sources.text(&path())?)?.into_token_stream())
            }
            "include_bytes" => {
                Some(Literal::byte_string(&self.sources.bytes(&path())?).into_token_stream())
            }
            _ => {
                ensure!(self.nesting < MAX_NESTING, "files include each other");
                let (file, nesting) = (&path(), self.nesting + 1);
                Some(
                    Preprocessor { owner: self.owner, sources: self.sources, file, nesting }
                        .read()?,
                )
            }
        })
    }

    /// The value of a string literal, or of `concat!` and `env!` around such.
    fn constant(&self, expression: &Expr) -> Option<String> {
        let Expr::Macro(call) = expression else { return string_value(expression) };
        let parts = parse_arguments(call.mac.tokens.clone());
        match call.mac.path.segments.last()?.ident.to_string().as_str() {
            "concat" => parts.iter().map(|part| self.constant(part)).collect(),
            "env" => self.owner.compiled.environment.get(&self.constant(parts.first()?)?)?.clone(),
            _ => None,
        }
    }
}

/// Keeps line ends as they are: an escape would take two characters, and hide the text's shape.
fn string_literal(text: &str) -> Result<Literal> {
    let lines = text.split('\n').map(|line| {
        let quoted = Literal::string(line).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    });
    format!("\"{}\"", lines.collect::<Vec<_>>().join("\n"))
        .parse()
        .ok()
        .context("the text makes no literal")
}

fn parse_arguments(tokens: TokenStream) -> Vec<Expr> {
    Punctuated::<Expr, Token![,]>::parse_terminated
        .parse2(tokens)
        .map(Vec::from_iter)
        .unwrap_or_default()
}

/// If the tokens end like `std::include_str!`: that macro's name, and how many tokens it takes.
fn builtin_call(tokens: &[TokenTree]) -> Option<(String, usize)> {
    const BUILTINS: [&str; 6] =
        ["cfg", "env", "option_env", "include", "include_str", "include_bytes"];
    let [before @ .., TokenTree::Ident(name), bang] = tokens else { return None };
    if !is_punct(bang, '!') || !BUILTINS.iter().any(|builtin| name == builtin) {
        return None;
    }
    let prefix = match before_separator(before) {
        None => 0,
        Some([rest @ .., TokenTree::Ident(root)]) if root == "std" || root == "core" => {
            3 + before_separator(rest).map_or(0, |_| 2)
        }
        Some(_) => return None,
    };
    Some((name.to_string(), 2 + prefix))
}
