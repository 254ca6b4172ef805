//! Several games at once: two on the same blocks, and a folder of them.

use crate::support::*;
use serde_json::Value;

const PAIR: &str = "g/1-4x4x10-basic-seed0.json g/1-4x4x10-basic-seed0-b.json";

#[test]
fn the_arena_and_the_replay_name_the_turn_where_two_versions_part() {
    let folder = Folder::new();
    folder.write("careless", "blockout-weights 1\n[4x4]\nlanding_height = -1\nholes = -0.01");
    let arena = "arena 7 --eval heuristic --against '--weights careless' --save g";
    let turn = folder.run(&format!("{arena} --json")).json()["comparison"][0]["first_parting"]
        ["turn"]
        .clone();
    has(
        &folder.run(arena).ok(),
        &[&format!("at turn {turn}."), &format!("blockout replay {PAIR}")],
    );
    let records =
        PAIR.split(' ').map(|file| serde_json::from_str::<Value>(&folder.read(file)).unwrap());
    let answers: Vec<Vec<Value>> = records
        .map(|it| {
            it["turns"].as_array().unwrap().iter().map(|turn| turn["answer"].clone()).collect()
        })
        .collect();
    let index = answers[0].iter().zip(&answers[1]).position(|(a, b)| a != b).unwrap();
    let parting = folder.run(&format!("replay {PAIR} --json")).json();
    assert_eq!([&turn, &parting["turn"]], [index + 1; 2].map(Value::from).each_ref());
    assert_eq!(parting["moves"][1]["answer"], answers[1][index]);
    assert!(
        number(&parting["moves"][0]["risk"]) > 0.0 && parting["swings"][0]["feature"].is_string(),
        "{parting}"
    );
    has(
        &folder.run(&format!("replay {PAIR}")).ok(),
        &["The games part at turn", "The judge", "swung it"],
    );
}

#[test]
fn games_on_other_blocks_do_not_part() {
    let folder = Folder::new();
    folder.run("arena 7 14 --turns 9 --save .").ok();
    folder
        .run("replay 1-4x4x10-basic-seed0.json 2-4x4x10-basic-seed1.json --json")
        .fails(2, &["do not part"]);
}

#[cfg(unix)]
#[test]
fn saving_twice_loses_no_game_and_counts_none_twice() {
    let folder = Folder::new();
    for flags in ["7", "7", "7 --eval heuristic", "7", "1 7"] {
        folder.run(&format!("arena {flags} --turns 20 --save g")).ok();
    }
    let json = folder.shell("blockout replay g/*.json --review --json").json();
    assert_eq!(json["games"].as_array().unwrap().len(), 3);
    assert_eq!(
        folder
            .shell("blockout replay g/*.json --html -")
            .ok()
            .matches("<script id=\"game-")
            .count(),
        3
    );
}
