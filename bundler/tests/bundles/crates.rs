//! Dependencies are inlined, except those that CodinGame has.

use crate::support::*;
use std::process::Command;

const REMOTE: &str = "
--- src/lib.rs
pub fn seven() -> u8 { 7 }
--- LICENSE
Keep this notice.
";

/// `REMOTE_FOLDER` stands for the folder of the git repository.
const WITH_EVERY_KIND_OF_DEPENDENCY: &str = r#"
--- Cargo.toml
[dependencies]
laws = { package = 'rules', path = 'rules', features = ['wide'] }
remote.git = 'file://REMOTE_FOLDER'
--- src/main.rs
extern crate laws as kit;
use laws::*;
mod inner { pub fn f() -> u8 { kit::deep::two() + ::remote::seven() } }
#[macro_export] macro_rules! add { () => { 5 }; }
fn main() {
    print!("{} {} {} {} {:?} {}", width(), rules!(), inner::f(), add!(), drop(1), hidden());
}
--- rules/Cargo.toml
[features]
wide = []
[dependencies]
base.path = '../base'
--- rules/src/lib.rs
#[macro_use] extern crate base;
pub use base::one;
pub mod deep { pub fn two() -> u8 { add!(base::one()) } }
pub fn width() -> u8 { if cfg!(feature = "wide") { 9 } else { 3 } }
pub(crate) fn drop(_: u8) -> u8 { 0 }
pub fn hidden() -> u8 { drop(1) }
#[macro_export] macro_rules! rules { () => { $crate::deep::two() + $crate::one() }; }
--- base/Cargo.toml
edition = '2018'
--- base/src/lib.rs
pub fn one() -> u8 { [1].into_iter().map(|one| *one).sum() }
#[macro_export(local_inner_macros)] macro_rules! add { ($n:expr) => { $n + unit!() }; }
#[macro_export] macro_rules! unit { () => { $crate::one() }; }
"#;

#[test]
fn path_git_renamed_and_indirect_crates_are_inlined() {
    let remote = Demo::of(REMOTE);
    remote.write("Cargo.toml", "[package]\nname = 'remote'\nedition = '2021'");
    let commit = "-c user.name=test -c user.email=test@example.com commit -qm first";
    for arguments in ["init -q", "add .", commit] {
        succeed(Command::new("git").args(arguments.split(' ')).current_dir(remote.folder()));
    }
    let remote_folder = remote.folder().to_str().unwrap();
    let demo = Demo::of(&WITH_EVERY_KIND_OF_DEPENDENCY.replace("REMOTE_FOLDER", remote_folder));
    let forms = demo.assert_prints(&["9 3 9 5 () 0"]);
    assert_contains(&forms.readable, &["// Keep this notice."]);
    assert_contains(&forms.short, &["// Keep this notice."]);

    // Cargo's own order varies from run to run, so the libraries go by name.
    let places = ["mod base_lib", "mod remote_lib", "mod rules_lib"]
        .map(|module| forms.readable.find(module).unwrap());
    assert!(places.is_sorted(), "{}", forms.readable);
}

#[test]
fn a_bot_with_smallvec_fits() {
    let demo = Demo::of(
        r#"--- Cargo.toml
        [dependencies]
        smallvec = '1'
        --- src/main.rs
        use smallvec::{smallvec, SmallVec};
        fn main() {
            let mut moves: SmallVec<[u8; 2]> = smallvec![3, 1];
            moves.push(2);
            moves.sort();
            print!("{moves:?} {}", moves.spilled());
        }"#,
    );
    let forms = demo.assert_prints(&["[1, 2, 3] true"]);
    for bundle in [forms.readable, forms.short] {
        assert_contains(&bundle, &["The Servo Project Developers", "Permission is hereby granted"]);
    }
}

/// CodinGame has rand 0.9, and libc without `extra_traits`.
const WITH_CODINGAMES_CRATES: &str = "
--- Cargo.toml
[dependencies]
kit.path = 'kit'
c = { package = 'libc', version = '0.2', features = ['extra_traits'] }
--- kit/Cargo.toml
edition = '2018'
[dependencies]
rand = { version = '0.8', default-features = false, features = ['small_rng'] }
--- kit/src/lib.rs
use rand::*;
pub fn one() -> u8 { 1 }
pub fn roll(generator: &mut dyn rand::RngCore) -> u32 { generator.next_u32() }
pub fn seeded() -> u32 { rand::rngs::SmallRng::seed_from_u64(1).next_u32() }
pub fn renamed_since() { rand::distributions::Uniform::new(0, 6); }
";

/// These share a package, because building CodinGame's crates takes seconds.
#[test]
fn codingames_crates_stay_imports_and_are_checked_in_its_versions() {
    let demo = Demo::of(WITH_CODINGAMES_CRATES);
    // In this folder they stay built for the next run of the tests.
    let lasting_folder = env!("CARGO_TARGET_TMPDIR");
    demo.write(".cargo/config.toml", &format!("build.target-dir = '{lasting_folder}/crates'"));
    let write_main = |body: &str| {
        demo.write("src/main.rs", &format!("use c::c_int;\nfn main() {{ let _: c_int; {body} }}"));
    };

    write_main("");
    assert_contains(&succeed(&mut demo.bundler(&[])).stdout, &["libc 0.2.175"]);
    assert!(demo.read("out.rs").len() < 500);

    write_main("|a: c::timeval, b: c::timeval| a == b;");
    demo.assert_fails(CHECK_FAILED, &["main.rs:2", "features of libc", "extra_traits"]);

    for unseeded in ["kit::one;", "kit::roll;"] {
        write_main(unseeded);
        assert_lacks(&demo.bundle(&[]), &["seed_from"]);
    }
    write_main("kit::seeded;");
    demo.assert_fails(BAD_INPUT, &["seeds rand 0.8"]);

    write_main("kit::renamed_since;");
    let phrases = ["lib.rs:5", "distributions", "uses rand 0.8.", "CodinGame has 0.9.2"];
    assert_lacks(&demo.assert_fails(CHECK_FAILED, &phrases), &["edition"]);
}
