//! `tune` and `train`.

use crate::support::*;

fn blocks(folder: &Folder, arguments: &str) -> u64 {
    folder.run(&format!("arena --turns 0 --games 100 --json {arguments}")).json()["cases"][0]
        ["blocks"]
        .as_u64()
        .unwrap()
}

#[test]
fn tuning_from_zero_learns_to_play() {
    let folder = Folder::new();
    let advice = folder.run("tune 3x3x5-basic --from zero --generations 25 --losses 30").ok();
    has(&advice, &["ratio", "--weights tuned.txt", "bundler"]);
    has(&folder.read("tuned.txt.svg"), &["<svg", "blocks per loss"]);
    assert!(!folder.path("tuned.txt.checkpoint").exists());
    folder.write("zero.txt", "blockout-weights 1\n[3x3]");
    let [tuned, zero] =
        ["tuned", "zero"].map(|file| blocks(&folder, &format!("3x3x5-basic --weights {file}.txt")));
    assert!(tuned > 5 * zero, "{tuned} against {zero}");
}

#[test]
fn tuning_an_easy_case_lowers_the_pit() {
    let ran = Folder::new().run("tune 3x3x6-flat --generations 1 --losses 2");
    has(&ran.stderr, &["in a lower pit"]);
    ran.ok();
}

#[test]
fn both_resume_after_a_kill() {
    for (command, long, short) in
        [("tune", "--generations 99999", "--generations 1"), ("train", "--time 1h", "--time 0.5s")]
    {
        let folder = Folder::new();
        let mut run = folder.spawn(&format!("{command} 3x3x4-basic -o out {long}"));
        let seconds = || {
            serde_json::from_str::<serde_json::Value>(&folder.read("out.checkpoint")).unwrap()
                ["seconds"]
                .as_f64()
        };
        wait_until(|| folder.path("out.checkpoint").exists() && seconds() > Some(0.0));
        run.kill().unwrap();
        run.wait().unwrap();
        folder
            .run(&format!("{command} 3x3x5-basic -o out {short}"))
            .fails(2, &["out.checkpoint", "other cases"]);
        let resumed = folder.run(&format!("{command} 3x3x4-basic -o out {short}"));
        has(&resumed.stderr, &["Resuming"]);
        has(&resumed.ok(), &["verdict"]);
    }
}

#[test]
fn a_users_own_pit_and_blocks_get_a_network() {
    let (folder, case) = (Folder::new(), "'0;4 20 2;2 2 1 ###.;2 2 1 ####;2 2 2 ##...#.#'");
    folder.run(&format!("train {case} --time 1s --units 32 --characters 2500")).ok();
    let network = folder.read("trained.txt");
    let (_, model) = network.split_once("model 4x2 32\n").unwrap();
    assert!((1000..3500).contains(&model.chars().count()), "{model}");
    folder.run(&format!("arena {case} --save . --turns 30")).ok();
    let explain = |flags| {
        folder.run(&format!("replay 1-4x2x20-custom-seed0.json --turn 10 --explain {flags}")).ok()
    };
    has(&explain(""), &["judged by the heuristic"]);
    has(&explain("--network trained.txt"), &["judged by the network"]);
    has(&folder.read("trained.txt.svg"), &["4x2x20-custom"]);
}

#[test]
fn training_says_when_it_did_not_beat_the_heuristic() {
    has(
        &Folder::new().run("train 5x5x12-flat --from zero --time 0.01s").ok(),
        &["failed to beat the heuristic"],
    );
    Folder::new().run("train hard").fails(2, &["one floor"]);
}

#[test]
fn files_of_version_1_still_open() {
    let folder = Folder::new();
    for (sample, name) in [
        ("weights-1.txt", "w"),
        ("network-1.txt", "n"),
        ("tune-1.json", "a.checkpoint"),
        ("train-1.json", "b.checkpoint"),
    ] {
        folder.write(name, project_file(&format!("tests/samples/{sample}")));
    }
    // The network plays far better than the weights that pick its candidates only if it is read right.
    let [network, heuristic] = ["--network n", "--eval heuristic"]
        .map(|flags| blocks(&folder, &format!("3x3x4-basic --weights w {flags}")));
    assert!(heuristic > 1500 && network > 2 * heuristic, "{network} against {heuristic}");
    folder.run("train 3x3x4-basic -o b --units 64").fails(2, &["b.checkpoint", "other --units"]);
    for command in ["tune 3x3x4-basic -o a --generations 1", "train 3x3x4-basic -o b --time 0.1s"] {
        let ran = folder.run(command);
        has(&ran.stderr, &["Resuming"]);
        ran.ok();
    }
}
