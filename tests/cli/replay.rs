//! `replay`: opening, checking and showing games.

use crate::support::*;
use serde_json::{json, Value};
use std::io::Write;

/// A folder with a game of 30 turns in `game.json`.
fn recorded() -> Folder {
    let folder = Folder::new();
    folder.run("arena 7 --turns 30 --save games").ok();
    folder.write("game.json", folder.read("games/1-4x4x10-basic-seed0.json"));
    folder
}

/// A 2x3x1 game in CodinGame's commands: a domino clears a layer, and then a cube lands.
const BOARDS: [&str; 3] =
    ["P 2 3 1;S 1 0.3 0 3 0 3;S 2 0.3 1 3 0 3", "R 1 0.8;R 2 0.8", "S 3 0.3 1 3 0 3"];

fn views(boards: &[&str]) -> Vec<String> {
    boards.iter().map(|board| format!("KEY_FRAME 1\n{}\n", json!({ "board": board }))).collect()
}

#[test]
fn the_shipped_replays_and_the_version_1_sample_verify() {
    let folder = Folder::new();
    folder.copy_files("replays", ".");
    let mut summaries = String::new();
    for file in folder.list(".").iter().filter(|file| file.ends_with(".json")) {
        summaries += &folder.run(&format!("replay {file} --verify")).ok();
    }
    has(&summaries, &["200 blocks", "win", "loss: The pit is full"]);
    let oldest = sample("replay-1.json");
    has(&folder.feed("replay - --verify", &oldest).ok(), &["loss: The pit is full"]);
    has(&folder.feed("replay - --turn 1", &oldest).ok(), &[" ms", "stderr | "]);
}

#[test]
fn only_losses_are_saved_on_request() {
    let folder = Folder::new();
    has(&folder.run("arena 1 --save games --losses-only").stderr, &["no replay was saved"]);
    folder.run("arena 1 3x3x6-extended --save games --losses-only").ok();
    assert_eq!(folder.list("games").len(), 1);
}

#[test]
fn a_turn_can_be_run_again() {
    let folder = recorded();
    let answers = column(&folder.read_json("game.json")["turns"], "answer");
    let history = folder.run("replay game.json --turn 20 --input --history").ok();
    assert!(history.ends_with(&folder.run("replay game.json --turn 20 --input").ok()));
    let rerun = folder.feed("--depth 0 --echo-input", &history);
    assert_eq!(answers[..20], Vec::from_iter(rerun.stdout.lines()));
    // What the bot echoes is a replay too, with its other lines in between.
    let console = untidy(&format!("Standard Error Stream:\n{}", rerun.stderr));
    assert_eq!(folder.feed("replay - --turn 20 --input --history", &console).ok(), history);
    has(&folder.feed("replay - --verify", &console).ok(), &["19 blocks"]);
    let explanation = folder.run("replay game.json --turn 20 --explain").ok();
    has(&explanation, &["the set basic", "played: ", "risk", "heuristic score", "(its count)"]);
    folder.run("replay game.json --turn 31").fails(2, &["1 to 30"]);
}

