//! `score`.
#![cfg(unix)]

use crate::bots::{folder_with_bot, READ_TURN, STAY_SILENT};
use crate::support::*;
use serde_json::Value;

const CASE: &str = "--case 3x3x6-basic --turns 100";

fn standings(folder: &Folder, key: &str) -> Vec<Value> {
    column(&folder.json("score")["standings"], key)
}

#[test]
fn each_version_plays_once_and_can_be_renamed_or_removed() {
    let folder = folder_with_bot();
    folder.run("score").fails(2, &["no scores yet"]);
    folder.run(&format!("score careless --bot 'holes=0 sh bot' {CASE} --games 30 {PATIENT}")).ok();
    folder.run("score ours --games 60").ok();
    // Its log is named in its command, and changes all the time.
    let tidy = format!("score tidy --bot 'echo >> starts; sh bot' --games 30 {PATIENT}");
    folder.run(&tidy).ok();
    let starts = folder.read("starts").len();
    folder.run(&tidy).ok();
    assert!(starts <= 32, "{starts} starts");
    assert!(folder.read("starts").len() <= starts + 2, "only two games are repeated");
    assert_eq!(standings(&folder, "name"), ["ours", "tidy", "careless"]);
    assert!(number(&standings(&folder, "ratio_to_first")[1]["low"]) > 1.0);
    folder.run("score ours --depth 1").fails(2, &["have changed"]);
    folder.run("score other --case 1").fails(2, &["other cases"]);
    folder.run("score --rename tidy ours").fails(2, &["already"]);
    folder.run("score --rename tidy neat\u{ffff}").fails(2, &["printable"]);
    folder.run("score --rename tidy neat").ok();
    folder.run("score --remove careless").ok();
    assert_eq!(standings(&folder, "name"), ["ours", "neat"]);
    assert_eq!(standings(&folder, "games"), [60, 30]);
    has(&folder.read("scores.db.svg"), &["neat"]);
}

/// A bot for a pit of one cell. It answers wrongly at the turn that the script `b/last` prints.
fn mortal(last_turn: &str) -> Folder {
    let folder = Folder::new();
    let answer = "turn=$((turn + 1)); [ $turn = $last ] && echo 0 9 9 || echo 0 0 0";
    folder.write("b/bot", format!("last=$(. ./last); while {READ_TURN}; do {answer}; done"));
    folder.write("b/last", last_turn);
    folder
}

const MORTAL: &str =
    "--bot 'cd b && sh bot' --case '0;1 3 1;1 1 1 #' --turns 99 --timeout-ms 30000";

#[test]
fn a_change_late_in_a_game_and_in_no_named_file_is_noticed() {
    let folder = mortal("echo 200");
    folder.run(&format!("score v {MORTAL} --games 4")).ok();
    folder.write("b/last", "echo 95");
    folder.run(&format!("score v {MORTAL} --games 8")).fails(2, &["has changed"]);
    assert_eq!(standings(&folder, "games"), [4]);
}

#[test]
fn an_edit_during_a_run_mixes_nothing() {
    let folder = mortal("echo >> starts; [ $(wc -l < starts) -gt 10 ] && echo 95 || echo 200");
    folder.run(&format!("score v {MORTAL} --games 20")).fails(2, &["changed while"]);
    assert_eq!(standings(&folder, "losses"), [0]);
}

#[test]
fn a_random_bot_is_usable_and_known_by_its_files() {
    let folder = folder_with_bot();
    let weights = "holes=-0.$(wc -l < starts) exec sh bot -$(($(wc -l < starts) % 7))";
    folder.write("random", format!("echo >> starts; {weights}"));
    let score = format!("score v --bot 'sh random' {CASE} {PATIENT} --threads 1 --games");
    for games in [4, 8] {
        folder.run(&format!("{score} {games}")).ok();
    }
    folder.write("random", folder.read("random").replace("-0.", "-9."));
    folder.run(&format!("{score} 9")).fails(2, &["has changed"]);
    assert_eq!(standings(&folder, "games"), [8]);
}

