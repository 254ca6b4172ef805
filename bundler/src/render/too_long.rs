//! The error for a bundle that does not fit, with the modules that take the most room.

use super::{fits, length, MAX_LENGTH};
use crate::bundle::Bundle;
use crate::error::CheckFailed;
use crate::source::Sources;
use crate::tokens::walk;
use anyhow::{bail, Result};
use proc_macro2::{Span, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemMod};

const SHOWN_MODULES: usize = 5;

/// `shortest_text` is the bundle at its shortest.
pub fn ensure_fits(shortest_text: &str, bundle: &Bundle, sources: &Sources) -> Result<()> {
    if fits(shortest_text) {
        return Ok(());
    }
    let shortest = length(shortest_text);
    let mut modules = Vec::new();
    measure("crate", &bundle.syntax.items, sources, &mut modules);
    modules.sort_by_key(|module| std::cmp::Reverse(module.length));
    let mut message = format!(
        "even with short names, the bundle has at least {shortest} characters, and the limit is \
         {MAX_LENGTH}.\nThe largest modules, in characters of code before shortening:"
    );
    for ModuleSize { length, path, place } in modules.iter().take(SHOWN_MODULES) {
        message += &format!("\n{length:>9}  {path}, at {}", sources.place(*place));
    }
    bail!(CheckFailed(message))
}

struct ModuleSize {
    /// The characters of its tokens, without those of the modules in it.
    length: usize,
    path: String,
    /// Its first token that comes from a file.
    place: Span,
}

/// Adds a module and all below it to `modules`, except those that the bundler made up.
fn measure(path: &str, items: &[Item], sources: &Sources, modules: &mut Vec<ModuleSize>) {
    let mut total = 0;
    let mut place = None;
    for item in items {
        if let Item::Mod(ItemMod { ident, content: Some((_, inner)), .. }) = item {
            measure(&format!("{path}::{ident}"), inner, sources, modules);
            continue;
        }
        walk(item.to_token_stream(), &mut |_, token, _| {
            total += match token {
                TokenTree::Group(_) => "{}".len(),
                _ => length(&token.to_string()),
            };
            if place.is_none() && sources.file_of(token.span()).is_some() {
                place = Some(token.span());
            }
        });
    }
    if let Some(place) = place {
        modules.push(ModuleSize { length: total, path: path.into(), place });
    }
}
