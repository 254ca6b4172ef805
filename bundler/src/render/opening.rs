//! The start of a bundle, which is readable in every form.

use super::readable;
use crate::package::{Package, BINARY};
use crate::source::{Sources, LINTS_OFF};
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};
use syn::{Attribute, Expr, Item, Lit};

/// With `settings-first`: the binary's own comment, and its constants with theirs.
#[derive(Default)]
pub struct Opening {
    comment: String,
    constants: Vec<(syn::Ident, String)>,
}

impl Opening {
    pub fn of(package: &Package, sources: &mut Sources) -> Result<Self> {
        let mut opening = Self::default();
        if !package.options.settings_first {
            return Ok(opening);
        }
        let binary = &package.crates[BINARY];
        let file: syn::File =
            syn::parse2(binary.tokens(binary.target.src_path.as_ref(), sources)?)?;
        opening.comment = comment(&file.attrs);
        for item in file.items {
            if let Item::Const(constant) = item {
                opening.constants.push((constant.ident, comment(&constant.attrs)));
            }
        }
        Ok(opening)
    }

    /// Takes the file's attributes and the settings out of it. Returns their text and their tokens.
    pub fn take_from(&self, file: &mut syn::File, sources: &Sources) -> (String, TokenStream) {
        let attributes = std::mem::take(&mut file.attrs);
        let mut tokens = quote!(#(#attributes)*);
        let head = syn::File { shebang: None, attrs: attributes, items: Vec::new() };
        let mut text = format!("{}{LINTS_OFF}\n{}", self.comment, prettyplease::unparse(&head));
        for (name, comment) in &self.constants {
            for item in file
                .items
                .extract_if(.., |item| matches!(item, Item::Const(it) if it.ident == *name))
            {
                item.to_tokens(&mut tokens);
                text += &format!("\n{comment}{}", readable::print(&[item], sources));
            }
        }
        (text + if self.constants.is_empty() { "" } else { "\n" }, tokens)
    }
}

/// Doc comments as plain ones.
fn comment(attributes: &[Attribute]) -> String {
    let mut text = String::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("doc")) {
        let Ok(pair) = attribute.meta.require_name_value() else { continue };
        if let Expr::Lit(syn::ExprLit { lit: Lit::Str(lines), .. }) = &pair.value {
            text.extend(lines.value().split('\n').map(|line| format!("//{line}\n")));
        }
    }
    text
}
