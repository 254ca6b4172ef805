//! A library becomes a module, and every path into it or inside it still holds.

use crate::support::*;

const BINARY: &str = r#"
--- Cargo.toml
[dependencies]
sums.path = 'sums'
--- src/main.rs
//! Documented.
#![deny(missing_docs, warnings)]
#[macro_use] extern crate sums;
use demo::{a::{self,
    b::{two, three}},
    demo};
use demo::{plus, text};
mod globbed { use demo::*; pub fn f() -> u8 { c::five() } }
mod selfish {
    use demo::{self, a::one};
    use demo as other;
    pub fn f() -> u8 { demo::demo() + one() + other::a::one() }
}
mod namesakes;
mod by_prelude { use demo::prelude::*; pub fn f() -> u8 { plus!(3) } }
mod by_macro_use { pub fn f() -> u32 { more!(3) } }
fn twice(demo: u8) -> u8 { demo * 2 }
fn base() -> u8 { 99 }
fn main() {
    println!("{:?}", [a::one(), two(), three(), demo(), globbed::f(), selfish::f()]);
    println!("{:?}", [namesakes::f(), twice(demo::demo()), ::demo::c::five()]);
    println!("{:?} {}", [plus!(1), demo::twice!(2), by_prelude::f(), crate::base()], text());
    println!("{}", demo::when!(#[cfg(not(test))]));
    println!("{:?}", [sums::TOTAL, doubled!(1), by_macro_use::f()]);
}
--- src/namesakes.rs
pub struct S { demo: u8 }
pub fn f() -> u8 { let demo = S { demo: 3 }; demo.demo + demo::demo() }
"#;

const LIBRARY: &str = r#"
--- src/lib.rs
extern crate alloc;
pub mod a {
    pub fn one() -> u8 { 1 }
    pub mod b {
        pub(in crate::a) const N: u8 = 2;
        pub fn two() -> u8 { crate::a::b::N }
        pub fn three() -> u8 { super::one() + 2 }
    }
}
pub fn demo() -> u8 { 4 }
pub fn unused() {}
pub mod c { pub fn five() -> u8 { alloc::vec![5][0] } }

pub fn base() -> u8 { 10 }
mod deep { #[macro_export] macro_rules! plus { ($n:expr) => { $crate::base() + $n }; } }
#[macro_export] #[clippy::format_args]
macro_rules! twice { ($n:expr) => { $crate::plus!($n) * 2 }; }
pub mod prelude { pub use crate::plus; }
pub fn text() -> String { format!("{}", crate::base() + twice!(0) + crate::plus!(0)) }

// This one expects a `cfg` that the bundler knows to be true, and it names its own crate.
pub const FOUR: u8 = 4;
#[macro_export]
macro_rules! when { (#[cfg($test:meta)]) => { cfg!($test) as u8 * ::demo::FOUR } }
"#;

/// `ONES` stands for more terms than the default recursion limit allows.
const WITH_CRATE_ATTRIBUTES: &str = r#"
--- sums/Cargo.toml
--- sums/src/lib.rs
#![no_std]
#![recursion_limit = "300"]
#![forbid(unused)]
macro_rules! sum { () => { 0 }; ($one:tt $($rest:tt)*) => { $one + sum!($($rest)*) }; }
pub const TOTAL: u32 = sum!(ONES);
mod deep { #[macro_export] macro_rules! more { ($n:expr) => { $crate::TOTAL + $n }; } }
#[macro_export] macro_rules! doubled { ($n:expr) => { $crate::more!($n) * 2 }; }
"#;

#[test]
fn the_binary_reaches_its_libraries_and_their_macros_in_every_way() {
    let sums = WITH_CRATE_ATTRIBUTES.replace("ONES", &"1 ".repeat(150));
    Demo::of(&[BINARY, LIBRARY, &sums].concat()).assert_prints(&[
        "[1, 2, 3, 4, 5, 6]",
        "[7, 8, 5]",
        "[11, 24, 13, 99] 40",
        "4",
        "[150, 302, 153]",
    ]);
}

#[test]
fn macros_that_would_mean_something_else_are_refused_by_name() {
    let demo = Demo::of("--- src/main.rs\nconst N: u8 = 9; fn main() { demo::A + demo::m!(); }");
    demo.write_all(
        "--- src/lib.rs
        macro_rules! m { () => { 1 } }
        pub const A: u8 = m!();
        #[macro_export] macro_rules! m { () => { 2 } }",
    );
    demo.assert_fails(BAD_INPUT, &["lib.rs:1", "rename one"]);

    demo.write_all(
        "--- src/lib.rs
        #[macro_export] macro_rules! m { () => { crate::N } }
        pub const A: u8 = 0;
        pub const N: u8 = 1;",
    );
    demo.assert_fails(BAD_INPUT, &["lib.rs:1", "write `$crate::`"]);
}

#[test]
fn macros_that_hide_an_item_are_named_if_the_bundle_does_not_compile() {
    let demo = Demo::of("--- src/inner.rs\npub const N: u8 = 1;");
    let check = |library: &str, usage: &str, hint: &str| {
        demo.write("src/lib.rs", library);
        demo.write("src/main.rs", &format!("fn main() {{ {usage}; }}"));
        demo.assert_fails(CHECK_FAILED, &["lib.rs:1", hint]);
    };
    check(
        "#[macro_export] macro_rules! m { () => {{ extern crate demo as d; d::N }} }
        pub const N: u8 = 1;",
        "demo::m!()",
        "`m` has `extern crate`",
    );
    check(
        "macro_rules! make { ($n:ident) => { #[macro_export] macro_rules! $n { () => { 1 } } } }
        make!(m);",
        "demo::m!()",
        "`make` makes an exported macro",
    );
    check(
        "macro_rules! all { ($($item:item)*) => { $($item)* } } all! { pub mod inner; }",
        "demo::inner::N",
        "`all` declares a module",
    );
}
