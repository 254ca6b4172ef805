//! `replay --review`.
#![cfg(unix)]

use crate::bots::READ_TURN;
use crate::support::*;
use blockout::{Agent, BlockSet, Floor, Game, Limit, Pit, Placement, Player, Size, Turn};
use rand::{seq::IndexedRandom, SeedableRng};
use serde_json::Value;
use std::time::Instant;

const PLANT_FROM: [u64; 3] = [10, 35, 60];

/// From the best to the worst.
const VERDICTS: [&str; 5] = ["best", "good", "inaccuracy", "mistake", "blunder"];

fn holes(pit: &Pit) -> u32 {
    let mut covered = 0;
    let mut holes = 0;
    for layer in pit.layers().iter().rev() {
        holes += (covered & !layer).count_ones();
        covered |= layer;
    }
    holes
}

/// The placement that makes the most holes, if that is three or more.
fn bad_move(pit: &Pit, placements: &[Placement]) -> Option<Placement> {
    let holes_after = |placement: &Placement| {
        let mut after = *pit;
        after.place(placement)?;
        Some(holes(&after))
    };
    let worst = placements.iter().max_by_key(|placement| holes_after(placement))?;
    if holes_after(worst)? < holes(pit) + 3 {
        return None;
    }
    Some(*worst)
}

/// Our bot's game, with some bad moves planted in it.
struct SpoiledGame {
    /// As a bot's console shows it.
    text: String,
    planted_turns: Vec<u64>,
    lost_at: Option<u64>,
}

/// From each turn of `plant_from` on, the first block that can make three holes does.
fn spoiled_game(size: [usize; 3], set: BlockSet, seed: u64, plant_from: &[u64]) -> SpoiledGame {
    let [width, depth, height] = size;
    let [weights, network] =
        ["heuristic", "network"].map(|name| project_file(&format!("weights/{name}.txt")));
    let mut bot =
        Agent::with_network(weights.parse().unwrap(), network.parse().unwrap(), Limit::Depth(0));
    let size = Size::new(Floor::new(width, depth).unwrap(), height).unwrap();
    let blocks = set.blocks(size);
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let mut game = Game::new(size);
    let mut text = String::new();
    let mut planted_turns = Vec::new();
    for number in 1..=80 {
        let turn = Turn { pit: game.pit(), block: blocks.choose(&mut random).unwrap() };
        let placements = Placement::all(size.floor, turn.block);
        let mv = bot.choose(turn, Instant::now());
        let mut placement = *placements.iter().find(|placement| placement.mv == mv).unwrap();
        if plant_from.get(planted_turns.len()).is_some_and(|&from| number >= from) {
            if let Some(bad) = bad_move(turn.pit, &placements) {
                placement = bad;
                planted_turns.push(number);
            }
        }
        text += &format!("{turn}{}\n", placement.mv);
        if game.place(&placement).is_none() {
            return SpoiledGame { text, planted_turns, lost_at: Some(number) };
        }
    }
    SpoiledGame { text, planted_turns, lost_at: None }
}

#[test]
fn planted_moves_are_bad_and_no_other_is_the_worst_or_a_blunder() {
    for (seed, (size, set)) in (0..).zip([
        ([5, 5, 12], BlockSet::Extended),
        ([4, 4, 10], BlockSet::Basic),
        ([5, 5, 12], BlockSet::Flat),
        ([10, 1, 20], BlockSet::Classic),
    ]) {
        let SpoiledGame { text, planted_turns, .. } = spoiled_game(size, set, seed, &PLANT_FROM);
        assert_eq!(planted_turns.len(), PLANT_FROM.len());
        let json = Folder::new().feed("replay - --review --json", text).json();
        let mut turns = array(&json["turns"]).to_vec();
        turns.sort_by(|a, b| number(&b["error"]).total_cmp(&number(&a["error"])));
        for (rank, turn) in turns.iter().enumerate() {
            let is_planted = planted_turns.contains(&turn["turn"].as_u64().unwrap());
            let is_bad = !turn["kind"].is_null();
            let stands_out = rank == 0 || turn["verdict"] == "blunder";
            assert!(if is_planted { is_bad } else { !stands_out }, "{size:?}: {turn}");
        }
        let rank_of = |turn: &Value| VERDICTS.iter().position(|word| turn["verdict"] == *word);
        assert!(turns.iter().rev().map(rank_of).is_sorted(), "{json}");
    }
}

