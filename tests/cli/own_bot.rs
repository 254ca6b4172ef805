//! The tools for a user's own bot: `tune --bot`, `grade`, `positions`, `score`, `arena --from` and
//! `replay --review --bot`.
#![cfg(unix)]

use crate::support::*;
use serde_json::Value;

const PATIENT: &str = "--timeout-ms 30000";

/// A folder with `bot`, which is our heuristic with two weights from the environment.
fn folder() -> Folder {
    let folder = Folder::new();
    let weights = "printf 'blockout-weights 1\\n[3x3]\\nholes = %s\\nlanding_height = %s\\nslopes = -0.5\\nwells = -1\\n' \"${holes:--3}\" \"${1:--1}\"";
    folder.write("bot", format!("file=$(mktemp -p .)\n{weights} > $file\nexec '{BLOCKOUT}' --depth 0 --eval heuristic --weights $file\n"));
    folder
}

#[test]
fn any_bots_parameters_are_tuned() {
    let folder = folder();
    let parameters = "--param holes=-0.2:..0 --param height=-2:-5..-1:whole";
    let text = folder
        .run(&format!(
            "tune 3x3x6-basic --bot 'sh bot {{height}}' {parameters} --generations 6 {PATIENT}"
        ))
        .ok();
    has(&text, &["The critic's opinion", "new is better"]);
    let values: Vec<f64> = folder
        .read("params.txt")
        .lines()
        .map(|it| it.split_once(" = ").unwrap().1.parse().unwrap())
        .collect();
    assert!(values[0] < -0.4 && values[1].fract() == 0.0, "{values:?}");
    assert_eq!(
        text.lines().last().unwrap(),
        format!("holes={} height={1} sh bot {1}", values[0], values[1])
    );
}

#[test]
fn a_bot_that_ignores_its_parameters_or_crashes_is_not_tuned() {
    let folder = folder();
    let tune = |bot: &str| {
        folder.run(&format!("tune 3x3x6-basic --bot '{bot}' --param typo=1 --time 24h {PATIENT}"))
    };
    tune("sh bot").fails(2, &["do not depend on typo"]);
    tune("echo boom >&2; exit 1").fails(2, &["the bot fails", "boom", "that turn again"]);
    for (parameter, message) in [
        ("a=5:0..3", "outside its range"),
        ("a-b=1", "environment variable"),
        ("a=1.5:whole", "not whole"),
        ("a=x", "expected a number"),
    ] {
        folder.run(&format!("tune --bot cat --param {parameter}")).fails(2, &[message]);
    }
}

#[test]
fn the_critic_tells_two_bots_apart() {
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
fn each_version_plays_once_and_a_changed_one_is_refused() {
    let folder = folder();
    folder.run("score").fails(2, &["no scores yet"]);
    folder
        .run(&format!(
            "score careless --bot 'holes=0 sh bot' --case 3x3x6-basic --games 30 {PATIENT}"
        ))
        .ok();
    folder.run("score ours --games 30").ok();
    folder.write("counted", "echo >> starts; exec sh bot");
    let again = format!("score tidy --bot 'sh counted' --games 30 {PATIENT}");
    folder.run(&again).ok();
    let starts = folder.read("starts").len();
    folder.run(&again).ok();
    // Only the two short games that show whether it has changed.
    assert_eq!([starts, folder.read("starts").len()], [32, 34]);
    let json = folder.run("score --json").json();
    assert_eq!(
        [0, 1, 2].map(|rank| json["standings"][rank]["name"].clone()),
        ["ours", "tidy", "careless"]
    );
    assert!(number(&json["standings"][1]["ratio_to_first"]["low"]) > 1.0);
    has(&folder.read("scores.db.svg"), &["tidy"]);
    // The command names `counted`, but not `bot`.
    folder.write("bot", folder.read("bot").replace("--3", "-1"));
    folder.run(&again.replace("30 ", "40 ")).fails(2, &["has changed"]);
    folder.run("score ours --depth 1").fails(2, &["has changed"]);
    folder.run("score other --case 1").fails(2, &["other cases"]);
    folder.write("text", "hello").run("score --file text").fails(2, &["text", "no file of scores"]);
    assert_eq!(folder.read("text"), "hello");
}

#[test]
fn a_kill_loses_no_score() {
    let folder = folder();
    folder.write("counted", "echo >> starts; exec sh bot");
    let run = Running(folder.spawn(&format!(
        "score v --bot 'sh counted' --case 3x3x6-basic --games 99999 --threads 1 {PATIENT}"
    )));
    wait_until(|| std::fs::read(folder.path("starts")).is_ok_and(|starts| starts.len() > 8));
    drop(run);
    let games = number(&folder.run("score --json").json()["standings"][0]["games"]);
    // Two starts were the samples, and one game was under way.
    assert!(games >= folder.read("starts").len() as f64 - 3.0, "{games}");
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
