//! No command destroys a user's earlier work.

use crate::support::*;

const QUICK_TUNE: &str = "tune 3x3x4-basic --generations 1 --losses 2";

#[test]
fn an_earlier_result_is_kept_beside_the_new_one() {
    let folder = Folder::new();
    let first = "# Mine.\nblockout-weights 3\n[3x3]\nlanding_height = -1\n";
    folder.write("tuned.txt", first).write("good", project_file("weights/heuristic.txt"));
    let second = folder.run(&format!("{QUICK_TUNE} --from tuned.txt --candidate good"));
    has(&second.stderr, &["kept as", "tuned.old1.txt"]);
    assert_eq!(folder.read("tuned.old1.txt"), first);
    has(&folder.read("tuned.txt"), &[first, "[3x3x4-basic]", "hole_layers = "]);
}

#[test]
fn a_killed_run_has_not_lost_the_old_network() {
    let folder = Folder::new();
    let old = project_file("tests/samples/network-1.txt");
    drop(folder.write("net.txt", &old).start_learning("train 3x3x4-basic --from zero", "net.txt"));
    assert_eq!(folder.read("net.txt"), old);
    // Nor has one that ends with a model which it cannot show to be better.
    folder.run("train 3x3x4-basic --from zero --time 0.001s -o net.txt").ok();
    assert!(folder.read("net.txt") == old && folder.read("net.txt.last") != old);
}

#[test]
fn an_earlier_saved_game_is_kept() {
    let folder = Folder::new();
    folder.run("arena 7 --save g --eval heuristic").ok();
    let first = folder.read("g/1-4x4x10-basic-seed0.json");
    folder.run("arena 7 --save g").ok();
    assert_eq!(folder.read("g/1-4x4x10-basic-seed0.old1.json"), first);
    assert_eq!(folder.path("g").read_dir().unwrap().count(), 2);
}

#[test]
fn an_input_that_is_named_as_the_output_survives() {
    let folder = Folder::new();
    let game = project_file("tests/samples/replay-1.json");
    folder.write("r.json", &game).run("replay r.json --html r.json").ok();
    assert_eq!(folder.read("r.json"), game);
    has(&folder.read("r.json.html"), &["<!doctype html>"]);
}

#[test]
fn edits_between_a_kill_and_a_resume_survive() {
    let folder = Folder::new();
    folder.write("mine", "blockout-weights 3\n[3x3]\nlanding_height = 1\n");
    drop(folder.start_learning("tune 3x3x4-basic --from mine", "mine"));
    folder.write("mine", folder.read("mine") + "\n[7x7]\nholes = -5\n");
    let ran = folder.run("tune 3x3x4-basic --generations 6 --losses 2 --from mine -o mine");
    has(&ran.stderr, &["Resuming"]);
    // How far it had come depends on the machine, and with that whether the gate takes it.
    has(&folder.result("mine"), &["[7x7]\nholes = -5", "[3x3x4-basic]"]);
    has(&folder.read("mine"), &["[7x7]\nholes = -5"]);
}

#[test]
fn two_runs_never_share_a_checkpoint() {
    let folder = Folder::new();
    let _first = folder.start_learning("tune 3x3x4-basic --threads 1", "out");
    folder.run(&format!("{QUICK_TUNE} -o out")).fails(2, &["another run is writing out"]);
}

#[cfg(unix)]
#[test]
fn a_private_file_stays_private_and_a_read_only_one_stays() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    folder.write("game", project_file("tests/samples/replay-1.json")).write("page", "mine");
    folder.shell("chmod 600 page && blockout replay game --html page").ok();
    let modes = ["page", "page.old1"]
        .map(|file| folder.path(file).metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o600; 2]);
    folder
        .shell("chmod 400 page.old1 && blockout replay game --html page.old1")
        .fails(2, &["read-only"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_half_file_and_keeps_the_estimate() {
    let folder = Folder::new();
    folder
        .write("game", project_file("tests/samples/replay-1.json"))
        .write("page", "x".repeat(9000));
    folder.shell("ulimit -f 1; blockout replay game --html page").fails(2, &["cannot write page"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    let risk = "ulimit -f 1; blockout risk 3x3x5-basic --replicas 4 --save lost";
    has(&folder.shell(risk).fails(2, &["cannot write"]), &["chance to lose"]);
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_a_hangup() {
    let folder = Folder::new();
    folder.write("bot", "touch started; while [ ! -e sent ]; do sleep 0.05; done; yes 0 0 0");
    let arena = format!("nohup '{BLOCKOUT}' arena 1 --json --timeout-ms 60000 --bot 'sh bot' &");
    let hang_up =
        "while [ ! -e started ]; do sleep 0.05; done; kill -HUP $!; sleep 0.2; touch sent; wait $!";
    assert_eq!(folder.shell(&format!("{arena}\n{hang_up}")).json()["cases"][0]["losses"], 1);
}

#[test]
fn a_bad_output_is_found_before_the_work_and_a_dash_is_stdout() {
    let folder = Folder::new();
    folder.write("file", "");
    for command in ["tune -o .", "train -o file/net", "arena --save file", "risk --save file"] {
        folder.run(&format!("{command} --time 24h")).fails(2, &["cannot write"]);
    }
    let tune = "tune 3x3x6-basic --from zero --generations 1 --losses 2 -o -";
    assert!(folder.run(tune).ok().starts_with("blockout-weights "));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_log_is_added_to() {
    let folder = Folder::new();
    folder.write("game", project_file("tests/samples/replay-1.json")).write("log", "earlier\n");
    folder.shell("ln -s page link && blockout replay game --html link").ok();
    assert!(folder.path("link").is_symlink() && folder.path("page").is_file());
    folder.shell("blockout replay game --html /dev/stdout >> log").ok();
    assert!(folder.read("log").starts_with("earlier\n<!doctype html>"));
}
