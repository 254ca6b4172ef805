//! The tools for a user's own bot: `grade`, `positions`, `arena --from` and `replay --review --bot`.
#![cfg(unix)]

use crate::support::*;
use serde_json::Value;

pub const PATIENT: &str = "--timeout-ms 30000";

/// A folder with `bot`, which is our heuristic with two weights from the environment.
pub fn folder() -> Folder {
    let folder = Folder::new();
    let weights = "printf 'blockout-weights 1\\n[3x3]\\nholes = %s\\nlanding_height = %s\\nslopes = -0.5\\nwells = -1\\n' \"${holes:--3}\" \"${1:--1}\"";
    folder.write("bot", format!("file=$(mktemp -p .)\n{weights} > $file\nexec '{BLOCKOUT}' --depth 0 --eval heuristic --weights $file\n"));
    folder
}

#[test]
fn grades_tell_two_bots_apart() {
    let json = folder().run(&format!("grade 3x3x6-basic --bot 'sh bot' --against 'holes=0 sh bot' --time 5s --json {PATIENT}")).json();
    assert_eq!(json["players"][1]["overall"]["verdict"], "better");
}

#[test]
fn positions_hold_a_turn_and_every_move_with_our_bots_best_first() {
    let folder = Folder::new();
    let lines = folder.run("positions 3x3x6-extended --count 40").ok();
    let positions: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(positions.len(), 40);
    for position in positions {
        let risks: Vec<f64> =
            position["moves"].as_array().unwrap().iter().map(|it| number(&it["risk"])).collect();
        let explained = folder
            .feed("replay - --turn 1 --explain --json", position["input"].as_str().unwrap())
            .json();
        assert!(risks.is_sorted() && explained["legal"] == risks.len(), "{position}");
        assert_eq!(explained["fitting"], risks.iter().filter(|&&risk| risk < 1.0).count());
    }
    folder.run("positions 7x7x5-flat").fails(2, &["no network covers"]);
}

/// With the lost game `lost.json` of a bot that ignores holes.
fn lost() -> (Folder, Value) {
    let folder = folder();
    folder.run(&format!("arena 3x3x8-flat@1 --bot 'holes=0 sh bot' --save . {PATIENT}")).ok();
    folder.write("lost.json", folder.read("1-3x3x8-flat-seed1.json"));
    let record = serde_json::from_str(&folder.read("lost.json")).unwrap();
    (folder, record)
}

#[test]
fn a_position_is_played_again_with_the_real_blocks_and_then_with_fresh_ones() {
    let (folder, record) = lost();
    let same = folder
        .run(&format!("arena --from lost.json --turn 5 --bot 'holes=0 sh bot' --json {PATIENT}"))
        .json();
    assert_eq!(
        number(&same["real"]["cases"][0]["first_losses"][0]["turn"]),
        number(&record["blocks"]) + 1.0
    );
    let ours = folder.run("arena --from lost.json --turn 5 --games 20 --save again --json").json();
    assert_eq!(
        ["real", "fresh"].map(|run| ours[run]["cases"][0]["blocks"].clone()),
        [196, 20 * 196]
    );
    has(&folder.run("replay again/1-3x3x8-flat-seed1-from5.json --verify").ok(), &["196 blocks"]);
    folder.run("arena --from lost.json --turn 999").fails(2, &["lost.json", "the turns are 1 to"]);
}

#[test]
fn the_review_names_the_cause_and_asks_a_new_version() {
    let (folder, _) = lost();
    folder
        .run(&format!("arena 3x3x8-flat --games 8 --bot 'holes=0 sh bot' --save g {PATIENT}"))
        .ok();
    let json = folder.shell("blockout replay g/*.json --review --json").json();
    let cause = &json["totals"]["causes"][0];
    assert_eq!(cause["feature"], "holes", "{cause}");
    let cured = |bot: &str| {
        let json = folder
            .shell(&format!("blockout replay g/*.json --review --bot '{bot}' --json {PATIENT}"))
            .json();
        let faults = json["faults"].as_array().unwrap();
        faults.iter().filter(|fault| fault["cured"] == true).count() as f64 / faults.len() as f64
    };
    assert!(cured("holes=0 sh bot") == 0.0 && cured("sh bot") > 0.4);
}

#[test]
fn a_bot_that_keeps_state_or_counts_its_turns_gets_no_estimate() {
    let folder = folder();
    let read_turn = "read pit && read count && while [ $count -gt 0 ]; do read line; count=$((count - 1)); done";
    let play = "echo 0 $((turn % 3)) 0; turn=$((turn + 1))";
    folder.write("cycling", format!("turn=0; while {read_turn}; do {play}; done"));
    folder.write("counting", format!("turn=0; while [ $turn -lt 200 ] && {read_turn}; do echo 0 0 0; turn=$((turn + 1)); done"));
    for (bot, reason) in [("cycling", "keeps state"), ("counting", "counts its turns")] {
        let printed = folder
            .run(&format!("risk '0;3 9 1;1 1 1 #' --bot 'sh {bot}' {PATIENT}"))
            .fails(2, &[reason, "blockout arena"]);
        assert_eq!(printed, "");
    }
}
