//! What becomes of a candidate. `src/lab/learn/gate/tests.rs` holds the gate to its error rates.

use crate::support::*;

/// A second case that is as quick as `TINY`.
pub const OTHER_TINY: &str = "4x1x6-classic";

pub const PLAIN: &str = "blockout-weights 3\n[4x1]\nholes = -1\nlanding_height = -3\n";
/// Other numbers in the same proportions, which make the same moves.
pub const DOUBLED: &str = "blockout-weights 3\n[4x1]\nholes = -2\nlanding_height = -6\n";
/// Better than `PLAIN`, with look-ahead too.
pub const GOOD: &str =
    "blockout-weights 3\n[4x1]\nholes = -3\nlanding_height = -1\nslopes = -0.5\nwells = -1\n";
/// In 6x1x6-classic it lasts 1.5 times as long as `PLAIN` at depth 0, and 0.6 times at depth 1.
const SHALLOW: &str = "blockout-weights 3\n[4x1]\nholes = -3\nlanding_height = -101\n\
                       slopes = -0.5\nwells = -1\nhole_layers = -3\nstack_height = 100\n";
/// With no `--time`, the gate takes a fixed number of samples.
const AGAINST_PLAIN: &str = "--generations 1 --from plain";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("plain", PLAIN).write("good", GOOD);
    folder
}

#[test]
fn weights_that_are_good_only_at_depth_0_are_never_taken() {
    let folder = folder();
    folder.write("shallow", SHALLOW);
    for seed in 0..2 {
        let tune = format!("tune 6x1x6-classic {AGAINST_PLAIN} --candidate shallow --seed {seed}");
        let report = folder.run(&tune).ok();
        assert!(report.starts_with("Worse"), "{report}");
        let (at_depth_0, with_look_ahead) = report.split_once("with look-ahead").expect(&report);
        has(at_depth_0, &["  better"]);
        has(with_look_ahead, &["  worse"]);
        assert!(!folder.has("tuned.txt"));
    }
}

#[test]
fn a_candidate_must_beat_what_the_output_holds_too() {
    let folder = folder();
    let tune = format!("tune {TINY} --from zero --only landing_height {ONE_GENERATION}");
    // Where there is no file, the shipped weights stand for it.
    for output in [None, Some(GOOD)] {
        if let Some(text) = output {
            folder.write("weights/heuristic.txt", text);
        }
        let report = folder.run(&format!("{tune} -o weights/heuristic.txt")).ok();
        has(&report, &["Worse", "what weights/heuristic.txt holds", "weights/heuristic.txt.last"]);
        assert!(!report.contains("bundler"), "{report}");
        assert_eq!(folder.read_if_there("weights/heuristic.txt").as_deref(), output);
        has(&folder.read("weights/heuristic.txt.last"), &[&format!("[{TINY}]")]);
    }
}

#[test]
fn the_same_weights_are_level_and_not_taken() {
    let folder = folder();
    folder.write("doubled", DOUBLED);
    has(&folder.run(&format!("tune {TINY} {AGAINST_PLAIN} --candidate doubled")).ok(), &["Level"]);
    assert!(!folder.has("tuned.txt"));
}

#[cfg(unix)]
#[test]
fn what_is_not_shown_is_kept_and_the_printed_command_settles_it() {
    let folder = Folder::new();
    // The hold alone is so large a gain that the gate needs only a part of the advised time.
    folder.write("poor", "blockout-weights 3\n[3x3]\nholes = 4\nlanding_height = -1\n");
    let tune = "tune 3x3x5-basic --hold holes=-4 --bound wells=-3..0 --only slopes --keep-zeros \
                --from poor --losses 2";
    folder.kill_while_learning(&format!("{tune} --time 1h"), "out");
    std::fs::rename(folder.path("out.checkpoint"), folder.path("my weights.checkpoint")).unwrap();

    let mut report = folder.run(&format!("{tune} {NO_TIME} -o 'my weights'")).ok();
    has(&report, &["Not shown", "my weights.last"]);
    assert!(folder.has("my weights.checkpoint") && !folder.has("my weights"));
    let candidate = folder.read("my weights.last");
    has(next_step(&report), &["3x3x5-basic", "--hold 'holes=-4'", "--bound 'wells=-3..0'"]);
    has(next_step(&report), &["--only slopes", "--keep-zeros"]);

    // A busy machine may have to follow the advice more than once.
    for _ in 0..3 {
        if report.starts_with("Not shown") {
            report = folder.shell(next_step(&report)).ok();
        }
    }
    has(&report, &["Better"]);
    assert_eq!(folder.read("my weights"), candidate);
    assert!(!folder.has("my weights.last") && !folder.has("my weights.checkpoint"));
}

#[test]
fn an_unsettled_run_does_not_block_the_next_one() {
    let folder = folder();
    let tune = format!("tune {TINY} --from zero --losses 2");
    folder.kill_while_learning(&format!("{tune} --time 1h"), "out");
    has(&folder.run(&format!("{tune} {NO_TIME} -o out")).ok(), &["Not shown"]);
    let other = folder.run(&format!("tune {OTHER_TINY} --from zero {ONE_GENERATION} -o out"));
    has(&other.stderr, &["Starting afresh", "out.old1.checkpoint", "out.old1.last"]);
    other.ok();
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_candidate_and_a_run_that_resumes() {
    for (command, flag) in [("tune --losses 2", "--weights"), ("train", "--network")] {
        let folder = Folder::new();
        let command = format!("{command} {TINY} --from zero");
        let mut run = folder.start_learning(&format!("{command} --time 1h"), "out");
        interrupt(&run.0);
        assert_eq!(run.0.wait().unwrap().code(), Some(130));
        folder.run(&format!("arena {TINY} {flag} out.last")).ok();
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
    let test = "--generations 1 --candidate good";
    let from_the_upload = folder.run(&format!("tune {TINY} {test}")).ok();
    folder.shell(next_step(&from_the_upload)).ok();
    // Weights from another start have not met the upload's yet, so they go through the gate again.
    let from_zero = folder.run(&format!("tune {OTHER_TINY} {test} --from zero")).ok();
    has(&folder.shell(&format!("{} --generations 1", next_step(&from_zero))).ok(), &["Better"]);
    let weights = folder.read("weights/heuristic.txt");
    has(&weights, &[&format!("[{TINY}]"), &format!("[{OTHER_TINY}]")]);
}

#[cfg(unix)]
#[test]
fn a_file_beside_the_output_that_cannot_be_written_is_found_first() {
    for file in ["out.last", "out.checkpoint"] {
        let line = format!("touch {file} && chmod 400 {file} && blockout train --time 24h -o out");
        Folder::new().shell(&line).fails(2, &[file, "read-only"]);
    }
}
