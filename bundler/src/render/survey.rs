//! Finds the names of a bundle that may be shortened.

use crate::tokens::{attribute_start, before_separator, called_macro, captures};
use crate::tokens::{ends_with_punct, is_punct, is_word, names_in, words};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};

/// The syntax tree takes these for declarations.
const RESERVED: [&str; 4] = ["main", "self", "static", "None"];

/// The names that the bundle declares, how often each word is used, and which must stay as they
/// are for a reason that compiling would not show.
#[derive(Default)]
pub struct Survey {
    declared: BTreeSet<String>,
    uses: BTreeMap<String, usize>,
    pinned: BTreeSet<String>,
    /// Whether the compiler here sees the code that CodinGame's will.
    sees_all_code: bool,
}

impl Survey {
    pub fn of(
        syntax: &syn::File,
        tokens: &TokenStream,
        fixed: &BTreeSet<String>,
        sees_all_code: bool,
    ) -> Self {
        let mut survey = Self { pinned: fixed.clone(), sees_all_code, ..Self::default() };
        survey.visit_file(syntax);
        survey.scan(tokens.clone(), None);
        survey
    }

    /// The most used first.
    pub fn renamable(&self) -> Vec<&String> {
        let mut names: Vec<&String> = self.declared.difference(&self.pinned).collect();
        names.retain(|name| name.chars().count() > 1 && !RESERVED.contains(&name.as_str()));
        names.sort_by_key(|name| std::cmp::Reverse(self.uses.get(*name)));
        names
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.uses.contains_key(name) || self.pinned.contains(name)
    }

    fn scan(&mut self, tokens: TokenStream, format: Option<usize>) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            let before = &tokens[..index];
            match token {
                TokenTree::Ident(name) => {
                    *self.uses.entry(name.to_string()).or_default() += 1;
                    if declares(before)
                        && !self.declared.contains(&name.to_string())
                        && is_plain(name)
                    {
                        self.declared.insert(name.to_string());
                    }
                }
                // Any string may be a format that captures variables. In one that surely is, they
                // can be renamed, but for those after the colon.
                TokenTree::Literal(literal) => {
                    let skipped = usize::from(format == Some(index));
                    for capture in captures(&literal.to_string()) {
                        self.pinned.extend(capture.into_iter().skip(skipped));
                    }
                }
                TokenTree::Group(group) if is_settings(before) => {
                    self.scan_settings(group, &tokens[index..]);
                }
                TokenTree::Group(group) => {
                    self.scan(group.stream(), format_position(before, group))
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    /// `rest` starts with the attribute's group.
    fn scan_settings(&mut self, group: &Group, rest: &[TokenTree]) {
        let names = names_in(group.stream());
        if names.contains("cfg") && !self.sees_all_code {
            self.pin_item(&rest[1..]);
        }
        // The linker knows these by name.
        if names.contains("no_mangle") {
            self.pin_item(&rest[1..]);
        }
        // An attribute is not rewritten, so the macro variables in it keep their names.
        if group.to_string().contains('$') {
            self.pinned.extend(names);
        }
    }

    /// Pins what may be foreign in the item that these tokens start with.
    fn pin_item(&mut self, tokens: &[TokenTree]) {
        for (index, token) in tokens.iter().enumerate() {
            self.pin_foreign(&tokens[..index], token);
            let is_body =
                matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
            let goes_on = tokens.get(index + 1).is_some_and(|next| {
                matches!(next, TokenTree::Ident(word) if word == "else") || is_punct(next, '=')
            });
            if is_punct(token, ';') || is_body && !goes_on {
                break;
            }
        }
    }

    /// Pins members, the later parts of paths, imports, and what may implement a foreign trait.
    fn pin_foreign(&mut self, before: &[TokenTree], token: &TokenTree) {
        let after_word = |words: &[&str]| {
            before.last().is_some_and(|last| words.contains(&last.to_string().as_str()))
        };
        let is_own = |path: &[TokenTree]| matches!(path, [.., TokenTree::Ident(root)] if root == "super" || root == "crate");
        if before_separator(before).is_some_and(|path| !is_own(path))
            || after_word(&[".", "fn", "type", "static", "use"])
        {
            self.pinned.extend(words(&token.to_string()).map(String::from));
        } else if let TokenTree::Group(group) = token {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            (0..inside.len()).for_each(|index| self.pin_foreign(&inside[..index], &inside[index]));
        }
    }
}

macro_rules! collect_names {
    ($($visit:ident($node:ident))*) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            self.declared.insert(node.ident.to_token_stream().to_string());
            visit::$visit(self, node);
        }
    )*};
}

impl Visit<'_> for Survey {
    collect_names! {
        visit_pat_ident(PatIdent) visit_field(Field) visit_variant(Variant)
        visit_item_mod(ItemMod) visit_item_struct(ItemStruct) visit_item_enum(ItemEnum) visit_item_trait(ItemTrait)
        visit_item_type(ItemType) visit_item_static(ItemStatic)
        visit_trait_item_type(TraitItemType) visit_item_macro(ItemMacro) visit_type_param(TypeParam)
        visit_lifetime(Lifetime)
    }
}

/// Whether a word is no keyword.
fn is_plain(word: &proc_macro2::Ident) -> bool {
    syn::parse2::<syn::Ident>(word.to_token_stream()).is_ok()
}

/// Finds the declarations inside macros, which the syntax tree does not reach.
fn declares(before: &[TokenTree]) -> bool {
    let is_after = |word| before.last().is_some_and(|last| is_word(last, word));
    ["fn", "const", "let", "mut"].into_iter().any(is_after) || ends_with_punct(before, '$')
}

/// Whether a name after these tokens is the kind of a macro's variable, as in `$body:block`.
pub fn is_fragment(before: &[TokenTree]) -> bool {
    matches!(before, [.., dollar, _, colon] if is_punct(dollar, '$') && is_punct(colon, ':'))
}

/// Whether the group after these tokens is an attribute or `cfg!`, whose words are not the package's.
pub fn is_settings(before: &[TokenTree]) -> bool {
    attribute_start(before).is_some() || called_macro(before).is_some_and(|name| name == "cfg")
}

/// If a group is the arguments of one of std's formatting macros, where its format is.
pub fn format_position(before: &[TokenTree], group: &Group) -> Option<usize> {
    match called_macro(before)?.to_string().as_str() {
        "format" | "print" | "println" | "eprint" | "eprintln" | "panic" => Some(0),
        "write" | "writeln" => group
            .stream()
            .into_iter()
            .position(|token| is_punct(&token, ','))
            .map(|comma| comma + 1),
        _ => None,
    }
}
