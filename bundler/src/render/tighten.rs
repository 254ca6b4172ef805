//! Drops what a program that compiles no longer needs: narrow visibility, the underscores
//! in numbers, and trailing commas and semicolons.

use crate::tokens::{called_macro, defined_macro, ends_with_punct, is_punct, regroup};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::BinOp::{AddAssign, BitAndAssign, BitOrAssign, MulAssign, SubAssign};
use syn::{Expr, Stmt, Visibility};

pub fn tighten(mut file: syn::File) -> TokenStream {
    Tighten.visit_file_mut(&mut file);
    without_trailing_commas(file.into_token_stream())
}

struct Tighten;

impl VisitMut for Tighten {
    /// A last statement that has no value anyway needs no semicolon.
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        syn::visit_mut::visit_block_mut(self, block);
        let Some(Stmt::Expr(last, semicolon)) = block.stmts.last_mut() else { return };
        let has_no_value = match last {
            Expr::Binary(it) => matches!(
                it.op,
                AddAssign(_) | SubAssign(_) | MulAssign(_) | BitOrAssign(_) | BitAndAssign(_)
            ),
            _ => matches!(
                last,
                Expr::Assign(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_)
            ),
        };
        semicolon.take_if(|_| has_no_value);
    }

    fn visit_lit_int_mut(&mut self, number: &mut syn::LitInt) {
        *number = syn::LitInt::new(&number.to_string().replace('_', ""), number.span());
    }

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
                let commas = inside.iter().filter(|it| is_punct(it, ',')).count();
                let may_be_single = group.delimiter() == Delimiter::Parenthesis && commas < 2;
                if ends_with_punct(&inside, ',') && !may_be_single {
                    inside.pop();
                }
                done.push(regroup(group, inside.into_iter().collect()));
            }
            _ => done.push(token),
        }
    }
    done.into_iter().collect()
}
