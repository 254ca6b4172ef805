//! Drops what a program that compiles no longer needs: narrow visibility, and trailing commas.

use crate::tokens::{called_macro, defined_macro, ends_with_punct, regroup};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::Visibility;

pub fn tighten(mut file: syn::File) -> TokenStream {
    Publish.visit_file_mut(&mut file);
    without_trailing_commas(file.into_token_stream())
}

struct Publish;

impl VisitMut for Publish {
    fn visit_visibility_mut(&mut self, visibility: &mut Visibility) {
        if let Visibility::Restricted(restricted) = visibility {
            *visibility = Visibility::Public(restricted.pub_token);
        }
    }
}

/// A macro may tell the difference, and so does a tuple of one.
fn without_trailing_commas(tokens: TokenStream) -> TokenStream {
    let mut done = Vec::new();
    for token in tokens {
        match &token {
            TokenTree::Group(group) if called_macro(&done).or(defined_macro(&done)).is_none() => {
                let mut inside: Vec<TokenTree> =
                    without_trailing_commas(group.stream()).into_iter().collect();
                if ends_with_punct(&inside, ',') && group.delimiter() != Delimiter::Parenthesis {
                    inside.pop();
                }
                done.push(regroup(group, inside.into_iter().collect()));
            }
            _ => done.push(token),
        }
    }
    done.into_iter().collect()
}
