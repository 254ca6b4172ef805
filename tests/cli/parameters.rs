//! `tune --bot`, and `--params`.
#![cfg(unix)]

use crate::own_bot::{folder, PATIENT};
use crate::support::*;
use std::collections::BTreeSet;

fn value(file: &str, name: &str) -> f64 {
    file.lines()
        .find_map(|line| line.strip_prefix(&format!("{name} = ")))
        .expect(file)
        .parse()
        .unwrap()
}

#[test]
fn parameters_are_tuned_explained_and_go_round() {
    let folder = folder();
    let tune = format!("tune 3x3x6-basic --bot 'sh bot {{height}}' {PATIENT}");
    let text = folder
        .run(&format!(
            "{tune} --param holes=-0.2:..0 --param height=-2:-5..-1:whole --generations 6"
        ))
        .ok();
    has(&text, &["Better", "about as good", "matters", "on its bound"]);
    let file = folder.read("params.txt");
    let [holes, height] = ["holes", "height"].map(|name| value(&file, name));
    assert!(holes < -0.4 && height == -5.0, "{file}");
    assert_eq!(text.lines().last().unwrap(), format!("holes={holes} height=-5 sh bot -5"));

    // The line that the manual of an earlier release shows.
    let by_hand = "--against \"$(tr -d ' ' < params.txt | xargs) sh bot -5\"";
    let games = format!("blockout arena 3x3x6-basic --games 4 --bot 'sh bot {{height}}' --params params.txt {PATIENT} --json");
    assert_eq!(folder.shell(&format!("{games} {by_hand}")).json()["overall"]["ratio"]["high"], 1.0);

    folder.write("params.txt", untidy(&file).replace("HOLES", "holes").replace("HEIGHT", "height"));
    let on = "--from params.txt --param holes=-0.3..9 --hold height --generations 2 -o on";
    folder.run(&format!("{tune} {on}")).ok();
    let result = folder.result("on");
    let ranges = ["blockout_range_height = -5..-1:whole", "blockout_range_holes = -0.3..9"];
    has(&result, &["height = -5", ranges[0], ranges[1]]);
    assert!((-0.3..=9.0).contains(&value(&result, "holes")));
}

/// The different values that a run gives each of these parameters.
fn tried(parameters: &[&str]) -> Vec<BTreeSet<String>> {
    let folder = folder();
    let flags: String =
        parameters.iter().enumerate().map(|(at, it)| format!(" --param p{at}={it}")).collect();
    let variables: String = (0..parameters.len()).map(|at| format!(" ${{p{at}}}")).collect();
    let bot = format!("echo{variables} >> tried; sh bot");
    folder
        .run(&format!(
            "tune 3x3x6-basic --bot '{bot}' --param holes=-3{flags} --generations 2 {PATIENT}"
        ))
        .ok();
    let log = folder.read("tried");
    (0..parameters.len())
        .map(|at| log.lines().map(|line| line.split(' ').nth(at).unwrap().into()).collect())
        .collect()
}

#[test]
fn each_parameter_has_the_scale_and_the_digits_of_its_own_range() {
    let tried = tried(&[
        "10001:10000..10040",
        "0.9999:0.9995..1",
        "0",
        "0.000001",
        "0.01:0.0001..10:log",
        "safe:fast,safe,deep",
    ]);
    let numbers = |at: usize| Vec::from_iter(tried[at].iter().map(|it| it.parse::<f64>().unwrap()));
    assert!(
        tried[..5].iter().all(|values| values.len() > 8 && values.iter().all(|it| it.len() < 13)),
        "{tried:?}"
    );
    assert!(
        numbers(0).iter().all(|it| (10000.0..=10040.0).contains(it))
            && numbers(1).iter().all(|it| (0.9995..=1.0).contains(it))
    );
    assert!(
        numbers(2).iter().any(|&it| it > 0.1)
            && numbers(3).iter().filter(|value| value.abs() < 1e-5).count() > 8,
        "{tried:?}"
    );
    assert!(
        numbers(4).iter().any(|&it| it < 0.004) && numbers(4).iter().all(|&it| it >= 0.0001),
        "{tried:?}"
    );
    assert_eq!(Vec::from_iter(&tried[5]), ["deep", "fast", "safe"]);
}

#[test]
fn a_choice_finds_its_best_word_and_crashing_values_are_reported() {
    let folder = folder();
    folder.write(
        "chooser",
        "case $mode in crash) exit 1;; careless) export holes=0;; esac; exec sh bot",
    );
    let flags = "--param mode=careless:careless,crash,tidy --generations 4";
    let text = folder.run(&format!("tune 3x3x6-basic --bot 'sh chooser' {flags} {PATIENT}")).ok();
    has(&text, &["The bot failed (the bot exited)", "  mode=crash\n"]);
    has(&folder.result("params.txt"), &["mode = tidy\n"]);
}

