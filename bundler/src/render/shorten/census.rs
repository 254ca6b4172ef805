//! Counts the names of a bundle, and finds those that are worth trying to shorten.

use crate::format_string::{self, placeholders};
use crate::render::parts::Parts;
use crate::tokens::{called_macro, ends_with_any_word, ends_with_punct, is_group, is_punct};
use crate::tokens::{is_word, names_in, opens_attribute, strip_separator, to_vec, words};
use proc_macro2::{Delimiter, Group, Ident, Literal, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};

/// These look like declarations in a syntax tree, but the language gives them their meaning.
const RESERVED_NAMES: [&str; 4] = ["main", "self", "static", "None"];

pub struct Census {
    /// The names that the bundle declares.
    declared: BTreeSet<String>,
    /// How often each word occurs.
    counts: BTreeMap<String, usize>,
    /// The names that must stay as they are, for a reason that compiling would not show.
    pinned: BTreeSet<String>,
    /// Whether the compiler here sees the same conditional code as CodinGame's.
    has_codingame_target: bool,
}

impl Census {
    pub fn of(parts: &Parts, has_codingame_target: bool) -> Self {
        let mut pinned = names_in(parts.header.tokens.clone());
        pinned.extend(parts.stringified.names());
        let mut census = Self {
            declared: BTreeSet::new(),
            counts: BTreeMap::new(),
            pinned,
            has_codingame_target,
        };
        census.visit_file(&parts.body_syntax);
        census.scan(parts.body.clone(), None);
        census
    }

    /// The names to try shortening, with the most frequent first.
    pub fn candidates(&self) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.declared.difference(&self.pinned).map(String::as_str).collect();
        names.retain(|name| name.chars().count() > 1 && !RESERVED_NAMES.contains(name));
        names.sort_by_key(|&name| std::cmp::Reverse(self.counts.get(name)));
        names
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.counts.contains_key(name) || self.pinned.contains(name)
    }

    /// `format_index` is where the format string is, if the tokens are a formatting macro's.
    fn scan(&mut self, tokens: TokenStream, format_index: Option<usize>) {
        let tokens = to_vec(tokens);
        for (index, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..index], &tokens[index + 1..]);
            match token {
                TokenTree::Ident(name) => self.count(name, before),
                TokenTree::Literal(literal) => {
                    self.pin_captured_names(literal, format_index == Some(index));
                }
                TokenTree::Group(group) if opens_compiler_words(before) => {
                    self.scan_attribute(group, after);
                }
                TokenTree::Group(group) => {
                    self.scan(group.stream(), format_string::index_in_arguments(before, group));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn count(&mut self, word: &Ident, before: &[TokenTree]) {
        let name = word.to_string();
        // This finds the declarations inside macros too, which the syntax tree does not reach.
        let is_declaration = ends_with_any_word(before, &["fn", "const", "let", "mut"])
            || ends_with_punct(before, '$');
        if is_declaration && !self.declared.contains(&name) && !is_keyword(word) {
            self.declared.insert(name.clone());
        }
        *self.counts.entry(name).or_default() += 1;
    }

    /// Any string may be a format string that captures variables. Only in one that surely is can
    /// they be renamed, and even there not those after a colon.
    fn pin_captured_names(&mut self, literal: &Literal, is_format_string: bool) {
        for placeholder in placeholders(literal) {
            if !is_format_string {
                self.pinned.insert(placeholder.argument);
            }
            self.pinned.extend(placeholder.options);
        }
    }

    /// `item` is the tokens after the attribute.
    fn scan_attribute(&mut self, attribute: &Group, item: &[TokenTree]) {
        let names = names_in(attribute.stream());
        let is_unseen_by_compiler = names.contains("cfg") && !self.has_codingame_target;
        let is_known_to_linker = names.contains("no_mangle");
        if is_unseen_by_compiler || is_known_to_linker {
            self.pin_foreign_names(first_item(item));
        }
        // An attribute is not rewritten, so the macro variables in it keep their names.
        if attribute.to_string().contains('$') {
            self.pinned.extend(names);
        }
    }

    /// Pins the names that something outside the bundle may define or look for.
    fn pin_foreign_names(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            if may_precede_foreign_name(&tokens[..index]) {
                self.pinned.extend(words(&token.to_string()).map(String::from));
            } else if let TokenTree::Group(group) = token {
                self.pin_foreign_names(&to_vec(group.stream()));
            }
        }
    }
}

/// Each row makes a visitor's method, which notes the name that its node declares.
macro_rules! collect_declared_names {
    ($($method:ident($node:ident);)*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            self.declared.insert(node.ident.to_token_stream().to_string());
            visit::$method(self, node);
        }
    )*};
}

impl Visit<'_> for Census {
    collect_declared_names! {
        visit_field(Field);
        visit_item_enum(ItemEnum);
        visit_item_macro(ItemMacro);
        visit_item_mod(ItemMod);
        visit_item_static(ItemStatic);
        visit_item_struct(ItemStruct);
        visit_item_trait(ItemTrait);
        visit_item_type(ItemType);
        visit_lifetime(Lifetime);
        visit_pat_ident(PatIdent);
        visit_trait_item_type(TraitItemType);
        visit_type_param(TypeParam);
        visit_variant(Variant);
    }
}

/// Whether a group after these tokens is an attribute or `cfg!(…)`, whose words are the compiler's.
pub fn opens_compiler_words(before: &[TokenTree]) -> bool {
    opens_attribute(before) || called_macro(before).is_some_and(|name| name == "cfg")
}

fn is_keyword(word: &Ident) -> bool {
    syn::parse2::<syn::Ident>(word.to_token_stream()).is_err()
}

/// The tokens of the first item or statement: up to a `;`, or a block after which it cannot go on.
fn first_item(tokens: &[TokenTree]) -> &[TokenTree] {
    for (index, token) in tokens.iter().enumerate() {
        let goes_on =
            tokens.get(index + 1).is_some_and(|next| is_word(next, "else") || is_punct(next, '='));
        if is_punct(token, ';') || (is_group(token, Delimiter::Brace) && !goes_on) {
            return &tokens[..=index];
        }
    }
    tokens
}

/// Whether a name after these tokens may be a member, a later part of a path into another crate,
/// an import, or an item that implements another crate's trait.
fn may_precede_foreign_name(before: &[TokenTree]) -> bool {
    if let Some(path) = strip_separator(before) {
        return !ends_with_any_word(path, &["super", "crate"]);
    }
    ends_with_punct(before, '.') || ends_with_any_word(before, &["fn", "type", "static", "use"])
}
