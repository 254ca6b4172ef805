//! Removes what is configured away from a syntax tree, wherever an attribute may stand.

use super::cfg::Config;
use crate::tokens::is_punct;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::Attribute;

struct Strip<'a> {
    config: Config<'a>,
    /// Whether the file has a `cfg` at all. If not, no node need be looked at.
    has_conditions: bool,
}

pub fn strip(file: &mut syn::File, config: Config) {
    let mut conditions = FindConditions(false);
    conditions.visit_file(file);
    Strip { config, has_conditions: conditions.0 }.visit_file_mut(file);
}

struct FindConditions(bool);

impl Visit<'_> for FindConditions {
    fn visit_attribute(&mut self, attribute: &Attribute) {
        self.0 |= attribute.path().is_ident("cfg");
    }
}

impl Strip<'_> {
    /// Whether a node stays. Its outer attributes lead its tokens, whatever kind of node it is.
    fn keeps(&self, node: &impl ToTokens) -> bool {
        if !self.has_conditions {
            return true;
        }
        // Parsing all of each node would take time for each level of nesting.
        let mut leading = TokenStream::new();
        let mut tokens = node.to_token_stream().into_iter();
        while let Some(hash) = tokens.next() {
            if !is_punct(&hash, '#') {
                break;
            }
            leading.extend([hash].into_iter().chain(tokens.next()));
        }
        if leading.is_empty() {
            return true;
        }
        Attribute::parse_outer
            .parse2(leading)
            .map_or(true, |mut attributes| self.config.resolve(&mut attributes))
    }

    fn retain_vec<T: ToTokens>(&self, nodes: &mut Vec<T>) {
        nodes.retain(|node| self.keeps(node));
    }

    fn retain_list<T: ToTokens, P>(&self, nodes: &mut Punctuated<T, P>) {
        *nodes =
            std::mem::take(nodes).into_pairs().filter(|pair| self.keeps(pair.value())).collect();
    }
}

/// For each kind of node, filters one of its lists and then goes on into it.
macro_rules! filter_lists {
    ($($visit:ident($node:ident) $retain:ident $list:ident;)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            self.$retain(&mut node.$list);
            visit_mut::$visit(self, node);
        }
    )*};
}

impl VisitMut for Strip<'_> {
    filter_lists! {
        visit_file_mut(File) retain_vec items;
        visit_block_mut(Block) retain_vec stmts;
        visit_item_impl_mut(ItemImpl) retain_vec items;
        visit_item_trait_mut(ItemTrait) retain_vec items;
        visit_item_foreign_mod_mut(ItemForeignMod) retain_vec items;
        visit_expr_match_mut(ExprMatch) retain_vec arms;
        visit_item_enum_mut(ItemEnum) retain_list variants;
        visit_fields_named_mut(FieldsNamed) retain_list named;
        visit_fields_unnamed_mut(FieldsUnnamed) retain_list unnamed;
        visit_signature_mut(Signature) retain_list inputs;
        visit_type_bare_fn_mut(TypeBareFn) retain_list inputs;
        visit_generics_mut(Generics) retain_list params;
        visit_expr_struct_mut(ExprStruct) retain_list fields;
        visit_pat_struct_mut(PatStruct) retain_list fields;
        visit_expr_array_mut(ExprArray) retain_list elems;
        visit_expr_tuple_mut(ExprTuple) retain_list elems;
        visit_expr_call_mut(ExprCall) retain_list args;
        visit_expr_method_call_mut(ExprMethodCall) retain_list args;
        visit_expr_closure_mut(ExprClosure) retain_list inputs;
    }

    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut module.content {
            self.retain_vec(items);
        }
        visit_mut::visit_item_mod_mut(self, module);
    }

    /// The pretty printer would run `1.` into a following `..`.
    fn visit_lit_float_mut(&mut self, literal: &mut syn::LitFloat) {
        if literal.to_string().ends_with('.') {
            *literal = syn::LitFloat::new(&format!("{literal}0"), literal.span());
        }
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        // Only an inner `#![cfg]` can still be false here.
        if !self.config.resolve(attributes) {
            attributes.push(syn::parse_quote!(#[cfg(any())]));
        }
    }
}
