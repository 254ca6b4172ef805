//! Every command plays what the bundler would upload from its folder.

use crate::support::*;
use serde_json::Value;

const WEAK: &str = "blockout-weights 1\n[3x3]\nlanding_height = -1\n";
const GAME: &str = "1-3x3x8-flat-seed0.json";

/// What the commands that play make of some weights.
#[derive(Debug, PartialEq)]
struct Played {
    /// One for each command. It depends on the weights.
    figures: Vec<Value>,
    /// How often each command named the folder's file.
    notes: Vec<usize>,
}

/// `scores` is the name for a new file of scores.
fn play_every_command(folder: &Folder, scores: &str, flags: &str) -> Played {
    let score = format!("score v --eval heuristic --case 6 --games 4 --turns 50 --file {scores}");
    let risk = "risk 3x3x5-basic --eval heuristic --replicas 1 --walkers 2";
    let mut played = Played { figures: Vec::new(), notes: Vec::new() };
    for (command, pointer) in [
        ("arena 6 --eval heuristic", "/cases/0/blocks"),
        (risk, "/cases/0/loss_chance/value"),
        (&score, "/standings/0/losses"),
        (&format!("replay {GAME} --turn 9 --explain"), "/moves/0/features"),
    ] {
        let ran = folder.run(&format!("{command} --json {flags}"));
        played.notes.push(ran.stderr.matches("weights/heuristic.txt").count());
        played.figures.push(ran.json().pointer(pointer).unwrap().clone());
    }
    let turns = folder.run(&format!("replay {GAME} --turn 30 --input --history")).ok();
    let answers = folder.feed(&format!("play --depth 0 --eval heuristic {flags}"), turns).ok();
    played.figures.push(answers.into());
    played
}

#[test]
fn every_command_plays_the_folders_weights_and_says_so_once() {
    let folder = Folder::new();
    folder.write("weak", WEAK).run("arena 6 --save . --turns 30").ok();
    let shipped = play_every_command(&folder, "a", "");
    let named = play_every_command(&folder, "b", "--weights weak");
    for (with_shipped, with_named) in shipped.figures.iter().zip(&named.figures) {
        assert_ne!(with_shipped, with_named);
    }
    folder.write("weights/heuristic.txt", untidy(WEAK));
    assert_eq!(play_every_command(&folder, "c", ""), Played { notes: vec![1; 4], ..named });
    assert_eq!(play_every_command(&folder, "d", "--weights shipped"), shipped);
}

#[test]
fn someone_elses_weights_folder_is_left_alone_and_a_typo_in_ours_is_named() {
    let folder = Folder::new();
    folder.write("weights/heuristic.txt", "# for my blockout bot\n0.5 -1 3\n");
    folder.write("weights/network.txt", [0xff, 0, 0x80]);
    for command in ["arena 1", "positions 3x3x6-basic --count 1", "grade 1 --time 0.01s"] {
        let ran = folder.run(command);
        assert_eq!(ran.stderr, "", "{command}");
        ran.ok();
    }
    folder.write("weights/heuristic.txt", "blockout-weights 3\n[3x3]\nhoels = 1");
    folder.run("arena 1").fails(2, &["weights/heuristic.txt: line 3", "did you mean `holes`"]);
}

#[test]
fn no_grade_depends_on_the_weights_under_test() {
    let folder = Folder::new();
    folder.write("game", project_file("replays/4x4x6-extended-loss.json"));
    let commands = ["positions 4x4x6-extended --count 20", "replay game --review --json"];
    let grades = || commands.map(|command| folder.run(command).ok());
    let usual = grades();
    folder.write("weights/heuristic.txt", WEAK);
    assert_eq!(grades(), usual);
}

#[test]
fn with_no_network_there_is_no_grade_and_the_printed_command_compares() {
    let folder = Folder::new();
    let refusal = folder.run("grade 7x7x4-extended --eval heuristic --against '--depth 1'");
    let count = format!("{} --time 0.1s", next_step(&refusal.stderr));
    assert_eq!(refusal.fails(2, &["no network covers 7x7x4-extended"]), "");
    let report = folder.run(count.strip_prefix("blockout ").unwrap()).ok();
    has(&report, &["7x7x4-extended", "B: blockout --depth 1 --eval heuristic"]);
}

#[test]
fn a_long_game_is_played_on_to_its_real_end() {
    let folder = Folder::new();
    let played = folder.first_case("arena 3x3x6-basic@1 --eval heuristic --turns 0 --save .");
    let lost_at = number(&played["blocks"]) + 1.0;
    assert!(lost_at > 250.0, "{lost_at}");
    for turn in [190, 250] {
        let start = format!("--from 1-3x3x6-basic-seed1.json --turn {turn}");
        let again = folder.json(&format!("arena {start} --eval heuristic"));
        assert_eq!(number(&again["real"]["cases"][0]["first_losses"][0]["turn"]), lost_at);
    }
}

#[test]
fn a_slip_in_a_file_of_ours_is_an_error_and_no_silent_fall_back() {
    for (file, text) in [
        ("heuristic.txt", "blockout weights 3\n[3x3]\nholes = -1"),
        ("heuristic.txt", "blokout_weights 3"),
        ("heuristic.txt", ""),
        ("heuristic.txt", "[3x3]\nholes = -1"),
        ("network.txt", "network 2\nmodel 3x3 32\nend"),
        ("Heuristic.txt.txt", WEAK),
    ] {
        let path = format!("weights/{file}");
        Folder::new().write(&path, text).run("arena 1").fails(2, &[&path]);
    }
}

#[test]
fn as_uploaded_it_looks_further_ahead_in_danger_and_repeats_its_games() {
    for eval in ["network", "heuristic"] {
        let play = |case: &str| {
            Folder::new()
                .first_case(&format!("arena {case} --turns 80 --as-uploaded --eval {eval}"))
        };
        let safe = play("5x5x12-basic@1");
        let dangerous = play("3x3x6-flat@1");
        let depth = |case: &serde_json::Value| number(&case["depth_reached"]["mean"]);
        assert!(depth(&dangerous) > depth(&safe) + 0.3, "{dangerous}\n{safe}");
        assert_eq!(play("3x3x6-flat@1")["depth_reached"], dangerous["depth_reached"]);
    }
    let duel = Folder::new().run("arena 1 --turns 5 --as-uploaded --against '--eval heuristic'");
    has(&duel.ok(), &["B: blockout --as-uploaded --eval heuristic"]);
    Folder::new().run("arena --as-uploaded --depth 1").fails(2, &["cannot be used with"]);
}
