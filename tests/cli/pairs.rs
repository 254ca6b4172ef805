//! Several games at once: two on the same blocks, and a folder of them.

use crate::support::*;

const PAIR: [&str; 2] = ["g/1-4x4x10-basic-seed0.json", "g/1-4x4x10-basic-seed0-b.json"];

#[test]
fn the_arena_and_the_replay_name_the_turn_where_two_versions_part() {
    let folder = Folder::new();
    folder.write("careless", "blockout-weights 1\n[4x4]\nlanding_height = -1\nholes = -0.01");
    let arena = "arena 7 --eval heuristic --against '--weights careless' --save g";
    let replay = format!("replay {}", PAIR.join(" "));
    let turn = folder.json(arena)["comparison"][0]["first_parting"]["turn"].take();
    has(&folder.run(arena).ok(), &[&format!("at turn {turn}."), &format!("blockout {replay}")]);

    let [first, second] = PAIR.map(|file| column(&folder.read_json(file)["turns"], "answer"));
    let index = first.iter().zip(&second).position(|(own, other)| own != other).unwrap();
    assert_eq!(turn, index + 1);

    let parting = folder.json(&replay);
    assert_eq!(parting["turn"], turn);
    assert_eq!(parting["moves"][1]["answer"], second[index]);
    assert!(number(&parting["moves"][0]["risk"]) > 0.0, "{parting}");
    assert!(parting["swings"][0]["feature"].is_string(), "{parting}");
    has(&folder.run(&replay).ok(), &["The games part at turn", "The judge", "swung it"]);
}

#[test]
fn games_on_other_blocks_do_not_part() {
    let folder = Folder::new();
    folder.run("arena 7 14 --turns 9 --save .").ok();
    let ran = folder.run("replay 1-4x4x10-basic-seed0.json 2-4x4x10-basic-seed1.json --json");
    ran.fails(2, &["do not part"]);
}

#[cfg(unix)]
#[test]
fn saving_twice_loses_no_game_and_counts_none_twice() {
    let folder = Folder::new();
    for flags in ["7", "7", "7 --eval heuristic", "7", "1 7"] {
        folder.run(&format!("arena {flags} --turns 20 --save g")).ok();
    }
    let review = folder.shell("blockout replay g/*.json --review --json").json();
    assert_eq!(array(&review["games"]).len(), 3);
    let page = folder.shell("blockout replay g/*.json --html -").ok();
    assert_eq!(page.matches("<script id=\"game-").count(), 3);
}
