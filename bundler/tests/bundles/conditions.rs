//! Features, tests and other conditions are decided as in the package's own build.

use crate::support::*;

/// `other` turns on a feature of `demo`, and the build script one of `sizes`. Neither may count.
const PACKAGE: &str = r#"
--- Cargo.toml
[features]
default = ['fastest']
fastest = ['implied']
implied = []
extra = []
more = []
[dependencies]
sizes.path = 'sizes'
[build-dependencies]
sizes = { path = 'sizes', features = ['tool'] }
[workspace]
members = ['other']
default-members = ['.', 'other']
--- .cargo/config.toml
build.rustflags = ['--cfg', 'quick']
--- build.rs
fn main() { assert_eq!(sizes::CELLS, 100) }
--- src/lib.rs
pub const MORE: bool = cfg!(feature = "more");
--- src/main.rs
#[cfg(test)] mod absent;
#[test] fn secret() { include_str!("absent"); }
/// A secret comment.
#[cfg_attr(feature = "fastest", derive(Debug))]
struct S { #[cfg(test)] secret: u8, #[cfg(not(test))] kept: u8 }
#[cfg(any(test, unix))] fn os() -> u8 { 1 }
#[cfg(not(unix))] fn os() -> u8 { 1 }
macro_rules! wrap { ($($item:item)*) => { $($item)* } }
wrap! {
    #[cfg(feature = "implied")] const N: u8 = 2;
    #[cfg(not(feature = "implied"))] const N: u8 = 3;
}
fn main() {
    let s = S { #[cfg(test)] secret: 0, kept: match 0 { #[cfg(test)] 0 => secret(), _ => 7 } };
    #[cfg(feature = "extra")] print!("extra ");
    println!("{} {} {N} {}", s.kept, os(), cfg!(feature = "fastest"));
    println!("{} {} {}", cfg!(quick), demo::MORE, sizes::CELLS);
}
--- other/Cargo.toml
[dependencies]
demo = { path = '..', features = ['more'] }
--- other/src/lib.rs
--- sizes/Cargo.toml
[features]
tool = []
--- sizes/build.rs
fn main() {
    println!("cargo::rustc-check-cfg=cfg(large)");
    if cfg!(feature = "tool") { println!("cargo::rustc-cfg=large") }
}
--- sizes/src/lib.rs
pub const CELLS: u8 = if cfg!(large) { 100 } else { 9 };
"#;

#[test]
fn conditions_are_decided_unless_they_depend_on_the_target() {
    let demo = Demo::of(PACKAGE);
    let forms = demo.assert_prints(&["7 1 2 true", "true false 9"]);
    assert_contains(&forms.readable, &["#[cfg(unix)]"]);
    assert_lacks(&forms.readable, &["secret", "feature"]);

    // Conditions are decided before a form is chosen, so one form is enough from here on.
    let flags = ["--bin", "demo", "--no-default-features", "--features", "extra"];
    assert_bundle_prints(&demo.bundle(&flags), &["extra 7 1 3 false", "true false 9"]);

    let options = "[package.metadata.bundler]\ndefault-features = false\nfeatures = ['implied']";
    demo.write("Cargo.toml", &(demo.read("Cargo.toml") + options));
    demo.write(".cargo/config.toml", "");
    assert_bundle_prints(&demo.bundle(&[]), &["7 1 2 false", "false false 9"]);
}
