//! Fixed games, with a checksum of their moves: `cargo bench --bench play [-- OTHER_BINARY]`.
//!
//! A change that should leave play alone must leave the checksums alone. Given another build of
//! `blockout` by its full path, the two take turns, so that a noisy machine slows them alike.

#[path = "../tests/cli/fixed_games.rs"]
mod fixed_games;

use fixed_games::{checksum, PLAYERS};
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 9;
/// What is timed: a case, and its blocks at depths 0 and 1.
const TIMED: [(&str, [u32; 2]); 3] = [
    ("6x6x6-extended", [20_000, 200]),
    ("4x4x10-basic", [40_000, 2000]),
    ("10x1x20-tetris", [40_000, 4000]),
];

fn main() {
    let ours = env!("CARGO_BIN_EXE_blockout");
    let other = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (evaluator, depth) in PLAYERS {
        print!("{evaluator} at depth {depth}: checksum {:016x}", checksum(ours, evaluator, depth));
        let Some(other) = &other else {
            println!();
            continue;
        };
        println!(", and the other's {:016x}", checksum(other, evaluator, depth));
        for (case, blocks) in TIMED {
            let flags = format!("{case} --threads 1 --turns {}", blocks[depth]);
            let mut ratios = Vec::new();
            for _ in 0..ROUNDS {
                let others_time = seconds(other, evaluator, depth, &flags);
                ratios.push(others_time / seconds(ours, evaluator, depth, &flags));
            }
            // Of 9 sorted values, the 2nd and the 8th are a 96% interval for the median.
            ratios.sort_by(f64::total_cmp);
            println!(
                "  {case}: {:.2} ({:.2} to {:.2}) times as fast",
                ratios[4], ratios[1], ratios[7]
            );
        }
    }
}

fn seconds(binary: &str, evaluator: &str, depth: usize, flags: &str) -> f64 {
    let start = Instant::now();
    // Away from any `weights` folder, each build plays as it is shipped.
    let output = Command::new(binary)
        .current_dir(std::env::temp_dir())
        .args(["arena", "--eval", evaluator, "--depth", &depth.to_string()])
        .args(flags.split(' '))
        .output();
    assert!(output.unwrap().status.success());
    start.elapsed().as_secs_f64()
}
