//! The start of a bundle, which is readable in every form.
//!
//! It has the crate's attributes. With `settings-first` it also has the binary's own comment, and
//! the binary's constants with theirs, so that a user can edit those in a minified file.

use super::readable;
use crate::attributes::assigned_text;
use crate::package::{Package, BINARY};
use crate::source::{Sources, LINTS_OFF};
use anyhow::Result;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, ToTokens};
use syn::{Attribute, Item};

pub struct Header {
    pub text: String,
    /// The code in that text.
    pub tokens: TokenStream,
}

impl Header {
    /// Moves the header's code out of a bundle.
    pub fn take_from(
        bundle: &mut syn::File,
        package: &Package,
        sources: &mut Sources,
    ) -> Result<Self> {
        let settings = if package.options.settings_first {
            Settings::read(package, sources)?
        } else {
            Settings::default()
        };
        let attrs = std::mem::take(&mut bundle.attrs);
        let mut tokens = quote!(#(#attrs)*);
        let attributes = prettyplease::unparse(&syn::File { shebang: None, attrs, items: vec![] });
        let mut text = format!("{}{LINTS_OFF}\n{attributes}", settings.comment);

        for Constant { name, comment } in &settings.constants {
            for item in bundle.items.extract_if(.., |item| is_constant_named(item, name)) {
                item.to_tokens(&mut tokens);
                text += &format!("\n{comment}{}", readable::print_items(&[item], sources));
            }
        }
        if !settings.constants.is_empty() {
            text.push('\n');
        }
        Ok(Self { text, tokens })
    }
}

/// The comment and the constants of the binary's root file.
#[derive(Default)]
struct Settings {
    comment: String,
    constants: Vec<Constant>,
}

struct Constant {
    name: Ident,
    comment: String,
}

impl Settings {
    /// Reads the file again, since loading has dropped the doc comments.
    fn read(package: &Package, sources: &mut Sources) -> Result<Self> {
        let binary = &package.crates[BINARY];
        let file: syn::File = syn::parse2(binary.read_tokens(binary.root_file(), sources)?)?;
        let mut constants = Vec::new();
        for item in file.items {
            if let Item::Const(constant) = item {
                let comment = doc_as_plain_comment(&constant.attrs);
                constants.push(Constant { name: constant.ident, comment });
            }
        }
        Ok(Self { comment: doc_as_plain_comment(&file.attrs), constants })
    }
}

fn is_constant_named(item: &Item, name: &Ident) -> bool {
    matches!(item, Item::Const(constant) if constant.ident == *name)
}

fn doc_as_plain_comment(attributes: &[Attribute]) -> String {
    let mut comment = String::new();
    for attribute in attributes {
        let Some(doc) = assigned_text(attribute, "doc") else { continue };
        for line in doc.split('\n') {
            comment += &format!("//{line}\n");
        }
    }
    comment
}
