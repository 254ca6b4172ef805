//! One package: its files, conditions and settings.

use crate::support::*;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[test]
fn the_binary_reaches_its_library_in_every_way() {
    let library =
        "pub mod a { pub fn one() -> u8 { 1 } pub mod b { pub(in crate::a) const N: u8 = 2;
        pub fn two() -> u8 { crate::a::b::N } pub fn three() -> u8 { super::one() + 2 } } }
        pub fn demo() -> u8 { 4 } pub fn unused() {} extern crate alloc;
        pub mod c { pub fn five() -> u8 { alloc::vec![5][0] } }";
    let main = "use demo::{a::{self,\n b::{two, three}},\n demo}; mod inner;
        mod globbed { use demo::*; pub fn f() -> u8 { c::five() } }
        mod selfish { use demo::{self, a::one}; use demo as other; pub fn f() -> u8 { demo::demo() + one() + other::a::one() } }
        fn twice(demo: u8) -> u8 { demo * 2 }
        fn main() { println!(\"{} {} {} {} {} {} {} {} {}\", a::one(), two(), three(), demo(), globbed::f(),
            selfish::f(), inner::f(), twice(demo::demo()), ::demo::c::five()); }";
    let inner = "pub struct S { demo: u8 } pub fn f() -> u8 { let demo = S { demo: 3 }; demo.demo + demo::demo() }";
    Demo::new("", &[("src/lib.rs", library), ("src/main.rs", main), ("src/inner.rs", inner)])
        .prints(&[], "1 2 3 4 5 6 7 8 5");
}

