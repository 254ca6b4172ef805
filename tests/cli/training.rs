//! `train`.

use crate::support::*;
use serde_json::Value;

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
        let mut shares = Vec::new();
        let has_reached = [4, 16, 64].iter().any(|seconds| {
            let folder = Folder::new();
            folder.run(&format!("train {case} --from zero --units 32 --time {seconds}s")).ok();
            let file =
                if folder.has("trained.txt.last") { "trained.txt.last" } else { "trained.txt" };
            shares.push(
                blocks_per_loss(&folder, &format!("{case} --network {file} --games 20000"))
                    / optimum,
            );
            // The count has a standard error of 0.5%, and the heuristic reaches 0.86 in the last pit.
            (0.96..1.02).contains(&shares[shares.len() - 1])
        });
        assert!(has_reached, "{case}: {shares:?}");
    }
}

/// The candidate of a run that had no time left for a verdict.
fn candidate(folder: &Folder, command: &str) -> String {
    drop(folder.start_learning(&format!("{command} --time 1h"), "out"));
    let ran = folder.run(&format!("{command} --time 0.001s -o out"));
    has(&ran.stderr, &["only the verdict is left"]);
    has(&ran.ok(), &["Not shown", "out.last"]);
    folder.read("out.last")
}

#[test]
fn a_model_that_could_not_be_measured_is_kept_and_not_taken() {
    let folder = Folder::new();
    // Training raises this discount, so the candidate differs however few steps it got.
    let start =
        project_file("weights/network.txt").replace("6x6 64\ndiscount 96", "6x6 64\ndiscount 92");
    folder.write("start.txt", &start);
    let candidate = candidate(&folder, "train 6x6x6-extended --from start.txt");
    assert!(!folder.has("out") && start != candidate);
    assert!(folder.has("out.checkpoint") && candidate.contains("model 6x6 64\ndiscount 96\n"));
}

#[test]
fn other_heads_and_heights_are_kept_unless_they_are_dropped() {
    for (flag, other, heads) in [
        ("", "--drop-others", "4-12 basic, 6-12 extended, 6-12 flat"),
        ("--drop-others", "", "4-4 basic"),
    ] {
        let folder = Folder::new();
        drop(folder.start_learning(&format!("train 3x3x4-basic {flag} --time 1h"), "killed"));
        folder.starts_afresh(&format!("train 3x3x4-basic {other}"), "killed", "--drop-others");
        folder.run(&format!("train 3x3x4-basic {flag} --time 0.001s -o killed")).ok();
        let network = folder.read("killed.last");
        let model = network.split("model ").find(|model| model.starts_with("3x3")).unwrap();
        assert_eq!(
            Vec::from_iter(model.lines().filter_map(|line| line.strip_prefix("head "))).join(", "),
            heads
        );
    }
}

#[test]
fn a_users_own_pit_and_blocks_get_a_network() {
    let folder = Folder::new();
    let case = "'0;4 20 2;2 2 1 ###.;2 2 1 ####;2 2 2 ##...#.#'";
    let network = candidate(&folder, &format!("train {case} --units 32 --characters 1200"));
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
    has(&explain("--network out.last"), &["judged by the network"]);
}

#[cfg(unix)]
#[test]
fn a_network_is_taken_only_if_it_beats_its_start() {
    let folder = Folder::new();
    folder
        .write("small", project_file("tests/samples/network-2.txt"))
        .write("none", "blockout-network 2\n");
    let test = "train 3x3x4-basic --drop-others --time 2s";
    let verdict = |flags| folder.settle(folder.run(&format!("{test} {flags}")).ok());
    has(&verdict("--from none --candidate small -o first"), &["Better"]);
    assert_eq!(folder.read("first"), folder.read("small"));
    folder.write("upload", project_file("weights/network.txt"));
    has(&verdict("--from small --candidate upload -o second"), &["Worse"]);
    assert!(!folder.has("second"));
    folder.run("train hard").fails(2, &["one floor"]);
}

#[test]
fn tuning_and_training_resume_after_a_kill_and_only_their_own_run() {
    for (command, long) in [("tune", "--generations 99999"), ("train", "--time 1h")] {
        let folder = Folder::new();
        drop(folder.start_learning(&format!("{command} 3x3x4-basic --from zero {long}"), "out"));
        folder.starts_afresh(&format!("{command} 3x3x4-basic"), "out", "another --from");
        folder.starts_afresh(&format!("{command} 3x3x5-basic"), "out", "other cases");
        let other_seed = format!("{command} 3x3x4-basic --from zero --seed 5");
        folder.starts_afresh(&other_seed, "out", "another --seed");
        let before: Value = serde_json::from_str(&folder.read("out.checkpoint")).unwrap();
        // The curve of a run that began again would start anew.
        let mut resumed =
            folder.start_learning(&format!("{command} 3x3x4-basic --from zero {long}"), "out");
        let now = || serde_json::from_str::<Value>(&folder.read("out.checkpoint")).unwrap();
        // The plot is written a moment after the checkpoint.
        wait_until(|| now() != before && folder.has("out.svg"));
        resumed.0.kill().unwrap();
        let [old, new] =
            [&before, &now()].map(|it| it["curves"]["3x3x4-basic"].as_array().unwrap().clone());
        assert!(
            new.starts_with(&old) && number(&now()["seconds"]) > number(&before["seconds"]),
            "{command}"
        );
        assert!(folder.read("out.svg").matches("<text").count() > 10, "both axes have labels");
    }
}
