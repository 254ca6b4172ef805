//! Removes what is configured away from a syntax tree, wherever an attribute may stand.

use super::cfg::{CfgEvaluator, Presence};
use crate::tokens::is_punct;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::Attribute;

/// Also drops each `cfg` that is true. Without `has_false_cfg`, that is all there is to do.
pub fn strip(file: &mut syn::File, cfg: CfgEvaluator, has_false_cfg: bool) {
    Stripper { cfg, has_false_cfg }.visit_file_mut(file);
}

struct Stripper<'a> {
    cfg: CfgEvaluator<'a>,
    has_false_cfg: bool,
}

impl Stripper<'_> {
    fn keeps(&self, node: &impl ToTokens) -> bool {
        // Reading a node's attributes is slow, and most files do not need it.
        if !self.has_false_cfg {
            return true;
        }
        self.cfg.resolve_attributes(&mut outer_attributes(node)) == Presence::Kept
    }

    fn filter_vec<T: ToTokens>(&self, nodes: &mut Vec<T>) {
        nodes.retain(|node| self.keeps(node));
    }

    fn filter_punctuated<T: ToTokens, P>(&self, nodes: &mut Punctuated<T, P>) {
        let pairs = std::mem::take(nodes).into_pairs();
        *nodes = pairs.filter(|pair| self.keeps(pair.value())).collect();
    }
}

/// syn has no one way to get the attributes of any node, but they always lead the node's tokens.
fn outer_attributes(node: &impl ToTokens) -> Vec<Attribute> {
    let mut leading = TokenStream::new();
    let mut tokens = node.to_token_stream().into_iter();
    while let (Some(hash), Some(brackets)) = (tokens.next(), tokens.next()) {
        if !is_punct(&hash, '#') {
            break;
        }
        leading.extend([hash, brackets]);
    }
    if leading.is_empty() {
        return Vec::new();
    }
    Attribute::parse_outer.parse2(leading).unwrap_or_default()
}

/// Each row makes a visitor's method, which filters one list of its node and then visits the rest.
macro_rules! filter_lists {
    ($($method:ident($node:ident) => $filter:ident($list:ident);)*) => {$(
        fn $method(&mut self, node: &mut syn::$node) {
            self.$filter(&mut node.$list);
            visit_mut::$method(self, node);
        }
    )*};
}

impl VisitMut for Stripper<'_> {
    filter_lists! {
        visit_file_mut(File) => filter_vec(items);
        visit_block_mut(Block) => filter_vec(stmts);
        visit_item_impl_mut(ItemImpl) => filter_vec(items);
        visit_item_trait_mut(ItemTrait) => filter_vec(items);
        visit_item_foreign_mod_mut(ItemForeignMod) => filter_vec(items);
        visit_expr_match_mut(ExprMatch) => filter_vec(arms);
        visit_item_enum_mut(ItemEnum) => filter_punctuated(variants);
        visit_fields_named_mut(FieldsNamed) => filter_punctuated(named);
        visit_fields_unnamed_mut(FieldsUnnamed) => filter_punctuated(unnamed);
        visit_signature_mut(Signature) => filter_punctuated(inputs);
        visit_type_bare_fn_mut(TypeBareFn) => filter_punctuated(inputs);
        visit_generics_mut(Generics) => filter_punctuated(params);
        visit_expr_struct_mut(ExprStruct) => filter_punctuated(fields);
        visit_pat_struct_mut(PatStruct) => filter_punctuated(fields);
        visit_expr_array_mut(ExprArray) => filter_punctuated(elems);
        visit_expr_tuple_mut(ExprTuple) => filter_punctuated(elems);
        visit_expr_call_mut(ExprCall) => filter_punctuated(args);
        visit_expr_method_call_mut(ExprMethodCall) => filter_punctuated(args);
        visit_expr_closure_mut(ExprClosure) => filter_punctuated(inputs);
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            self.filter_vec(items);
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        // The lists are filtered by now, so only an inner `#![cfg]` can still be false.
        if self.cfg.resolve_attributes(attributes) == Presence::Removed {
            attributes.push(syn::parse_quote!(#[cfg(any())]));
        }
    }
}
