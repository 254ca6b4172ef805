//! Rewrites one file's tokens before they are parsed, so that it reaches into macros too: included
//! files and environment variables become literals, conditions are decided, and doc comments go.

use super::cfg::{parse_arguments, CfgEvaluator, Condition, Presence};
use super::{folder_of, MAX_DEPTH};
use crate::attributes::string_value;
use crate::package::Crate;
use crate::source::Sources;
use crate::tokens::{called_macro, is_any_word, is_punct, opens_attribute, with_contents};
use crate::tokens::{strip_attribute_sign, strip_separator};
use anyhow::{anyhow, bail, ensure, Context, Result};
use proc_macro2::{Delimiter, Group, Literal, TokenStream, TokenTree};
use quote::{quote, quote_spanned, ToTokens};
use std::path::Path;
use syn::Expr;

/// The built-in macros whose result depends on the machine that compiles them.
const EXPANDED_MACROS: [&str; 6] =
    ["cfg", "env", "option_env", "include", "include_str", "include_bytes"];

pub struct Preprocessed {
    pub tokens: TokenStream,
    /// Whether any code is configured away. Such code is still there, under `#[cfg(any())]`.
    pub has_false_cfg: bool,
}

pub fn read(file: &Path, krate: &Crate, sources: &mut Sources) -> Result<Preprocessed> {
    let mut preprocessor = Preprocessor { krate, sources, include_depth: 0, has_false_cfg: false };
    let tokens = preprocessor.read(file)?;
    Ok(Preprocessed { tokens, has_false_cfg: preprocessor.has_false_cfg })
}

struct Preprocessor<'a> {
    krate: &'a Crate,
    sources: &'a mut Sources,
    include_depth: usize,
    has_false_cfg: bool,
}

/// What takes the place of a macro call.
enum Expansion {
    Expression(TokenStream),
    /// Items, after which the call's `;` has to go.
    Items(TokenStream),
}

