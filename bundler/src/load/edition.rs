//! Rewrites the commonest code of edition 2024 that edition 2021 lacks.
//!
//! What is left fails to compile, or is found by the lints in `check`, and is refused there.

use crate::source::Sources;
use crate::tokens::{called_macro, defined_macro, is_punct, is_word, names_in, walk};
use anyhow::Result;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::BTreeSet;
use syn::visit_mut::{self, VisitMut};
use syn::{parse_quote, BinOp, Expr, FnArg, GenericParam, Generics, Type, TypeParamBound};

pub fn lower(syntax: &mut syn::File, sources: &Sources) -> Result<()> {
    refuse_wider_expr_fragments(syntax.to_token_stream(), sources)?;
    Lower.visit_file_mut(syntax);
    Ok(())
}

/// In 2024 a macro's `expr` matches `_` and `const {…}`. In 2021 a later rule would get those.
fn refuse_wider_expr_fragments(tokens: TokenStream, sources: &Sources) -> Result<()> {
    let mut macros = BTreeSet::new();
    walk(tokens.clone(), &mut |before, token, _| {
        if defined_macro(before).is_some() && names_in(token.to_token_stream()).contains("expr") {
            macros.extend(defined_macro(before).cloned());
        }
    });
    let mut fault = None;
    walk(tokens, &mut |before, token, _| {
        let TokenTree::Group(arguments) = token else { return };
        if !called_macro(before).is_some_and(|name| macros.contains(name)) {
            return;
        }
        let arguments: Vec<TokenTree> = arguments.stream().into_iter().collect();
        for argument in arguments.split(|token| is_punct(token, ',')) {
            match argument {
                [only] if is_word(only, "_") => fault = Some(only.span()),
                [first, TokenTree::Group(_), ..] if is_word(first, "const") => {
                    fault = Some(first.span())
                }
                _ => {}
            }
        }
    });
    let cause = "a macro's `expr` matches this in edition 2024, but not in CodinGame's 2021";
    fault.map_or(Ok(()), |span| Err(sources.error_at(span, cause)))
}

struct Lower;

impl VisitMut for Lower {
    /// A let chain with no `else` becomes nested `if`s.
    fn visit_expr_if_mut(&mut self, node: &mut syn::ExprIf) {
        while let (Expr::Binary(chain), None) = (&*node.cond, &node.else_branch) {
            if !is_let_chain(&node.cond) {
                break;
            }
            let last = &chain.right;
            let body = &node.then_branch;
            node.then_branch = parse_quote!({ if #last #body });
            node.cond = chain.left.clone();
        }
        visit_mut::visit_expr_if_mut(self, node);
    }

    fn visit_item_fn_mut(&mut self, node: &mut syn::ItemFn) {
        capture_everything(&mut node.sig, &[]);
        visit_mut::visit_item_fn_mut(self, node);
    }

    fn visit_item_impl_mut(&mut self, node: &mut syn::ItemImpl) {
        // A trait's methods capture everything in either edition.
        for item in node.items.iter_mut().filter(|_| node.trait_.is_none()) {
            if let syn::ImplItem::Fn(method) = item {
                capture_everything(&mut method.sig, &parameters(&node.generics));
            }
        }
        visit_mut::visit_item_impl_mut(self, node);
    }
}

fn is_let_chain(condition: &Expr) -> bool {
    let Expr::Binary(chain) = condition else { return false };
    let has_let = |side: &Expr| matches!(side, Expr::Let(_)) || is_let_chain(side);
    matches!(chain.op, BinOp::And(_)) && (has_let(&chain.left) || has_let(&chain.right))
}

/// In 2024 a returned `impl Trait` may borrow from every argument. In 2021 `use<…>` has to say so.
fn capture_everything(signature: &mut syn::Signature, outer_parameters: &[TokenStream]) {
    let inputs = names_in(signature.inputs.to_token_stream());
    let mut captured = [outer_parameters, &parameters(&signature.generics)].concat();
    if has_elided_lifetime(signature) {
        captured.push(quote!('_));
    }
    captured.sort_by_key(|parameter| !parameter.to_string().starts_with('\''));
    let syn::ReturnType::Type(_, output) = &mut signature.output else { return };
    let Type::ImplTrait(opaque) = &mut **output else { return };
    let is_explicit =
        opaque.bounds.iter().any(|it| matches!(it, TypeParamBound::PreciseCapture(_)));
    // `use<…>` must list every type parameter, and an `impl Trait` argument has no name.
    if !is_explicit && !inputs.contains("impl") {
        opaque.bounds.push(parse_quote!(use<#(#captured),*>));
    }
}

/// Whether `'_` means something in the return type: the lifetime of `&self`, or the only one.
fn has_elided_lifetime(signature: &syn::Signature) -> bool {
    if let Some(FnArg::Receiver(receiver)) = signature.inputs.first() {
        return matches!(receiver.reference, Some((_, None)));
    }
    let types = signature.inputs.to_token_stream().to_string();
    types.matches(['&', '\'']).count() == 1 && (types.contains('&') || types.contains("'_"))
}

fn parameters(generics: &Generics) -> Vec<TokenStream> {
    let name = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(it) => it.lifetime.to_token_stream(),
        GenericParam::Type(it) => it.ident.to_token_stream(),
        GenericParam::Const(it) => it.ident.to_token_stream(),
    };
    generics.params.iter().map(name).collect()
}
