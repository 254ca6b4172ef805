//! `tune` for our weights, and `features`.

use crate::support::*;
use serde_json::Value;

const QUICK: &str = "--generations 1 --losses 2";
const WEAK: &str = "# Mine.\r\nblockout-weights 1\r\n[3x3]  # any pit\r\nholes = -1 # a guess\r\nlanding_height = -3\r\n";

fn blocks(folder: &Folder, arguments: &str) -> f64 {
    let games = "arena --eval heuristic --turns 2000 --games 60 --json";
    number(&folder.run(&format!("{games} {arguments}")).json()["cases"][0]["blocks"])
}

/// A weight in the last section.
fn weight(text: &str, feature: &str) -> f64 {
    let section = text.rsplit_once('[').unwrap().1;
    let value = section.lines().find_map(|line| line.strip_prefix(&format!("{feature} = ")));
    value.map_or(0.0, |value| value.split_whitespace().next().unwrap().parse().unwrap())
}

#[test]
fn the_fit_alone_learns_to_play_from_zero() {
    let folder = Folder::new();
    folder.write("old", project_file("tests/samples/release/heuristic.txt"));
    folder.run(&format!("tune 4x4x6-extended --from zero {QUICK}")).ok();
    let [new, old] = ["tuned.txt", "old"]
        .map(|file| blocks(&folder, &format!("4x4x6-extended --weights {file}")));
    assert!(new > old, "{new} against {old}");
    assert!(!folder.path("tuned.txt.checkpoint").exists());
}

#[test]
fn with_no_network_evolution_learns_alone() {
    let folder = Folder::new();
    folder.write("zero", "blockout-weights 1\n[3x3]");
    let ran = folder.run("tune 3x3x5-basic --from zero --generations 14 --losses 10").ok();
    let [tuned, zero] =
        ["tuned.txt", "zero"].map(|file| blocks(&folder, &format!("3x3x5-basic --weights {file}")));
    assert!(tuned > 5.0 * zero, "{tuned} against {zero}");
    // They beat zero, but have not met the upload's weights.
    has(next_step(&ran), &["--candidate tuned.txt", "--output weights/heuristic.txt"]);
}

#[test]
fn a_run_changes_only_its_own_pits_and_keeps_the_users_text() {
    let folder = Folder::new();
    folder.write("weak", WEAK);
    let advice = folder.run(&format!("tune 3x3x6-basic 10x1x10-classic --from weak {QUICK}")).ok();
    has(
        &advice,
        &["Better", "added", "The heuristic with look-ahead", "The network with look-ahead"],
    );
    has(&folder.read("tuned.txt.svg"), &["3x3x6-basic at the start"]);
    let tuned = folder.read("tuned.txt");
    assert!(tuned.starts_with(&WEAK.replace("weights 1", "weights 3")), "{tuned}");
    has(&tuned, &["\r\n[3x3x6-basic]\r\n", "\r\n[10x1x10-classic]\r\n"]);
    for case in ["3x3x5-basic", "3x3x7-basic", "10x1x12-classic", "4x4x6-basic"] {
        let [new, old] =
            ["tuned.txt", "weak"].map(|file| blocks(&folder, &format!("{case} --weights {file}")));
        assert_eq!(new, old, "{case}");
    }
}

#[test]
fn weights_can_be_held_and_bounded_and_keep_their_comments() {
    let folder = Folder::new();
    folder.write(
        "weak",
        "blockout-weights 3\n[3x3x6-basic]\nholes = -1 # a guess\n# Low.\nlanding_height = -3\nslopes = -1\n",
    );
    let tune =
        |flags| folder.run(&format!("tune 3x3x6-basic --from weak {QUICK} {flags} -o -")).ok();
    let steered = tune("--hold landing_height,cover=-0.125 --bound holes=-2..-1.5,wells=..0");
    assert_eq!(["landing_height", "cover"].map(|it| weight(&steered, it)), [-3.0, -0.125]);
    assert!(
        (-2.0..=-1.5).contains(&weight(&steered, "holes")) && weight(&steered, "wells") <= 0.0,
        "{steered}"
    );
    has(&steered, &[" # a guess\n# Low.\nlanding_height = -3\n"]);
    let only = tune("--only holes");
    assert!(weight(&only, "holes") < -2.0 && only.lines().count() == 6, "{only}");
    folder
        .run("tune --hold holes=-4 --bound holes=-2..0")
        .fails(2, &["more than one --hold or --bound"]);
    folder.run("tune --hold hoels").fails(2, &["did you mean `holes`"]);
    folder.run("tune 8 --from zero --keep-zeros -o none").fails(2, &["nothing to tune"]);
    assert!(!folder.path("none").exists() && !folder.path("none.checkpoint").exists());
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
    let ran = Folder::new().run("tune '0;1 3 1;1 1 1 #' --generations 7000");
    has(&ran.stderr, &["no weights that were tried play better"]);
    has(&ran.ok(), &["Nothing was learned"]);
}

#[test]
fn one_huge_weight_does_not_wipe_out_the_others() {
    let folder = Folder::new();
    let weights =
        "blockout-weights 2\n[3x3]\nholes = -3\nlanding_height = -1\nwells = -2\nheadroom_0 =";
    folder.write("huge", format!("{weights} -1e9")).write("large", format!("{weights} -1000"));
    let [huge, large] =
        ["huge", "large"].map(|file| blocks(&folder, &format!("3x3x6-flat --weights {file}")));
    assert!(huge > 0.7 * large, "{huge} against {large}");
}

#[test]
fn features_are_judged_when_the_others_adapt() {
    let folder = Folder::new();
    folder.write("w", "blockout-weights 2\n[3x3]\nholes = -3\nlanding_height = -1");
    let json = folder.run("features 3x3x6-basic --weights w --only holes,wells,depth_transitions --time 6s --json").json();
    let of = |name: &str| -> Value {
        json["features"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["feature"] == name)
            .unwrap()
            .clone()
    };
    for feature in [of("holes"), of("wells")] {
        assert!(
            number(&feature["misfit_percent"]["low"]) > 1.0
                && number(&feature["fitted_weight"]) < 0.0,
            "{feature}"
        );
    }
}

#[test]
fn the_features_shares_of_time_are_parts_of_one_whole() {
    let json = Folder::new().run("features 4x4x6-extended --time 1s --json").json();
    let shares: Vec<f64> =
        json["features"].as_array().unwrap().iter().map(|it| number(&it["time_share"])).collect();
    assert!(shares.len() > 20 && shares.iter().sum::<f64>() <= 1.0 + 1e-9, "{shares:?}");
}

#[test]
fn tuning_for_look_ahead_measures_that_player() {
    let folder = Folder::new();
    // Looking ahead costs a search for each block, so this case has only two.
    let case = "'0;3 4 3;2 2 2 ##...#.#;3 2 1 ##..##'";
    folder.write("weak", "blockout-weights 1\n[3x3]\nlanding_height = -1\n");
    let report =
        folder.run(&format!("tune {case} --from weak --depth 1 --generations 3 --losses 2")).ok();
    assert!(report.starts_with("Better") && !report.contains("The heuristic, against"), "{report}");
    let [new, old] = ["tuned.txt", "weak"]
        .map(|file| blocks(&folder, &format!("{case} --depth 1 --weights {file}")));
    assert!(new > 1.2 * old, "{new} against {old}");
}
