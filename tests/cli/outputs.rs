//! A learner's output is written only when the gate takes a candidate, and no result is deleted.

use crate::gate::{GOOD, PLAIN};
use crate::support::*;

const TUNE: &str = "tune 3x3x6-basic --from plain --candidate candidate -o out";

#[test]
fn each_verdict_treats_each_output_by_the_one_rule() {
    let doubled = PLAIN.replace("-1", "-2").replace("-3", "-6");
    let verdicts = [
        ("Better", GOOD, "--generations 1"),
        ("Worse", "blockout-weights 3\n[3x3]\nholes = 1\n", "--generations 1"),
        ("Level", &doubled, "--generations 1"),
        ("Not shown", GOOD, "--time 0.001s"),
    ];
    let unreadable = GOOD.replace("holes", "hoels");
    for (verdict, candidate, budget) in verdicts {
        for output in [None, Some(PLAIN), Some(&unreadable)] {
            for last in [None, Some("an earlier result")] {
                let folder = Folder::new();
                folder.write("plain", PLAIN).write("candidate", candidate);
                for (name, text) in [("out", output), ("out.last", last)] {
                    if let Some(text) = text {
                        folder.write(name, text);
                    }
                }
                let ran = folder.run(&format!("{TUNE} {budget}"));
                let is_readable = output != Some(&unreadable);
                if is_readable {
                    assert!(ran.ok().starts_with(verdict), "{verdict}");
                } else {
                    ran.fails(2, &["out: line 3", "did you mean `holes`"]);
                }
                if verdict == "Better" && is_readable {
                    has(&folder.read("out"), &["[3x3x6-basic]", "slopes = -0.5"]);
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
    for (command, output) in [
        ("tune 3x3x6-basic --from plain --candidate good --generations 1", "weights/heuristic.txt"),
        ("train 3x3x4-basic --from none --time 0.01s", "weights/network.txt"),
    ] {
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
    let both = "tune 3x3x6-basic 3x3x6-flat --from plain";
    drop(folder.start_learning(&format!("{both} --time 1h"), "out"));
    has(&folder.run(&format!("{both} --time 0.001s -o out")).ok(), &["Not shown"]);
    let good = GOOD.split_once("[3x3]").unwrap().1;
    let last = format!("{PLAIN}[3x3x6-basic]{good}[3x3x6-flat]{good}");
    folder.write("out.last", &last);
    let settle = "--from plain --candidate out.last --generations 1 -o out";
    has(&folder.run(&format!("tune 3x3x6-basic {settle}")).ok(), &["Better"]);
    assert!(folder.read("out.last") == last && folder.has("out.checkpoint"));
    has(&folder.run(&format!("tune 3x3x6-basic 3x3x6-flat {settle}")).ok(), &["Better"]);
    assert!(!folder.has("out.last") && folder.read("out").contains("[3x3x6-flat]"));
}

#[test]
fn a_candidate_of_weights_obeys_holds_and_bounds() {
    let folder = Folder::new();
    folder.write("plain", PLAIN).write("candidate", GOOD);
    let ran = folder.run(&format!("{TUNE} --generations 1 --hold slopes --bound holes=-2.5..0"));
    has(&ran.stderr, &["holes = -2.5", "slopes = 0"]);
    let tuned = folder.read("out");
    assert!(tuned.contains("holes = -2.5\n") && !tuned.contains("slopes"), "{tuned}");
}
