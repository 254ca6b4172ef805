//! `tune` for our weights, and `features`.

use crate::support::*;
use serde_json::Value;

/// How many blocks the heuristic places in some games of a case.
fn blocks(folder: &Folder, case: &str, weights: &str) -> f64 {
    let games = format!("arena {case} --eval heuristic --turns 2000 --games 60");
    number(&folder.first_case(&format!("{games} --weights {weights}"))["blocks"])
}

/// A weight in the last section.
fn weight(text: &str, feature: &str) -> f64 {
    let (_, section) = text.rsplit_once('[').unwrap();
    let start = format!("{feature} = ");
    match section.lines().find_map(|line| line.strip_prefix(&start)) {
        Some(rest) => rest.split_whitespace().next().unwrap().parse().unwrap(),
        None => 0.0,
    }
}

#[test]
fn the_fit_alone_learns_to_play_from_zero() {
    let folder = Folder::new();
    let case = "4x4x6-extended";
    let tuned = folder.learn(&format!("tune {case} --from zero {ONE_GENERATION}"), "out");
    folder.write("new", tuned).write("old", sample("release/heuristic.txt"));
    let [new, old] = ["new", "old"].map(|file| blocks(&folder, case, file));
    assert!(new > old, "{new} against {old}");
}

#[test]
fn with_no_network_evolution_learns_alone() {
    let folder = Folder::new();
    let case = "3x3x4-basic";
    folder.write("zero", "blockout-weights 1\n[3x3]");
    let report = folder.run(&format!("tune {case} --from zero --generations 5 --losses 2")).ok();
    let [tuned, zero] = ["tuned.txt", "zero"].map(|file| blocks(&folder, case, file));
    assert!(tuned > 5.0 * zero, "{tuned} against {zero}");
    assert!(!folder.has("tuned.txt.checkpoint"));
    // They beat zero, but have not met the upload's weights.
    has(next_step(&report), &["--candidate tuned.txt", "--output weights/heuristic.txt"]);
}

#[test]
fn a_run_changes_only_its_own_pits_and_keeps_the_users_text() {
    let weak = "# Mine.\r\nblockout-weights 1\r\n[3x3]  # any pit\r\nholes = -1 # a guess\r\n\
                landing_height = -3\r\n";
    let folder = Folder::new().with_small_network();
    folder.write("weak", weak);
    let report = folder.run(&format!("tune 3x3x4-basic {TINY} --from weak {ONE_GENERATION}")).ok();
    has(&report, &["Better", "added"]);
    has(&report, &["The heuristic with look-ahead", "The network with look-ahead"]);
    has(&folder.read("tuned.txt.svg"), &["3x3x4-basic at the start"]);
    let tuned = folder.read("tuned.txt");
    assert!(tuned.starts_with(&weak.replace("weights 1", "weights 3")), "{tuned}");
    has(&tuned, &["\r\n[3x3x4-basic]\r\n", &format!("\r\n[{TINY}]\r\n")]);
    for case in ["3x3x3-basic", "3x3x5-basic", "4x1x6-classic", "4x4x4-basic"] {
        assert_eq!(blocks(&folder, case, "tuned.txt"), blocks(&folder, case, "weak"), "{case}");
    }
}

/// What a run with these flags makes of some weak weights, with the fit.
fn steered(flags: &str) -> String {
    let weak = "blockout-weights 3\n[3x3x4-basic]\nholes = -1 # a guess\n\
                # Low.\nlanding_height = -3\nslopes = -1\n";
    let folder = Folder::new().with_small_network();
    folder.write("weak", weak);
    folder.learn(&format!("tune 3x3x4-basic --from weak {ONE_GENERATION} {flags}"), "out")
}

#[test]
fn weights_can_be_held_and_bounded_and_keep_their_comments() {
    let tuned = steered("--hold landing_height,cover=-0.125 --bound holes=-2..-1.5,wells=..0");
    assert_eq!(weight(&tuned, "landing_height"), -3.0);
    assert_eq!(weight(&tuned, "cover"), -0.125);
    assert!((-2.0..=-1.5).contains(&weight(&tuned, "holes")), "{tuned}");
    assert!(weight(&tuned, "wells") <= 0.0, "{tuned}");
    has(&tuned, &[" # a guess\n# Low.\nlanding_height = -3\n"]);
}

