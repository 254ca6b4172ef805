//! The command itself: its arguments, its output file, its options in the manifest, and `--watch`.

use crate::support::*;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const EMPTY_PROGRAM: &str = "--- src/main.rs\nfn main() {}";

#[test]
fn the_package_is_found_from_inside_and_by_its_manifest() {
    let demo = Demo::of("--- src/main.rs\nfn main() { line!();\nline![]; }");
    for argument in [".", "../Cargo.toml"] {
        let printed = succeed(bundler().arg(argument).current_dir(demo.path("src")));
        assert_contains(&printed.stdout, &["codingame.rs", "compiles with rustc 1."]);
        let warnings = ["main.rs:1: `line!` will tell of the bundle", "main.rs:2: `line!`"];
        assert_contains(&printed.stderr, &warnings);
    }
}

#[test]
fn cargos_error_is_shown_whatever_its_colours() {
    let demo = Demo::of(EMPTY_PROGRAM);
    let mut bundler = demo.bundler(&["--features", "absent"]);
    assert_contains(&fail(bundler.env("CARGO_TERM_COLOR", "always"), BAD_INPUT), &["absent"]);
}

#[test]
fn an_edited_bundle_is_kept_and_an_untouched_one_is_not() {
    let demo = Demo::of(EMPTY_PROGRAM);
    demo.bundle(&[]);
    let edited = demo.bundle(&["--minify"]) + "// mine";
    assert!(!demo.path("out.rs.old1").exists());
    demo.write("out.rs", &edited);
    demo.bundle(&[]);
    assert_eq!(demo.read("out.rs.old1"), edited);
}

#[cfg(unix)]
#[test]
fn a_relative_rustc_works_and_a_private_output_stays_private() {
    use std::fs::{set_permissions, Permissions};
    use std::os::unix::fs::PermissionsExt;
    let demo = Demo::of(EMPTY_PROGRAM);
    demo.write("tools/rustc", "#!/bin/sh\nexec rustc \"$@\"");
    set_permissions(demo.path("tools/rustc"), Permissions::from_mode(0o700)).unwrap();
    demo.write("out.rs", "mine");
    set_permissions(demo.path("out.rs"), Permissions::from_mode(0o600)).unwrap();

    succeed(demo.bundler(&[]).current_dir(demo.folder()).env("RUSTC", "tools/rustc"));
    for file in ["out.rs", "out.rs.old1"] {
        assert_eq!(demo.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn settings_stay_readable_and_the_sample_input_must_be_answered() {
    let demo = Demo::of(
        r#"--- Cargo.toml
        [package.metadata.bundler]
        settings-first = true
        sample-input = 'ping'
        --- src/main.rs
        //! What this is.
        /// The reply.
        const REPLY: &str = "pong";
        fn main() {
            // CodinGame has no overflow checks, so the sample must run without them.
            let wrapped = std::env::args().count() as u8 + 255;
            for line in std::io::stdin().lines() {
                assert!(line.unwrap() == "ping", "no ping");
                println!("{REPLY} {wrapped}");
            }
        }"#,
    );
    let bundle = demo.bundle(&["--short-names"]);
    assert!(bundle.starts_with("// What this is.\n"), "{bundle}");
    assert_contains(&bundle, &["// The reply.\nconst REPLY: &str = \"pong\";\n"]);

    demo.write("src/main.rs", &demo.read("src/main.rs").replace("== \"ping\"", "== \"other\""));
    demo.assert_fails(CHECK_FAILED, &["no answer to the sample input", "no ping"]);
}

#[test]
fn watch_follows_changes_and_outlives_errors() {
    let demo = Demo::of("--- src/main.rs\nfn main() { print!(\"first\"); }");
    let watcher = Watcher::start(&demo);
    watcher.wait_for("Wrote");
    assert_contains(&demo.read("out.rs"), &["first"]);

    demo.write("src/main.rs", "mod later; fn main() { later::f(); }");
    watcher.wait_for("file not found");

    demo.write("src/later.rs", "pub fn f() { print!(\"second\"); }");
    watcher.wait_for("Wrote");
    assert_contains(&demo.read("out.rs"), &["second"]);
}

/// `bundler --watch`, which runs until this is dropped.
struct Watcher {
    process: Child,
    /// Its stdout and stderr together.
    lines: Receiver<String>,
}

impl Watcher {
    /// Only a broken bundler is silent for this long, and the test must not hang then.
    const GIVE_UP_AFTER: Duration = Duration::from_secs(60);

    fn start(demo: &Demo) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut bundler = demo.bundler(&["--watch"]);
        let process = bundler.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            for line in BufReader::new(reader).lines() {
                // Nobody listens once the test is over.
                let _ = sender.send(line.unwrap());
            }
        });
        Self { process, lines }
    }

    fn wait_for(&self, phrase: &str) {
        while let Ok(line) = self.lines.recv_timeout(Self::GIVE_UP_AFTER) {
            if line.contains(phrase) {
                return;
            }
        }
        panic!("the bundler did not print `{phrase}`");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
