//! Imports point one way: between the groups of the crate, and between the files of a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A part may use only those before it.
const ORDER: [&str; 10] = [
    "game",
    "bot",
    "lab::common",
    "lab::measure",
    "lab::parameters",
    "lab::learn",
    "lab::study",
    "lab::puzzle",
    "lab::checks",
    "lab::cli",
];
/// It declares the traits that its two files implement, and picks one of those at run time.
const DISPATCHER: &str = "bot::simd";

/// Each module's code without comments and tests, by its path, such as `game::pit`.
struct Modules(BTreeMap<String, String>);

impl Modules {
    fn read(&mut self, folder: &Path, parent: &str) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let module = if name == "mod" { parent.into() } else { join(parent, name) };
            if path.is_dir() {
                self.read(&path, &module);
            } else if path.extension().is_some_and(|ending| ending == "rs") && name != "tests" {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines = text.lines().take_while(|line| *line != "mod tests {");
                let code: Vec<&str> = lines.filter(|line| !line.trim().starts_with("//")).collect();
                self.0.insert(module, code.join("\n"));
            }
        }
    }

    /// The full paths that a module names: in its imports, and after `crate::` or `super::`.
    fn paths_in(&self, module: &str) -> Vec<String> {
        let code = &self.0[module];
        let mut paths = Vec::new();
        for statement in code.split("use ").skip(1) {
            let tree: String = statement.split(';').next().unwrap().split_whitespace().collect();
            paths.extend(expand(&tree));
        }
        for word in code.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)) {
            if word.contains("::") && !word.ends_with("::") {
                paths.push(word.into());
            }
        }
        paths.iter().filter_map(|path| self.absolute(module, path)).collect()
    }

    /// `None` for a path into another crate.
    fn absolute(&self, module: &str, path: &str) -> Option<String> {
        match path.split_once("::")? {
            ("crate", rest) => Some(rest.into()),
            ("super", rest) if rest.starts_with("super::") => self.absolute(parent(module), rest),
            ("super", rest) => Some(join(parent(module), rest)),
            (child, _) if self.0.contains_key(&join(module, child)) => Some(join(module, path)),
            _ => None,
        }
    }

    /// The module that defines what a path names, through any re-exports.
    fn definer(&self, path: &str) -> String {
        let mut module = path;
        while !module.is_empty() && !self.0.contains_key(module) {
            module = parent(module);
        }
        let item = path[module.len()..].trim_start_matches(':').split("::").next().unwrap();
        let is_source = |other: &&String| {
            other.starts_with(&format!("{module}::"))
                && *other != path
                && other.ends_with(&format!("::{item}"))
        };
        if module.is_empty() || item.is_empty() {
            return module.into();
        }
        match self.paths_in(module).iter().find(is_source) {
            Some(source) => self.definer(source),
            None => module.into(),
        }
    }

    fn imports(&self) -> BTreeMap<String, BTreeSet<String>> {
        let mut imports = BTreeMap::new();
        for module in self.0.keys().filter(|module| level(module).is_some()) {
            let used = self.paths_in(module).into_iter().map(|path| self.definer(&path));
            imports.insert(module.clone(), used.filter(|other| other != module).collect());
        }
        imports
    }
}

fn join(module: &str, rest: &str) -> String {
    format!("{module}::{rest}").trim_start_matches(':').into()
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or("", |(parent, _)| parent)
}

/// Turns `a::{b,c}` into `a::b` and `a::c`.
fn expand(tree: &str) -> Vec<String> {
    let Some((prefix, names)) = tree.split_once('{') else { return vec![tree.into()] };
    names
        .trim_end_matches('}')
        .split_terminator(',')
        .map(|name| format!("{prefix}{name}"))
        .collect()
}

fn level(module: &str) -> Option<usize> {
    ORDER.iter().position(|part| format!("{module}::").starts_with(&format!("{part}::")))
}

/// The modules that are part of a circle, or lie between two.
fn circles(mut imports: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.iter().any(|other| before.contains_key(other))
                && before.values().any(|others| others.contains(module))
        });
        if imports.len() == before.len() {
            return imports.into_keys().collect();
        }
    }
}

#[test]
fn no_import_points_up_or_goes_in_a_circle() {
    let mut modules = Modules(BTreeMap::new());
    modules.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "");
    let mut imports = modules.imports();
    for (module, used) in &imports {
        for other in used {
            assert!(level(module) >= level(other), "{module} uses {other}");
        }
    }
    imports.remove(DISPATCHER).unwrap();
    assert_eq!(circles(imports), [""; 0]);
}

#[test]
fn a_circle_is_seen_through_a_folders_index() {
    let files = [
        ("game", "pub use first::First; pub use second::Second;"),
        ("game::first", "use super::{Second};"),
        ("game::second", "fn f() { crate::game::First::new() }"),
    ];
    let modules = Modules(files.map(|(module, code)| (module.into(), code.into())).into());
    assert_eq!(circles(modules.imports()), ["game::first", "game::second"]);
}
