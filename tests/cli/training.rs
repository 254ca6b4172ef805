//! `train`.

use crate::support::*;

/// Trains from zero, and asserts that the network lasts about as long as perfect play does.
#[track_caller]
fn assert_reaches_optimum(case: &str, optimum: f64) {
    let share_after = |seconds| {
        let folder = Folder::new();
        let train = format!("train {case} --from zero --units 32 --time {seconds}s");
        folder.write("net", folder.learn(&train, "out"));
        let games = format!("arena {case} --network net --turns 0 --games 8000");
        number(&folder.first_case(&games)["blocks_per_loss"]["value"]) / optimum
    };
    // The count has a standard error of 0.7%. In the highest pit, the heuristic reaches 0.86.
    let is_near = |share: &f64| (0.96..1.02).contains(share);
    let share = with_enough_time(2.0, share_after, is_near);
    assert!(is_near(&share), "{case}: {share} of the optimum");
}

/// The optima are blocks per loss, from value iteration over every reachable pit.
#[test]
fn training_from_zero_reaches_the_optimum_of_tiny_pits() {
    assert_reaches_optimum("5x1x4-classic", 11.307);
    assert_reaches_optimum("4x1x5-classic", 15.465);
    assert_reaches_optimum("4x1x6-classic", 24.976);
}

/// The candidate of a run that had no time left for a verdict.
fn unjudged_candidate(folder: &Folder, command: &str) -> String {
    folder.kill_while_learning(&format!("{command} --time 1h"), "out");
    let ran = folder.run(&format!("{command} {NO_TIME} -o out"));
    has(&ran.stderr, &["only the verdict is left"]);
    has(&ran.ok(), &["Not shown", "out.last"]);
    folder.read("out.last")
}

#[test]
fn a_model_that_could_not_be_measured_is_kept_and_not_taken() {
    let folder = Folder::new();
    // Training raises this discount, so the candidate differs however few steps it got.
    let shipped = project_file("weights/network.txt");
    let start = shipped.replace("6x6 64\ndiscount 96", "6x6 64\ndiscount 92");
    folder.write("start.txt", &start);
    let candidate = unjudged_candidate(&folder, "train 6x6x6-extended --from start.txt");
    assert!(!folder.has("out") && start != candidate);
    assert!(folder.has("out.checkpoint") && candidate.contains("model 6x6 64\ndiscount 96\n"));
}

#[test]
fn other_heads_and_heights_are_kept_unless_they_are_dropped() {
    for (flag, other_flag, expected_heads) in [
        ("", "--drop-others", "4-12 basic, 6-12 flat, 6-12 extended"),
        ("--drop-others", "", "4-4 basic"),
    ] {
        let folder = Folder::new();
        let train = "train 3x3x4-basic";
        folder.kill_while_learning(&format!("{train} {flag} --time 1h"), "out");
        folder.starts_afresh(&format!("{train} {other_flag}"), "out", "--drop-others");
        folder.run(&format!("{train} {flag} {NO_TIME} -o out")).ok();
        let network = folder.read("out.last");
        let model = network.split("model ").find(|model| model.starts_with("3x3")).unwrap();
        let heads: Vec<_> = model.lines().filter_map(|line| line.strip_prefix("head ")).collect();
        assert_eq!(heads.join(", "), expected_heads);
    }
}

#[test]
fn a_users_own_pit_and_blocks_get_a_network() {
    let folder = Folder::new();
    let case = "'0;4 8 2;2 2 1 ###.;2 2 1 ####;2 2 2 ##...#.#'";
    let train = format!("train {case} --units 32 --characters 1200");
    let network = unjudged_candidate(&folder, &train);
    let (_, model) = network.split_once("model 4x2 32\n").unwrap();
    // The quantisation steps are chosen to fit. Fixing them one by one moves the rest a little.
    // How near it comes from below depends on the run's speed, so `quantisation.rs` tests that.
    let packed = model.chars().filter(|char| !char.is_ascii()).count();
    assert!(packed <= 1260, "{packed} characters");

    folder.run(&format!("arena {case} --save . --turns 30")).ok();
    let explain = "replay 1-4x2x8-custom-seed0.json --turn 10 --explain";
    has(&folder.run(explain).ok(), &["judged by the heuristic"]);
    has(&folder.run(&format!("{explain} --network out.last")).ok(), &["judged by the network"]);
}

#[test]
fn a_new_floors_model_fits_into_the_upload_by_default() {
    let network = unjudged_candidate(&Folder::new(), "train 4x2x4-basic");
    let added = network.chars().count() - project_file("weights/network.txt").chars().count();
    // The upload is held to 94,000 characters, of the 100,000 that CodinGame takes.
    assert!(added <= 6000, "{added} characters");
}

#[test]
fn a_network_is_taken_only_if_it_beats_its_start() {
    let folder = Folder::new();
    folder.write("none", "blockout-network 2\n").write("small", sample("network-2.txt"));
    folder.write("upload", project_file("weights/network.txt"));
    let report_on = |flags| {
        let train = format!("train 3x3x4-basic --drop-others {flags}");
        let test = |seconds| folder.run(&format!("{train} --time {seconds}s")).ok();
        with_enough_time(0.25, test, |report| !report.starts_with("Not shown"))
    };
    has(&report_on("--from none --candidate small -o first"), &["Better"]);
    assert_eq!(folder.read("first"), folder.read("small"));
    has(&report_on("--from small --candidate upload -o second"), &["Worse"]);
    assert!(!folder.has("second"));
    folder.run("train hard").fails(2, &["one floor"]);
}

#[test]
fn tuning_and_training_resume_after_a_kill_and_only_their_own_run() {
    for (command, budget) in [("tune --losses 2", "--generations 99999"), ("train", "--time 1h")] {
        let folder = Folder::new();
        let run = format!("{command} {TINY} --from zero");
        folder.kill_while_learning(&format!("{run} {budget}"), "out");
        folder.starts_afresh(&format!("{command} {TINY}"), "out", "another --from");
        folder.starts_afresh(&format!("{command} 3x3x5-basic"), "out", "other cases");
        folder.starts_afresh(&format!("{run} --seed 5"), "out", "another --seed");

        let before = folder.read_json("out.checkpoint");
        let resumed = folder.start_learning(&format!("{run} {budget}"), "out");
        // The plot is written a moment after the checkpoint.
        wait_until(|| folder.read_json("out.checkpoint") != before && folder.has("out.svg"));
        drop(resumed);
        let after = folder.read_json("out.checkpoint");
        assert!(number(&after["seconds"]) > number(&before["seconds"]), "{command}");
        // The curve of a run that began again would start anew.
        let old_curve = array(&before["curves"][TINY]);
        assert!(array(&after["curves"][TINY]).starts_with(old_curve), "{command}");
        assert!(folder.read("out.svg").matches("<text").count() > 10, "both axes have labels");
    }
}
