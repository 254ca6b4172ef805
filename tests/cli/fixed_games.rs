//! The games of the fixed benchmark. They use the first release's weights and network, so that only
//! a change in the code changes them.

use serde_json::Value;
use std::fs;
use std::process::Command;

pub const PLAYERS: [(&str, usize); 4] =
    [("heuristic", 0), ("heuristic", 1), ("network", 0), ("network", 1)];
const CASES: [&str; 6] = ["1", "2", "4", "7", "8", "3x3x12-extended@1"];

fn arena(binary: &str, evaluator: &str, depth: usize) -> Command {
    let mut command = Command::new(binary);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/release"));
    command.args(["arena", "--depth", &depth.to_string()]);
    command.args(["--eval", evaluator, "--weights", "heuristic.txt"]);
    if evaluator == "network" {
        command.args(["--network", "network.txt"]);
    }
    command
}

/// FNV-1a over every answer.
pub fn checksum(binary: &str, evaluator: &str, depth: usize) -> u64 {
    let folder = tempfile::tempdir().unwrap();
    let mut command = arena(binary, evaluator, depth);
    command.args(CASES).arg("--save").arg(folder.path());
    assert!(command.output().unwrap().status.success());
    let mut games: Vec<_> =
        folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    games.sort();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for game in games {
        let record: Value = serde_json::from_slice(&fs::read(game).unwrap()).unwrap();
        for turn in record["turns"].as_array().unwrap() {
            for byte in turn["answer"].to_string().bytes() {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
    }
    hash
}
