//! `arena` with our own bot.

use crate::fixed_games;
use crate::support::*;
use serde_json::Value;

/// Each case's results without the times, which never repeat.
fn results(arguments: &str) -> [Vec<Value>; 5] {
    let json = Folder::new().json(&format!("arena {arguments}"));
    ["games", "wins", "losses", "blocks", "layers"].map(|key| column(&json["cases"], key))
}

fn first_case(arguments: &str) -> Value {
    Folder::new().first_case(&format!("arena {arguments}"))
}

#[test]
fn wins_every_official_case_with_either_evaluation() {
    for flags in ["", "--eval heuristic", "--depth 1"] {
        let report = Folder::new().run(&format!("arena {flags}")).ok();
        has(&report, &["15 6x6x6-extended", "Won 15 of 15 games."]);
    }
}

#[test]
fn the_real_binary_plays_the_same_games_over_pipes() {
    let cases = "2 8 3x3x8-extended '5;4 6 2;2 2 1 ###.;3 2 2 #.####......' --turns 60";
    let built_in = results(&format!("{cases} --depth 1"));
    assert_eq!(built_in, results(&format!("{cases} {PATIENT} --bot '{BLOCKOUT} --depth 1'")));
    assert_eq!(built_in, results(&format!("{cases} --depth 1 --portable")));
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    for budget in ["--games 70", "--blocks 45000 --eval heuristic"] {
        let play = |flags| results(&format!("3x3x6-extended --turns 0 {budget} {flags}"));
        let on_one_thread = play("--threads 1");
        assert_eq!(on_one_thread, play("--threads 5"));
        assert_ne!(on_one_thread, play("--seed 1"));
    }
}

#[test]
fn the_first_game_has_its_cases_own_seed() {
    assert_eq!(results("9 --seed 5"), results("' 10X1X20-Tetris@1 '"));
    assert_eq!(results("1"), results("'0; 3 8 3 ;1 1 1 #; 2 1 1 ##;3 1 1 ###;\r\n'"));
}

#[test]
fn a_game_cut_short_is_censored_and_gives_a_bound() {
    let case = first_case("1 --turns 0 --blocks 3689");
    let counts = ["games", "wins", "losses", "censored", "blocks"].map(|key| case[key].clone());
    assert_eq!(counts, [1, 0, 0, 1, 3689]);
    assert!(case["blocks_per_loss"]["value"].is_null());
    assert_eq!(number(&case["blocks_per_loss"]["low"]).round(), 1000.0);

    let play = |seconds| Folder::new().run(&format!("arena 1 --turns 0 --time {seconds}s")).ok();
    let report = with_enough_time(0.05, play, |report| says(report, "> "));
    has(&report, &["cut short", "> "]);
}

#[test]
fn cancelling_luck_narrows_the_interval_and_leaves_the_games_alone() {
    let games = "3x3x8-extended --turns 0 --games 40";
    let plain = first_case(games);
    let precise = first_case(&format!("{games} --cancel-luck"));
    assert_eq!(plain["blocks"], precise["blocks"]);
    let ends = |case: &Value| ["low", "high"].map(|end| number(&case["blocks_per_loss"][end]));
    let [low, high] = ends(&plain);
    let [precise_low, precise_high] = ends(&precise);
    assert!(3.0 * (precise_high - precise_low) < high - low, "{precise} against {plain}");
    assert!(precise_low < high && low < precise_high, "{precise} against {plain}");
    Folder::new().run("arena 7x7x5-flat --cancel-luck").fails(2, &["does not cover 7x7x5-flat"]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for command in ["arena 1", "arena 1 --json", &format!("tune {TINY} {ONE_GENERATION}")] {
        let folder = Folder::new();
        let mut run = folder.spawn(command);
        drop(run.stdout.take());
        let ran = Ran::from(run);
        assert!(ran.code == Some(0) && !ran.stderr.contains("error"), "{ran:?}");
    }
}

#[test]
fn bad_cases_are_refused() {
    for (case, message) in [
        ("16", "1 to 15"),
        ("4x4x6-round", "unknown block set"),
        ("9x9x6-flat", "1 to 64 cells"),
        ("4x4-flat", "expected"),
        ("'0;3 8 3'", "at least one block"),
        ("'0;3 8 3;2 1 1 #'", "its size needs 2"),
        ("'4294967296;3 8 3;1 1 1 #'", "32-bit"),
        ("1x1x9-basic", "no rotation"),
    ] {
        Folder::new().run(&format!("arena {case}")).fails(2, &[message]);
    }
}

/// After a change that is meant to alter play, measure it, and then put the new checksums here.
#[test]
fn the_fixed_games_have_not_changed() {
    let checksums = fixed_games::PLAYERS.map(|(evaluator, depth)| {
        format!("{:016x}", fixed_games::checksum(BLOCKOUT, evaluator, depth))
    });
    assert_eq!(
        checksums,
        ["9d2eeb5ca5338bf9", "d310aa6ed7f357c8", "b09ae408e3edc099", "64ef73cfb7f2e921"]
    );
}

#[test]
fn games_cut_short_do_not_bias_the_win_rate() {
    let win_rate = |budget| {
        let games = format!("3x3x6-basic --eval heuristic --turns 3000 {budget}");
        first_case(&games)["win_rate"].take()
    };
    let truth = number(&win_rate("--games 200")["value"]);
    assert!(truth > 0.05, "{truth}");
    for budget in ["--blocks 100000", "--blocks 250000"] {
        let cut_short = win_rate(budget);
        assert!(holds(&cut_short, truth), "{cut_short} against {truth}");
    }
}

#[test]
fn the_depth_reached_is_reported() {
    let case = first_case("3x3x8-flat --turns 20 --depth 2 --eval heuristic");
    assert_eq!(case["depth_reached"]["max"], 2);
}

#[test]
fn flags_that_cannot_act_are_refused() {
    let folder = Folder::new();
    folder.write("n", sample("network-1.txt"));
    for (command, message) in [
        ("arena --eval heuristic --network n", "drop one of them"),
        ("arena --bot cat --depth 1", "cannot be used with '--depth <N>'"),
        ("arena --sprt 10", "--against"),
        ("arena --save -", "name a folder"),
        ("replay n --review --depth 1", "for --explain alone"),
    ] {
        folder.run(command).fails(2, &[message]);
    }
}

#[test]
fn our_own_bot_loses_by_its_clock_too() {
    let case = first_case("3x3x6-extended --eval heuristic --time-ms 3000 --turns 9");
    assert_eq!(case["causes"]["timeout"], 1);
}

#[test]
fn one_game_gives_no_rate() {
    assert!(!Folder::new().run("arena 1").ok().contains("95%"));
}

/// The shipped weights reward a clear only on the move that makes it. A search that
/// counts the last move alone puts every clear off, and fills the pit.
#[test]
fn looking_ahead_does_not_put_off_clears() {
    let layers = number(&first_case("5x5x12-flat --eval heuristic --depth 2")["layers"]);
    assert!(layers >= 20.0, "{layers} of about 24 layers were cleared");
}