impl Preprocessor<'_> {
    fn read(&mut self, file: &Path) -> Result<TokenStream> {
        let tokens = self.krate.read_tokens(file, self.sources)?;
        Ok(self.rewrite(tokens, file))
    }

    fn rewrite(&mut self, tokens: TokenStream, file: &Path) -> TokenStream {
        let mut output = Vec::new();
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let TokenTree::Group(group) = token else {
                output.push(token);
                continue;
            };
            if group.delimiter() == Delimiter::Bracket && opens_attribute(&output) {
                self.push_attribute(&group, &mut output);
                continue;
            }
            match self.take_expansion(&mut output, &group, file) {
                Some(Expansion::Expression(expression)) => output.extend(expression),
                Some(Expansion::Items(items)) => {
                    output.extend(items);
                    tokens.next_if(|next| is_punct(next, ';'));
                }
                None => output.push(with_contents(&group, self.rewrite(group.stream(), file))),
            }
        }
        output.into_iter().collect()
    }

    /// `output` ends with the attribute's `#`, which is removed if nothing of the attribute stays.
    fn push_attribute(&mut self, attribute: &Group, output: &mut Vec<TokenTree>) {
        if let Some(contents) = self.resolve_attribute(attribute.stream()) {
            output.push(with_contents(attribute, contents));
        } else if let Some(before_sign) = strip_attribute_sign(output) {
            output.truncate(before_sign.len());
        }
    }

    /// The new contents of an attribute, or `None` if it can go. A `cfg` that is decided stays, as
    /// the false `cfg(any())` or the true `cfg(all())`: a macro's rules may expect it, and among
    /// mere tokens it is not known where the code under it ends.
    fn resolve_attribute(&mut self, contents: TokenStream) -> Option<TokenStream> {
        let Ok(meta) = syn::parse2::<syn::Meta>(contents.clone()) else { return Some(contents) };
        let mut attributes = vec![syn::parse_quote!(#[#meta])];
        if CfgEvaluator::of(self.krate).resolve_attributes(&mut attributes) == Presence::Removed {
            self.has_false_cfg = true;
            return Some(quote!(cfg(any())));
        }
        let remaining: Vec<_> = attributes.iter().map(|attribute| &attribute.meta).collect();
        match remaining[..] {
            [] if meta.path().is_ident("cfg") => Some(quote!(cfg(all()))),
            [] => None,
            [only] => Some(only.to_token_stream()),
            _ => Some(quote!(cfg_attr(all(), #(#remaining),*))),
        }
    }

    /// If `output` and `arguments` are a call that can be expanded, removes the call's start from
    /// `output` and returns the expansion.
    fn take_expansion(
        &mut self,
        output: &mut Vec<TokenTree>,
        arguments: &Group,
        file: &Path,
    ) -> Option<Expansion> {
        let call = BuiltinCall::at_end_of(output)?;
        let expansion = match self.expand(&call.name, arguments.stream(), file) {
            Ok(expansion) => expansion?,
            // The call may be in dead code or for another target, so the compiler has the verdict.
            Err(error) => {
                let message = format!("{error:#}");
                Expansion::Expression(quote_spanned!(arguments.span()=> compile_error!(#message)))
            }
        };
        output.truncate(call.start);
        Some(expansion)
    }

    /// `None` if the result is not known yet, as when an argument is a macro's variable.
    fn expand(
        &mut self,
        name: &str,
        arguments: TokenStream,
        file: &Path,
    ) -> Result<Option<Expansion>> {
        if name == "cfg" {
            return Ok(Some(Expansion::Expression(self.expand_cfg(arguments))));
        }
        let Some(argument) = self.first_constant(arguments) else { return Ok(None) };
        match name {
            "env" | "option_env" => {
                Ok(self.expand_env(name, &argument)?.map(Expansion::Expression))
            }
            _ => Ok(Some(self.expand_include(name, &folder_of(file).join(argument))?)),
        }
    }

    fn expand_cfg(&self, condition: TokenStream) -> TokenStream {
        match CfgEvaluator::of(self.krate).evaluate(condition) {
            Condition::Known(value) => quote!(#value),
            Condition::Open(rest) => quote!(cfg!(#rest)),
        }
    }

    /// A bundle is pasted into a website, so only the package's own values get in.
    fn expand_env(&self, macro_name: &str, variable: &str) -> Result<Option<TokenStream>> {
        let environment = &self.krate.build.environment;
        let is_optional = macro_name == "option_env";
        match environment.value(variable) {
            Some(_) if !environment.may_publish(variable) => bail!(
                "the value of {variable} would get into the bundle; unset it, do without it, or \
                 allow it with `env = [\"{variable}\"]` in [package.metadata.bundler]"
            ),
            Some(value) if is_optional => Ok(Some(quote!(::core::option::Option::Some(#value)))),
            Some(value) => Ok(Some(quote!(#value))),
            None if is_optional && environment.is_unset(variable) => {
                Ok(Some(quote!(::core::option::Option::None::<&str>)))
            }
            None => Ok(None),
        }
    }

    fn expand_include(&mut self, macro_name: &str, path: &Path) -> Result<Expansion> {
        // The message may end up in the bundle, so it names no folder.
        let file_name = path.file_name().unwrap_or_default().display();
        let unreadable = |_| {
            anyhow!(
                "`{macro_name}!` cannot read {file_name}: it must be there, fit 8 MiB, and be \
                 UTF-8 if it is text"
            )
        };
        let literal = match macro_name {
            "include_str" => string_literal(&self.sources.read_text(path).map_err(unreadable)?)?,
            "include_bytes" => {
                Literal::byte_string(&self.sources.read_bytes(path).map_err(unreadable)?)
            }
            _ => {
                ensure!(self.include_depth < MAX_DEPTH, "files include each other");
                return self.include_code(path).map_err(unreadable);
            }
        };
        Ok(Expansion::Expression(literal.into_token_stream()))
    }

    fn include_code(&mut self, path: &Path) -> Result<Expansion> {
        self.include_depth += 1;
        let code = self.read(path);
        self.include_depth -= 1;
        let code = code?;
        if syn::parse2::<syn::File>(code.clone()).is_ok() {
            return Ok(Expansion::Items(code));
        }
        Ok(Expansion::Expression(quote!((#code))))
    }

    /// The value of a macro's first argument, if that is a constant string.
    fn first_constant(&self, arguments: TokenStream) -> Option<String> {
        self.constant(parse_arguments(arguments)?.first()?)
    }

    /// The value of a string literal, or of `concat!` and `env!` around such literals.
    fn constant(&self, expression: &Expr) -> Option<String> {
        let Expr::Macro(call) = expression else { return string_value(expression) };
        let arguments = call.mac.tokens.clone();
        match call.mac.path.segments.last()?.ident.to_string().as_str() {
            "concat" => {
                let parts: Vec<Expr> = parse_arguments(arguments).unwrap_or_default();
                parts.iter().map(|part| self.constant(part)).collect()
            }
            "env" => {
                let variable = self.first_constant(arguments)?;
                Some(self.krate.build.environment.value(&variable)?.into())
            }
            _ => None,
        }
    }
}

/// The start of a call of one of the `EXPANDED_MACROS`, such as `env!` or `::std::include_str!`.
struct BuiltinCall {
    name: String,
    /// The index of its first token.
    start: usize,
}

impl BuiltinCall {
    fn at_end_of(tokens: &[TokenTree]) -> Option<Self> {
        let name = called_macro(tokens)?.to_string();
        if !EXPANDED_MACROS.contains(&name.as_str()) {
            return None;
        }
        let [before_name @ .., _name, _bang] = tokens else { return None };
        let before_call = match strip_separator(before_name) {
            None => before_name,
            Some([rest @ .., root]) if is_any_word(root, &["std", "core"]) => {
                strip_separator(rest).unwrap_or(rest)
            }
            // Another crate's macro has the same name.
            Some(_) => return None,
        };
        Some(Self { name, start: before_call.len() })
    }
}

/// Keeps line ends as they are: an escape would take two characters, and hide the text's shape.
fn string_literal(text: &str) -> Result<Literal> {
    let mut escaped_lines = Vec::new();
    for line in text.split('\n') {
        let quoted = Literal::string(line).to_string();
        escaped_lines.push(quoted[1..quoted.len() - 1].to_owned());
    }
    let literal = format!("\"{}\"", escaped_lines.join("\n"));
    literal.parse().ok().context("the text makes no literal")
}
