//! A player's stored name holds nothing private, and tells it from the others.
#![cfg(unix)]

use crate::support::*;
use serde_json::Value;

fn folder() -> Folder {
    let folder = Folder::new();
    let script = format!("echo \"in $0\" >&2; exec '{BLOCKOUT}' --depth 0 --eval heuristic");
    folder.write("bot.sh", script);
    folder
}

#[test]
fn no_secret_and_no_folder_gets_into_a_replay_a_page_or_the_scores() {
    for command in [
        "KEY=hush sh $(pwd -P)/bot.sh --token hush",
        "sh -c 'sh bot.sh --token hush main.py'",
        "sh bot.sh --url https://me:hush@example.pl",
        "sh bot.sh --conn 'Server=x;' --key hush",
        "KEY='a hush b' sh bot.sh hush.py",
    ] {
        let folder = folder();
        let flags = format!("--turns 3 {PATIENT} --bot \"{command}\"");
        folder.shell(&format!("blockout arena 1 --save . {flags}")).ok();
        folder.shell(&format!("blockout score v --case 1 --games 1 {flags}")).ok();
        let page = folder.run("replay 1-3x3x8-simple-seed0.json --html -").ok();
        let own_folder = folder.path("").canonicalize().unwrap();
        for text in [page, folder.read("1-3x3x8-simple-seed0.json"), folder.read("scores.db")] {
            has(&text, &["sh bot.sh"]);
            assert!(!text.contains("hush"), "{command}");
            assert!(!text.contains(own_folder.to_str().unwrap()), "{command}");
        }
    }
}

#[test]
fn a_page_from_an_old_replay_gets_a_safe_name_too() {
    let ours = "blockout --depth 1 --eval heuristic";
    for (version, player, name) in [
        (1, "export KEY=hush; cd /home/hush && sh '/home/hush/my bots/bot.sh' hush", "a bot"),
        (2, "sh bot.sh --key hush", "sh bot.sh"),
        (3, "sh me:hush@example.pl", "sh"),
        (3, "hush", "a bot"),
        (3, &format!("{ours} --token hush"), ours),
    ] {
        let old = sample(&format!("replay-{version}.json"));
        let mut record: Value = serde_json::from_str(&old).unwrap();
        record["player"] = player.into();
        let page = folder().feed("replay - --html -", record.to_string()).ok();
        assert!(page.contains(&format!("played by {name}\"")), "{player}");
        assert!(!page.contains("hush"), "{player}");
    }
}

#[test]
fn players_in_one_table_are_told_apart() {
    let folder = folder();
    folder.write("p.txt", "a = 1");
    let players = "--bot 'b=1 sh bot.sh' --against 'b=2 sh bot.sh' --against '--params p.txt' \
                   --against \"--bot 'sh bot.sh' --name bold\"";
    let report = folder.run(&format!("arena 1 --turns 3 {players} {PATIENT}")).ok();
    has(&report, &["A: sh bot.sh #1\nB: sh bot.sh #2\nC: sh bot.sh with p.txt\nD: bold\n"]);
}

#[test]
fn a_pair_keeps_its_letters_when_the_shell_sorts_it() {
    let folder = Folder::new();
    folder.run("arena 7 --name first --against '--eval heuristic --name second' --save pair").ok();
    let text = folder.shell("LC_ALL=C; blockout replay pair/*.json").ok();
    has(&text, &["A: 4x4x10-basic, seed 0, played by first"]);
    has(&text, &["B: 4x4x10-basic, seed 0, played by second"]);
}
