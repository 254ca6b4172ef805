//! Other editions behave the same in a bundle, or are refused with the place.

use crate::support::*;

#[test]
fn edition_2015_keeps_its_paths_and_keywords() {
    let plan = "use board::SIDE; pub trait Rate { fn rate(&self, u8) -> u32; }
        impl Rate for u8 { fn rate(&self, dyn: u8) -> u32 { ::board::SIDE * SIDE + dyn as u32 } }
        pub fn boxed() -> Box<Rate> { let async = 1_u8; Box::new(async) }";
    let main = "mod board; mod plan; fn main() { print!(\"{}\", plan::boxed().rate(2)); }";
    let files = [
        ("src/main.rs", main),
        ("src/plan.rs", plan),
        ("src/board.rs", "pub const SIDE: u32 = 4;"),
    ];
    Demo::of_edition(2015, "", &files).prints(&[], "18");
}

#[test]
fn edition_2018_keeps_its_iterators_and_its_order_of_drops() {
    let main = "\u{feff}// größe\r\nstruct Loud(u8); impl Drop for Loud { fn drop(&mut self) { print!(\"{} \", self.0); } }\r
        fn main() { let pair = (Loud(1), Loud(2)); { let take = || { let _first = pair.0; }; take(); } print!(\"end \");\r
            print!(\"{}\", [1_u64].into_iter().map(|item| std::mem::size_of_val(&item) + *item as usize).sum::<usize>()); }";
    Demo::of_edition(2018, "", &[("src/main.rs", main)]).prints(&[], "1 2 end 9");
}

#[test]
fn edition_2024_bundles_with_let_chains_and_borrowing_iterators() {
    let main = "struct Row<T>(Vec<T>); impl<T: Copy> Row<T> { fn cells(&self) -> impl Iterator<Item = T> { self.0.iter().copied() } }
        fn evens(all: &[u8]) -> impl Iterator<Item = u8> { all.iter().copied().filter(|n| n % 2 == 0) }
        fn main() { let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap();
            if let Some(first) = Row(vec![3]).cells().next() && first > 1 && let Some(even) = evens(&[1, 4]).next() { print!(\"{first} {even}\"); } }";
    Demo::of_edition(2024, "", &[("src/main.rs", main)]).prints(&[], "3 4");
}

#[test]
fn what_edition_2021_would_change_is_refused() {
    let programs = [
        "fn main() { let lock = std::sync::Mutex::new(None::<u8>);\nif let Some(_) = *lock.lock().unwrap() {} else { drop(lock.try_lock()); }; }",
        "struct Loud; impl Drop for Loud { fn drop(&mut self) { print!(\"x\"); } } fn main() { let _local = Loud;\ndrop(&Loud) }",
        "fn main() { let boxed: Box<[u8]> = Box::new([1]);\nboxed.into_iter().count(); }",
        "macro_rules! kind { ($e:expr) => { 1 }; (_) => { 2 }; } fn main() {\nkind!(_); }",
        "fn main() {\nif let Some(n) = Some(1) && n > 0 {} else {} }",
    ];
    for (main, code) in programs.into_iter().zip([1, 1, 1, 2, 1]) {
        Demo::of_edition(2024, "", &[("src/main.rs", main)])
            .fails(code, &["main.rs:2", "edition 2024"]);
    }
}
