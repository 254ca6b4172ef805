//! Printing a bundle, in any form, neither merges tokens nor changes a literal.

use crate::support::*;

const PACKAGE: &str = r####"
--- src/main.rs
unsafe extern "C" { safe fn abs(n: i32) -> i32; }
fn main() {
    demo::operators();
    demo::literals();
    println!("{:?}", demo::two_lines());
    println!("{} {} {:?}", abs(-3), line![] > 0, 2. ..3.);
}
--- src/lib.rs
trait Limit { const MAX: u8; }
impl Limit for u8 { const MAX: u8 = 9; }
macro_rules! count { () => { 0 }; ($head:tt $($rest:tt)*) => { 1 + count!($($rest)*) }; }
pub fn operators() {
    let (a, b, n) = (6i32, &3i32, 1u8);
    println!("{} {} {} {} {:?}", a & &3, a / *b, n < <u8 as Limit>::MAX, a - -b, (a,));
    let less = a < -b;
    let nested: Vec<Vec<u8> > = vec![vec![]];
    println!("{less} {} {}", count!(& & && < - = > b 'c' r "d"), nested.len());
}
fn pick<'a>(text: &'a str) -> &'a str { 'outer: loop { break 'outer text; } }
pub fn literals() {
    println!("{} {} {}", r#"say "hi" // still text"#, '"', pick("größe  漢"));
    let pair = ((1, 2), 3);
    let range = 1. ..2.;
    println!("{} {range:?} {}", pair.0 .1, 1 .max(2));
}
pub fn two_lines() -> &'static str { "a
        b" }
"####;

#[test]
fn tokens_and_literals_survive() {
    let forms = Demo::of(PACKAGE).assert_prints(&[
        "2 2 true 9 (6,)",
        "false 11 1",
        r#"say "hi" // still text " größe  漢"#,
        "2 1.0..2.0 2",
        r#""a\n        b""#,
        "3 true 2.0..3.0",
    ]);
    let readable = forms.readable;
    assert_contains(&readable, &["fn main() {\n\tdemo::operators();", "2. ..3."]);
    let main = readable.find("fn main").unwrap();
    let library = readable.find("mod demo_lib").unwrap();
    assert!(main < library, "the binary's code is not first in:\n{readable}");
}
