//! `risk`. Its intervals are held to an exact chance in `src/lab/measure/risk/tests.rs`.

use crate::support::*;

const LOW_PIT: &str = "3x3x5-basic --eval heuristic";

#[test]
fn it_agrees_with_counted_losses() {
    let folder = Folder::new();
    let counted = folder.first_case(&format!("arena {LOW_PIT} --games 2000"));
    let estimated = folder.first_case(&format!("risk {LOW_PIT} --replicas 6"));
    assert_eq!(estimated["case"], "3x3x5-basic");
    let ratios = [
        number(&estimated["loss_chance"]["value"]) / (number(&counted["losses"]) / 2000.0),
        number(&estimated["blocks_per_loss"]["value"])
            / number(&counted["blocks_per_loss"]["value"]),
    ];
    // Each side has a standard error of about 4%.
    assert!(ratios.iter().all(|ratio| (0.87..1.15).contains(ratio)), "{ratios:?}");
}

#[test]
fn results_depend_on_the_seed_and_not_on_the_threads() {
    let chance = |flags| {
        let risk = format!("risk {LOW_PIT} --replicas 4 --walkers 2 {flags}");
        format!("{:.9}", number(&Folder::new().first_case(&risk)["loss_chance"]["value"]))
    };
    let on_one_thread = chance("--threads 1");
    assert_eq!(on_one_thread, chance("--threads 3"));
    assert_ne!(on_one_thread, chance("--seed 1"));
}

/// A tall pit's losses build up slowly, so a replica that ended with the game would see too few.
#[test]
fn blocks_per_loss_in_a_tall_pit_do_not_depend_on_the_length_of_a_game() {
    let lasts = |turns: u64| {
        let flags = format!("--eval heuristic --replicas 4 --walkers 2 --turns {turns}");
        let case = Folder::new().first_case(&format!("risk 3x3x20-extended {flags}"));
        number(&case["blocks_per_loss"]["value"])
    };
    assert_eq!(lasts(20), lasts(600));
}

#[test]
fn no_loss_is_not_a_chance_of_0() {
    let run = |flags| Folder::new().run(&format!("risk {ONE_CELL} --replicas 4 {flags}"));
    has(&run("").ok(), &["fewer than 1 in"]);
    assert!(run("--json").json()["cases"][0]["loss_chance"]["value"].is_null());
}

#[test]
fn with_no_case_it_measures_a_submission() {
    let json = Folder::new().json("risk --eval heuristic --replicas 1 --walkers 2");
    assert_eq!(array(&json["cases"]).len(), 8);
    // One replica bounds nothing, so the pilot's count does.
    assert!((1e-3..0.5).contains(&number(&json["submission"]["high"])), "{json}");
}

#[test]
fn saved_losses_are_whole_games() {
    let folder = Folder::new();
    folder.run("risk 3x3x7-flat --eval heuristic --replicas 2 --walkers 4 --save lost").ok();
    let games = folder.list("lost");
    assert!(!games.is_empty());
    for game in games {
        has(&folder.run(&format!("replay lost/{game} --verify")).ok(), &["loss: The pit is full"]);
    }
}

#[test]
fn a_weaker_opponent_is_found_worse() {
    let folder = Folder::new();
    folder.write("weak", "blockout-weights 1\n[3x3]\nlanding_height = -1\nholes = -1");
    let duel = format!("risk {LOW_PIT} --replicas 6 --walkers 4 --against '--weights weak'");
    let json = folder.json(&duel);
    assert_eq!(json["comparison"][0]["verdict"], "better");
}

#[test]
fn too_few_replicas_give_no_verdict_and_say_what_it_would_take() {
    let duel = "risk 3x3x6-basic --replicas 2 --walkers 2 --against '--eval heuristic'";
    let text = Folder::new().run(duel).ok();
    has(&text, &["is not shown", "Counted."]);
    has(next_step(&text), &["blockout risk 3x3x6-basic ", "--against='--eval heuristic' --time "]);
    assert!(!next_step(&text).contains("--replicas"), "{text}");
    assert!(!text.contains("is better"), "{text}");
}

#[test]
fn a_game_too_short_to_lose_is_worded_as_that() {
    let text = Folder::new().run("risk 3x3x6-extended --turns 1 --replicas 4 --walkers 2").ok();
    has(&text, &["A game has 1 block.", "fewer than 1 in"]);
    assert!(!text.contains('?'), "{text}");
}

#[cfg(unix)]
#[test]
fn a_misbehaving_bot_is_reported_as_in_the_arena() {
    for (bot, reason) in [
        ("echo boom >&2; exit 3", "the bot exited (exit status: 3)\n  stderr | boom"),
        (&crate::bots::always("0 9 0"), "x coordinate out of range"),
    ] {
        let flags = format!("--replicas 4 --walkers 2 {PATIENT} --bot '{bot}'");
        has(&Folder::new().run(&format!("risk 1 {flags}")).ok(), &[reason]);
    }
}

#[test]
fn no_absurd_time_is_advised_for_a_very_safe_case() {
    let text = Folder::new().run("risk 3x3x8-simple --replicas 4 --walkers 4").ok();
    assert!(text.contains("fewer than 1 in") && !text.contains("--time"), "{text}");
}