#[test]
fn one_weight_can_be_tuned_alone() {
    let tuned = steered("--only holes");
    assert!(weight(&tuned, "holes") < -2.0 && tuned.lines().count() == 6, "{tuned}");
}

#[test]
fn steering_that_cannot_work_is_refused_and_leaves_no_file() {
    let folder = Folder::new();
    for (flags, message) in [
        ("--hold holes=-4 --bound holes=-2..0", "more than one --hold or --bound"),
        ("--hold hoels", "did you mean `holes`"),
        ("8 --from zero --keep-zeros", "nothing to tune"),
    ] {
        folder.run(&format!("tune {flags} -o out")).fails(2, &[message]);
        assert!(!folder.has("out") && !folder.has("out.checkpoint"), "{flags}");
    }
}

#[test]
fn a_budget_that_is_too_short_is_said_and_changes_nothing() {
    let folder = Folder::new();
    let ran = folder.run("tune 5x5x12-extended --time 0.05s");
    has(&ran.stderr, &["too short", "needs about"]);
    has(&ran.ok(), &["Nothing was learned"]);
    assert!(!folder.has("tuned.txt"));
}

#[test]
fn a_constant_fitness_ends_the_run() {
    let ran = Folder::new().run(&format!("tune {ONE_CELL} --generations 7000"));
    has(&ran.stderr, &["no weights that were tried play better"]);
    has(&ran.ok(), &["Nothing was learned"]);
}

#[test]
fn one_huge_weight_does_not_wipe_out_the_others() {
    let folder = Folder::new();
    let weights =
        "blockout-weights 2\n[3x3]\nholes = -3\nlanding_height = -1\nwells = -2\nheadroom_0 =";
    folder.write("huge", format!("{weights} -1e9")).write("large", format!("{weights} -1000"));
    let [huge, large] = ["huge", "large"].map(|file| blocks(&folder, "3x3x6-flat", file));
    assert!(huge > 0.7 * large, "{huge} against {large}");
}

#[test]
fn tuning_for_look_ahead_measures_that_player() {
    let folder = Folder::new();
    // Looking ahead costs a search for each block, so this case has only two.
    let case = "'0;3 4 3;2 2 2 ##...#.#;3 2 1 ##..##'";
    folder.write("zero", "blockout-weights 1\n[3x3]");
    let report = folder.run(&format!("tune {case} --from zero --depth 1 {ONE_GENERATION}")).ok();
    assert!(report.starts_with("Better") && !report.contains("The heuristic, against"), "{report}");
    let with_look_ahead = format!("{case} --depth 1");
    let [new, old] = ["tuned.txt", "zero"].map(|file| blocks(&folder, &with_look_ahead, file));
    assert!(new > 2.0 * old, "{new} against {old}");
}

/// One feature's row in what `features --json` prints.
fn worth<'a>(json: &'a Value, name: &str) -> &'a Value {
    array(&json["features"]).iter().find(|row| row["feature"] == name).expect(name)
}

#[test]
fn features_are_judged_when_the_others_adapt() {
    let folder = Folder::new().with_small_network();
    folder.write("w", "blockout-weights 2\n[3x3]\nholes = -3\nlanding_height = -1");
    let features = "features 3x3x4-basic --weights w --only holes,wells,depth_transitions";
    let is_shown_to_pay = |json: &Value, name| {
        worth(json, name)["misfit_percent"]["low"].as_f64().is_some_and(|percent| percent > 1.0)
    };
    let json = with_enough_time(
        0.25,
        |seconds| folder.json(&format!("{features} --time {seconds}s")),
        |json| is_shown_to_pay(json, "holes") && is_shown_to_pay(json, "wells"),
    );
    for name in ["holes", "wells"] {
        assert!(is_shown_to_pay(&json, name), "{json}");
        assert!(number(&worth(&json, name)["fitted_weight"]) < 0.0, "{json}");
    }
}
