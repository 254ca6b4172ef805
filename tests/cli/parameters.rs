//! `tune --bot`, and `--params`.
#![cfg(unix)]

use crate::bots::{folder_with_bot, READ_TURN};
use crate::support::*;
use std::collections::BTreeSet;

/// The case that the small network covers, in which moves are graded fastest.
const CASE: &str = "3x3x4-basic";

fn folder() -> Folder {
    folder_with_bot().with_small_network()
}

fn tune(bot: &str) -> String {
    format!("tune {CASE} --bot '{bot}' {PATIENT}")
}

/// A parameter's value in a file.
fn value(file: &str, name: &str) -> f64 {
    let start = format!("{name} = ");
    let text = file.lines().find_map(|line| line.strip_prefix(&start)).expect(file);
    text.parse().unwrap()
}

#[test]
fn parameters_are_tuned_explained_and_go_round() {
    let folder = folder();
    let tune = tune("sh bot {height}");
    // Holes should weigh several times as much as the height, which these ranges do not allow.
    let parameters = "--param holes=-0.2:-0.8..0 --param height=-2:..-1:whole";
    let report = folder.run(&format!("{tune} {parameters} --generations 6")).ok();
    has(&report, &["Better", "about as good", "matters", "on its bound"]);
    let file = folder.read("params.txt");
    let holes = value(&file, "holes");
    assert!(holes < -0.4 && value(&file, "height") == -1.0, "{file}");
    assert_eq!(report.lines().last().unwrap(), format!("holes={holes} height=-1 sh bot -1"));

    // The line that the manual of an earlier release shows.
    let by_hand = "--against \"$(tr -d ' ' < params.txt | xargs) sh bot -1\"";
    let from_file = "--bot 'sh bot {height}' --params params.txt";
    let duel = format!("blockout arena {CASE} --games 4 {from_file} {by_hand} {PATIENT} --json");
    assert_eq!(folder.shell(&duel).json()["overall"]["ratio"]["high"], 1.0);

    folder.write("params.txt", untidy(&file).replace("HOLES", "holes").replace("HEIGHT", "height"));
    let steering = "--param holes=-0.3..9 --hold height";
    let next = folder.learn(&format!("{tune} --from params.txt {steering} --generations 2"), "on");
    has(&next, &["height = -1", "blockout_range_height = ..-1:whole"]);
    has(&next, &["blockout_range_holes = -0.3..9"]);
    assert!((-0.3..=9.0).contains(&value(&next, "holes")), "{next}");
}

/// The different values that a run gives each of these parameters.
fn values_tried<const COUNT: usize>(parameters: [&str; COUNT]) -> [BTreeSet<String>; COUNT] {
    let mut flags = String::from("--param holes=-3");
    let mut variables = String::new();
    for (index, parameter) in parameters.iter().enumerate() {
        flags += &format!(" --param p{index}={parameter}");
        variables += &format!(" ${{p{index}}}");
    }
    let folder = folder();
    let tune = tune(&format!("echo{variables} >> tried; sh bot"));
    folder.learn(&format!("{tune} {flags} --generations 2"), "out");
    let mut tried = parameters.map(|_| BTreeSet::new());
    for line in folder.read("tried").lines() {
        for (values, word) in tried.iter_mut().zip(line.split(' ')) {
            values.insert(word.into());
        }
    }
    tried
}

#[test]
fn each_parameter_has_the_scale_and_the_digits_of_its_own_range() {
    let [numbers @ .., choices] = values_tried([
        "10001:10000..10040",
        "0.9999:0.9995..1",
        "0",
        "0.000001",
        "0.01:0.0001..10:log",
        "safe:fast,safe,deep",
    ]);
    assert_eq!(Vec::from_iter(choices), ["deep", "fast", "safe"]);
    let [large, narrow, zero, small, logarithmic] = numbers.map(|words| {
        assert!(words.len() > 8 && words.iter().all(|word| word.len() < 13), "{words:?}");
        Vec::from_iter(words.iter().map(|word| word.parse::<f64>().unwrap()))
    });
    assert!(large.iter().all(|value| (10000.0..=10040.0).contains(value)), "{large:?}");
    assert!(narrow.iter().all(|value| (0.9995..=1.0).contains(value)), "{narrow:?}");
    assert!(zero.iter().any(|&value| value > 0.1), "{zero:?}");
    assert!(small.iter().filter(|value| value.abs() < 1e-5).count() > 8, "{small:?}");
    let least = logarithmic.into_iter().fold(f64::INFINITY, f64::min);
    assert!((0.0001..0.004).contains(&least), "{least}");
}

