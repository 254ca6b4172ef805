//! Every command plays what the bundler would upload from its folder.

use crate::support::*;

const WEAK: &str = "blockout-weights 1\n[3x3]\nlanding_height = -1\n";

#[test]
fn every_command_plays_the_folders_weights_and_says_so_once() {
    let folder = Folder::new();
    folder.write("weak", WEAK).run("arena 6 --save . --turns 30").ok();
    let game = "1-3x3x8-flat-seed0.json";
    let turns = folder.run(&format!("replay {game} --turn 30 --input --history")).ok();
    let commands = [
        ("arena 6 --eval heuristic --json", "/cases/0/blocks"),
        ("risk 3x3x5-basic --eval heuristic --replicas 1 --json", "/cases/0/loss_chance/value"),
        (
            "score v --eval heuristic --case 6 --games 4 --turns 50 --json --file FILE",
            "/standings/0/losses",
        ),
        (&format!("replay {game} --turn 9 --explain --json"), "/moves/0/features"),
    ];
    let results = |file: &str, flags: &str| {
        let runs = commands
            .map(|(command, _)| folder.run(&format!("{} {flags}", command.replace("FILE", file))));
        let notes = runs
            .iter()
            .map(|ran| ran.stderr.matches("weights/heuristic.txt").count())
            .sum::<usize>();
        let values = Vec::from_iter(
            runs.into_iter()
                .zip(commands)
                .map(|(ran, (_, key))| ran.json().pointer(key).cloned().unwrap()),
        );
        (
            values,
            folder.feed(&format!("play --depth 0 --eval heuristic {flags}"), &turns).ok(),
            notes,
        )
    };
    let (shipped, named) = (results("a", ""), results("b", "--weights weak"));
    folder.write("weights/heuristic.txt", untidy(WEAK));
    assert_eq!(results("c", ""), (named.0.clone(), named.1.clone(), 4));
    assert_eq!(results("d", "--weights shipped"), shipped);
    assert!(
        shipped.1 != named.1 && shipped.0.iter().zip(&named.0).all(|(a, b)| a != b),
        "{shipped:?}"
    );
}

#[test]
fn someone_elses_weights_folder_is_left_alone_and_a_typo_in_ours_is_named() {
    let folder = Folder::new();
    folder
        .write("weights/heuristic.txt", "# for my blockout bot\n0.5 -1 3\n")
        .write("weights/network.txt", [0xff, 0, 0x80]);
    for command in ["arena 1", "positions --count 1", "grade 1 --time 0.1s"] {
        let ran = folder.run(command);
        assert_eq!((ran.code, &ran.stderr[..]), (Some(0), ""), "{command}");
    }
    folder.write("weights/heuristic.txt", "blockout-weights 3\n[3x3]\nhoels = 1");
    folder.run("arena 1").fails(2, &["weights/heuristic.txt: line 3", "did you mean `holes`"]);
}

#[test]
fn no_grade_depends_on_the_weights_under_test() {
    let folder = Folder::new();
    folder.write("game", project_file("replays/4x4x6-extended-loss.json"));
    let grades = || {
        ["positions 4x4x6-extended --count 20", "replay game --review --json"]
            .map(|it| folder.run(it).ok())
    };
    let usual = grades();
    folder.write("weights/heuristic.txt", WEAK);
    assert_eq!(grades(), usual);
}

#[test]
fn with_no_network_there_is_no_grade_and_the_printed_command_counts_losses() {
    let folder = Folder::new();
    let refusal = folder.run("grade 7x7x4-extended --eval heuristic --against '--depth 1'");
    let count = next_step(&refusal.stderr).replace("2m", "0.5s");
    assert_eq!(refusal.fails(2, &["no network covers 7x7x4-extended"]), "");
    has(
        &folder.run(&count["blockout".len()..]).ok(),
        &["7x7x4-extended", "B: blockout --depth 1 --eval heuristic"],
    );
}

#[test]
fn a_long_game_is_played_on_to_its_real_end() {
    let folder = Folder::new();
    let played =
        folder.run("arena 3x3x6-basic@1 --eval heuristic --turns 0 --save . --json").json();
    let lost_at = number(&played["cases"][0]["blocks"]) + 1.0;
    assert!(lost_at > 250.0, "{lost_at}");
    for turn in [190, 250] {
        let again = folder
            .run(&format!(
                "arena --from 1-3x3x6-basic-seed1.json --turn {turn} --eval heuristic --json"
            ))
            .json();
        assert_eq!(number(&again["real"]["cases"][0]["first_losses"][0]["turn"]), lost_at);
    }
}

#[test]
fn a_slip_in_a_file_of_ours_is_an_error_and_no_silent_fall_back() {
    for (file, text) in [
        ("heuristic.txt", "blockout weights 3\n[3x3]\nholes = -1"),
        ("heuristic.txt", "blokout_weights 3"),
        ("heuristic.txt", "[3x3]\nholes = -1"),
        ("network.txt", "network 2\nmodel 3x3 32\nend"),
        ("Heuristic.txt.txt", WEAK),
    ] {
        let path = format!("weights/{file}");
        Folder::new().write(&path, text).run("arena 1").fails(2, &[&path]);
    }
}
