//! How `risk` picks its method, and the finish line. `benches/compare.rs` holds it to long counts.
#![cfg(unix)]

use crate::bots::{folder_with_bot, READ_TURN};
use crate::support::*;
use serde_json::Value;

/// Compares two bots for ever longer, until there is a verdict.
fn compare(folder: &Folder, arguments: &str) -> Value {
    let run = |seconds| folder.json(&format!("risk {arguments} {PATIENT} --time {seconds}s"));
    with_enough_time(0.5, run, |json| json["overall"]["finding"] != "not shown")
}

#[test]
fn every_method_finds_the_version_that_lasts_longer() {
    let folder = folder_with_bot();
    for method in ["count", "lower-rim", "splitting", "grades"] {
        let bots = "--bot 'sh bot' --against 'holes=0 sh bot'";
        let json = compare(&folder, &format!("3x3x8-flat {bots} --method {method}"));
        assert_eq!(json["overall"]["finding"], "better", "{json}");
        assert!(number(&json["overall"]["ratio"]["low"]) > 1.0, "{json}");
    }
}

#[test]
fn frequent_losses_are_counted_and_rare_ones_estimated() {
    let folder = Folder::new();
    let methods = |seconds| {
        let risk = format!("risk 3x3x6-extended 3x3x6-flat --eval heuristic --time {seconds}s");
        column(&folder.json(&risk)["cases"], "method")
    };
    let wanted = ["count", "splitting"];
    assert_eq!(with_enough_time(1.0, methods, |methods| *methods == wanted), wanted);
}

#[test]
fn an_indirect_method_gives_no_chance_to_lose() {
    let case = Folder::new()
        .first_case("risk 6x6x9-basic --eval heuristic --method lower-rim --time 0.3s");
    assert_eq!(case["method"], "lower-rim");
    assert!(case["loss_chance"]["value"].is_null() && case["blocks_per_loss"]["value"].is_null());
}

#[test]
fn a_bot_that_keeps_state_or_counts_its_turns_is_counted_and_never_split() {
    let cycling = format!("while {READ_TURN}; do echo 0 $((turn % 3)) 0");
    let counting = format!("while [ $turn -lt 200 ] && {READ_TURN}; do echo 0 0 0");
    for (answer_loop, reason) in [(cycling, "keeps state"), (counting, "counts its turns")] {
        let folder = Folder::new();
        folder.write("bot", format!("turn=0; {answer_loop}; turn=$((turn + 1)); done"));
        let risk = format!("risk '0;3 9 1;1 1 1 #' --bot 'sh bot' {PATIENT}");
        let refused = folder.run(&format!("{risk} --method splitting"));
        let free = next_step(&refused.stderr).to_owned();
        assert_eq!(refused.fails(2, &[reason]), "");
        let json = folder.shell(&format!("{free} --time 0.3s --json")).json();
        assert_eq!(json["cases"][0]["method"], "count");
    }
}

#[test]
fn a_case_that_never_loses_does_not_dilute_one_that_does() {
    let folder = folder_with_bot();
    let bots = format!("--bot 'sh bot' --against 'holes=0 sh bot' {PATIENT}");
    let risk = format!("risk 3x3x6-basic {ONE_CELL} {bots} --method count");
    let run = |seconds| folder.json(&format!("{risk} --time {seconds}s"));
    // The safe case keeps some weight until enough of it has been seen.
    let is_undiluted = |json: &serde_json::Value| {
        let ratios = [&json["overall"], &json["comparison"][0]];
        let [overall, risky] = ratios.map(|part| part["ratio"]["value"].as_f64().unwrap_or(0.0));
        let is_seen_to_be_safe = number(&json["cases"][1]["blocks_per_loss"]["low"]) > 500.0;
        is_seen_to_be_safe && risky > 4.0 && overall > 0.8 * risky
    };
    let json = with_enough_time(0.5, run, is_undiluted);
    assert!(is_undiluted(&json), "{json}");
}

