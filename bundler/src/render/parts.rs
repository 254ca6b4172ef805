//! A bundle, split into the body that each form prints in its own way and what all forms share.

use super::header::Header;
use super::readable;
use super::stringified::StringifiedArguments;
use crate::bundle::Bundle;
use crate::package::Package;
use crate::print;
use crate::source::Sources;
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::{quote, ToTokens};

pub struct Parts {
    pub header: Header,
    /// The code after the header, with a placeholder for each of the `stringified` arguments.
    pub body: TokenStream,
    /// The code after the header, as it was before those placeholders.
    pub body_syntax: syn::File,
    pub stringified: StringifiedArguments,
    notices: String,
}

impl Parts {
    pub fn of(bundle: &Bundle, package: &Package, sources: &mut Sources) -> Result<Self> {
        let mut body_syntax = bundle.syntax.clone();
        let header = Header::take_from(&mut body_syntax, package, sources)?;
        let (body, stringified) = StringifiedArguments::set_aside(body_syntax.to_token_stream());
        Ok(Self { header, body, body_syntax, stringified, notices: bundle.notices.clone() })
    }

    pub fn readable(&self, sources: &Sources) -> Result<String> {
        let syntax: syn::File = syn::parse2(self.body.clone())?;
        Ok(self.text_with_body(readable::print_items(&syntax.items, sources)))
    }

    /// The whole text, around `self.body` or a shortened version of it.
    pub fn minified_with_body(&self, body: TokenStream) -> String {
        self.text_with_body(print::minified(body))
    }

    /// The whole program, around `self.body` or a shortened version of it.
    pub fn program_with_body(&self, body: TokenStream) -> TokenStream {
        let header = &self.header.tokens;
        let body = self.stringified.restore_in_tokens(body);
        quote!(#header #body)
    }

    fn text_with_body(&self, body: String) -> String {
        let body = self.stringified.restore_in_text(body);
        format!("{}{body}{}", self.header.text, self.notices)
    }
}
