//! Finds the names of a bundle that may be shortened.

use crate::tokens::{before_separator, is_punct};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::visit::{self, Visit};

/// Names whose misuse the compiler would not notice.
const RESERVED: [&str; 3] = ["main", "self", "None"];

/// The names that the package declares, how often each word is used, and which
/// must stay as they are.
#[derive(Default)]
pub struct Survey {
    declared: BTreeSet<String>,
    pub uses: BTreeMap<String, usize>,
    pinned: BTreeSet<String>,
    /// The macros that turn their arguments into text.
    spelling_macros: BTreeSet<String>,
}

impl Survey {
    pub fn of(syntax: &syn::File) -> Self {
        let mut survey = Self::default();
        survey.visit_file(syntax);
        survey.scan(syntax.to_token_stream(), None);
        survey
    }

    pub fn renamable(&self) -> impl Iterator<Item = &String> {
        self.declared
            .difference(&self.pinned)
            .filter(|name| name.len() > 2 && !RESERVED.contains(&name.as_str()))
    }

    fn scan(&mut self, tokens: TokenStream, format: Option<usize>) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Ident(name) => {
                    *self.uses.entry(name.to_string()).or_default() += 1;
                    // Found here and not in the syntax tree, which does not reach into macros.
                    let is_declared = matches!(&tokens[..index], [.., TokenTree::Ident(word)] if word == "fn" || word == "const");
                    if is_declared && is_plain(name) {
                        self.declared.insert(name.to_string());
                    }
                    // The linker knows these by name.
                    if name == "extern" {
                        self.pin_item(&tokens[index..]);
                    }
                }
                // Any string may be a format that captures variables. In one that surely is, they
                // can be renamed, but for those after the colon.
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let captures =
                        text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
                    let skipped = usize::from(format == Some(index));
                    self.pinned.extend(
                        captures.flat_map(|capture| words(capture).skip(skipped)).map(String::from),
                    );
                }
                TokenTree::Group(group) => {
                    self.scan_group(&tokens[..index], group, &tokens[index + 1..]);
                    self.scan(group.stream(), format_position(&tokens[..index], group));
                }
                TokenTree::Punct(_) => {}
            }
        }
    }

    fn scan_group(&mut self, before: &[TokenTree], group: &Group, after: &[TokenTree]) {
        let inside = group.stream().to_string();
        match before {
            // The compiler does not check code for other targets, and CodinGame may be one.
            _ if is_settings(before) && words(&inside).next() == Some("cfg") => {
                self.pin_item(after)
            }
            [.., bang, TokenTree::Ident(name)]
                if is_punct(bang, '!') && words(&inside).any(|word| word == "stringify") =>
            {
                self.spelling_macros.insert(name.to_string());
            }
            [.., TokenTree::Ident(name), bang]
                if is_punct(bang, '!')
                    && (name == "stringify"
                        || self.spelling_macros.contains(&name.to_string())) =>
            {
                self.pinned.extend(group.stream().into_iter().map(|token| token.to_string()));
            }
            _ => {}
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
        visit_trait_item_type(TraitItemType)
    }
}

/// Whether a word is no keyword.
fn is_plain(word: &proc_macro2::Ident) -> bool {
    syn::parse2::<syn::Ident>(word.to_token_stream()).is_ok()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether the group after these tokens is an attribute or `cfg!`, whose words are not the package's.
pub fn is_settings(before: &[TokenTree]) -> bool {
    match before {
        [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => name == "cfg",
        [.., hash, last] if is_punct(last, '!') => is_punct(hash, '#'),
        _ => before.last().is_some_and(|last| is_punct(last, '#')),
    }
}

/// If a group is the arguments of one of std's formatting macros, where its format is.
pub fn format_position(before: &[TokenTree], group: &Group) -> Option<usize> {
    let [.., TokenTree::Ident(name), bang] = before else { return None };
    match name.to_string().as_str() {
        _ if !is_punct(bang, '!') => None,
        "format" | "print" | "println" | "eprint" | "eprintln" => Some(0),
        "write" | "writeln" => group
            .stream()
            .into_iter()
            .position(|token| is_punct(&token, ','))
            .map(|comma| comma + 1),
        _ => None,
    }
}