#[test]
fn the_blunder_that_lost_a_game_is_named_first() {
    let mut lost = 0;
    let mut named_first = 0;
    for seed in 0.. {
        let game = spoiled_game([4, 4, 6], BlockSet::Extended, seed, &[50]);
        // A later loss may have another cause.
        let is_lost_by_it = |&planted: &u64| game.lost_at.is_some_and(|turn| turn < planted + 20);
        let Some(&planted) = game.planted_turns.iter().find(|turn| is_lost_by_it(turn)) else {
            continue;
        };
        let json = Folder::new().feed("replay - --review --json", game.text).json();
        named_first += usize::from(json["decisive_turns"][0] == planted);
        lost += 1;
        if lost == 20 {
            break;
        }
    }
    assert!(named_first >= 18, "{named_first} of {lost}");
}

#[test]
fn a_mistake_that_was_made_good_does_not_decide_a_later_loss() {
    let game =
        spoiled_game([5, 5, 6], BlockSet::Basic, 1, &[5, 60, 61, 62, 63, 64, 65, 66, 67, 68]);
    let early = game.planted_turns[0];
    let json = Folder::new().feed("replay - --review --json", game.text).json();
    assert_eq!(json["blame"], "bot");
    assert!(array(&json["decisive_turns"]).iter().all(|turn| number(turn) >= 60.0), "{json}");
    assert!(array(&json["recovered_turns"]).contains(&early.into()), "{json}");
}

/// In tall pits, where the judge looks under a lowered rim.
#[test]
fn the_explanation_and_the_review_name_the_same_best_move() {
    let folder = Folder::new();
    folder.run("arena 5 2 --turns 40 --eval heuristic --save .").ok();
    for file in ["1-5x5x12-extended-seed0.json", "2-10x1x20-tetris-seed0.json"] {
        let review = folder.json(&format!("replay {file} --review"));
        for index in (0..40).step_by(4) {
            let explained = folder.json(&format!("replay {file} --turn {} --explain", index + 1));
            assert_eq!(explained["moves"][0]["move"], review["turns"][index]["best"]);
        }
    }
}

#[test]
fn a_tower_is_seen_to_be_dangerous() {
    let folder = Folder::new();
    folder.write("middle", format!("while {READ_TURN}; do echo 0 0 0; done"));
    folder.run(&format!("arena 5x5x12-extended@1 --bot 'sh middle' --save . {PATIENT}")).ok();
    let json = folder.json("replay 1-5x5x12-extended-seed1.json --review");
    let [.., before_the_last, _] = array(&json["turns"]) else { panic!("{json}") };
    assert!(number(&before_the_last["risk"]) > 0.1, "{before_the_last}");
    assert!(number(&json["totals"]["verdicts"]["blunder"]) >= 3.0, "{json}");
}

#[test]
fn a_set_that_is_only_assumed_is_named_and_can_be_changed() {
    let folder = Folder::new();
    folder.write("game.json", project_file("replays/3x3x8-flat.json"));
    folder.write("turn", folder.run("replay game.json --turn 20 --input").ok());
    has(
        &folder.run("replay turn --turn 1 --explain").stderr,
        &["The set is assumed to be", "--set "],
    );
    let risk = |arguments: &str| {
        folder.json(&format!("replay {arguments} --explain"))["moves"][0]["risk"].take()
    };
    assert_eq!(risk("turn --turn 1 --set flat"), risk("game.json --turn 20"));
    assert_ne!(risk("turn --turn 1 --set extended"), risk("game.json --turn 20"));
    assert!(!says(&folder.run("replay game.json --turn 20 --explain").stderr, "assumed"));
}

