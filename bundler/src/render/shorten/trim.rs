//! Drops what a program that compiles no longer needs: narrow visibility, the underscores in
//! numbers, and trailing commas and semicolons.

use crate::tokens::{called_or_defined_macro, ends_with_punct, is_punct, to_vec, with_contents};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Stmt, Visibility};

pub fn trim(mut file: syn::File) -> TokenStream {
    Trimmer.visit_file_mut(&mut file);
    without_trailing_commas(file.into_token_stream())
}

struct Trimmer;

impl VisitMut for Trimmer {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        visit_mut::visit_block_mut(self, block);
        if let Some(Stmt::Expr(last, semicolon)) = block.stmts.last_mut() {
            if has_no_value(last) {
                *semicolon = None;
            }
        }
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

/// Whether an expression is one of the common ones that can end a block with or without `;`.
fn has_no_value(expression: &Expr) -> bool {
    use BinOp::{AddAssign, BitAndAssign, BitOrAssign, MulAssign, SubAssign};
    match expression {
        Expr::Assign(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
        Expr::Binary(binary) => matches!(
            binary.op,
            AddAssign(_) | SubAssign(_) | MulAssign(_) | BitOrAssign(_) | BitAndAssign(_)
        ),
        _ => false,
    }
}

fn without_trailing_commas(tokens: TokenStream) -> TokenStream {
    let mut output = Vec::new();
    for token in tokens {
        match &token {
            // A macro's rules may tell the difference, so nothing in a macro is changed.
            TokenTree::Group(group) if called_or_defined_macro(&output).is_none() => {
                output.push(without_trailing_comma(group));
            }
            _ => output.push(token),
        }
    }
    output.into_iter().collect()
}

fn without_trailing_comma(group: &Group) -> TokenTree {
    let mut contents = to_vec(without_trailing_commas(group.stream()));
    let commas = contents.iter().filter(|token| is_punct(token, ',')).count();
    let may_be_tuple_of_one = group.delimiter() == Delimiter::Parenthesis && commas == 1;
    if ends_with_punct(&contents, ',') && !may_be_tuple_of_one {
        contents.pop();
    }
    with_contents(group, contents.into_iter().collect())
}
