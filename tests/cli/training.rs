//! `train`.

use crate::support::*;

fn blocks_per_loss(folder: &Folder, arguments: &str) -> f64 {
    number(
        &folder.run(&format!("arena --turns 0 --json {arguments}")).json()["cases"][0]
            ["blocks_per_loss"]["value"],
    )
}

/// The optima are from value iteration over every reachable pit. A slow machine gets longer runs.
#[test]
fn training_from_zero_reaches_the_optimum_of_tiny_pits() {
    for (case, optimum) in
        [("5x1x4-classic", 11.307), ("4x1x5-classic", 15.465), ("4x1x6-classic", 24.976)]
    {
        let folder = Folder::new();
        let mut shares = Vec::new();
        let has_reached = [4, 16, 64].iter().any(|seconds| {
            folder.run(&format!("train {case} --from zero --units 32 --time {seconds}s")).ok();
            shares.push(
                blocks_per_loss(&folder, &format!("{case} --network trained.txt --games 20000"))
                    / optimum,
            );
            // The count has a standard error of 0.5%, and the heuristic reaches 0.86 in the last pit.
            (0.96..1.02).contains(&shares[shares.len() - 1])
        });
        assert!(has_reached, "{case}: {shares:?}");
    }
}

#[test]
fn a_model_that_could_not_be_measured_is_not_taken() {
    let folder = Folder::new();
    let advice = folder.run("train --time 0.2s").ok();
    has(&advice, &["the output is the old network", "trained.txt.last"]);
    assert!(!advice.contains("Upload"), "{advice}");
    assert!(folder.read("trained.txt") == project_file("weights/network.txt"));
}

#[test]
fn other_heads_and_heights_are_kept_unless_they_are_dropped() {
    let heads = |flags: &str| {
        let folder = Folder::new();
        folder.run(&format!("train 3x3x4-basic --from zero --time 0.2s {flags}")).ok();
        let network = folder.read("trained.txt");
        let model = network.split("model ").find(|model| model.starts_with("3x3")).unwrap();
        model.lines().filter_map(|line| line.strip_prefix("head ")).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(heads(""), "4-12 basic, 6-12 extended, 6-12 flat");
    assert_eq!(heads("--drop-others"), "4-4 basic");
}

#[test]
fn a_users_own_pit_and_blocks_get_a_network() {
    let folder = Folder::new();
    let case = "'0;4 20 2;2 2 1 ###.;2 2 1 ####;2 2 2 ##...#.#'";
    folder.run(&format!("train {case} --time 1s --units 32 --characters 1200")).ok();
    let network = folder.read("trained.txt");
    let (_, model) = network.split_once("model 4x2 32\n").unwrap();
    // The quantisation steps are chosen to fit. Fixing them one by one moves the rest a little.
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
fn training_says_when_it_did_not_beat_the_old_player() {
    has(&Folder::new().run("train 5x5x12-flat --from zero --time 0.01s").ok(), &["failed to beat"]);
    Folder::new().run("train hard").fails(2, &["one floor"]);
}

#[test]
fn tuning_and_training_resume_after_a_kill_and_only_their_own_run() {
    for (command, long, short) in
        [("tune", "--generations 99999", "--generations 1"), ("train", "--time 1h", "--time 0.5s")]
    {
        let folder = Folder::new();
        drop(folder.start_learning(&format!("{command} 3x3x4-basic --from zero {long}"), "out"));
        folder
            .run(&format!("{command} 3x3x4-basic -o out {short}"))
            .fails(2, &["out.checkpoint", "another --from"]);
        folder
            .run(&format!("{command} 3x3x5-basic -o out {short}"))
            .fails(2, &["out.checkpoint", "other cases"]);
        let resumed = folder.run(&format!("{command} 3x3x4-basic --from zero -o out {short}"));
        has(&resumed.stderr, &["Resuming"]);
        has(&resumed.ok(), &["verdict"]);
        has(&folder.read("out.svg"), &["3x3x4-basic"]);
    }
}

#[test]
fn a_budget_that_is_already_spent_says_so_and_keeps_the_checkpoint() {
    let folder = Folder::new();
    drop(folder.start_learning("train 3x3x4-basic --time 1h", "out"));
    has(&folder.run("train 3x3x4-basic -o out --time 0.01s").stderr, &["only the verdict is left"]);
    assert!(folder.path("out.checkpoint").exists());
}