#[test]
fn a_choice_finds_its_best_word_and_crashing_values_are_reported() {
    let folder = folder();
    let chooser = "case $mode in crash) exit 1;; careless) export holes=0;; esac; exec sh bot";
    folder.write("chooser", chooser);
    let flags = "--param mode=careless:careless,crash,tidy --generations 2";
    let report = folder.run(&format!("{} {flags}", tune("sh chooser"))).ok();
    has(&report, &["The bot failed (the bot exited)", "  mode=crash\n"]);
    has(&folder.result("params.txt"), &["mode = tidy\n"]);
}

#[test]
fn a_bot_that_cannot_be_tuned_is_refused_at_once() {
    let folder = folder_with_bot();
    folder.write("slow", format!("while {READ_TURN}; do sleep 0.05; echo 0 0 0; done"));
    let tune = |bot: &str, flags: &str| {
        folder.run(&format!("tune --bot '{bot}' --param typo=1 {flags} {PATIENT}"))
    };
    tune("sh bot", "3x3x6-basic --time 24h").fails(2, &["do not depend on typo"]);
    let crash = "echo boom >&2; exit 1";
    tune(crash, "--time 24h").fails(2, &["the bot fails", "boom", "that turn again"]);
    tune("sh bot", "7x7x4-flat").fails(2, &["no network covers", "blockout train 7x7x4-flat"]);
    let advice = "blockout tune 8 --bot 'sh slow' --param 'typo=1'";
    tune("sh slow", "8 --time 10s").fails(2, &["cannot tune anything", advice]);
}

#[test]
fn a_bad_parameter_is_refused_with_its_cause() {
    let folder = Folder::new();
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
    folder.write("p", "a = 1\nb: 2\n");
    folder.run("arena --bot cat --params p").fails(2, &["p: line 2", "name = value"]);
}

#[test]
fn a_checkpoint_resumes_only_the_run_that_made_it() {
    let folder = folder();
    folder.write("outer", "exec sh bot");
    let from = |start| format!("{} --param holes={start}", tune("sh outer"));
    folder.kill_while_learning(&format!("{} --generations 9999", from("-0.2")), "out");
    folder.starts_afresh(&from("-4"), "out", "other starting values");
    folder.starts_afresh(&from("-0.2:-0.3..0"), "out", "other holds or ranges");

    let original = folder.read("bot");
    folder.write("bot", original.replace("wells = -1", "wells = 9"));
    folder.starts_afresh(&from("-0.2"), "out", "a bot that has changed");
    folder.write("bot", original);
    has(&folder.run(&format!("{} {NO_TIME} -o out", from("-0.2"))).stderr, &["Resuming"]);
}

#[test]
fn a_search_gets_off_a_plateau() {
    for cost in ["0.00001:0.000001..1000:log", "0.001"] {
        let folder = folder();
        let tune = tune("holes=-$cost exec sh bot $height");
        let parameters = format!("--param cost={cost} --param height=-1:-1.2..-0.8");
        let tuned = folder.learn(&format!("{tune} {parameters} --generations 1"), "out");
        assert!(value(&tuned, "cost") > 0.2, "{tuned}");
    }
}

#[test]
fn a_candidate_obeys_holds_and_ranges() {
    let folder = folder();
    let steering = "--param holes=0:-3..0 --param height=-1 --hold height";
    let tune = tune("sh bot {height}");
    let test = format!("{tune} {steering} --generations 1 --candidate candidate");
    let report = folder.write("candidate", "holes = -9\nheight = -2\n").run(&test).ok();
    has(&folder.read("params.txt"), &["holes = -3\nheight = -1\nblockout_range_holes = -3..0\n"]);
    has(next_step(&report), &["blockout paste", "--run"]);
    folder.write("candidate", "HOLES = -9").run(&test).fails(2, &["spelled holes"]);
    folder.write("candidate", "hoels = -9").run(&test).fails(2, &["hoels, which is none of"]);
}

#[test]
fn a_parameter_that_does_not_reach_the_bot_is_named() {
    let folder = folder_with_bot();
    let arena = |parameters: &str| {
        folder.write("p", parameters);
        folder.run(&format!("arena 3x3x6-basic --bot 'sh bot' --params p {PATIENT}"))
    };
    assert_eq!(arena("holes = -2").stderr, "");
    arena("HOLES = -2").fails(2, &["p: the bot reads holes, not HOLES"]);
    arena("hoels = -2").fails(2, &["do not depend on hoels"]);
    has(&arena("holes = -2\nbumsp = 1").stderr, &["no value of bumsp"]);
}
