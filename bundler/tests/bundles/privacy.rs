//! A bundle is pasted into a website, so nothing of the user's machine may get in unasked.

use crate::support::*;

#[test]
fn only_the_packages_own_variables_get_in() {
    let demo = Demo::of(
        r#"--- src/lib.rs
        pub fn key() -> Option<&'static str> { option_env!("SOME_KEY") }
        --- src/main.rs
        fn main() { println!("{:?}", demo::key()); }"#,
    );
    let message = fail(demo.bundler(&[]).env("SOME_KEY", "hush"), CHECK_FAILED);
    assert_contains(&message, &["SOME_KEY"]);
    assert_lacks(&message, &["hush"]);

    demo.write_all("--- Cargo.toml\nmetadata.bundler.env = ['SOME_KEY']");
    succeed(demo.bundler(&[]).env("SOME_KEY", "asked for"));
    assert_contains(&demo.read("out.rs"), &["asked for"]);
}

#[test]
fn no_local_path_gets_in() {
    let demo = Demo::of(
        r#"--- src/main.rs
        fn main() { println!(concat!(env!("CARGO_MANIFEST_DIR"), "/input")); }"#,
    );
    demo.assert_fails(CHECK_FAILED, &["main.rs:1", "CARGO_MANIFEST_DIR"]);

    demo.write_all(
        r#"--- src/main.rs
        fn main() { #[cfg(target_os = "haiku")] print!(include_str!("absent")); }"#,
    );
    assert_lacks(&demo.bundle(&[]), &[demo.folder().to_str().unwrap()]);
}
