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
fn an_easy_case_is_tuned_at_its_real_height_and_the_verdict_names_the_uploads() {
    let folder = Folder::new();
    let advice = folder.run("tune 3x3x8-flat --generations 1 --losses 2 --eval network").ok();
    has(&advice, &["The network with", "3x3x8-flat", "In the default upload,", "moves differ"]);
    // No count of so few games could give a figure this large.
    let row = advice.lines().find(|line| line.contains("3x3x8-flat")).unwrap();
    assert!(row.contains("e") && !folder.read("tuned.txt.svg").contains("3x3x4"), "{row}");
}

#[test]
fn a_feature_that_matters_is_shown_to_pay() {
    let folder = Folder::new();
    folder.write("w", "blockout-weights 2\n[3x3]\nholes = -3\nlanding_height = -1");
    let json = folder.run("features 3x3x5-flat --weights w --time 3s --json").json();
    let features = json["features"].as_array().unwrap();
    let holes = features.iter().find(|feature| feature["feature"] == "holes").unwrap();
    assert!(features.len() == 2 && number(&holes["strength_without"]["value"]) < 0.8, "{json}");
}

#[test]
fn both_resume_after_a_kill() {
    for (command, long, short) in
        [("tune", "--generations 99999", "--generations 1"), ("train", "--time 1h", "--time 0.5s")]
    {
        let folder = Folder::new();
        drop(folder.start_learning(&format!("{command} 3x3x4-basic {long}"), "out"));
        folder
            .run(&format!("{command} 3x3x4-basic -o out {short} --from zero"))
            .fails(2, &["out.checkpoint", "another --from"]);
        folder
            .run(&format!("{command} 3x3x5-basic -o out {short}"))
            .fails(2, &["out.checkpoint", "other cases"]);
        let resumed = folder.run(&format!("{command} 3x3x4-basic -o out {short}"));
        has(&resumed.stderr, &["Resuming"]);
        has(&resumed.ok(), &["verdict"]);
        has(&folder.read("out.svg"), &["3x3x4-basic"]);
    }
}

#[test]
fn a_users_own_pit_and_blocks_get_a_network() {
    let (folder, case) = (Folder::new(), "'0;4 20 2;2 2 1 ###.;2 2 1 ####;2 2 2 ##...#.#'");
    folder.run(&format!("train {case} --time 1s --units 32 --characters 1200")).ok();
    let network = folder.read("trained.txt");
    let (_, model) = network.split_once("model 4x2 32\n").unwrap();
    // The grain of the weights is chosen to fit. Fixing them one by one moves the rest a little.
    // How near it comes from below depends on the run's speed, so `quantisation.rs` tests that.
    let packed = model.chars().filter(|char| !char.is_ascii()).count();
    assert!(packed <= 1260, "{packed} characters");
    folder.run(&format!("arena {case} --save . --turns 30")).ok();
    let explain = |flags| {
        folder.run(&format!("replay 1-4x2x20-custom-seed0.json --turn 10 --explain {flags}")).ok()
    };
    has(&explain(""), &["judged by the heuristic"]);
    has(&explain("--network trained.txt"), &["judged by the network"]);
}

#[test]
fn training_says_when_it_did_not_beat_the_heuristic() {
    has(
        &Folder::new().run("train 5x5x12-flat --from zero --time 0.01s").ok(),
        &["failed to beat the heuristic"],
    );
    Folder::new().run("train hard").fails(2, &["one floor"]);
}
