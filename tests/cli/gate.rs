//! What becomes of a candidate. `src/lab/learn/gate/tests.rs` holds the gate to its error rates.

use crate::support::*;

/// At depth 0 the second lasts 4 times as long as the first, and with look-ahead 0.6 times. The
/// third is far better than both.
pub const PLAIN: &str = "blockout-weights 3\n[3x3]\nholes = -1\nlanding_height = -3\n";
const SHALLOW: &str = "blockout-weights 3\n[3x3]\nholes = -3\nlanding_height = -101\nslopes = -0.5\nwells = -1\nhole_layers = -3\nstack_height = 100\n";
pub const GOOD: &str =
    "blockout-weights 3\n[3x3]\nholes = -3\nlanding_height = -1\nslopes = -0.5\nwells = -1\n";
/// With no time, the gate takes a fixed number of samples.
const TEST: &str = "tune 3x3x6-basic --generations 1 --from plain";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("plain", PLAIN).write("shallow", SHALLOW).write("good", GOOD);
    folder
}

#[test]
fn weights_that_are_good_only_at_depth_0_are_never_taken() {
    for seed in 0..2 {
        let folder = folder();
        let report = folder.run(&format!("{TEST} --candidate shallow --seed {seed}")).ok();
        let (greedy, ahead) = report.split_once("with look-ahead").expect(&report);
        assert!(
            report.starts_with("Worse") && greedy.contains("  better") && ahead.contains("  worse"),
            "{report}"
        );
        assert!(!folder.has("tuned.txt"));
    }
}

#[test]
fn a_candidate_must_beat_what_the_output_holds_too() {
    let folder = folder();
    let tune =
        "tune 3x3x6-basic --generations 1 --from zero --only holes,landing_height --losses 2";
    for holds_a_file in [false, true] {
        if holds_a_file {
            folder.write("weights/heuristic.txt", GOOD);
        }
        let report = folder.run(&format!("{tune} -o weights/heuristic.txt")).ok();
        has(&report, &["Worse", "what weights/heuristic.txt holds", "weights/heuristic.txt.last"]);
        assert_eq!(folder.has("weights/heuristic.txt"), holds_a_file);
        assert!(
            folder.read("weights/heuristic.txt.last").contains("[3x3x6-basic]")
                && !report.contains("bundler")
        );
    }
    assert_eq!(folder.read("weights/heuristic.txt"), GOOD);
}

#[test]
fn the_same_weights_are_level_and_not_taken() {
    let folder = folder();
    folder.write("doubled", PLAIN.replace("-1", "-2").replace("-3", "-6"));
    has(&folder.run(&format!("{TEST} --candidate doubled")).ok(), &["Level"]);
    assert!(!folder.has("tuned.txt"));
}

#[cfg(unix)]
#[test]
fn what_is_not_shown_is_kept_and_the_printed_command_settles_it() {
    let folder = folder();
    let flags = "--hold holes=-4 --bound wells=-3..0 --only slopes --keep-zeros --from plain -o 'my weights'";
    drop(folder.start_learning(
        &format!("tune 3x3x6-basic {} --time 1h", flags.split(" -o").next().unwrap()),
        "out",
    ));
    std::fs::rename(folder.path("out.checkpoint"), folder.path("my weights.checkpoint")).unwrap();
    let report = folder.run(&format!("tune 3x3x6-basic {flags} --time 0.001s")).ok();
    has(&report, &["Not shown", "my weights.last"]);
    assert!(folder.has("my weights.checkpoint") && !folder.has("my weights"));
    let candidate = folder.read("my weights.last");
    has(
        next_step(&report),
        &[
            "3x3x6-basic",
            "--hold 'holes=-4'",
            "--bound 'wells=-3..0'",
            "--only slopes",
            "--keep-zeros",
        ],
    );
    has(&folder.settle(report), &["Better"]);
    assert_eq!(folder.read("my weights"), candidate);
    assert!(!folder.has("my weights.last") && !folder.has("my weights.checkpoint"));
}

#[test]
fn an_unsettled_run_does_not_block_the_next_one() {
    let folder = folder();
    drop(folder.start_learning("tune 3x3x6-basic --from plain --time 1h", "out"));
    has(&folder.run("tune 3x3x6-basic --from plain --time 0.001s -o out").ok(), &["Not shown"]);
    let other = folder.run("tune 3x3x5-basic --from plain --generations 1 --losses 2 -o out");
    has(&other.stderr, &["Starting afresh", "out.old1.checkpoint", "out.old1.last"]);
    other.ok();
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_candidate_and_a_run_that_resumes() {
    for command in ["tune 3x3x6-basic --from zero", "train 3x3x4-basic"] {
        let folder = folder();
        let mut run = folder.start_learning(&format!("{command} --time 1h"), "out");
        rustix::process::kill_process(
            rustix::process::Pid::from_child(&run.0),
            rustix::process::Signal::INT,
        )
        .unwrap();
        assert_eq!(run.0.wait().unwrap().code(), Some(130));
        let flag = if command.starts_with("tune") { "weights" } else { "network" };
        folder.run(&format!("arena 3x3x4-basic --{flag} out.last")).ok();
        let resumed = folder.run(&format!("{command} --time 0.2s -o out"));
        has(&resumed.stderr, &["Resuming"]);
        assert!(!resumed.stderr.contains("kept as"), "{resumed:?}");
    }
}

#[cfg(unix)]
#[test]
fn following_the_printed_commands_keeps_every_round() {
    let folder = folder();
    folder.write("weights/heuristic.txt", PLAIN);
    let from_the_upload = folder.run("tune 3x3x6-basic --generations 1 --candidate good").ok();
    folder.shell(next_step(&from_the_upload)).ok();
    // Weights from another start have not met the upload's yet, so they go through the gate again.
    let from_zero = folder.run("tune 3x3x6-flat --generations 1 --candidate good --from zero").ok();
    has(&folder.shell(&format!("{} --generations 1", next_step(&from_zero))).ok(), &["Better"]);
    has(&folder.read("weights/heuristic.txt"), &["[3x3x6-basic]", "[3x3x6-flat]"]);
}

#[cfg(unix)]
#[test]
fn a_file_beside_the_output_that_cannot_be_written_is_found_first() {
    for ending in ["last", "checkpoint"] {
        let line = format!(
            "touch out.{ending} && chmod 400 out.{ending} && blockout train --time 24h -o out"
        );
        Folder::new().shell(&line).fails(2, &[&format!("out.{ending}"), "read-only"]);
    }
}
