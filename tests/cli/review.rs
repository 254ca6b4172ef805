//! `replay --review`.

use crate::support::*;
use blockout::{Agent, BlockSet, Floor, Game, Limit, Pit, Placement, Player, Size, Turn};
use rand::{seq::IndexedRandom, SeedableRng};
use serde_json::Value;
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
    let harm = |placement: &&Placement| {
        let mut after = *pit;
        after.place(placement).map(|_| holes(&after))
    };
    placements.iter().max_by_key(harm).filter(|it| harm(it) >= Some(holes(pit) + 3)).copied()
}

/// Our bot's game as console text, and the turns of the bad moves planted in it.
fn spoiled_game(
    [width, depth, height]: [usize; 3],
    set: BlockSet,
    seed: u64,
) -> (String, Vec<u64>) {
    let [weights, network] =
        ["heuristic", "network"].map(|name| project_file(&format!("weights/{name}.txt")));
    let mut bot =
        Agent::with_network(weights.parse().unwrap(), network.parse().unwrap(), Limit::Depth(0));
    let size = Size::new(Floor::new(width, depth).unwrap(), height).unwrap();
    let blocks = set.blocks(size);
    let mut random = rand_pcg::Pcg64::seed_from_u64(seed);
    let mut game = Game::new(size);
    let mut text = String::new();
    let mut planted = Vec::new();
    for number in 1..=80 {
        let turn = Turn { pit: game.pit(), block: blocks.choose(&mut random).unwrap() };
        let placements = Placement::all(size.floor, turn.block);
        let mv = bot.choose(turn, Instant::now());
        let good = *placements.iter().find(|placement| placement.mv == mv).unwrap();
        let is_due = PLANT_FROM.get(planted.len()).is_some_and(|&from| number >= from);
        let bad = bad_move(turn.pit, &placements).filter(|_| is_due);
        planted.extend(bad.map(|_| number));
        let placement = bad.unwrap_or(good);
        text += &format!("{turn}{}\n", placement.mv);
        if game.place(&placement).is_none() {
            break;
        }
    }
    (text, planted)
}

#[test]
fn planted_moves_are_the_worst_and_no_other_is_a_blunder() {
    for (seed, (size, set)) in (0..).zip([
        ([5, 5, 12], BlockSet::Extended),
        ([4, 4, 10], BlockSet::Basic),
        ([5, 5, 12], BlockSet::Flat),
        ([10, 1, 20], BlockSet::Classic),
    ]) {
        let (game, planted) = spoiled_game(size, set, seed);
        assert_eq!(planted.len(), PLANT_FROM.len());
        let json = Folder::new().feed("replay - --review --json", game).json();
        let mut turns: Vec<&Value> = json["turns"].as_array().unwrap().iter().collect();
        turns.sort_by(|a, b| number(&b["error"]).total_cmp(&number(&a["error"])));
        for (rank, turn) in turns.iter().enumerate() {
            let is_planted = planted.contains(&turn["turn"].as_u64().unwrap());
            assert_eq!(is_planted, rank < planted.len(), "{size:?}: {turn}");
            assert!(is_planted || turn["kind"].is_null(), "{size:?}: {turn}");
            assert!(
                turn["verdict"] != "blunder" || number(&turn["risk"]) >= 1e-3,
                "{size:?}: {turn}"
            );
        }
    }
}

