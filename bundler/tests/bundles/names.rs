//! Short names never change what a program does.

use crate::support::*;

#[test]
fn names_that_are_printed_stay() {
    let main = r#"#[derive(Debug)] enum Heading { North { steps: u8 }, South } #[derive(Debug)] struct Unprinted { hidden_field: u8 }
        macro_rules! show { ($value:expr) => { print!("{} = {} ", stringify!($value), $value) }; }
        macro_rules! relay { ($($any:tt)*) => { show!($($any)*) }; }
        macro_rules! label { ($name:ident) => { stringify!($name) }; }
        fn main() { let (width, depth, tagged, quiet_local) = (2, 3, 0, Unprinted { hidden_field: 1 });
            show!(width+depth); relay!(width *  ( depth - 1));
            print!("{:?} {:?} {} {}", Heading::North { steps: 1 }, Heading::South, label!(tagged), tagged + quiet_local.hidden_field); }"#;
    let expected = "width+depth = 5 width * (depth - 1) = 4 North { steps: 1 } South tagged 1";
    let [_, short] = Demo::new("", &[("src/main.rs", main)]).prints(&[], expected);
    assert!(!short.contains("quiet_local") && !short.contains("hidden_field"), "{short}");
}

#[test]
fn names_that_std_has_too_keep_their_meaning() {
    let main = r#"use std::ops::Bound::*; use std::ops::{Deref, Range};
        enum Limit { Unbounded, Capped }
        trait Stack { fn pop(&mut self) -> Option<u8>; }
        impl Stack for Vec<u8> { fn pop(&mut self) -> Option<u8> { self.pop().map(|top| top + 1) } }
        trait Measure { fn abs(self) -> i32; } impl Measure for i32 { fn abs(self) -> i32 { 99 } }
        struct Window { start: u8, range: Range<u8> }
        impl Deref for Window { type Target = Range<u8>; fn deref(&self) -> &Range<u8> { &self.range } }
        fn main() { let (own_limits, window) = ([Limit::Unbounded, Limit::Capped], Window { start: 1, range: 5..6 });
            let kind = match Included(1) { Unbounded => "open", _ => "closed" };
            print!("{kind} {:?} {} {} {} {}", Stack::pop(&mut vec![1]), (-4_i32).abs(), Measure::abs(0), window.start + (*window).start, own_limits.len()); }"#;
    let [_, short] = Demo::new("", &[("src/main.rs", main)]).prints(&[], "closed Some(2) 4 99 6 2");
    assert!(!short.contains("own_limits"), "{short}");
}

#[test]
fn a_modules_imports_are_merged() {
    let main = r#"mod tools { pub use std::cmp::Reverse; use std::cmp::max; use std::fmt::{self as text}; pub use std::iter::*;
            pub fn larger() -> Result<u8, text::Error> { Ok(max(1, 2)) } }
        use std::collections::BTreeSet; use std::collections::{btree_map::{self}, VecDeque}; use tools::{larger, once, Reverse};
        fn main() { let (set, queue) = (BTreeSet::from([Reverse(1)]), VecDeque::from_iter(once(3)));
            print!("{set:?} {queue:?} {:?} {:?}", larger(), btree_map::BTreeMap::from([(4, 5)])); }"#;
    let [_, short] =
        Demo::new("", &[("src/main.rs", main)]).prints(&[], "{Reverse(1)} [3] Ok(2) {4: 5}");
    assert_eq!(short.matches("collections").count(), 1, "{short}");
}

#[test]
fn frequent_words_go_into_a_dictionary() {
    let method = |n| {
        format!("#[inline(always)] fn method{n}(&self, seen: usize) -> usize {{ let step = twice!(seen); step + self.0.iter().enumerate().count() }}")
    };
    let methods: String = (0..20).map(method).collect();
    let calls: Vec<String> = (0..20).map(|n| format!("list.method{n}({n})")).collect();
    let main = format!(
        "macro_rules! twice {{ ($($n:tt)*) => {{ 2 * $($n)* }}; }} struct List(Vec<u8>); impl List {{ {methods} }}
        fn main() {{ let list = List(vec![7]); let total = {}; print!(\"{{total}}\"); }}",
        calls.join("+")
    );
    let [_, short] = Demo::new("", &[("src/main.rs", &main)]).prints(&[], "400");
    assert_eq!(
        (short.matches("enumerate").count(), short.matches("inline").count()),
        (1, 1),
        "{short}"
    );
}