#[test]
fn module_files_are_found_as_the_compiler_finds_them() {
    let main = "mod shapes; mod folder; #[path = \"else/where.rs\"] mod moved; mod outer { pub mod r#type; }
        #[cfg_attr(unix, path = \"os_a.rs\")] #[cfg_attr(not(unix), path = \"os_b.rs\")] mod os;
        fn main() { print!(\"{}\", [shapes::edge::N, shapes::beside::N, shapes::inline::deep::N, folder::child::N,
            moved::sibling::N, outer::r#type::N, os::N].concat()); }";
    let shapes = "pub mod edge; #[path = \"beside.rs\"] pub mod beside; pub mod inline { #[path = \"x.rs\"] pub mod deep; }";
    let demo = Demo::new(
        "",
        &[
            ("src/main.rs", main),
            ("src/shapes.rs", shapes),
            ("src/folder/mod.rs", "pub mod child;"),
            ("src/else/where.rs", "pub mod sibling;"),
        ],
    );
    let leaves = [
        "shapes/edge",
        "beside",
        "shapes/inline/x",
        "folder/child",
        "else/sibling",
        "outer/type",
        "os_a",
        "os_b",
    ];
    for (number, leaf) in leaves.iter().enumerate() {
        demo.write(
            &format!("src/{leaf}.rs"),
            &format!("#![allow(dead_code)]\npub const N: &str = \"{}\";", number.min(6)),
        );
    }
    demo.prints(&[], "0123456");
}

#[test]
fn files_are_read_as_editors_save_them() {
    let main = "\u{feff}mod m;\r\nfn main() {\r\n print!(\"{:?} {:?}\", m::TEXT, r\"c\r\nd\");\r\n} // no final newline";
    let module = "\u{feff}//! Docs.\r\npub const TEXT: &str = \"a\r\nb\";";
    Demo::new("", &[("src/main.rs", main), ("src/m.rs", module)]).prints(&[], r#""a\nb" "c\nd""#);
}

#[test]
fn macros_keep_their_paths() {
    let library = "pub fn base() -> u8 { 10 } mod deep { #[macro_export] macro_rules! plus { ($n:expr) => { $crate::base() + $n }; } }
        #[macro_export] #[clippy::format_args] macro_rules! twice { ($n:expr) => { $crate::plus!($n) * 2 }; }
        pub mod prelude { pub use crate::plus; }
        pub fn text() -> String { format!(\"{}\", crate::base() + twice!(0) + crate::plus!(0)) }";
    let main = "use demo::{plus, text}; fn base() -> u8 { 99 } mod m { use demo::prelude::*; pub fn f() -> u8 { plus!(3) } }
        fn main() { print!(\"{} {} {} {} {}\", plus!(1), demo::twice!(2), text(), m::f(), crate::base()); }";
    Demo::new("", &[("src/lib.rs", library), ("src/main.rs", main)]).prints(&[], "11 24 40 13 99");
    let main = "#[macro_use] extern crate demo; mod m { pub fn f() -> u8 { plus!(3) } } fn main() { print!(\"{} {}\", twice!(1), m::f()); }";
    Demo::new("", &[("src/lib.rs", library), ("src/main.rs", main)]).prints(&[], "22 13");
}

#[test]
fn tokens_and_literals_survive() {
    let main = r####"trait Limit { const MAX: u8; } impl Limit for u8 { const MAX: u8 = 9; }
        macro_rules! count { () => { 0 }; ($head:tt $($rest:tt)*) => { 1 + count!($($rest)*) }; }
        fn pick<'a>(text: &'a str) -> &'a str { 'outer: loop { break 'outer text; } }
        fn main() {
            let a = 6i32;
            let b = &3i32;
            let n = 1u8;
            let pair = ((1, 2), 3);
            let v: Vec<Vec<u8> > = vec![vec![]];
            print!("{} {} {} {} {:?} ", a & &3, a / *b, n < <u8 as Limit>::MAX, a - -b, (a,));
            let less = a < -b;
            let range = 1. ..2.;
            print!("{} {} {} {} ", r#"say "hi" // still text"#, '"', pick("größe  漢"), pair.0 .1);
            print!("{less} {range:?} {} {} {}", count!(& & && < - = > b 'c' r "d"), 1 .max(2), v.len());
        }"####;
    let expected = r#"2 2 true 9 (6,) say "hi" // still text " größe  漢 2 false 1.0..2.0 11 2 1"#;
    Demo::new("", &[("src/main.rs", main)]).prints(&[], expected);
}

#[test]
fn conditions_are_decided_unless_they_depend_on_the_target() {
    let main = "#[cfg(test)] mod absent; #[test] fn secret() { include_str!(\"absent\"); }
        /// A secret comment.
        #[cfg_attr(feature = \"fastest\", derive(Debug))] struct S { #[cfg(test)] secret: u8, #[cfg(not(test))] kept: u8 }
        #[cfg(any(test, unix))] fn os() -> u8 { 1 } #[cfg(not(unix))] fn os() -> u8 { 1 }
        macro_rules! wrap { ($($item:item)*) => { $($item)* } }
        wrap! { #[cfg(feature = \"implied\")] const N: u8 = 2; #[cfg(not(feature = \"implied\"))] const N: u8 = 3; }
        fn main() {
            #[cfg(feature = \"extra\")] print!(\"extra \");
            let s = S { #[cfg(test)] secret: 0, kept: match 0 { #[cfg(test)] 0 => secret(), _ => 7 } };
            print!(\"{} {} {N} {}\", s.kept, os(), cfg!(feature = \"fastest\"));
        }";
    let features =
        "[features]\ndefault = ['fastest']\nfastest = ['implied']\nimplied = []\nextra = []\n";
    let demo = Demo::new(features, &[("src/main.rs", main)]);
    let [plain, _] = demo.prints(&[], "7 1 2 true");
    assert!(
        plain.contains("#[cfg(unix)]") && !plain.contains("secret") && !plain.contains("feature"),
        "{plain}"
    );
    demo.prints(&["--no-default-features", "--features", "extra"], "extra 7 1 3 false");
    let metadata = format!(
        "{features}[package.metadata.bundler]\ndefault-features = false\nfeatures = ['implied']"
    );
    Demo::new(&metadata, &[("src/main.rs", main)]).prints(&[], "7 1 2 false");
}

#[test]
fn included_files_are_embedded() {
    let module = "include!(\"items.rs\"); pub fn f() { print!(\"{:?} {:?} {} {} {N}\", std::include_str!(\"text\"),
        include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/data\")), 2 * include!(\"sum.in\"), env!(\"CARGO_PKG_VERSION\")); }";
    let files = [
        ("src/main.rs", "mod m; fn main() { m::f() }"),
        ("src/m/mod.rs", module),
        ("src/m/text", "\"漢\\\n\r\n"),
        ("src/m/items.rs", "const N: u8 = 5;"),
        ("src/m/sum.in", "1 + 2"),
        ("data", "\0é"),
    ];
    Demo::new("", &files).prints(&[], r#""\"漢\\\n\r\n" [0, 195, 169] 6 1.2.3 5"#);
}

#[test]
fn faults_name_their_file_and_leave_the_output_alone() {
    let with_module =
        |text| Demo::new("", &[("src/main.rs", "mod m;\nfn main() {}"), ("src/m.rs", text)]);
    with_module("\nmod gone;").fails(2, &["m.rs:2", "module `gone`"]);
    with_module("\n\nfn f() { let = 1; }").fails(2, &["m.rs:3", "expected pattern"]);
    with_module("fn f() {").fails(2, &["m.rs:1", "unclosed delimiter"]);
    with_module("const T: &str = include_str!(\"gone.txt\");").fails(2, &["m.rs:1", "gone.txt"]);
    with_module("#[path = \"m.rs\"] mod again;").fails(2, &["m.rs", "circular modules"]);
    with_module("const N: u8 = \"text\";").fails(1, &["does not compile", "mismatched types"]);
}

#[test]
fn a_bundle_that_is_too_long_to_be_readable_is_minified() {
    let main = format!("fn main() {{ {} }}", "if true { if true { (); } }".repeat(3000));
    assert!(Demo::new("", &[("src/main.rs", &main)]).bundle(&[]).contains("if true{if true{"));
}

#[test]
fn names_are_shortened_as_the_last_resort() {
    let uses = "a_rather_long_name_for_a_total += stack.len();".repeat(3000);
    let main = format!(
        "struct Stack {{ start: Vec<u8> }} impl Stack {{ fn len(&self) -> usize {{ self.start.len() + (0..1).start }} }}
        macro_rules! spell {{ ($name:ident) => {{ stringify!($name) }} }}
        fn main() {{ let (stack, captured, spelled, inline) = (Stack {{ start: vec![1] }}, 7, 8, 9);
            #[inline] fn nothing() {{}} nothing(); let mut a_rather_long_name_for_a_total = 0; {uses}
            print!(\"{{a_rather_long_name_for_a_total}} {{captured:captured$}}{{{{captured}}}} {{}} {{}}\", spell!(spelled), spelled + inline); }}"
    );
    assert!(!Demo::new("", &[("src/main.rs", &main)])
        .prints(&[], "3000       7{captured} spelled 17")[0]
        .contains("a_rather_long"));
}

#[test]
fn watch_follows_changes_and_outlives_errors() {
    let demo = Demo::new("", &[("src/main.rs", "fn main() { print!(\"first\"); }")]);
    let log = fs::File::create(demo.path("log")).unwrap();
    let mut watcher = demo.bundler(&["--watch"]).stdout(Stdio::null()).stderr(log).spawn().unwrap();
    let mut seen = appears(&demo.path("out.rs"), "first");
    demo.write("src/main.rs", "mod later; fn main() { later::f(); }");
    seen &= appears(&demo.path("log"), "file not found");
    demo.write("src/later.rs", "pub fn f() { print!(\"second\"); }");
    seen &= appears(&demo.path("out.rs"), "second");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(seen);
}

fn appears(file: &Path, text: &str) -> bool {
    let start = Instant::now();
    while !fs::read_to_string(file).is_ok_and(|content| content.contains(text)) {
        if start.elapsed() > Duration::from_secs(60) {
            return false;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    true
}

#[test]
fn build_scripts_and_cargos_variables_keep_their_effect() {
    let script = r#"fn main() { let folder = std::env::var("OUT_DIR").unwrap();
        std::fs::write(folder + "/cubes.rs", "const CUBES: [u8; 3] = [0, 1, 8];").unwrap();
        println!("cargo::rustc-cfg=deep\ncargo::rustc-cfg=mode=\"calm\"\ncargo::rustc-env=MOTTO=a\\b"); }"#;
    let main = r#"include!(concat!(env!("OUT_DIR"), "/cubes.rs")); include!("sub/items.rs"); #[cfg(target_os = "haiku")] mod absent;
        fn main() { print!("{} {} {} {} {} {} {:?} {:?} {}", CUBES[2], cfg!(deep), cfg!(mode = "calm"), cfg!(mode = "wild"),
            env!("MOTTO"), env!("CARGO_PKG_VERSION_MINOR"), option_env!("CARGO_PKG_LICENSE"), option_env!("NOT_SET_ANYWHERE"), m::N); }"#;
    let files = [
        ("build.rs", script),
        ("src/main.rs", main),
        ("src/sub/items.rs", "mod m;"),
        ("src/sub/m.rs", "pub const N: u8 = 4;"),
    ];
    Demo::new("license = 'MIT'", &files)
        .prints(&[], r#"8 true true false a\b 2 Some("MIT") None 4"#);
}

#[test]
fn crate_attributes_neither_stop_the_bundle_nor_get_lost() {
    let library = format!(
        "#![no_std] #![recursion_limit = \"300\"] #![forbid(unused)]
        macro_rules! sum {{ () => {{ 0 }}; ($one:tt $($rest:tt)*) => {{ $one + sum!($($rest)*) }}; }}
        pub const TOTAL: u32 = sum!({});",
        "1 ".repeat(150)
    );
    let main = "//! Documented.\n#![deny(missing_docs, warnings)] fn main() { print!(\"{}\", demo::TOTAL); }";
    Demo::new("", &[("src/lib.rs", &library), ("src/main.rs", main)]).prints(&[], "150");
}

#[test]
fn the_package_is_found_from_inside_and_by_its_manifest() {
    let demo = Demo::new("", &[("src/main.rs", "fn main() { print!(\"{}\", line!()); }")]);
    for argument in [".", "../Cargo.toml"] {
        let mut bundler = Command::new(env!("CARGO_BIN_EXE_bundler"));
        let output = bundler.arg(argument).current_dir(demo.path("src")).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(
            stdout.contains("codingame.rs") && stdout.contains("compiles with rustc 1."),
            "{stderr}"
        );
        assert!(stderr.contains("main.rs:1: `line!` will tell of the bundle"), "{stderr}");
    }
}

#[test]
fn settings_stay_readable_and_the_sample_input_must_be_answered() {
    let manifest = "[package.metadata.bundler]\nsettings-first = true\nsample-input = 'ping'";
    let main = "//! What this is.\n/// The reply.\nconst REPLY: &str = \"pong\";
        fn main() { for line in std::io::stdin().lines() { assert!(line.unwrap() == \"ping\", \"no ping\"); println!(\"{REPLY}\"); } }";
    let demo = Demo::new(manifest, &[("src/main.rs", main)]);
    let text = demo.bundle(&["--short-names"]);
    assert!(text.starts_with("// What this is.\n"), "{text}");
    assert!(text.contains("// The reply.\nconst REPLY: &str = \"pong\";\n"), "{text}");
    demo.write("src/main.rs", &main.replace("== \"ping\"", "== \"other\""));
    demo.fails(1, &["no answer to the sample input", "no ping"]);
}

#[test]
fn an_edited_bundle_is_kept_and_an_untouched_one_is_not() {
    let demo = Demo::new("", &[("src/main.rs", "fn main() { println!(\"1\") }")]);
    demo.bundle(&[]);
    let edited = demo.bundle(&["--minify"]) + "// mine";
    assert!(!demo.path("out.rs.old1").exists());
    demo.write("out.rs", &edited);
    demo.bundle(&[]);
    assert_eq!(demo.read("out.rs.old1"), edited);
}
