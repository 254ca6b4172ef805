//! A bundle gets the first form that fits, or is refused.

use crate::support::*;

#[test]
fn a_bundle_that_is_too_long_to_be_readable_is_minified() {
    // Formatted, these blocks take some 10,000 characters, which the text leaves no room for.
    let blocks = "if true { ".repeat(100) + &"}".repeat(100);
    let demo = Demo::of("");
    demo.write("src/main.rs", &format!("fn main() {{ include_str!(\"text\"); {blocks} }}"));
    demo.write("src/text", &"x".repeat(95_000));
    assert_contains(&demo.bundle(&[]), &["if true{if true{"]);
}

/// `TOTAL` stands for a long name, and `ADDITIONS` for many uses of it.
const WITH_A_LONG_NAME: &str = r#"
--- src/main.rs
struct Stack { start: Vec<u8> }
impl Stack { fn len(&self) -> usize { self.start.len() + (0..1).start } }
macro_rules! spell { ($name:ident) => { stringify!($name) } }
fn main() {
    let (stack, captured, spelled, inline) = (Stack { start: vec![1] }, 7, 8, 9);
    #[inline] fn nothing() {}
    nothing();
    let mut TOTAL = 0;
    ADDITIONS
    print!("{TOTAL} {captured:captured$}{{captured}} {} {}", spell!(spelled), spelled + inline);
}"#;

#[test]
fn names_are_shortened_as_the_last_resort() {
    let additions = "TOTAL += stack.len();".repeat(100);
    let listing = WITH_A_LONG_NAME.replace("ADDITIONS", &additions);
    let demo = Demo::of(&listing.replace("TOTAL", &"long_name_".repeat(100)));
    let bundle = demo.bundle(&[]);
    assert_lacks(&bundle, &["long_name"]);
    assert_bundle_prints(&bundle, &["100       7{captured} spelled 17"]);
}

#[test]
fn a_bundle_that_cannot_fit_is_refused_before_it_is_compiled() {
    // The folder's name may not get into a bundle, which only compiling that bundle would show.
    let demo = Demo::of(
        r#"--- src/main.rs
        mod book;
        fn main() { print!("{}{}", book::deep::TEXT, env!("CARGO_MANIFEST_DIR")); }
        --- src/book.rs
        pub mod deep {
            pub const TEXT: &str = include_str!("text");
        }"#,
    );
    demo.write("src/text", &"x".repeat(100_000));
    let message = demo.assert_fails(CHECK_FAILED, &["limit is 100000"]);
    let largest_module = message.lines().nth(2).unwrap();
    assert_contains(largest_module, &["crate::book::deep", "book.rs:2"]);
}

#[test]
fn a_bundle_is_refused_if_its_long_names_turn_out_to_be_printed() {
    // In a macro's rules, the dictionary cannot shorten the name either.
    let main = r#"#[derive(Debug)] struct NAME;
        macro_rules! show { () => { print!("{:?}", [USES]) }; }
        fn main() { show!(); }"#;
    let main = main.replace("USES", &"NAME,".repeat(100)).replace("NAME", &"Long".repeat(250));
    let demo = Demo::of("");
    demo.write("src/main.rs", &main);
    demo.assert_fails(CHECK_FAILED, &["limit is 100000", "main.rs:1"]);
}
