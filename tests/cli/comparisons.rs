//! `arena --against`.

use crate::support::*;

const GAMES: &str = "arena 3x3x6-extended --turns 0 --eval heuristic";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("weak", "blockout-weights 1\n[3x3]\nlanding_height = -1\nholes = -1");
    folder.write("worst", "blockout-weights 1\n[3x3]\nlanding_height = 1");
    folder
}

#[test]
fn against_itself_the_ratio_is_exactly_1() {
    let json = folder().json(&format!("{GAMES} --games 60 --against ''"));
    let same = &json["comparison"][0];
    assert_eq!(["value", "low", "high"].map(|key| number(&same["ratio"][key])), [1.0; 3]);
    assert_eq!([&same["verdict"], &same["finding"]], ["unclear", "level"]);
}

#[test]
fn a_few_calm_turns_alike_do_not_make_players_level() {
    let report = folder().run("arena 4x4x6-extended --turns 2 --against ''").ok();
    has(&report, &["is not shown", "A and B made the same moves in every game."]);
}

#[test]
fn no_time_to_settle_it_is_promised_where_nobody_lost() {
    let risk = "risk 5x5x12-flat --method count --against '--eval heuristic' --time 1s";
    let report = folder().run(risk).ok();
    has(&report, &["Too few games were lost to say how long it needs"]);
    has(next_step(&report), &["--time"]);
}

#[test]
fn a_network_that_is_asked_for_in_vain_is_named() {
    let notes = |flags| folder().run(&format!("arena 7x7x5-extended 8 --turns 2 {flags}")).stderr;
    for flags in ["--eval network", "--against '--network shipped'"] {
        has(&notes(flags), &["does not cover 7x7x5-extended, so the heuristic plays there"]);
    }
    assert_eq!(notes(""), "");
}

#[cfg(unix)]
#[test]
fn a_players_files_are_read_once_so_they_may_be_pipes() {
    let folder = folder();
    folder.write("n", project_file("weights/network.txt"));
    for (file, flag) in [("weak", "--weights"), ("n", "--network")] {
        let arena = format!("blockout arena 1 --turns 2 --eval network {flag} /dev/stdin");
        has(&folder.shell(&format!("cat {file} | {arena}")).ok(), &["3x3x8-simple"]);
    }
}

#[test]
fn a_comparison_gives_a_verdict() {
    let compare = |against| folder().run(&format!("{GAMES} --games 60 {against}"));
    let report = compare("--against '--weights weak'").ok();
    has(&report, &["B: blockout --depth 0 --eval heuristic --weights weak", "A is better"]);
    compare("--against=--nonsense").fails(2, &["--against", "--nonsense"]);
}

#[test]
fn an_opponent_with_a_network_plays_with_it() {
    let folder = folder();
    folder.write("n", project_file("weights/network.txt"));
    let json = folder.json(&format!("{GAMES} --games 2000 --against '--network n'"));
    assert_eq!(json["comparison"][0]["verdict"], "worse");
}

#[test]
fn the_sequential_test_stops_by_itself() {
    for (players, decision) in [
        ("--against '--weights weak'", "accepted"),
        ("--weights weak --against ''", "rejected"),
        ("--against ''", "rejected"),
    ] {
        let json = folder().json(&format!("{GAMES} --sprt 10 {players}"));
        assert_eq!(json["sprt"]["decision"], decision, "{players}");
        assert!(json["comparison"][0]["verdict"].is_string());
    }
}

#[test]
fn several_players_are_ranked_over_several_cases() {
    let players = "--weights weak --against '--weights worst' --against ''";
    let json = folder().json(&format!("{GAMES} 3x3x5-basic --games 60 {players}"));
    for (rank, last_word) in ["heuristic", "weak", "worst"].into_iter().enumerate() {
        let player = string(&json["ranking"][rank]["player"]);
        assert!(player.ends_with(last_word), "{player} has rank {rank}");
    }
    assert_eq!(json["overall"]["verdict"], "better");
}

#[test]
fn a_game_that_ended_differently_can_be_repeated() {
    let folder = folder();
    let json = folder.json(&format!("{GAMES} --games 9 --against '--weights weak'"));
    let difference = &json["comparison"][0]["first_differences"][1];
    for side in 0..2 {
        let command = string(&difference["repeat"][side]);
        let again = folder.run(&command.replace("blockout arena", "arena --json")).json();
        assert_eq!(again["cases"][0]["blocks"], difference["blocks"][side]);
    }
}

#[test]
fn a_case_that_is_there_twice_counts_once() {
    let flags = "--games 8 --sprt 1 --against '--weights weak'";
    let once = folder().json(&format!("{GAMES} {flags}"));
    let twice = folder().json(&format!("{GAMES} 3x3x6-extended {flags}"));
    for end in ["low", "value", "high"] {
        let [once, twice] = [&once, &twice].map(|json| number(&json["overall"]["ratio"][end]));
        assert!((once / twice - 1.0).abs() < 1e-9, "{once} {twice}");
    }
    let ratio = number(&once["sprt"]["llr"]) / number(&twice["sprt"]["llr"]);
    assert!((ratio - 1.0).abs() < 1e-9, "{twice}");
}

#[test]
fn without_the_luck_games_stay_paired_and_the_overall_verdict_gains_too() {
    let games = "arena 3x3x7-extended 3x3x6-extended --turns 0 --games 40";
    let interval_width = |flag| {
        let json = folder().json(&format!("{games} --against '--eval heuristic' {flag}"));
        let ratio = &json["overall"]["ratio"];
        (number(&ratio["high"]) / number(&ratio["low"])).ln()
    };
    assert!(interval_width("--cancel-luck") < 0.7 * interval_width(""));
}

#[test]
fn a_sequential_test_gives_up_where_nobody_loses() {
    let duel = format!("arena {ONE_CELL} --eval heuristic --against '' --sprt 10");
    has(&folder().run(&duel).ok(), &["undecided, as nobody lost"]);
}
