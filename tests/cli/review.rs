//! `replay --review`.

use crate::support::*;
use blockout::{Agent, BlockSet, Floor, Game, Limit, Pit, Placement, Player, Size, Turn};
use rand::{seq::IndexedRandom, SeedableRng};
use std::time::Instant;

/// From each of these turns on, the first block that can make three holes does.
const PLANT_FROM: [u64; 3] = [10, 35, 60];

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
}

fn spoiled_game([width, depth, height]: [usize; 3], set: BlockSet, seed: u64) -> SpoiledGame {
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
        if PLANT_FROM.get(planted_turns.len()).is_some_and(|&from| number >= from) {
            if let Some(bad) = bad_move(turn.pit, &placements) {
                placement = bad;
                planted_turns.push(number);
            }
        }
        text += &format!("{turn}{}\n", placement.mv);
        if game.place(&placement).is_none() {
            break;
        }
    }
    SpoiledGame { text, planted_turns }
}

#[test]
fn planted_moves_are_the_worst_and_no_other_is_a_blunder() {
    for (seed, (size, set)) in (0..).zip([
        ([5, 5, 12], BlockSet::Extended),
        ([4, 4, 10], BlockSet::Basic),
        ([5, 5, 12], BlockSet::Flat),
        ([10, 1, 20], BlockSet::Classic),
    ]) {
        let SpoiledGame { text, planted_turns } = spoiled_game(size, set, seed);
        assert_eq!(planted_turns.len(), PLANT_FROM.len());
        let json = Folder::new().feed("replay - --review --json", text).json();
        let mut turns = array(&json["turns"]).to_vec();
        turns.sort_by(|a, b| number(&b["error"]).total_cmp(&number(&a["error"])));
        for (rank, turn) in turns.iter().enumerate() {
            let is_planted = planted_turns.contains(&turn["turn"].as_u64().unwrap());
            assert_eq!(is_planted, rank < planted_turns.len(), "{size:?}: {turn}");
            assert!(is_planted || turn["kind"].is_null(), "{size:?}: {turn}");
            if turn["verdict"] == "blunder" {
                assert!(number(&turn["risk"]) >= 1e-3, "{size:?}: {turn}");
            }
        }
    }
}

/// In tall pits, where the bot plays under a lowered rim.
#[test]
fn the_bot_its_console_the_explanation_and_the_review_agree() {
    let folder = Folder::new();
    folder.run("arena 5 2 --turns 60 --save .").ok();
    for file in ["1-5x5x12-extended-seed0.json", "2-10x1x20-tetris-seed0.json"] {
        let record = folder.read_json(file);
        let review = folder.json(&format!("replay {file} --review"));
        // Before these turns the bot is still learning which blocks come.
        for index in (20..60).step_by(3) {
            let explained = folder.json(&format!("replay {file} --turn {} --explain", index + 1));
            let played = &record["turns"][index];
            let reviewed = &review["turns"][index];
            assert_eq!(explained["moves"][0]["move"], played["answer"]);
            assert_eq!(explained["answer"], played["answer"]);
            assert_eq!(reviewed["best"], played["answer"]);
            assert_eq!(explained["moves"][0]["risk"], reviewed["risk"]);
            let risk = number(&reviewed["risk"]);
            let console = string(&played["stderr"]);
            if risk < 1e-15 {
                has(console, &["no overflow in sight"]);
            } else {
                has(console, &[&format!("risk {risk:.1e} ")]);
            }
        }
    }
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
    has(&json["remarks"].to_string(), &["start of the game is missing"]);
}

#[test]
fn a_good_bots_loss_is_bad_luck_and_a_poor_ones_its_fault() {
    let folder = Folder::new();
    folder.write("poor", "blockout-weights 1\n[3x3]\nlanding_height = -1");
    // Saves some lost games, and returns the command that reviews them.
    let lose = |name: &str, player: &str| {
        let games = "arena 3x3x6-extended --turns 0 --games 8";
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
    has(&report, &["The most common bad move", "Of 8 games, 8 lost"]);
}

#[test]
fn a_bad_answer_is_named_as_the_cause() {
    let game = "3 6 1 ..................\n1\n0 1 1 1 #\n0 5 0\n";
    let report = Folder::new().feed("replay - --review", game).ok();
    has(&report, &["the bot's fault", "x coordinate out of range", "only the heuristic"]);
}

#[test]
fn the_terminal_shows_the_verdicts() {
    let game = spoiled_game([4, 4, 10], BlockSet::Extended, 1);
    let shown = Folder::new().feed("replay -", game.text).ok();
    has(&shown, &["The best move.", "A blunder", "Best is", "+ "]);
}
