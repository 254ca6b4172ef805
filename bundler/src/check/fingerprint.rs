//! Translation validation: two programs are the same if their LLVM IR is, apart from its names.
//!
//! The IR has every call resolved, every pattern lowered, and every name that the program can print
//! as a string. It is walked from `main`, and each symbol is numbered when it is first met.

use regex::{Captures, Regex};
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

/// A string, a global or local name, a label, or what is dropped: comments and numbered metadata.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?:"[^"]*"|[-\w.$]+)"#;
    let pattern = format!(r#"(?m)c"([^"]*)"|@({name})|%({name})|^({name}):|\s*;.*|[!#]\d+"#);
    Regex::new(&pattern).expect("the pattern is valid")
});

#[derive(Default, PartialEq)]
pub struct Fingerprint {
    code: Vec<String>,
    pub strings: BTreeSet<String>,
}

impl Fingerprint {
    pub fn add(&mut self, ir: &str) {
        let module = Module::parse(ir);
        let mut queue = module.entry_points();
        let mut numbers: HashMap<&str, usize> = queue.iter().copied().zip(0..).collect();
        let mut next = 0;
        while let Some(symbol) = queue.get(next) {
            let mut locals = HashMap::new();
            let mut text = String::new();
            let definition = module.globals[symbol];
            let mut end = 0;
            for token in TOKEN.captures_iter(definition) {
                text += &definition[end..token.get_match().start()];
                end = token.get_match().end();
                if let Some(string) = token.get(1) {
                    self.strings.insert(string.as_str().into());
                    text += &token[0];
                } else if let Some(global) = token.get(2).map(|it| it.as_str()) {
                    text += &module.spell_global(global, &mut numbers, &mut queue);
                } else if let Some(local) = local_name(&token) {
                    let count = locals.len();
                    text += &format!("%{}", locals.entry(local).or_insert(count));
                    text += &module.layout(local);
                }
            }
            self.code.push(text + &definition[end..]);
            next += 1;
        }
    }
}

fn local_name<'a>(token: &Captures<'a>) -> Option<&'a str> {
    token.get(3).or(token.get(4)).map(|name| name.as_str())
}

#[derive(Default)]
struct Module<'a> {
    /// The text that defines each function and constant.
    globals: HashMap<&'a str, &'a str>,
    types: HashMap<&'a str, &'a str>,
}

impl<'a> Module<'a> {
    fn parse(ir: &'a str) -> Self {
        let mut module = Self::default();
        let mut rest = ir;
        while !rest.is_empty() {
            let ending = if rest.starts_with("define ") { "\n}\n" } else { "\n" };
            let text;
            (text, rest) = rest.split_once(ending).unwrap_or((rest, ""));
            let mut tokens = TOKEN.captures_iter(text);
            if text.starts_with("define ") || text.starts_with('@') {
                let name = tokens.find_map(|token| token.get(2));
                module.globals.extend(name.map(|name| (name.as_str(), text)));
            } else if let Some((_, layout)) = text.split_once(" = type ") {
                let name = tokens.find_map(|token| token.get(3));
                module.types.extend(name.map(|name| (name.as_str(), layout)));
            }
        }
        module
    }

    /// `main`, and whatever else the linker knows by its plain name.
    fn entry_points(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for (name, text) in &self.globals {
            let header = text.lines().next().unwrap_or_default();
            let is_own = header.contains(" internal ") || header.contains(" private ");
            if !is_own && !name.trim_matches('"').starts_with('_') {
                names.push(*name);
            }
        }
        names.sort_unstable();
        names
    }

    fn spell_global(
        &self,
        name: &'a str,
        numbers: &mut HashMap<&'a str, usize>,
        queue: &mut Vec<&'a str>,
    ) -> String {
        match self.globals.get(name) {
            // Defined outside the bundle.
            None => name.into(),
            Some(text) if self.is_location(text) => "location".into(),
            Some(_) => {
                let number = numbers.entry(name).or_insert_with(|| {
                    queue.push(name);
                    queue.len() - 1
                });
                format!("@{number}")
            }
        }
    }

    /// Whether a constant is the line and column of a panic in the bundle, which any layout moves.
    fn is_location(&self, text: &str) -> bool {
        let Some((_, fields)) = text.split_once("<{ ptr @").filter(|_| text.starts_with('@'))
        else {
            return false;
        };
        let file = fields.split(',').next().and_then(|name| self.globals.get(name));
        file.is_some_and(|file| file.contains(&format!("c\"{}", super::FILE)))
    }

    /// A named type's fields, without their names. Empty for any other name.
    fn layout(&self, name: &str) -> String {
        let fields = self.types.get(name).copied().unwrap_or_default();
        let inner =
            |token: &Captures| local_name(token).map_or(String::new(), |it| self.layout(it));
        TOKEN.replace_all(fields, inner).into()
    }
}
