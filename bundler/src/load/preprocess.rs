//! Rewrites one file's tokens before they are parsed, so that it reaches into macros too: included
//! files and environment variables become literals, conditions are decided, and doc comments go.

use super::cfg::{string_value, Condition, Config};
use crate::package::Crate;
use crate::source::Sources;
use crate::tokens::{attribute_start, before_separator, is_punct, regroup};
use anyhow::{anyhow, bail, ensure, Context, Result};
use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use std::path::Path;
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
        let tokens = self.owner.tokens(self.file, self.sources)?;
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
                    // It may end up in the bundle, so it names no folder.
                    let message = format!("{error:#}");
                    done.truncate(done.len() - length);
                    done.extend(quote_spanned!(group.span()=> compile_error!(#message)));
                }
                _ => done.push(regroup(&group, self.rewrite(group.stream())?)),
            }
        }
        Ok(done.into_iter().collect())
    }

    /// The inside of an attribute, or `None` if it can go. A `cfg` that is decided becomes
    /// `cfg(any())` or `cfg(all())`, as a macro may expect it, and its owner cannot be removed there.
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
            [] => meta.path().is_ident("cfg").then(|| quote!(cfg(all()))),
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
        let arguments = parse_arguments(arguments.stream());
        let Some(argument) = arguments.first().and_then(|first| self.constant(first)) else {
            return Ok(None);
        };
        if name.ends_with("env") {
            return self.variable(&argument, name == "option_env");
        }
        let path = self.file.parent().unwrap_or(Path::new(".")).join(&argument);
        let file = path.file_name().unwrap_or_default().display();
        let unreadable = |_| {
            anyhow!("`{name}!` cannot read {file}: it must be there, fit 8 MiB, and be UTF-8 if it is text")
        };
        Ok(Some(match name {
            "include_str" => {
                string_literal(&self.sources.text(&path).map_err(unreadable)?)?.into_token_stream()
            }
            "include_bytes" => {
                Literal::byte_string(&self.sources.bytes(&path).map_err(unreadable)?)
                    .into_token_stream()
            }
            _ => {
                ensure!(self.nesting < MAX_NESTING, "files include each other");
                let nesting = self.nesting + 1;
                Preprocessor { owner: self.owner, sources: self.sources, file: &path, nesting }
                    .read()
                    .map_err(unreadable)?
            }
        }))
    }

    /// A bundle is pasted into a website, so only the package's own values get in.
    fn variable(&self, name: &str, is_optional: bool) -> Result<Option<TokenStream>> {
        let compiled = &self.owner.compiled;
        Ok(match compiled.environment.get(name) {
            Some(Some(_)) if !compiled.may_publish(name) => bail!(
                "the value of {name} would get into the bundle; unset it, do without it, or allow it with `env = [\"{name}\"]` in [package.metadata.bundler]"
            ),
            Some(Some(value)) if is_optional => Some(quote!(::core::option::Option::Some(#value))),
            Some(Some(value)) => Some(quote!(#value)),
            Some(None) if is_optional => Some(quote!(::core::option::Option::None::<&str>)),
            _ => None,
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