#[test]
fn piped_output_is_plain_and_ends_quietly_when_the_pipe_closes() {
    let folder = recorded();
    let text = folder.run("replay game.json").ok();
    has(&text, &["Turn 1 of 30", "Turn 30 of 30", "@", "30 blocks"]);
    assert!(!text.contains('\x1b'));
    let mut child = folder.spawn("replay -");
    drop(child.stdout.take());
    child.stdin.as_mut().unwrap().write_all(folder.read("game.json").as_bytes()).unwrap();
    let ran = Ran::from(child);
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn verify_names_the_first_turn_that_disagrees() {
    let folder = recorded();
    let edits = [
        (
            "/turns/4/answer",
            json!("0 9 0"),
            "turn 5 disagrees with the rules: the move loses (x coordinate out of range)",
        ),
        ("/turns/6/landing/cleared", json!(3), "turn 7 disagrees"),
        ("/turns/8/block", json!(99), "turn 9 disagrees"),
        ("/turns/0/answer", json!(null), "turn 1 disagrees"),
        ("/blocks", json!(200), "the moves give 30 blocks"),
    ];
    for (pointer, value, message) in edits {
        let mut record = folder.read_json("game.json");
        *record.pointer_mut(pointer).unwrap() = value;
        folder.feed("replay - --verify", record.to_string()).fails(1, &[message]);
        folder.feed("replay -", record.to_string()).fails(2, &[message]);
    }
    let input = |turn| folder.run(&format!("replay game.json --turn {turn} --input")).ok();
    let turns = input(1) + &input(3);
    folder.feed("replay - --verify", &turns).fails(1, &["turn 1 disagrees"]);
    has(&folder.feed("replay -", &turns).ok(), &["Turn 2 of 2"]);
}

#[test]
fn codingames_forms_are_told_apart_and_checked() {
    let verify = |json: Value| Folder::new().feed("replay - --verify", json.to_string());
    let frame = |view| json!({"view": view, "stderr": "hi", "other": 1});
    let frames: Vec<Value> = views(&BOARDS).into_iter().map(frame).collect();
    for form in [
        json!({"views": views(&BOARDS)}),
        json!({"frames": frames}),
        json!({"gameResult": {"frames": frames}}),
    ] {
        has(&verify(form).ok(), &["2 blocks, 1 layer, loss: cause unknown"]);
    }
    let ending_in = |last| verify(json!({"views": views(&[BOARDS[0], BOARDS[1], last])}));
    has(&ending_in("S 3 0 2 3 0 3").ok(), &["1 block,", "x coordinate out of range"]);
    has(&ending_in("S 3 0 40000 3 0 3").ok(), &["x coordinate out of range"]);
    let tower = "S 3 0 0 3 0 3;S 4 0 0 4 0 3;S 5 0 0 5 0 3;S 6 0 0 6 0 3";
    has(&ending_in(tower).ok(), &["The pit is full"]);
    ending_in("S 3 0 1 3 0 2").fails(1, &["turn 2", "lands at y = 0"]);
    verify(json!({"views": views(&[BOARDS[0], BOARDS[2]])})).fails(1, &["turn 1", "clearing"]);
}

#[test]
fn files_that_are_no_replay_are_refused() {
    let folder = recorded();
    let game = folder.read("game.json");
    let faults = [
        (game[..game.len() / 2].to_owned(), "cut off"),
        (r#"{"format":"blockout-replay","version":4,"turns":[{"ms":0."#.into(), "cut off"),
        (game.replace("\"version\":4", "\"version\":5"), "up to version 4, not 5"),
        (json!({"frames": [{"view": " 0\n{\"entities\":[]}"}]}).to_string(), "another game"),
        ("{\"name\": 1}".into(), "no replay"),
        (sample("tune-1.json"), "not a blockout-replay"),
        ("1 1 1 .\r1\r0 1 1 1 #\r".into(), "LF or CRLF"),
        ("Dear diary".into(), "no turn of BlockOut"),
        ("3 1 3 ........\n".into(), "line 1: the shape has 8 characters"),
    ];
    for (text, message) in faults {
        folder.write("bad", text).run("replay bad --verify").fails(2, &["bad: ", message]);
    }
}

#[test]
fn a_long_game_saves_verifies_and_opens() {
    let folder = Folder::new();
    folder.run("arena 1 --turns 100000 --eval heuristic --save .").ok();
    let replay = "replay 1-3x3x8-simple-seed0.json";
    has(&folder.run(&format!("{replay} --verify")).ok(), &["100,000 blocks", "win"]);
    has(&folder.run(&format!("{replay} --turn 99999")).ok(), &["Turn 99999 of 100000"]);
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn opens_the_puzzle_authors_game() {
    for name in ["sdk-views", "server-frames"] {
        let game = project_file(&format!("../shared/replays/{name}.json"));
        let summary = Folder::new().feed("replay - --verify", game).ok();
        assert_eq!(summary, "200 blocks, 33 layers, win\n");
    }
}

#[test]
#[ignore = "needs the reference material in ../shared"]
fn a_crashed_game_from_codingame_keeps_its_cause_and_stderr() {
    for (name, turn) in [("sdk-crash", 4), ("server-crash", 4), ("server-first-turn-crash", 1)] {
        let game = project_file(&format!("../shared/replays/{name}.json"));
        let last = Folder::new().feed(&format!("replay - --turn {turn}"), game).ok();
        has(&last, &["lost: timeout", "stderr | panicked"]);
    }
}
