//! Dependencies are inlined, as far as the binary reaches into them.

use crate::support::*;
use std::process::Command;

#[test]
fn path_git_renamed_and_indirect_crates_are_inlined() {
    let remote = Demo::new(
        "",
        &[("src/lib.rs", "pub fn seven() -> u8 { 7 }"), ("LICENSE", "Keep this notice.")],
    );
    remote.write("Cargo.toml", &package("remote", 2021));
    for arguments in
        ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm first"]
    {
        succeed(Command::new("git").args(arguments.split(' ')).current_dir(&remote.0));
    }
    let manifest = format!(
        "[dependencies]\nlaws = {{ package = 'rules', path = 'rules', features = ['wide'] }}\nremote = {{ git = 'file://{}' }}",
        remote.0.path().display()
    );
    let rules = "#[macro_use] extern crate base; pub use base::one; pub mod deep { pub fn two() -> u8 { add!(base::one()) } }
        pub fn width() -> u8 { if cfg!(feature = \"wide\") { 9 } else { 3 } } pub(crate) fn drop(_: u8) -> u8 { 0 }
        #[macro_export] macro_rules! rules { () => { $crate::deep::two() + $crate::one() }; }
        pub fn hidden() -> u8 { drop(1) }";
    let base = "pub fn one() -> u8 { [1].into_iter().map(|one| *one).sum() }
        #[macro_export(local_inner_macros)] macro_rules! add { ($n:expr) => { $n + unit!() }; }
        #[macro_export] macro_rules! unit { () => { $crate::one() }; }";
    let main = "extern crate laws as kit; use laws::*; mod inner { pub fn f() -> u8 { kit::deep::two() + ::remote::seven() } }
        #[macro_export] macro_rules! add { () => { 5 }; }
        fn main() { print!(\"{} {} {} {} {:?} {}\", width(), rules!(), inner::f(), add!(), drop(1), hidden()); }";
    let rules_manifest = package("rules", 2021)
        + "[features]\nwide = []\n[dependencies]\nbase = { path = '../base' }";
    let files = [
        ("src/main.rs", main),
        ("rules/Cargo.toml", &rules_manifest),
        ("rules/src/lib.rs", rules),
        ("base/Cargo.toml", &package("base", 2018)),
        ("base/src/lib.rs", base),
    ];
    for text in Demo::new(&manifest, &files).prints(&[], "9 3 9 5 () 0") {
        assert!(text.contains("// Keep this notice."), "{text}");
    }
}

#[test]
fn a_bot_with_smallvec_fits() {
    let main = "use smallvec::{smallvec, SmallVec};
        fn main() { let mut moves: SmallVec<[u8; 2]> = smallvec![3, 1]; moves.push(2); moves.sort(); print!(\"{moves:?} {}\", moves.spilled()); }";
    let demo = Demo::new("[dependencies]\nsmallvec = '1'", &[("src/main.rs", main)]);
    for text in demo.prints(&[], "[1, 2, 3] true") {
        assert!(
            text.contains("The Servo Project Developers")
                && text.contains("Permission is hereby granted")
        );
    }
}

#[test]
fn codingames_crates_stay_imports_in_its_versions() {
    let main = "use c::c_int; fn main() { let _: c_int = 1; }";
    let demo = Demo::new(
        "[dependencies]\nc = { package = 'libc', version = '0.2' }",
        &[("src/main.rs", main)],
    );
    assert!(succeed(&mut demo.bundler(&[])).contains("libc 0.2.175"));
    assert!(demo.read("out.rs").len() < 500);
    demo.write_all(
        "--- Cargo.toml
        [dependencies]
        libc = { version = '0.2', features = ['extra_traits'] }
        --- src/main.rs
        fn is_same(a: libc::timeval, b: libc::timeval) -> bool { a == b }
        fn main() { let _ = is_same; }",
    );
    demo.fails(1, &["main.rs:1", "features of libc", "extra_traits"]);
    let main = "use itertools::Itertools; fn main() {\n(0..1).foreach(drop); }";
    Demo::new("[dependencies]\nitertools = '0.12'", &[("src/main.rs", main)])
        .fails(1, &["main.rs:2", "foreach", "uses itertools 0.12."]);
}

#[test]
fn only_live_code_needs_its_crates() {
    let derive = "#[proc_macro_derive(Tunable)] pub fn derive(_: proc_macro::TokenStream) -> proc_macro::TokenStream { Default::default() }";
    let library = "pub mod play; pub mod tools; pub use play::*; pub use tools::*;";
    let tools = "use magic::Tunable; #[derive(Tunable)] pub struct Knobs; impl Knobs { pub fn best() {} }
        thread_local!(static DEAD_STATE: u8 = 0); impl From<Knobs> for crate::Bot { fn from(_: Knobs) -> Self { Self } }
        impl Drop for crate::Bot { fn drop(&mut self) { print!(\" dropped\"); } } pub struct Display;";
    let play = "use std::fmt::{Display, Formatter, Result, Write}; pub struct Bot; pub const DEAD_TABLE: u8 = 0;
        impl Bot { pub fn best(&self) -> String { let mut text = String::new(); write!(text, \"{self}{}\", 2.doubled()).unwrap(); text } pub fn dead_method() {} }
        impl Display for Bot { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, \"{NAME}\") } } const NAME: &str = \"bot\";
        use helpers::*; mod helpers { pub trait Double { fn doubled(self) -> u8; } macro_rules! double { ($t:ty) => { impl Double for $t { fn doubled(self) -> u8 { 2 * self as u8 } } }; } double!(i32); }";
    let files = [
        ("src/main.rs", "fn main() { let bot = demo::Bot; print!(\"{}\", bot.best()); }"),
        ("src/lib.rs", library),
        ("src/play.rs", play),
        ("src/tools.rs", tools),
        ("magic/Cargo.toml", &(package("magic", 2021) + "[lib]\nproc-macro = true")),
        ("magic/src/lib.rs", derive),
    ];
    let demo = Demo::new("[dependencies]\nmagic = { path = 'magic' }", &files);
    let [text, _] = demo.prints(&[], "bot4 dropped");
    for dead in ["Knobs", "magic", "DEAD_TABLE", "dead_method"] {
        assert!(!text.contains(dead), "{text}");
    }
    demo.write("src/main.rs", "fn main() { demo::Knobs::best(); }");
    demo.fails(2, &["tools.rs:1", "`magic` is a proc-macro crate"]);
}

#[test]
fn a_bundle_does_not_depend_on_the_order_in_which_cargo_finishes() {
    let demo = Demo::of(
        "--- Cargo.toml
        [dependencies]
        left.path = 'left'
        right.path = 'right'
        --- src/main.rs
        fn main() { left::f(); right::f(); }
        --- left/Cargo.toml
        --- left/src/lib.rs
        pub fn f() {}
        --- right/Cargo.toml
        --- right/src/lib.rs
        pub fn f() {}",
    );
    demo.bundle(&[]);
    // Cargo reports a crate that is up to date before one that it has to check again.
    demo.write("left/src/lib.rs", "pub fn f() {} // edited");
    let left_last = demo.bundle(&[]);
    demo.write("right/src/lib.rs", "pub fn f() {} // edited");
    assert_eq!(demo.bundle(&[]), left_last);
}