#[test]
fn a_bot_that_cannot_be_tuned_is_refused_at_once() {
    let folder = folder();
    folder.write("slow", "while read pit && read count; do while [ $count -gt 0 ]; do read line; count=$((count - 1)); done; sleep 0.05; echo 0 0 0; done");
    let tune = |bot: &str, flags: &str| {
        folder.run(&format!("tune --bot '{bot}' --param typo=1 {flags} {PATIENT}"))
    };
    tune("sh bot", "3x3x6-basic --time 24h").fails(2, &["do not depend on typo"]);
    tune("echo boom >&2; exit 1", "--time 24h")
        .fails(2, &["the bot fails", "boom", "that turn again"]);
    tune("sh bot", "7x7x4-flat").fails(2, &["no network covers", "blockout train 7x7x4-flat"]);
    tune("sh slow", "8 --time 10s")
        .fails(2, &["cannot tune anything", "blockout tune 8 --bot 'sh slow' --param 'typo=1'"]);
    for (parameter, message) in [
        ("a=5:0..3", "outside its range"),
        ("a-b=1", "environment variable"),
        ("a=1.5:whole", "not whole"),
        ("a=x", "expected a number"),
        ("a=0,5", "expected a number"),
        ("a=0..3", "no value yet"),
        ("a=1:0..3:log", "above 0"),
        ("'a=x:x,$(y)'", "letters, digits"),
        ("PATH=1", "belongs to the system"),
        ("IFS=1", "belongs to the system"),
        ("RANDOM=1", "belongs to the system"),
    ] {
        folder.run(&format!("tune --bot cat --param {parameter}")).fails(2, &[message]);
    }
    folder
        .write("p", "a = 1\nb: 2\n")
        .run("arena --bot cat --params p")
        .fails(2, &["p: line 2", "name = value"]);
}

#[test]
fn a_checkpoint_resumes_only_the_run_that_made_it() {
    let folder = folder();
    folder.write("outer", "exec sh bot");
    let tune = format!("tune 3x3x6-basic --bot 'sh outer' {PATIENT} --param holes=");
    drop(folder.start_learning(&format!("{tune}-0.2 --generations 9999"), "out"));
    folder.starts_afresh(&format!("{tune}-4"), "out", "other starting values");
    folder.starts_afresh(&format!("{tune}-0.2:-0.3..0"), "out", "other holds or ranges");
    let original = folder.read("bot");
    folder.write("bot", original.replace("wells = -1", "wells = 9"));
    folder.starts_afresh(&format!("{tune}-0.2"), "out", "a bot that has changed");
    let resumed = folder.write("bot", original).run(&format!("{tune}-0.2 --generations 1 -o out"));
    has(&resumed.stderr, &["Resuming"]);
}

#[test]
fn a_search_gets_off_a_plateau() {
    let folder = folder();
    folder.write("outer", "holes=-$cost exec sh bot $height");
    for cost in ["0.00001:0.000001..1000:log", "0.001"] {
        let parameters = format!("--param cost={cost} --param height=-1:-1.2..-0.8");
        let tune = format!("tune 3x3x6-basic --bot 'sh outer' {PATIENT} {parameters}");
        folder.run(&format!("{tune} --generations 1 -o {cost}")).ok();
        let tuned = folder.read(cost);
        assert!(value(&tuned, "cost") > 0.2, "{tuned}");
    }
}

#[test]
fn a_candidate_obeys_holds_and_ranges() {
    let folder = folder();
    folder.write("candidate", "holes = -9\nheight = -2\n");
    let tune = format!("tune 3x3x6-basic --bot 'sh bot {{height}}' {PATIENT} --generations 1");
    let steering = "--param holes=0:-3..0 --param height=-1 --hold height";
    let report = folder.run(&format!("{tune} {steering} --candidate candidate")).ok();
    has(&folder.read("params.txt"), &["holes = -3\nheight = -1\nblockout_range_holes = -3..0\n"]);
    has(next_step(&report), &["blockout paste", "--run"]);
    folder.write("candidate", "HOLES = -9");
    folder.run(&format!("{tune} {steering} --candidate candidate")).fails(2, &["spelled holes"]);
}

#[test]
fn a_parameter_that_does_not_reach_the_bot_is_named() {
    let folder = folder();
    let arena = |parameters: &str| {
        folder.write("p", parameters);
        folder.run(&format!("arena 3x3x6-basic --bot 'sh bot' --params p {PATIENT}"))
    };
    assert_eq!(arena("holes = -2").stderr, "");
    arena("HOLES = -2").fails(2, &["p: the bot reads holes, not HOLES"]);
    arena("hoels = -2").fails(2, &["do not depend on hoels"]);
    has(&arena("holes = -2\nbumsp = 1").stderr, &["no value of bumsp"]);
}
