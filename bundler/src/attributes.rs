//! Reads the attributes of a syntax tree.

use syn::{Attribute, Expr, ExprLit, Lit};

pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().is_ident(name)
}

pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| is_named(attribute, name))
}

/// The text of `#[name = "text"]`. `None` for any other attribute.
pub fn assigned_text(attribute: &Attribute, name: &str) -> Option<String> {
    if !is_named(attribute, name) {
        return None;
    }
    string_value(&attribute.meta.require_name_value().ok()?.value)
}

/// The text of a string literal. `None` for any other expression.
pub fn string_value(expression: &Expr) -> Option<String> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