#[test]
fn faults_are_shown_a_timeout_gets_another_try_and_a_dead_bot_is_not_stored() {
    let folder = mortal("echo 50");
    let dead = folder.run(&format!("score dead --bot 'echo boom >&2; exit 3' {PATIENT}"));
    dead.fails(2, &["not stored", "boom"]);
    assert!(!folder.has("scores.db"));

    let report = folder.run(&format!("score v {MORTAL} --games 3")).ok();
    has(&report, &["v lost 3 games by its own fault: x coordinate"]);

    let hang_once = format!("echo >> starts; [ $(wc -l < starts) = 3 ] && {STAY_SILENT}");
    folder.write("b/last", format!("{hang_once}; echo 200"));
    let impatient = MORTAL.replace("30000", "2000");
    folder.run(&format!("score late {impatient} --games 3 --threads 1")).ok();
    assert_eq!(standings(&folder, "losses"), [0, 3]);
}

#[test]
fn the_standings_can_be_read_at_any_time_and_a_kill_loses_no_game() {
    let folder = folder_with_bot();
    let bot = format!("--bot 'echo >> starts; sh bot' {PATIENT}");
    let run = Running(folder.spawn(&format!("score v {bot} {CASE} --games 99999 --threads 1")));
    wait_until(|| folder.read_if_there("starts").is_some_and(|starts| starts.len() > 8));
    assert!(number(&standings(&folder, "games")[0]) >= 7.0);
    folder.run("score w").fails(2, &["another run"]);
    drop(run);
    // One game was under way, and a batch may have been checked.
    assert!(number(&standings(&folder, "games")[0]) >= folder.read("starts").len() as f64 - 3.0);
}

#[test]
fn reading_changes_no_byte_and_a_damaged_file_is_named() {
    let folder = Folder::new();
    for version in 1..=2 {
        let path = project_path(&format!("tests/samples/scores-{version}.db"));
        let bytes = std::fs::read(path).unwrap();
        folder.write("s.db", &bytes);
        folder.shell("chmod 400 s.db; blockout score --file s.db && chmod 600 s.db").ok();
        assert_eq!(std::fs::read(folder.path("s.db")).unwrap(), bytes);
        let middle_cut = [&bytes[..150], &bytes[190..]].concat();
        for damaged in [middle_cut, [&bytes[..], b"junk"].concat()] {
            folder.write("s.db", damaged).run("score --file s.db").fails(2, &["s.db", "damaged"]);
        }
    }
    folder.write("text", "hello");
    folder.run("score v --file text").fails(2, &["text", "no file of scores"]);
    assert_eq!(folder.read("text"), "hello");
    folder.run("score v --file -").fails(2, &["a file of their own"]);
    folder.run(&format!("score v {CASE} --games 1 --file new/s.db")).ok();
}

#[test]
fn a_damaged_old_database_is_named_or_read_right() {
    let folder = Folder::new();
    let bytes = std::fs::read(project_path("tests/samples/scores-1.db")).unwrap();
    let whole = folder.write("scores.db", &bytes).run("score").ok();
    let mut refusals = 0;
    for start in (0..bytes.len()).step_by(4096) {
        let mut damaged = bytes.clone();
        // The first four bytes say that it is a database at all.
        damaged[start.max(4)..bytes.len().min(start + 4096)].fill(0);
        if damaged == bytes {
            continue;
        }
        let ran = folder.write("scores.db", damaged).run("score");
        if ran.stdout != whole {
            ran.fails(2, &["scores.db: this file of scores is damaged"]);
            refusals += 1;
        }
    }
    assert!(refusals > 2);
}

#[test]
fn a_full_disk_loses_no_whole_game() {
    let folder = Folder::new();
    let score = "blockout score v --case 3x3x6-extended --games 200 --eval heuristic";
    folder.shell(&format!("ulimit -f 8; {score}")).fails(2, &["cannot write scores.db"]);
    let whole_games = folder.read("scores.db").matches("}}}\n").count();
    assert!(whole_games > 20 && !folder.read("scores.db").ends_with('\n'));
    assert_eq!(standings(&folder, "games"), [whole_games]);
    folder.shell(score).ok();
    assert_eq!(standings(&folder, "games"), [200]);
}

#[test]
fn other_parameters_make_another_version_even_if_its_games_are_the_same() {
    let folder = folder_with_bot();
    let score = format!("score v --bot 'sh bot' --params p {CASE} --games 2 {PATIENT}");
    folder.write("p", "holes = -3.37").run(&score).ok();
    folder.write("p", "holes = -3.3700001").run(&score).fails(2, &["parameters or flags"]);
    // Neither a comment nor the spelling of a path makes one.
    folder.write("p", "holes = -3.370").write("bot", folder.read("bot") + "\n# A comment.\n");
    folder.run(&score.replace("sh bot", "sh ./bot")).ok();
}
