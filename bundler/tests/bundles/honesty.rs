//! A bundle leaks nothing, and does what the package does, or else is refused by name.

use crate::support::*;

fn with_library(library: &str, main: &str) -> Demo {
    Demo::new("", &[("src/lib.rs", library), ("src/main.rs", main)])
}

#[test]
fn only_the_packages_own_variables_get_in() {
    let library = r#"pub fn key() -> Option<&'static str> { option_env!("SOME_KEY") }"#;
    let demo = with_library(library, r#"fn main() { println!("{:?}", demo::key()); }"#);
    let refused = demo.bundler(&[]).env("SOME_KEY", "hush").output().unwrap();
    let message = String::from_utf8(refused.stderr).unwrap();
    assert!(
        !refused.status.success() && message.contains("SOME_KEY") && !message.contains("hush"),
        "{message}"
    );
    demo.write(
        "Cargo.toml",
        &(demo.read("Cargo.toml") + "[package.metadata.bundler]\nenv = ['SOME_KEY']\n"),
    );
    succeed(demo.bundler(&[]).env("SOME_KEY", "asked for"));
    assert!(demo.read("out.rs").contains("asked for"));
}

#[test]
fn no_local_path_gets_in() {
    let main = r#"fn main() { println!(concat!(env!("CARGO_MANIFEST_DIR"), "/input")); }"#;
    with_library("", main).fails(1, &["main.rs:1", "CARGO_MANIFEST_DIR"]);
    let demo = with_library(
        "",
        r#"fn main() { #[cfg(target_os = "haiku")] print!(include_str!("absent")); }"#,
    );
    assert!(!demo.bundle(&[]).contains(demo.0.path().to_str().unwrap()));
}

#[test]
fn cargos_configuration_and_a_workspaces_other_members_change_nothing() {
    let main = r#"fn main() { print!("{} {}", cfg!(quick), demo::MORE); }"#;
    let demo = with_library(r#"pub const MORE: bool = cfg!(feature = "more");"#, main);
    let workspace = "[workspace]\nmembers = ['other']\ndefault-members = ['.', 'other']\n";
    demo.write(
        "Cargo.toml",
        &format!("{workspace}{}[features]\nmore = []\n", package("demo", 2021)),
    );
    demo.write(
        "other/Cargo.toml",
        &(package("other", 2021) + "[dependencies]\ndemo = { path = '..', features = ['more'] }"),
    );
    demo.write("other/src/lib.rs", "");
    demo.write(".cargo/config.toml", "[build]\nrustflags = ['--cfg', 'quick']");
    demo.prints(&["--bin", "demo"], "true false");
}

#[test]
fn macros_keep_a_true_cfg_and_may_name_their_own_crate() {
    let library = "pub const N: u8 = 4; #[macro_export] macro_rules! when { (#[cfg($it:meta)]) => { cfg!($it) as u8 * ::demo::N } }";
    with_library(library, r#"fn main() { print!("{}", demo::when!(#[cfg(not(test))])); }"#)
        .prints(&[], "4");
}

#[test]
fn macros_that_linking_cannot_follow_are_refused_by_name() {
    let export = "#[macro_export] macro_rules!";
    for (library, call, code, phrase) in [
        (format!("macro_rules! m {{ () => {{ 1 }} }} pub const A: u8 = m!(); {export} m {{ () => {{ 2 }} }}"), "demo::A + demo::m!()", 2, "rename one"),
        (format!("pub const N: u8 = 1; {export} m {{ () => {{ crate::N }} }}"), "demo::m!()", 2, "write `$crate::`"),
        (format!("pub const N: u8 = 1; {export} m {{ () => {{{{ extern crate demo as d; d::N }}}} }}"), "demo::m!()", 1, "`m` has `extern crate`"),
        (format!("macro_rules! make {{ ($n:ident) => {{ {export} $n {{ () => {{ 1 }} }} }} }} make!(m);"), "demo::m!()", 1, "`make` makes an exported macro"),
        ("macro_rules! all { ($($it:item)*) => { $($it)* } } all! { pub mod inner; }".into(), "demo::inner::N", 1, "`all` declares a module"),
    ] {
        let demo = with_library(&library, &format!("const N: u8 = 9; fn main() {{ print!(\"{{}} {{N}}\", {call}); }}"));
        demo.write("src/inner.rs", "pub const N: u8 = 1;");
        demo.fails(code, &["lib.rs:1", phrase]);
    }
}

#[test]
fn a_procedural_macro_that_is_only_passed_on_is_no_obstacle() {
    let demo = with_library(
        "pub use marks::*; pub const N: u8 = 7;",
        r#"fn main() { print!("{}", demo::N); }"#,
    );
    demo.write(
        "Cargo.toml",
        &(demo.read("Cargo.toml") + "[dependencies]\nmarks = { path = 'marks' }"),
    );
    demo.write("marks/Cargo.toml", &(package("marks", 2021) + "[lib]\nproc-macro = true"));
    let attribute = "#[proc_macro_attribute] pub fn mark(_: proc_macro::TokenStream, it: proc_macro::TokenStream) -> proc_macro::TokenStream { it }";
    demo.write("marks/src/lib.rs", attribute);
    demo.prints(&[], "7");
    demo.write("src/main.rs", "#[demo::mark] fn main() {}");
    demo.fails(2, &["main.rs:1", "`marks` is a proc-macro crate"]);
}

#[test]
fn the_users_code_comes_first_and_new_syntax_is_printed() {
    let main = r#"unsafe extern "C" { safe fn abs(n: i32) -> i32; } fn main() { print!("{} {}", abs(demo::N), line![] > 0); }"#;
    let demo = with_library("pub const N: i32 = -3;", main);
    let [readable, _] = demo.prints(&[], "3 true");
    assert!(readable.find("fn main") < readable.find("mod demo_lib"), "{readable}");
    assert!(String::from_utf8(demo.bundler(&[]).output().unwrap().stderr)
        .unwrap()
        .contains("`line!`"));
}

#[test]
fn code_is_indented_with_tabs_and_a_string_keeps_its_spaces() {
    let library = "pub fn text() -> &'static str { \"a\n        b\" }";
    let demo = with_library(library, r#"fn main() { print!("{}", demo::text()); }"#);
    let [readable, _] = demo.prints(&[], "a\n        b");
    assert!(readable.contains("fn main() {\n\tprint!"), "{readable}");
}

#[test]
fn cargos_error_is_shown_whatever_its_colours() {
    let demo = with_library("", "fn main() {}");
    let output =
        demo.bundler(&["--features", "absent"]).env("CARGO_TERM_COLOR", "always").output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("absent"));
}

#[cfg(unix)]
#[test]
fn a_relative_rustc_works_and_a_private_output_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let demo = with_library("", "fn main() {}");
    demo.write("tools/rustc", "#!/bin/sh\nexec rustc \"$@\"");
    demo.write("out.rs", "mine");
    for (file, mode) in [("tools/rustc", 0o700), ("out.rs", 0o600)] {
        std::fs::set_permissions(demo.path(file), std::fs::Permissions::from_mode(mode)).unwrap();
    }
    succeed(demo.bundler(&[]).current_dir(&demo.0).env("RUSTC", "tools/rustc"));
    let modes = ["out.rs", "out.rs.old1"]
        .map(|file| demo.path(file).metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o600; 2]);
}

#[test]
fn a_crate_that_is_built_twice_keeps_the_cfgs_of_the_build_that_is_linked() {
    let manifest = "[dependencies]\nsizes.path = 'sizes'\n[build-dependencies]\nsizes = { path = 'sizes', features = ['tool'] }";
    let script = r#"fn main() { println!("cargo::rustc-check-cfg=cfg(large)"); if cfg!(feature = "tool") { println!("cargo::rustc-cfg=large") } }"#;
    let files = [
        ("build.rs", "fn main() { assert_eq!(sizes::CELLS, 100) }"),
        ("src/main.rs", "fn main() { print!(\"{}\", sizes::CELLS) }"),
        ("sizes/Cargo.toml", &(package("sizes", 2021) + "[features]\ntool = []")),
        ("sizes/build.rs", script),
        ("sizes/src/lib.rs", "pub const CELLS: u8 = if cfg!(large) { 100 } else { 9 };"),
    ];
    Demo::new(manifest, &files).prints(&[], "9");
}

#[test]
fn no_form_runs_tokens_together_and_the_sample_may_wrap_around() {
    let manifest = "[package.metadata.bundler]\nsample-input = 'go'";
    let main = r#"fn main() { let bytes = std::env::args().count() as u8; print!("{:?} {}", 2. ..3., (bytes + 255) / 9) }"#;
    let text = Demo::new(manifest, &[("src/main.rs", main)]).bundle(&[]);
    assert!(text.contains("2. ..3."), "{text}");
}

#[test]
fn a_variable_may_have_the_name_of_a_procedural_macro() {
    let attribute = "#[proc_macro_attribute] pub fn fast(_: proc_macro::TokenStream, it: proc_macro::TokenStream) -> proc_macro::TokenStream { it }";
    let files = [
        ("src/main.rs", "use kit::*; fn main() { let fast = one(); print!(\"{}\", fast) }"),
        ("kit/Cargo.toml", &(package("kit", 2021) + "[dependencies]\nmarks.path = '../marks'")),
        ("kit/src/lib.rs", "pub use marks::fast; pub fn one() -> u8 { 1 }"),
        ("marks/Cargo.toml", &(package("marks", 2021) + "[lib]\nproc-macro = true")),
        ("marks/src/lib.rs", attribute),
    ];
    let demo = Demo::new("[dependencies]\nkit.path = 'kit'", &files);
    assert!(!demo.bundle(&[]).contains("marks::"));
    demo.write("src/main.rs", "use kit::*; #[fast] fn main() {}");
    demo.fails(2, &["`marks` is a proc-macro crate"]);
}

#[test]
fn another_rand_is_refused_only_if_live_code_seeds_it() {
    let kit = "use rand::*; pub fn one() -> u8 { 1 } pub fn any() -> u8 { rand::random() }
        pub fn renamed() { rand::distributions::Uniform::new(0, 6); }
        pub fn seeded() -> u32 { rand::rngs::StdRng::seed_from_u64(1).next_u32() }";
    let files = [
        ("kit/Cargo.toml", &(package("kit", 2018) + "[dependencies]\nrand = '0.8'")[..]),
        ("kit/src/lib.rs", kit),
    ];
    let demo = Demo::new("[dependencies]\nkit.path = 'kit'", &files);
    for function in ["one", "any"] {
        demo.write("src/main.rs", &format!("fn main() {{ kit::{function}(); }}"));
        assert!(!demo.bundle(&[]).contains("seed_from"));
    }
    demo.write("src/main.rs", "fn main() { kit::seeded(); }");
    demo.fails(2, &["seeds rand 0.8"]);
    demo.write("src/main.rs", "fn main() { kit::renamed(); }");
    let message = demo.fails(1, &["lib.rs:2", "uses rand 0.8.", "CodinGame has 0.9.2"]);
    assert!(!message.contains("edition"), "{message}");
}
