//! No command destroys a user's earlier work.

use crate::gate::{GOOD, PLAIN};
use crate::support::*;

#[test]
fn an_earlier_result_is_kept_beside_the_new_one() {
    let folder = Folder::new();
    let first = &format!("# Mine.\n{PLAIN}");
    folder.write("tuned.txt", first).write("good", GOOD);
    let ran = folder.run(&format!("tune {TINY} --generations 1 --from tuned.txt --candidate good"));
    has(&ran.stderr, &["kept as", "tuned.old1.txt"]);
    assert_eq!(folder.read("tuned.old1.txt"), *first);
    has(&folder.read("tuned.txt"), &[first, &format!("[{TINY}]"), "wells = "]);
}

#[test]
fn a_killed_run_has_not_lost_the_old_network() {
    let folder = Folder::new();
    let old = sample("network-1.txt");
    let train = "train 3x3x4-basic --from zero";
    folder.write("net.txt", &old).kill_while_learning(train, "net.txt");
    assert_eq!(folder.read("net.txt"), old);
    // Nor has one that ends with a model which it cannot show to be better.
    folder.run(&format!("{train} {NO_TIME} -o net.txt")).ok();
    assert!(folder.read("net.txt") == old && folder.read("net.txt.last") != old);
}

#[test]
fn an_earlier_saved_game_is_kept() {
    let folder = Folder::new();
    folder.run("arena 7 --save g --eval heuristic").ok();
    let first = folder.read("g/1-4x4x10-basic-seed0.json");
    folder.run("arena 7 --save g").ok();
    assert_eq!(folder.read("g/1-4x4x10-basic-seed0.old1.json"), first);
    assert_eq!(folder.list("g").len(), 2);
}

#[test]
fn an_input_that_is_named_as_the_output_survives() {
    let folder = Folder::new();
    let game = sample("replay-1.json");
    folder.write("r.json", &game).run("replay r.json --html r.json").ok();
    assert_eq!(folder.read("r.json"), game);
    has(&folder.read("r.json.html"), &["<!doctype html>"]);
}

#[test]
fn edits_between_a_kill_and_a_resume_survive() {
    let folder = Folder::new();
    let tune = format!("tune {TINY} --from mine --losses 2");
    folder.write("mine", "blockout-weights 3\n[4x1]\nlanding_height = 1\n");
    folder.kill_while_learning(&tune, "mine");
    let edit = "[7x7]\nholes = -5";
    folder.write("mine", format!("{}\n{edit}\n", folder.read("mine")));
    let ran = folder.run(&format!("{tune} --generations 6 -o mine"));
    has(&ran.stderr, &["Resuming"]);
    // How far it had come depends on the machine, and with that whether the gate takes it.
    has(&folder.result("mine"), &[edit, &format!("[{TINY}]")]);
    has(&folder.read("mine"), &[edit]);
}

#[test]
fn two_runs_never_share_a_checkpoint() {
    let folder = Folder::new();
    let _first = folder.start_learning(&format!("tune {TINY} --losses 2 --threads 1"), "out");
    let second = folder.run(&format!("tune {TINY} {ONE_GENERATION} -o out"));
    second.fails(2, &["another run is writing out"]);
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private_and_a_read_only_one_stays() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("game", sample("replay-1.json")).write("page", "mine");
    folder.shell("chmod 600 page && blockout replay game --html page").ok();
    for file in ["page", "page.old1"] {
        assert_eq!(folder.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    let ran = folder.shell("chmod 400 page.old1 && blockout replay game --html page.old1");
    ran.fails(2, &["read-only"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_half_file_and_keeps_the_estimate() {
    let folder = Folder::new();
    folder.write("game", sample("replay-1.json")).write("page", "x".repeat(9000));
    folder.shell("ulimit -f 1; blockout replay game --html page").fails(2, &["cannot write page"]);
    assert_eq!(folder.list("."), ["game", "page"]);
    let risk = format!("ulimit -f 1; blockout risk {TINY} --replicas 4 --save lost");
    has(&folder.shell(&risk).fails(2, &["cannot write"]), &["chance to lose"]);
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_a_hangup() {
    let folder = Folder::new();
    let play = crate::bots::always("0 0 0");
    folder.write("bot", format!("touch started; while [ ! -e sent ]; do sleep 0.01; done; {play}"));
    let arena = format!("nohup '{BLOCKOUT}' arena 1 --json {PATIENT} --bot 'sh bot' &");
    let hang_up = "while [ ! -e started ]; do sleep 0.01; done; kill -HUP $!; touch sent; wait $!";
    let json = folder.shell(&format!("{arena}\n{hang_up}")).json();
    assert_eq!(json["interrupted"], false);
    assert_eq!(json["cases"][0]["losses"], 1);
}

#[test]
fn a_bad_output_is_found_before_the_work_and_a_dash_is_stdout() {
    let folder = Folder::new();
    folder.write("file", "");
    for command in ["tune -o .", "train -o file/net", "arena --save file", "risk --save file"] {
        folder.run(&format!("{command} --time 24h")).fails(2, &["cannot write"]);
    }
    let weights = folder.run(&format!("tune {TINY} --from zero {ONE_GENERATION} -o -")).ok();
    assert!(weights.starts_with("blockout-weights "), "{weights}");
    assert_eq!(folder.list("."), ["file"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_log_is_added_to() {
    let folder = Folder::new();
    folder.write("game", sample("replay-1.json")).write("log", "earlier\n");
    folder.shell("ln -s page link && blockout replay game --html link").ok();
    assert!(folder.path("link").is_symlink() && folder.path("page").is_file());
    folder.shell("blockout replay game --html /dev/stdout >> log").ok();
    assert!(folder.read("log").starts_with("earlier\n<!doctype html>"));
}
