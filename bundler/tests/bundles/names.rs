//! Short names never change what a program does.

use crate::support::*;

const NAMES_THAT_ARE_PRINTED: &str = r#"
--- src/printed.rs
#[derive(Debug)] enum Heading { North { steps: u8 }, South }
#[derive(Debug)] struct Unprinted { hidden_field: u8 }
macro_rules! show { ($value:expr) => { println!("{} = {}", stringify!($value), $value) }; }
macro_rules! relay { ($($any:tt)*) => { show!($($any)*) }; }
macro_rules! label { ($name:ident) => { stringify!($name) }; }
pub fn run() {
    let (width, depth, tagged, quiet_local) = (2, 3, 0, Unprinted { hidden_field: 1 });
    show!(width+depth);
    relay!(width *  ( depth - 1));
    print!("{:?} {:?} ", Heading::North { steps: 1 }, Heading::South);
    println!("{} {}", label!(tagged), tagged + quiet_local.hidden_field);
}
"#;

const NAMES_THAT_STD_HAS_TOO: &str = r#"
--- src/shared.rs
use std::ops::Bound::*;
use std::ops::{Deref, Range};
enum Limit { Unbounded, Capped }
trait Stack { fn pop(&mut self) -> Option<u8>; }
impl Stack for Vec<u8> { fn pop(&mut self) -> Option<u8> { self.pop().map(|top| top + 1) } }
trait Measure { fn abs(self) -> i32; }
impl Measure for i32 { fn abs(self) -> i32 { 99 } }
struct Window { start: u8, range: Range<u8> }
impl Deref for Window { type Target = Range<u8>; fn deref(&self) -> &Range<u8> { &self.range } }
pub fn run() {
    let own_limits = [Limit::Unbounded, Limit::Capped];
    let window = Window { start: 1, range: 5..6 };
    let kind = match Included(1) { Unbounded => "open", _ => "closed" };
    print!("{kind} {:?} {} {} ", Stack::pop(&mut vec![1]), (-4_i32).abs(), Measure::abs(0));
    println!("{} {}", window.start + (*window).start, own_limits.len());
}
"#;

#[test]
fn names_stay_if_they_are_printed_or_std_has_them_too() {
    let demo = Demo::of(&[NAMES_THAT_ARE_PRINTED, NAMES_THAT_STD_HAS_TOO].concat());
    demo.write(
        "src/main.rs",
        "mod printed; mod shared; fn main() { printed::run(); shared::run() }",
    );
    let forms = demo.assert_prints(&[
        "width+depth = 5",
        "width * (depth - 1) = 4",
        "North { steps: 1 } South tagged 1",
        "closed Some(2) 4 99 6 2",
    ]);
    assert_lacks(&forms.short, &["quiet_local", "hidden_field", "own_limits"]);
}

/// `METHODS` and `CALLS` stand for many methods that are alike, and the sum of their results.
const WITH_REPEATED_WORDS: &str = r#"
--- src/main.rs
mod tools {
    pub use std::cmp::Reverse;
    use std::cmp::max;
    use std::fmt::{self as text};
    pub use std::iter::*;
    pub fn larger() -> Result<u8, text::Error> { Ok(max(1, 2)) }
}
use std::collections::LinkedList;
use std::collections::{binary_heap::{self}, VecDeque};
use tools::{larger, once, Reverse};
macro_rules! twice { ($($n:tt)*) => { 2 * $($n)* }; }
struct List(Vec<u8>);
impl List { METHODS }
fn main() {
    let _: (&LinkedList<u8>, &VecDeque<u8>, binary_heap::Iter<u8>);
    println!("{:?} {:?} {:?}", Reverse(1), once(3).next(), larger());
    let list = List(vec![7]);
    let total = 0 CALLS;
    println!("{total}");
}"#;

const METHOD: &str = "#[inline(always)] fn NAME(&self, seen: usize) -> usize {
    let step = twice!(seen);
    step + self.0.iter().enumerate().count()
}";

#[test]
fn imports_are_merged_and_frequent_words_go_into_a_dictionary() {
    let mut methods = String::new();
    let mut calls = String::new();
    for number in 0..20 {
        methods += &METHOD.replace("NAME", &format!("method{number}"));
        calls += &format!("+ list.method{number}({number})");
    }
    let demo = Demo::of(&WITH_REPEATED_WORDS.replace("METHODS", &methods).replace("CALLS", &calls));
    let short = demo.assert_prints(&["Reverse(1) Some(3) Ok(2)", "400"]).short;
    for word in ["collections", "enumerate", "inline"] {
        assert_eq!(short.matches(word).count(), 1, "{word} in {short}");
    }
}
