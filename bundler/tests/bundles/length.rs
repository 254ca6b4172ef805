//! What happens to a bundle that is too long.

use crate::support::Demo;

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
    let message = demo.fails(1, &["limit is 100000"]);
    let largest = message.lines().nth(2).unwrap();
    assert!(largest.contains("crate::book::deep") && largest.contains("book.rs:2"), "{message}");
}

#[test]
fn a_bundle_is_refused_if_its_long_names_turn_out_to_be_printed() {
    let name = "Long".repeat(250);
    let uses = format!("{name},").repeat(101);
    let main = format!(
        r#"#[derive(Debug)] struct {name};
        macro_rules! show {{ () => {{ print!("{{:?}}", [{uses}]) }}; }}
        fn main() {{ show!(); }}"#
    );
    let demo = Demo::of("");
    demo.write("src/main.rs", &main);
    demo.fails(1, &["limit is 100000", "main.rs:1"]);
}
