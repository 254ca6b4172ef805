//! `replay` on a terminal.
#![cfg(target_os = "linux")]

use crate::support::*;
use rustix::pty::{grantpt, openpt, ptsname, unlockpt, OpenptFlags};
use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;

/// The process, and the terminal's own end.
fn watch(games: &[&str]) -> (Running, File) {
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    grantpt(&terminal).unwrap();
    unlockpt(&terminal).unwrap();
    let path = ptsname(&terminal, Vec::new()).unwrap().into_string().unwrap();
    let end = || File::options().read(true).write(true).open(&path).unwrap();
    let mut command = Command::new(BLOCKOUT);
    command.arg("replay").args(games).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.stdin(end()).stdout(end()).stderr(end());
    (Running(command.spawn().unwrap()), terminal.into())
}

fn read_until(terminal: &mut File, phrase: &str) -> String {
    let mut seen = Vec::new();
    while !seen.ends_with(phrase.as_bytes()) {
        let mut byte = [0];
        terminal.read_exact(&mut byte).unwrap();
        seen.extend(byte);
    }
    String::from_utf8_lossy(&seen).into()
}

#[test]
fn it_shows_the_block_and_whole_figures_and_ends_with_its_terminal() {
    let (mut replay, mut terminal) = watch(&["replays/6x6x6-extended.json"]);
    has(&read_until(&mut terminal, "q quit"), &["block  "]);
    terminal.write_all(b"100\re").unwrap();
    read_until(&mut terminal, "Turn 100. ");
    let screen = read_until(&mut terminal, "q quit");
    let risks = screen.split('\x1b').find_map(|part| part.strip_prefix("[Krisk ")).expect(&screen);
    let risks: Vec<f64> = risks.split_whitespace().map(|risk| risk.parse().unwrap()).collect();
    assert!(risks.len() == 4 && risks.iter().all(|&risk| risk < 1e-5), "{screen}");
    drop(terminal);
    assert!(!replay.0.wait().unwrap().success());
}

#[test]
fn a_signal_between_two_games_ends_them_all() {
    let (mut replay, mut terminal) = watch(&[
        "replays/3x3x8-flat.json",
        "replays/6x6x6-extended.json",
        "replays/10x1x20-tetris.json",
    ]);
    read_until(&mut terminal, "q quit");
    terminal.write_all(b"q").unwrap();
    read_until(&mut terminal, "\x1b[?1049l");
    Folder::new().shell(&format!("kill {}", replay.0.id())).ok();
    let _ = terminal.read_to_end(&mut Vec::new());
    assert!(replay.0.wait().unwrap().success());
}