/// In tall pits, where the bot plays under a lowered rim.
#[test]
fn the_bot_its_console_the_explanation_and_the_review_agree() {
    let folder = Folder::new();
    folder.run("arena 5 2 --turns 60 --save .").ok();
    for file in ["1-5x5x12-extended-seed0.json", "2-10x1x20-tetris-seed0.json"] {
        let record: Value = serde_json::from_str(&folder.read(file)).unwrap();
        let review = folder.run(&format!("replay {file} --review --json")).json();
        // Before these turns the bot is still learning which blocks come.
        for index in (20..60).step_by(3) {
            let explained =
                folder.run(&format!("replay {file} --turn {} --explain --json", index + 1)).json();
            let [played, turn] = [&record, &review].map(|json| &json["turns"][index]);
            assert_eq!(
                [&explained["moves"][0]["move"], &explained["answer"], &turn["best"]],
                [&played["answer"]; 3]
            );
            assert_eq!(explained["moves"][0]["risk"], turn["risk"]);
            let risk = number(&turn["risk"]);
            let words = if risk < 1e-15 {
                "no overflow in sight".into()
            } else {
                format!("risk {risk:.1e} ")
            };
            has(played["stderr"].as_str().unwrap(), &[&words]);
        }
    }
}

#[test]
fn a_game_that_was_never_in_danger_has_no_blunder_whoever_played_it() {
    let folder = Folder::new();
    folder.run("arena 4 --eval heuristic --against '--eval network --depth 1' --save .").ok();
    for file in ["1-5x5x12-basic-seed0.json", "1-5x5x12-basic-seed0-b.json"] {
        let verdicts =
            &folder.run(&format!("replay {file} --review --json")).json()["totals"]["verdicts"];
        assert!(verdicts["blunder"].is_null() && verdicts["mistake"].is_null(), "{verdicts}");
    }
}

#[test]
fn a_games_last_turns_alone_get_no_blame() {
    let folder = Folder::new();
    folder.run("arena 4x4x6-extended@1 --turns 0 --save .").ok();
    let game = "1-4x4x6-extended-seed1.json";
    let record: Value = serde_json::from_str(&folder.read(game)).unwrap();
    let turns = record["turns"].as_array().unwrap();
    let turn = |index: usize| {
        folder.run(&format!("replay {game} --turn {} --input", index + 1)).ok()
            + turns[index]["answer"].as_str().unwrap()
            + "\n"
    };
    let json = folder
        .feed(
            "replay - --review --json",
            (turns.len() - 3..turns.len()).map(turn).collect::<String>(),
        )
        .json();
    assert_eq!(json["blame"], "unknown");
    has(&json["remarks"].to_string(), &["start of the game is missing"]);
}

#[test]
fn a_good_bots_loss_is_bad_luck_and_a_poor_ones_its_fault() {
    let folder = Folder::new();
    folder.write("poor", "blockout-weights 1\n[3x3]\nlanding_height = -1");
    let games = "arena 3x3x6-extended --turns 0 --games 8 --save";
    for (name, flags) in [("good", "--depth 1"), ("bad", "--eval heuristic --weights poor")] {
        folder.run(&format!("{games} {name} {flags}")).ok();
    }
    let [good, bad] = ["good", "bad"].map(|name| {
        let files = folder.path(name).read_dir().unwrap();
        let files: String =
            files.map(|file| format!(" '{}'", file.unwrap().path().display())).collect();
        let json = folder.run(&format!("replay --review --json{files}")).json();
        let unlucky =
            json["games"].as_array().unwrap().iter().filter(|game| game["blame"] == "luck");
        (unlucky.count(), folder.run(&format!("replay --review{files}")).ok())
    });
    assert!(good.0 >= 7 && bad.0 <= 1, "{good:?}\n{bad:?}");
    has(&bad.1, &["The most common bad move", "Of 8 games, 8 lost"]);
}

#[test]
fn a_bad_answer_is_named_as_the_cause() {
    let text = Folder::new()
        .feed("replay - --review", "3 6 1 ..................\n1\n0 1 1 1 #\n0 5 0\n")
        .ok();
    has(&text, &["the bot's fault", "x coordinate out of range", "only the heuristic"]);
}

#[test]
fn the_terminal_shows_the_verdicts() {
    let text =
        Folder::new().feed("replay -", spoiled_game([4, 4, 10], BlockSet::Extended, 1).0).ok();
    has(&text, &["The best move.", "A blunder", "Best is", "+ "]);
}