#[test]
fn a_pit_that_the_judge_does_not_cover_gets_no_figure() {
    let folder = Folder::new();
    folder.run(&format!("arena {TINY}@1 --save .")).ok();
    let review = format!("replay 1-{TINY}-seed1.json --review");
    has(&folder.run(&review).ok(), &["The judge does not cover this pit"]);
    for turn in array(&folder.json(&review)["turns"]) {
        assert!(["risk", "error", "luck"].iter().all(|key| turn[key].is_null()), "{turn}");
    }
}

#[test]
fn a_review_fits_one_screen_and_has_the_rest_on_request() {
    let game = project_file("replays/4x4x6-extended-loss.json");
    let lines = |flags| {
        Folder::new().feed(&format!("replay - --review {flags}"), &game).ok().lines().count()
    };
    assert!(lines("") <= 24 && lines("--details") > 200);
}

#[test]
fn a_game_that_was_never_in_danger_has_no_blunder_whoever_played_it() {
    let folder = Folder::new();
    folder.run("arena 4 --eval heuristic --against '--eval network --depth 1' --save .").ok();
    for file in ["1-5x5x12-basic-seed0.json", "1-5x5x12-basic-seed0-b.json"] {
        let verdicts = &folder.json(&format!("replay {file} --review"))["totals"]["verdicts"];
        assert!(verdicts["blunder"].is_null() && verdicts["mistake"].is_null(), "{verdicts}");
    }
}

#[test]
fn a_games_last_turns_alone_get_no_blame() {
    let folder = Folder::new();
    folder.run("arena 4x4x6-extended@1 --turns 0 --save .").ok();
    let game = "1-4x4x6-extended-seed1.json";
    let answers = column(&folder.read_json(game)["turns"], "answer");
    let mut ending = String::new();
    for (index, answer) in answers.iter().enumerate().skip(answers.len() - 3) {
        ending += &folder.run(&format!("replay {game} --turn {} --input", index + 1)).ok();
        ending += &format!("{}\n", string(answer));
    }
    let json = folder.feed("replay - --review --json", ending).json();
    assert_eq!(json["blame"], "unknown");
    has(&json["remarks"].to_string(), &["begins in the middle of a game"]);
}

#[test]
fn a_good_bots_loss_is_bad_luck_and_a_poor_ones_its_fault() {
    let folder = Folder::new();
    folder.write("poor", "blockout-weights 1\n[3x3]\nlanding_height = -1");
    // Saves some lost games, and returns the command that reviews them.
    let lose = |name: &str, player: &str| {
        let games = "arena 3x3x8-extended --turns 0 --games 8";
        folder.run(&format!("{games} --save {name} {player}")).ok();
        let mut command = String::from("replay --review");
        for file in folder.list(name) {
            command += &format!(" {name}/{file}");
        }
        command
    };
    let unlucky_games = |review: &str| {
        let blames = column(&folder.json(review)["games"], "blame");
        blames.iter().filter(|&blame| blame == "luck").count()
    };
    let good = lose("good", "--depth 1");
    let bad = lose("bad", "--eval heuristic --weights poor");
    assert!(unlucky_games(&good) >= 7, "{}", folder.run(&good).ok());
    let report = folder.run(&bad).ok();
    assert!(unlucky_games(&bad) <= 1, "{report}");
    has(&report, &["by bad moves", "Of 8 games, 8 lost"]);
}

#[test]
fn a_bad_answer_is_named_as_the_cause() {
    let game = "3 6 1 ..................\n1\n0 1 1 1 #\n0 5 0\n";
    let report = Folder::new().feed("replay - --review", game).ok();
    has(&report, &["The last answer lost the game", "x coordinate out of range"]);
}

#[test]
fn the_terminal_shows_the_verdicts() {
    let game = spoiled_game([4, 4, 10], BlockSet::Extended, 1, &PLANT_FROM);
    let shown = Folder::new().feed("replay -", game.text).ok();
    has(&shown, &["The best move.", "A blunder", "Best is", "+ "]);
}