#[test]
fn counted_losses_are_saved_too() {
    let folder = Folder::new();
    let save =
        |seconds| folder.run(&format!("risk 3x3x6-extended --time {seconds}s --save lost")).stderr;
    has(&with_enough_time(0.2, save, |note| says(note, "Saved 10")), &["Saved 10 lost games"]);
    has(&folder.run("replay lost/1-3x3x6-extended-lost1.json --verify").ok(), &["The pit is full"]);
}

#[test]
fn winning_all_official_cases_is_the_finish_line_and_leads_to_a_submissions_chance() {
    let folder = Folder::new();
    let report = folder.run("arena --eval heuristic").ok();
    has(&report, &["Won 15 of 15", "all that the puzzle asks", "may meet other blocks"]);
    assert_eq!(next_step(&report), "blockout risk --eval heuristic");
    assert!(!says(&folder.run("arena 1 2 --eval heuristic").ok(), "all that the puzzle asks"));

    folder
        .write("weak", "blockout-weights 1\n[3x3]\nlanding_height = -1\nholes = -1\nslopes = -0.3");
    let run = |seconds| {
        folder.run(&format!("risk --eval heuristic --weights weak --time {seconds}s")).ok()
    };
    let report = with_enough_time(0.5, run, |report| says(report, "costs the most"));
    assert!(report.starts_with("A submission passes with a chance of about"), "{report}");
}

#[test]
fn score_shows_its_best_two_and_prints_the_commands_that_settle_them() {
    let folder = folder_with_bot();
    folder.write("close", "holes = -3.3").write("poor", "holes = 0");
    let score = |flags: &str| folder.run(&format!("score {flags} --bot 'sh bot' {PATIENT}")).ok();
    score("poor --case 3x3x6-basic --games 12 --params poor");
    score("usual --games 12");
    let report = score("close --games 12 --params close");
    assert!(
        says(&report, "usual against close") || says(&report, "close against usual"),
        "{report}"
    );
    has(&report, &["is not shown"]);
    has(next_step(&report), &["--bot 'sh bot' --params close", " usual", " && "]);
    folder.shell(&next_step(&report).replace("--games", "--time 0.2s --games")).ok();
}

#[test]
fn score_stores_no_flags_that_may_be_private() {
    let folder = folder_with_bot();
    let score =
        format!("score v1 --case 3x3x6-basic --games 2 --bot 'KEY=hunter2 sh bot' {PATIENT}");
    folder.run(&score).ok();
    assert!(!folder.read("scores.db").contains("hunter2"));
}

#[test]
fn a_case_that_goes_the_other_way_is_named_in_the_answer() {
    let folder = Folder::new();
    let [good, poor] = ["landing_height = -1\nholes = -3\nslopes = -1", "landing_height = -1"];
    folder.write("a", format!("blockout-weights 1\n[3x3]\n{poor}\n[10x1]\n{good}"));
    folder.write("b", format!("blockout-weights 1\n[3x3]\n{good}\n[10x1]\n{poor}"));
    let players = "--eval heuristic --weights a --against '--weights b'";
    let report = folder.run(&format!("arena 3x3x8-flat 10x1x8-classic --games 60 {players}")).ok();
    has(&report, &["But A is "]);
}

#[test]
fn a_bot_that_builds_towers_to_avoid_holes_is_not_graded_above_one_that_outlasts_it() {
    let folder = Folder::new();
    let shared = "blockout-weights 1\n[4x4]\nlanding_height = -1\nslopes = -0.4";
    folder.write("towers", format!("{shared}\nholes = -5\nhole_layers = -4"));
    folder.write("plain", format!("{shared}\nholes = -0.5"));
    let players = "--eval heuristic --weights towers --against '--weights plain'";
    let json = compare(&folder, &format!("4x4x10-basic {players} --method grades"));
    assert_eq!(json["overall"]["finding"], "worse", "{json}");
}
