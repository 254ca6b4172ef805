//! The letters of a run's entrants, and the names of their replays.

use super::Arena;
use std::path::{Path, PathBuf};

/// What an entrant is called in reports.
pub fn letter(entrant: usize) -> char {
    char::from(b'A' + entrant as u8)
}

pub fn replay_name(arena: &Arena, case: usize, seed: i32, entrant: usize) -> String {
    let mut name = format!("{}-{}-seed{seed}", case + 1, arena.cases[case]);
    if let Some(start) = &arena.start {
        name += &format!("-from{}", start.turns_before + 1);
    }
    format!("{name}{}.json", file_suffix(entrant))
}

/// What ends the names of an entrant's replays.
pub fn file_suffix(entrant: usize) -> String {
    if entrant == 0 {
        String::new()
    } else {
        format!("-{}", letter(entrant).to_ascii_lowercase())
    }
}

/// A shell sorts `game-b.json` before `game.json`. This puts the first entrant's game first again.
pub fn in_arena_order(files: &mut [PathBuf]) {
    let [first, second] = files else { return };
    let stem = |path: &Path| path.with_extension("").to_string_lossy().into_owned();
    if (1..26).any(|entrant| stem(first) == stem(second) + &file_suffix(entrant)) {
        std::mem::swap(first, second);
    }
}
