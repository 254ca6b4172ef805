//! Translation validation: two programs are the same if their LLVM IR is, apart from its names.
//!
//! The IR has every call resolved, every pattern lowered, and every name that the program can print
//! as a string. It is walked from `main`, and each symbol is numbered when it is first met.

use super::ir::{tokens, Token};
use std::collections::{BTreeSet, HashMap};

#[derive(Default, PartialEq)]
pub struct Fingerprint {
    /// The functions and constants that the program reaches, with numbers for their names.
    definitions: Vec<String>,
    /// The string constants in those definitions.
    pub strings: BTreeSet<String>,
}

impl Fingerprint {
    /// Adds one build of the program, by a breadth-first search from its entry points.
    pub fn add(&mut self, ir: &str) {
        let file = IrFile::parse(ir);
        let mut globals = Numbering::default();
        for name in file.entry_points() {
            globals.number(name);
        }
        let mut next = 0;
        while let Some(name) = globals.names.get(next) {
            self.add_definition(file.globals[name], &file, &mut globals);
            next += 1;
        }
    }

    fn add_definition<'a>(
        &mut self,
        definition: &'a str,
        file: &IrFile<'a>,
        globals: &mut Numbering<'a>,
    ) {
        let mut locals = Numbering::default();
        let mut text = String::new();
        for token in tokens(definition) {
            match token {
                Token::String(string) => {
                    self.strings.insert(string.into());
                    text += &format!("c\"{string}\"");
                }
                Token::Global(name) => match file.globals.get(name) {
                    Some(constant) if file.is_panic_location(constant) => text += "location",
                    Some(_) => text += &format!("@{}", globals.number(name)),
                    // A symbol from outside the bundle is known only by its name.
                    None => text += name,
                },
                Token::Local(name) => {
                    text += &format!("%{}", locals.number(name));
                    file.write_layout(name, &mut text);
                }
                // The padding before a comment depends on the length of a label.
                Token::Comment => text.truncate(text.trim_end().len()),
                Token::TableEntry => {}
                Token::Other(other) => text += other,
            }
        }
        self.definitions.push(text);
    }
}

/// Numbers names in the order in which they are first met.
#[derive(Default)]
struct Numbering<'a> {
    names: Vec<&'a str>,
    numbers: HashMap<&'a str, usize>,
}

impl<'a> Numbering<'a> {
    fn number(&mut self, name: &'a str) -> usize {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }
}

/// The definitions in one file of IR, by their names.
#[derive(Default)]
struct IrFile<'a> {
    /// The text that defines each function and constant.
    globals: HashMap<&'a str, &'a str>,
    /// The fields of each named type.
    types: HashMap<&'a str, &'a str>,
}

impl<'a> IrFile<'a> {
    fn parse(ir: &'a str) -> Self {
        let mut file = Self::default();
        let mut rest = ir;
        while !rest.is_empty() {
            let ending = if rest.starts_with("define ") { "\n}\n" } else { "\n" };
            let (definition, after) = rest.split_once(ending).unwrap_or((rest, ""));
            file.add(definition);
            rest = after;
        }
        file
    }

    fn add(&mut self, definition: &'a str) {
        if definition.starts_with("define ") || definition.starts_with('@') {
            let first_global = tokens(definition).find(|token| matches!(token, Token::Global(_)));
            if let Some(Token::Global(name)) = first_global {
                self.globals.insert(name, definition);
            }
        } else if let Some(Token::Local(name)) = tokens(definition).next() {
            if let Some((_, fields)) = definition.split_once(" = type ") {
                self.types.insert(name, fields);
            }
        }
    }

    /// `main`, and whatever else the linker knows by its plain name.
    fn entry_points(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for (name, definition) in &self.globals {
            let header = definition.lines().next().unwrap_or_default();
            let is_private = header.contains(" internal ") || header.contains(" private ");
            let is_mangled = name.trim_matches('"').starts_with('_');
            if !is_private && !is_mangled {
                names.push(*name);
            }
        }
        names.sort_unstable();
        names
    }

    /// Whether a global is the file, line and column of a panic in the bundle. Those change with
    /// the length of the names, so they are left out of the comparison.
    fn is_panic_location(&self, definition: &str) -> bool {
        if !definition.starts_with('@') {
            return false;
        }
        let Some((_, fields)) = definition.split_once("<{ ptr @") else { return false };
        let first_field = fields.split(',').next().unwrap_or_default();
        let Some(file_name) = self.globals.get(first_field) else { return false };
        file_name.contains(&format!("c\"{}", super::FILE_NAME))
    }

    /// If `name` is a type, writes its fields, with each named type among them written out too.
    fn write_layout(&self, name: &str, text: &mut String) {
        let Some(fields) = self.types.get(name) else { return };
        for token in tokens(fields) {
            match token {
                Token::Local(field_type) => self.write_layout(field_type, text),
                Token::Other(other) => text.push_str(other),
                _ => {}
            }
        }
    }
}
