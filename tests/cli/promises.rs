//! What earlier releases offered keeps working. Add to these tests, and never take from them.

use crate::support::*;
use serde_json::Value;
use std::process::ExitCode;

const _: fn(bool) -> ExitCode = blockout::play;
const _: fn() -> ExitCode = blockout::run_command_line;

fn samples() -> Folder {
    let folder = Folder::new();
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap();
    for path in files.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        folder.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    folder
}

#[test]
fn the_first_releases_flags_are_taken() {
    let folder = samples();
    let player = "--weights weights-1.txt --network network-1.txt --eval network --portable";
    let learning = "--seed 1 --threads 1 --time 0.2s";
    for command in [
        format!("--depth 1 --echo-input {player}"),
        format!("play --time-ms 5 {player}"),
        format!("arena 3x3x4-basic@1 --games 2 --turns 9 --blocks 99 --time 9s --seed -1 --threads 1 {player}"),
        "arena 1 --save g --losses-only --cancel-luck --json --against '--depth 1' --turns 9".into(),
        "arena 1 --timeout-ms 9000 --first-timeout-ms 9000".into(),
        format!("replay replay-1.json --turn 1 --explain --depth 1 {player}"),
        "replay replay-1.json --turn 2 --input --history".into(),
        "replay replay-1.json --html page".into(),
        format!("tune 3x3x4-basic --from weights-1.txt --generations 1 --losses 2 --output w {learning}"),
        format!("train 3x3x4-basic --from network-1.txt --weights weights-1.txt --heights 4-5 --units 32 --characters 2000 --output n {learning}"),
    ] {
        folder.run(&command).ok();
    }
}

/// Every key of `old` is in `new`, with a value of the same type.
fn assert_has_keys(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(keys) => {
            for (key, value) in keys {
                let place = format!("{place}.{key}");
                assert_has_keys(
                    new.get(key).unwrap_or_else(|| panic!("{place} is gone")),
                    value,
                    &place,
                );
            }
        }
        Value::Array(items) if !items.is_empty() => assert_has_keys(&new[0], &items[0], place),
        _ => assert_eq!(std::mem::discriminant(new), std::mem::discriminant(old), "{place}"),
    }
}

#[test]
fn the_first_releases_json_keys_are_there() {
    let old: Value = serde_json::from_str(&project_file("tests/samples/arena-1.json")).unwrap();
    let command = "arena 3x3x4-basic --games 50 --weights weights-1.txt --network network-1.txt --against '--eval heuristic --weights weights-1.txt' --json";
    let new = samples().run(command).json();
    assert_has_keys(&new, &old, "");
    // Old weights and networks play as they did, move for move.
    for totals in ["/cases/0/blocks", "/cases/0/layers", "/against/cases/0/blocks"] {
        assert_eq!(new.pointer(totals), old.pointer(totals));
    }
}

#[test]
fn weights_and_networks_of_every_version_open() {
    for version in 1..=2 {
        let [network, heuristic] =
            [format!("--network network-{version}.txt"), "--eval heuristic".into()].map(|flags| {
                let games = "arena 3x3x4-basic --turns 0 --games 100 --json";
                let json = samples()
                    .run(&format!("{games} --weights weights-{version}.txt {flags}"))
                    .json();
                number(&json["cases"][0]["blocks"])
            });
        // The network plays far better than the weights that pick its candidates only if it is read right.
        assert!(heuristic > 1500.0 && network > 2.0 * heuristic, "{network} against {heuristic}");
    }
}

#[test]
fn replays_of_every_version_open() {
    for version in 1..=2 {
        let summary = samples().run(&format!("replay replay-{version}.json --verify")).ok();
        has(&summary, &["loss: The pit is full"]);
    }
}

#[test]
fn checkpoints_of_every_version_resume() {
    for (sample, command) in [
        ("tune-1.json", "tune 3x3x4-basic --generations 1"),
        ("train-1.json", "train 3x3x4-basic --time 0.1s"),
        ("train-2.json", "train 3x3x4-basic --time 0.1s"),
    ] {
        let folder = samples();
        folder.write("out.checkpoint", folder.read(sample));
        if command.starts_with("train") {
            folder.run(&format!("{command} -o out --units 64")).fails(2, &["other --units"]);
        }
        let ran = folder.run(&format!("{command} -o out"));
        has(&ran.stderr, &["Resuming"]);
        ran.ok();
    }
}
