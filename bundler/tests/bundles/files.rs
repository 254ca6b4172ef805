//! Modules, included files and what a build script makes all end up in the one file.

use crate::support::*;

const MAIN: &str = r#"
--- Cargo.toml
license = 'MIT'
--- src/main.rs
mod shapes;
mod folder;
#[path = "else/where.rs"] mod moved;
mod outer { pub mod r#type; }
#[cfg_attr(unix, path = "os_a.rs")] #[cfg_attr(not(unix), path = "os_b.rs")] mod os;
#[cfg(target_os = "haiku")] mod absent;
mod saved;
mod including;
mod built;
fn main() {
    let in_shapes = [shapes::edge::N, shapes::beside::N, shapes::inline::deep::N];
    let others = [folder::child::N, moved::sibling::N, outer::r#type::N, os::N];
    println!("{in_shapes:?} {others:?}");
    println!("{:?} {:?}", saved::TEXT, saved::RAW);
    including::run();
    built::run();
}
"#;

const MODULES: &str = r#"
--- src/shapes.rs
pub mod edge;
#[path = "beside.rs"] pub mod beside;
pub mod inline { #[path = "x.rs"] pub mod deep; }
--- src/shapes/edge.rs
#![allow(dead_code)]
pub const N: u8 = 0;
--- src/beside.rs
pub const N: u8 = 1;
--- src/shapes/inline/x.rs
pub const N: u8 = 2;
--- src/folder/mod.rs
pub mod child;
--- src/folder/child.rs
pub const N: u8 = 3;
--- src/else/where.rs
pub mod sibling;
--- src/else/sibling.rs
pub const N: u8 = 4;
--- src/outer/type.rs
pub const N: u8 = 5;
--- src/os_a.rs
pub const N: u8 = 6;
--- src/os_b.rs
pub const N: u8 = 6;
"#;

/// It has a byte order mark and CRLF, even inside its literals.
const AS_EDITORS_SAVE: &str = "\u{feff}//! Docs.\r\n\
    pub const TEXT: &str = \"a\r\nb\";\r\n\
    pub const RAW: &str = r\"c\r\nd\"; // no final newline";

const INCLUDES: &str = r#"
--- src/including/mod.rs
include!("items.rs");
include!("sub/modules.rs");
pub fn run() {
    let bytes = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/data"));
    let product = 2 * include!("sum.in");
    println!("{:?} {bytes:?} {product} {N} {}", std::include_str!("text"), beside::N);
}
--- src/including/items.rs
const N: u8 = 5;
--- src/including/sum.in
1 + 2
--- src/including/sub/modules.rs
mod beside;
--- src/including/sub/beside.rs
pub const N: u8 = 4;
"#;

const BUILD_SCRIPT: &str = r#"
--- build.rs
fn main() {
    let folder = std::env::var("OUT_DIR").unwrap();
    std::fs::write(folder + "/cubes.rs", "const CUBES: [u8; 3] = [0, 1, 8];").unwrap();
    println!("cargo::rustc-cfg=deep");
    println!("cargo::rustc-cfg=mode=\"calm\"");
    println!("cargo::rustc-env=MOTTO=a\\b");
}
--- src/built.rs
include!(concat!(env!("OUT_DIR"), "/cubes.rs"));
pub fn run() {
    let cfgs = [cfg!(deep), cfg!(mode = "calm"), cfg!(mode = "wild")];
    println!("{} {cfgs:?} {}", CUBES[2], env!("MOTTO"));
    let optional = [option_env!("CARGO_PKG_LICENSE"), option_env!("NOT_SET_ANYWHERE")];
    println!("{} {} {optional:?}", env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_VERSION_MINOR"));
}
"#;

#[test]
fn files_are_found_and_read_as_the_compiler_does() {
    let demo = Demo::of(&[MAIN, MODULES, INCLUDES, BUILD_SCRIPT].concat());
    demo.write("src/saved.rs", AS_EDITORS_SAVE);
    demo.write("src/including/text", "\"漢\\\n\r\n");
    demo.write("data", "\0é");
    demo.assert_prints(&[
        "[0, 1, 2] [3, 4, 5, 6]",
        r#""a\nb" "c\nd""#,
        r#""\"漢\\\n\r\n" [0, 195, 169] 6 5 4"#,
        r"8 [true, true, false] a\b",
        r#"1.2.3 2 [Some("MIT"), None]"#,
    ]);
}

#[test]
fn faults_name_their_file_and_leave_the_output_alone() {
    let demo = Demo::of("--- src/main.rs\nmod m;\nfn main() {}");
    for (module, exit_code, phrases) in [
        ("\nmod gone;", BAD_INPUT, ["m.rs:2", "module `gone`"]),
        ("\n\nfn f() { let = 1; }", BAD_INPUT, ["m.rs:3", "expected pattern"]),
        ("fn f() {", BAD_INPUT, ["m.rs:1", "unclosed delimiter"]),
        (r#"const T: &str = include_str!("gone.txt");"#, BAD_INPUT, ["m.rs:1", "gone.txt"]),
        (r#"#[path = "m.rs"] mod again;"#, BAD_INPUT, ["m.rs", "circular modules"]),
        (r#"const N: u8 = "text";"#, CHECK_FAILED, ["does not compile", "mismatched types"]),
    ] {
        demo.write("src/m.rs", module);
        demo.assert_fails(exit_code, &phrases);
    }
}
