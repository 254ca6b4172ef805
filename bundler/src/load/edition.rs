//! Rewrites the commonest code of edition 2024 that edition 2021 lacks.
//!
//! What is left fails to compile, or is found by the lints in `check`, and is refused there.

use crate::source::Sources;
use crate::tokens::{defined_macro, is_punct, is_word, names_in, to_vec, walk, walk_macro_calls};
use anyhow::Result;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, BinOp, Expr, FnArg, GenericParam, Generics, Type, TypeParamBound};

pub fn rewrite_as_2021(syntax: &mut syn::File, sources: &Sources) -> Result<()> {
    if let Some(argument) = last_new_expr_argument(syntax.to_token_stream()) {
        let cause = "a macro's `expr` matches this in edition 2024, but not in CodinGame's 2021";
        return Err(sources.error_at(argument, cause));
    }
    Rewriter.visit_file_mut(syntax);
    Ok(())
}

/// In 2024 a macro's `$x:expr` matches `_` and `const {…}`. In 2021 a later rule would get those.
/// Finds such an argument to a macro that has an `expr`.
fn last_new_expr_argument(tokens: TokenStream) -> Option<Span> {
    let macros = macros_with_expr_fragment(tokens.clone());
    let mut found = None;
    walk_macro_calls(tokens, |name, arguments| {
        if !macros.contains(name) {
            return;
        }
        for argument in to_vec(arguments).split(|token| is_punct(token, ',')) {
            match argument {
                [only] if is_word(only, "_") => found = Some(only.span()),
                [first, TokenTree::Group(_), ..] if is_word(first, "const") => {
                    found = Some(first.span());
                }
                _ => {}
            }
        }
    });
    found
}

fn macros_with_expr_fragment(tokens: TokenStream) -> BTreeSet<Ident> {
    let mut macros = BTreeSet::new();
    walk(tokens, &mut |before, rules, _| {
        let Some(name) = defined_macro(before) else { return };
        if names_in(rules.to_token_stream()).contains("expr") {
            macros.insert(name.clone());
        }
    });
    macros
}

struct Rewriter;

impl VisitMut for Rewriter {
    /// A let chain with no `else` becomes nested `if`s, from its last condition to its first.
    fn visit_expr_if_mut(&mut self, node: &mut syn::ExprIf) {
        while node.else_branch.is_none() && is_let_chain(&node.cond) {
            let Expr::Binary(chain) = &*node.cond else { break };
            let last_condition = &chain.right;
            let body = &node.then_branch;
            node.then_branch = parse_quote!({ if #last_condition #body });
            node.cond = chain.left.clone();
        }
        visit_mut::visit_expr_if_mut(self, node);
    }

    fn visit_item_fn_mut(&mut self, function: &mut syn::ItemFn) {
        capture_all_generics(&mut function.sig, &Generics::default());
        visit_mut::visit_item_fn_mut(self, function);
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        // A trait's methods capture everything in either edition.
        if block.trait_.is_none() {
            for item in &mut block.items {
                if let syn::ImplItem::Fn(method) = item {
                    capture_all_generics(&mut method.sig, &block.generics);
                }
            }
        }
        visit_mut::visit_item_impl_mut(self, block);
    }
}

fn is_let_chain(condition: &Expr) -> bool {
    let Expr::Binary(chain) = condition else { return false };
    let has_let = |side: &Expr| matches!(side, Expr::Let(_)) || is_let_chain(side);
    matches!(chain.op, BinOp::And(_)) && (has_let(&chain.left) || has_let(&chain.right))
}

/// In 2024 a returned `impl Trait` may borrow from every argument. In 2021 `use<…>` has to say so.
fn capture_all_generics(signature: &mut syn::Signature, impl_generics: &Generics) {
    // `use<…>` must list every type parameter, and an `impl Trait` argument has no name to list.
    if names_in(signature.inputs.to_token_stream()).contains("impl") {
        return;
    }
    let captured = generics_in_scope(signature, impl_generics);
    let syn::ReturnType::Type(_, output) = &mut signature.output else { return };
    let Type::ImplTrait(returned) = &mut **output else { return };
    let is_capture_list = |bound| matches!(bound, &TypeParamBound::PreciseCapture(_));
    if !returned.bounds.iter().any(is_capture_list) {
        returned.bounds.push(parse_quote!(use<#(#captured),*>));
    }
}

/// The names of a function's generic parameters, with the lifetimes first, as `use<…>` wants them.
fn generics_in_scope(signature: &syn::Signature, impl_generics: &Generics) -> Vec<TokenStream> {
    let mut lifetimes = Vec::new();
    let mut others = Vec::new();
    for parameter in impl_generics.params.iter().chain(&signature.generics.params) {
        match parameter {
            GenericParam::Lifetime(named) => lifetimes.push(named.lifetime.to_token_stream()),
            GenericParam::Type(named) => others.push(named.ident.to_token_stream()),
            GenericParam::Const(named) => others.push(named.ident.to_token_stream()),
        }
    }
    if has_elided_lifetime(signature) {
        lifetimes.push(quote!('_));
    }
    [lifetimes, others].concat()
}

/// Whether `'_` means something in the return type: the lifetime of `&self`, or the only one.
fn has_elided_lifetime(signature: &syn::Signature) -> bool {
    if let Some(FnArg::Receiver(receiver)) = signature.inputs.first() {
        return matches!(receiver.reference, Some((_ampersand, None)));
    }
    let inputs = signature.inputs.to_token_stream().to_string();
    let has_one_lifetime = inputs.matches(['&', '\'']).count() == 1;
    has_one_lifetime && (inputs.contains('&') || inputs.contains("'_"))
}
