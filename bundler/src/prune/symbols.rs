//! What the linker connects without a path: exported symbols, `extern` blocks and sections.

use crate::tokens::{called_macro, is_any_word, is_punct, is_word, name_of, names_in};
use crate::tokens::{opens_attribute, to_vec, walk, words};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// Attributes that make the compiler call an item.
const HOOKS: [&str; 2] = ["global_allocator", "panic_handler"];

/// Sections whose contents only a path reaches. The loader or the program may walk through any
/// other section, as the loader does with `.init_array`.
const PLAIN_SECTIONS: [&str; 4] = [".text", ".data", ".rodata", ".bss"];

/// Functions of the C library that std calls, and that a program replaces by exporting their name.
const RUNTIME_SYMBOLS: &str = "main malloc calloc realloc free posix_memalign mmap munmap \
    memcpy memmove memset memcmp bcmp memchr strlen read readv write writev \
    getenv getrandom syscall clock_gettime nanosleep exit abort";

/// The same for the maths library. Each also has a version for `f32`, which ends in `f`.
const MATHS_SYMBOLS: &str = "exp exp2 expm1 log log2 log10 log1p pow cbrt hypot fma fmod \
    floor ceil round trunc sin cos sincos tan asin acos atan atan2 sinh cosh tanh";

const ASSEMBLY_MACROS: [&str; 3] = ["asm", "global_asm", "naked_asm"];

/// What some code gives to the linker, and what it asks of it.
#[derive(Default)]
pub struct Symbols {
    /// Whether the runtime uses the code, though nothing in the program names it.
    pub is_entry_point: bool,
    pub exported: BTreeSet<String>,
    pub imported: BTreeSet<String>,
    /// Whether a macro's argument names a further export.
    exports_an_argument: bool,
    /// Whether a macro's argument names a further import.
    pub imports_an_argument: bool,
}

impl Symbols {
    pub fn of(code: TokenStream) -> Self {
        let mut symbols = Self::default();
        walk(code, &mut |before, token, after| {
            let TokenTree::Group(group) = token else { return };
            if opens_attribute(before) {
                symbols.add_attribute(group.stream(), after);
            } else if group.delimiter() == Delimiter::Brace && ends_with_extern(before) {
                symbols.add_extern_block(group.stream());
            } else if called_macro(before).is_some_and(is_assembly) {
                // Assembly is not parsed, so each word in it may be a definition or a call.
                let mentioned = words_in_literals(group.stream());
                symbols.exported.extend(mentioned.clone());
                symbols.imported.extend(mentioned);
            }
        });
        symbols
    }

    /// The symbols of a macro call, given the rules of all the macros that it may reach.
    pub fn of_macro_call(call: TokenStream, rules: TokenStream) -> Self {
        let mut symbols = Self::of(quote::quote!(#call #rules));
        if symbols.exports_an_argument {
            symbols.exported.extend(words_in_arguments(call));
        }
        symbols
    }

    /// Looks at any depth, because of `cfg_attr(…)` and `unsafe(…)`. `item` follows the attribute.
    fn add_attribute(&mut self, attribute: TokenStream, item: &[TokenTree]) {
        walk(attribute, &mut |_, token, after| {
            if is_word(token, "no_mangle") {
                self.add_export(declared_name(item));
            } else if is_word(token, "export_name") {
                self.add_export(assigned_string(after));
            } else if is_word(token, "link_section") {
                let section = assigned_string(after).unwrap_or_default();
                let is_plain = PLAIN_SECTIONS.iter().any(|plain| section.starts_with(plain));
                self.is_entry_point |= !is_plain;
            } else if is_any_word(token, &HOOKS) {
                self.is_entry_point = true;
            }
        });
    }

    /// `symbol` is `None` where a macro's variable stands for it.
    fn add_export(&mut self, symbol: Option<String>) {
        match symbol {
            Some(symbol) => {
                self.is_entry_point |= is_called_by_runtime(&symbol);
                self.exported.insert(symbol);
            }
            None => self.exports_an_argument = true,
        }
    }

    fn add_extern_block(&mut self, block: TokenStream) {
        for declaration in to_vec(block.clone()).split(|token| is_punct(token, ';')) {
            self.imported.extend(declared_name(declaration));
        }
        walk(block, &mut |_, token, after| {
            if is_word(token, "link_name") {
                self.imported.extend(assigned_string(after));
            }
            self.imports_an_argument |= is_punct(token, '$');
        });
    }
}

/// C reserves the names that start with an underscore for the runtime, such as `_start`.
fn is_called_by_runtime(symbol: &str) -> bool {
    let is_maths = |name| symbol == name || symbol.strip_suffix('f') == Some(name);
    symbol.starts_with('_')
        || RUNTIME_SYMBOLS.split(' ').any(|name| name == symbol)
        || MATHS_SYMBOLS.split(' ').any(is_maths)
}

fn is_assembly(macro_name: &proc_macro2::Ident) -> bool {
    ASSEMBLY_MACROS.iter().any(|name| macro_name == name)
}

/// Whether the tokens end in `extern` or `extern "ABI"`.
fn ends_with_extern(tokens: &[TokenTree]) -> bool {
    match tokens {
        [.., keyword, TokenTree::Literal(_)] | [.., keyword] => is_word(keyword, "extern"),
        [] => false,
    }
}

/// The name of the first function or static among the tokens, unless it is a macro's variable.
fn declared_name(tokens: &[TokenTree]) -> Option<String> {
    let keyword = tokens.iter().position(|token| is_any_word(token, &["fn", "static"]))?;
    match tokens[keyword + 1..].iter().find(|token| !is_word(token, "mut"))? {
        TokenTree::Ident(name) => Some(name_of(name)),
        _ => None,
    }
}

/// The text, if the tokens start with `= "text"`.
fn assigned_string(tokens: &[TokenTree]) -> Option<String> {
    let [_equals, TokenTree::Literal(literal), ..] = tokens else { return None };
    match syn::Lit::new(literal.clone()) {
        syn::Lit::Str(text) => Some(text.value()),
        _ => None,
    }
}

/// The names and the words of the strings that a macro call is given.
fn words_in_arguments(call: TokenStream) -> BTreeSet<String> {
    let mut found = words_in_literals(call.clone());
    for token in call {
        if let TokenTree::Group(arguments) = token {
            found.extend(names_in(arguments.stream()));
        }
    }
    found
}

fn words_in_literals(tokens: TokenStream) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    walk(tokens, &mut |_, token, _| {
        let TokenTree::Literal(literal) = token else { return };
        if let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) {
            found.extend(words(&text.value()).map(String::from));
        }
    });
    found
}
