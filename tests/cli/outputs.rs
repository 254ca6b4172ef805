//! A learner's output is written only when the gate takes a candidate, and no result is deleted.

use crate::gate::{DOUBLED, GOOD, OTHER_TINY, PLAIN};
use crate::support::*;

const TEST_CANDIDATE: &str = "--from plain --candidate candidate -o out";

/// With these texts in the output and in the file beside it, if any.
fn folder(candidate: &str, output: Option<&str>, last: Option<&str>) -> Folder {
    let folder = Folder::new();
    folder.write("plain", PLAIN).write("candidate", candidate);
    if let Some(text) = output {
        folder.write("out", text);
    }
    if let Some(text) = last {
        folder.write("out.last", text);
    }
    folder
}

#[test]
fn each_verdict_treats_each_output_by_the_one_rule() {
    let unreadable = GOOD.replace("holes", "hoels");
    for (verdict, candidate, budget) in [
        ("Better", GOOD, "--generations 1"),
        ("Worse", "blockout-weights 3\n[4x1]\nholes = 1\n", "--generations 1"),
        ("Level", DOUBLED, "--generations 1"),
        ("Not shown", GOOD, NO_TIME),
    ] {
        for output in [None, Some(PLAIN), Some(&unreadable)] {
            for last in [None, Some("an earlier result")] {
                let folder = folder(candidate, output, last);
                let ran = folder.run(&format!("tune {TINY} {TEST_CANDIDATE} {budget}"));
                let is_readable = output != Some(&unreadable);
                if is_readable {
                    assert!(ran.ok().starts_with(verdict), "{verdict}");
                } else {
                    ran.fails(2, &["out: line 3", "did you mean `holes`"]);
                }
                if verdict == "Better" && is_readable {
                    has(&folder.read("out"), &[&format!("[{TINY}]"), "slopes = -0.5"]);
                } else {
                    assert_eq!(folder.read_if_there("out").as_deref(), output, "{verdict}");
                }
                assert_eq!(folder.read_if_there("out.last").as_deref(), last, "{verdict}");
                assert_eq!(folder.read("candidate"), candidate);
            }
        }
    }
}

#[test]
fn no_untested_start_gets_into_the_folders_weights() {
    let folder = Folder::new();
    folder.write("plain", PLAIN).write("good", GOOD).write("none", "blockout-network 2\n");
    let tune = "tune 3x3x4-basic --from plain --candidate good --generations 1";
    let train = "train 3x3x4-basic --from none --time 0.01s";
    for (command, output) in [(tune, "weights/heuristic.txt"), (train, "weights/network.txt")] {
        let report = folder.run(&format!("{command} -o {output}")).ok();
        assert!(!report.starts_with("Better") && !folder.has(output), "{report}");
    }
}

#[test]
fn an_unreadable_output_stops_a_long_run_at_once() {
    let folder = Folder::new();
    folder.write("notes", "to do: tune");
    for command in ["tune", "train", "tune --bot cat --param a=1"] {
        folder.run(&format!("{command} --time 24h -o notes")).fails(2, &["notes: line 1"]);
    }
}

#[test]
fn a_result_for_another_case_stays_when_one_case_is_taken() {
    let folder = Folder::new();
    folder.write("plain", PLAIN);
    let both = format!("tune {TINY} {OTHER_TINY} --from plain --losses 2");
    folder.kill_while_learning(&format!("{both} --time 1h"), "out");
    has(&folder.run(&format!("{both} {NO_TIME} -o out")).ok(), &["Not shown"]);

    let (_, good) = GOOD.split_once(']').unwrap();
    let last = format!("{PLAIN}[{TINY}]{good}[{OTHER_TINY}]{good}");
    folder.write("out.last", &last);
    let settle = "--candidate out.last --generations 1 -o out";
    has(&folder.run(&format!("tune {TINY} --from plain {settle}")).ok(), &["Better"]);
    assert!(folder.read("out.last") == last && folder.has("out.checkpoint"));

    has(&folder.run(&format!("{both} {settle}")).ok(), &["Better"]);
    assert!(!folder.has("out.last"));
    has(&folder.read("out"), &[&format!("[{OTHER_TINY}]")]);
}

#[test]
fn a_candidate_of_weights_obeys_holds_and_bounds() {
    let folder = folder(GOOD, None, None);
    let steering = "--hold slopes --bound holes=-2.5..0";
    let ran = folder.run(&format!("tune {TINY} {TEST_CANDIDATE} --generations 1 {steering}"));
    has(&ran.stderr, &["holes = -2.5", "slopes = 0"]);
    let tuned = folder.read("out");
    assert!(tuned.contains("holes = -2.5\n") && !tuned.contains("slopes"), "{tuned}");
}
