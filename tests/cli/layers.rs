//! Imports point one way.

use std::collections::BTreeMap;
use std::path::Path;

/// A module may use only those before it.
const ORDER: &str = "game bot random monitor text stats plot files judge arena puzzle reference risk grade parameters \
                     replay scores gate learn board cli bench fuzz bin lib";

/// Each file's path within `src`, and the paths after each `crate::` and `super::` in it.
fn imports(folder: &Path, found: &mut BTreeMap<String, Vec<String>>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            imports(&path, found);
        } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
            let name = path
                .to_string_lossy()
                .replace('\\', "/")
                .rsplit_once("/src/")
                .unwrap()
                .1
                .replace(".rs", "");
            let text = std::fs::read_to_string(&path).unwrap();
            let code =
                Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//")))
                    .join(" ");
            let mut used = Vec::new();
            for (prefix, base) in
                [("crate::", ""), ("super::", name.rsplit_once('/').map_or("", |it| it.0))]
            {
                for rest in code.split(prefix).skip(1) {
                    let word =
                        rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
                    used.push(format!("{base}/{word}").trim_start_matches('/').into());
                }
            }
            found.insert(name, used);
        }
    }
}

#[test]
fn no_import_points_up_or_goes_in_a_circle() {
    let mut files = BTreeMap::new();
    imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut files);
    let level =
        |path: &str| ORDER.split_whitespace().position(|it| path.split('/').next() == Some(it));
    for (file, used) in &files {
        for other in used {
            assert!(level(file).expect(file) >= level(other).unwrap_or(0), "{file} uses {other}");
        }
    }
    // Files that use no file that is left are taken away, until only circles could remain.
    while let Some(leaf) = files
        .iter()
        .find(|(_, used)| used.iter().all(|it| !files.contains_key(it)))
        .map(|it| it.0.clone())
    {
        files.remove(&leaf);
    }
    assert!(files.is_empty(), "{:?}", files.keys());
}
