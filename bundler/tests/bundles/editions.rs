//! Other editions behave the same in a bundle, or are refused with the place.

use crate::support::*;

const BINARY_OF_2015: &str = r#"
--- Cargo.toml
edition = '2015'
[dependencies]
of2018.path = 'of2018'
of2024.path = 'of2024'
--- src/main.rs
extern crate of2018;
extern crate of2024;
mod board;
mod plan;
fn main() {
    println!("{}", plan::boxed().rate(2));
    of2018::run();
    of2024::run();
}
--- src/board.rs
pub const SIDE: u32 = 4;
--- src/plan.rs
use board::SIDE;
pub trait Rate { fn rate(&self, u8) -> u32; }
impl Rate for u8 { fn rate(&self, dyn: u8) -> u32 { ::board::SIDE * SIDE + dyn as u32 } }
pub fn boxed() -> Box<Rate> { let async = 1_u8; Box::new(async) }
--- of2018/Cargo.toml
edition = '2018'
--- of2024/Cargo.toml
edition = '2024'
"#;

/// In 2021 the closure would take only `pair.0`, and `into_iter` would give values.
const LIBRARY_OF_2018: &str = r#"// größe
struct Loud(u8);
impl Drop for Loud { fn drop(&mut self) { print!("{} ", self.0); } }
pub fn run() {
    let pair = (Loud(1), Loud(2));
    { let take = || { let _first = pair.0; }; take(); }
    let sizes = [1_u64].into_iter().map(|item| std::mem::size_of_val(&item) + *item as usize);
    println!("end {}", sizes.sum::<usize>());
}"#;

/// It has a let chain, and iterators that borrow without saying so.
const LIBRARY_OF_2024: &str = r#"
struct Row<T>(Vec<T>);
impl<T: Copy> Row<T> { fn cells(&self) -> impl Iterator<Item = T> { self.0.iter().copied() } }
fn evens(all: &[u8]) -> impl Iterator<Item = u8> { all.iter().copied().filter(|n| n % 2 == 0) }
pub fn run() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    if let Some(first) = Row(vec![3]).cells().next()
        && first > 1
        && let Some(even) = evens(&[1, 4]).next()
    {
        println!("{first} {even}");
    }
}"#;

#[test]
fn editions_2015_2018_and_2024_keep_their_meaning() {
    let demo = Demo::of(BINARY_OF_2015);
    // The compiler gives its fixes as byte offsets, which a byte order mark and CRLF must not move.
    demo.write("of2018/src/lib.rs", &format!("\u{feff}{}", LIBRARY_OF_2018.replace('\n', "\r\n")));
    demo.write("of2024/src/lib.rs", LIBRARY_OF_2024);
    demo.assert_prints(&["18", "1 2 end 9", "3 4"]);
}

/// In edition 2021 these would compile, and lines 4, 8 and 12 would do something else.
const CHANGED_IN_2024: &str = r#"
fn lock_is_freed_before_else() {
    let lock = std::sync::Mutex::new(None::<u8>);
    if let Some(_) = *lock.lock().unwrap() {} else { drop(lock.try_lock()); };
}
fn temporary_is_dropped_first() {
    let _local = Loud;
    drop(&Loud)
}
fn boxed_slice_gives_values() {
    let boxed: Box<[u8]> = Box::new([1]);
    boxed.into_iter().count();
}
struct Loud;
impl Drop for Loud { fn drop(&mut self) { print!("x"); } }
fn main() { lock_is_freed_before_else(); temporary_is_dropped_first(); boxed_slice_gives_values(); }
"#;

#[test]
fn what_edition_2021_would_change_is_refused() {
    let demo = Demo::of("--- Cargo.toml\nedition = '2024'");
    demo.write("src/main.rs", CHANGED_IN_2024);
    demo.assert_fails(CHECK_FAILED, &["main.rs:4:", "main.rs:8:", "main.rs:12:", "edition 2024"]);

    let underscore_as_expression = "macro_rules! kind { ($e:expr) => { 1 }; (_) => { 2 }; }
        fn main() { kind!(_); }";
    demo.write("src/main.rs", underscore_as_expression);
    demo.assert_fails(BAD_INPUT, &["main.rs:2", "edition 2024"]);

    let let_chain_with_else = "fn main() {\nif let Some(n) = Some(1) && n > 0 {} else {} }";
    demo.write("src/main.rs", let_chain_with_else);
    demo.assert_fails(CHECK_FAILED, &["main.rs:2", "edition 2024"]);
}
