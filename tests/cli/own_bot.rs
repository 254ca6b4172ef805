//! The tools for a user's own bot: `grade`, `positions`, `arena --from` and the review's `--bot`.
#![cfg(unix)]

use crate::bots::folder_with_bot;
use crate::support::*;
use serde_json::Value;

/// A bot that ignores holes.
const CARELESS: &str = "'holes=0 sh bot'";

#[test]
fn grades_tell_two_bots_apart() {
    let folder = folder_with_bot().with_small_network();
    let grade = format!("grade 3x3x4-basic --bot 'sh bot' --against {CARELESS} {PATIENT}");
    let verdict_after = |seconds| {
        let mut json = folder.json(&format!("{grade} --time {seconds}s"));
        json["players"][1]["overall"]["verdict"].take()
    };
    assert_eq!(with_enough_time(0.5, verdict_after, |verdict| verdict != "unclear"), "better");
}

#[test]
fn positions_hold_a_turn_and_every_move_with_our_bots_best_first() {
    let folder = Folder::new();
    let lines = folder.run("positions 3x3x6-extended --count 40").ok();
    assert_eq!(lines.lines().count(), 40);
    for line in lines.lines() {
        let position: Value = serde_json::from_str(line).unwrap();
        let risks: Vec<f64> = column(&position["moves"], "risk").iter().map(number).collect();
        assert!(risks.is_sorted(), "{position}");
        let turn = string(&position["input"]);
        let explained = folder.feed("replay - --turn 1 --explain --json", turn).json();
        assert_eq!(explained["legal"], risks.len(), "{position}");
        assert_eq!(explained["fitting"], risks.iter().filter(|&&risk| risk < 1.0).count());
    }
    folder.run("positions 7x7x5-flat").fails(2, &["no network covers"]);
}

#[test]
fn a_position_is_played_again_with_the_real_blocks_and_then_with_fresh_ones() {
    let folder = folder_with_bot();
    folder.run(&format!("arena 3x3x8-flat@1 --bot {CARELESS} --save . {PATIENT}")).ok();
    folder.write("lost.json", folder.read("1-3x3x8-flat-seed1.json"));
    let lost_at = number(&folder.read_json("lost.json")["blocks"]) + 1.0;

    let same = folder.json(&format!("arena --from lost.json --turn 5 --bot {CARELESS} {PATIENT}"));
    assert_eq!(number(&same["real"]["cases"][0]["first_losses"][0]["turn"]), lost_at);

    let ours = folder.json("arena --from lost.json --turn 5 --games 20 --save again");
    assert_eq!(ours["real"]["cases"][0]["blocks"], 196);
    assert_eq!(ours["fresh"]["cases"][0]["blocks"], 20 * 196);
    has(&folder.run("replay again/1-3x3x8-flat-seed1-from5.json --verify").ok(), &["196 blocks"]);
    folder.run("arena --from lost.json --turn 999").fails(2, &["lost.json", "the turns are 1 to"]);
}

#[test]
fn the_review_names_the_cause_and_asks_a_new_version() {
    let folder = folder_with_bot();
    folder.run(&format!("arena 3x3x8-flat --games 8 --bot {CARELESS} --save g {PATIENT}")).ok();
    let review = "blockout replay g/*.json --review --json";
    let cause = &folder.shell(review).json()["totals"]["causes"][0];
    assert_eq!(cause["feature"], "holes", "{cause}");
    let share_cured = |bot: &str| {
        let json = folder.shell(&format!("{review} --bot {bot} {PATIENT}")).json();
        let faults = array(&json["faults"]);
        faults.iter().filter(|fault| fault["cured"] == true).count() as f64 / faults.len() as f64
    };
    assert_eq!(share_cured(CARELESS), 0.0);
    assert!(share_cured("'sh bot'") > 0.4);
}
