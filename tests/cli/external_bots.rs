#![cfg(unix)]

use crate::support::*;
use rustix::process::{kill_process, Pid, Signal};

#[test]
fn a_misbehaving_bot_loses_with_the_reason() {
    let bots = [
        ("echo boom >&2; exit 3", 30_000, "the bot exited (exit status: 3)\n  stderr | boom"),
        ("sleep 60", 100, "timeout (no answer within 100 ms)"),
        ("echo left; sleep 60", 30_000, "failed to parse number (it answered \"left\")"),
        ("printf '0 0 0 \\377\\n'; sleep 60", 30_000, "its answer is not UTF-8"),
        ("printf '0 0 0'; sleep 60", 1000, "did not end the line"),
        ("yes | tr -d '\\n'", 30_000, "its line did not end within 4096 bytes"),
        ("yes >&2", 30_000, "the bot flooded stderr"),
        (
            "printf '\\033[2J' >&2; yes 0 0 0",
            30_000,
            "The pit is full (it answered \"0 0 0\")\n  stderr | \\u{1b}[2J",
        ),
    ];
    for (script, ms, reason) in bots {
        let folder = Folder::new();
        let ran = folder
            .write("bot", script)
            .run(&format!("arena 1 --bot 'sh bot' --timeout-ms {ms} --first-timeout-ms {ms}"));
        has(&ran.ok(), &[reason, "Won 0 of 1", "repeat: blockout arena"]);
    }
}

#[test]
fn a_bot_that_never_reads_times_out_once_the_pipe_is_full() {
    let ran =
        Folder::new().run("arena '0;1 24 1;1 1 1 #' --turns 0 --timeout-ms 1000 --bot 'yes 0 0 0'");
    has(&ran.ok(), &["it does not read its input"]);
}

#[test]
fn the_repeat_command_plays_the_same_game() {
    let folder = Folder::new();
    let loss = |arguments: &str, game: usize| {
        folder.run(&format!("arena --json {arguments}")).json()["cases"][0]["first_losses"][game]
            .clone()
    };
    let first = loss("3x3x12-flat --games 3 --timeout-ms 30000 --bot 'yes 0 0 0'", 2);
    let again = loss(first["repeat"].as_str().unwrap().strip_prefix("blockout arena").unwrap(), 0);
    assert_eq!((&first["seed"], &first["turn"]), (&again["seed"], &again["turn"]));
}

#[test]
fn a_command_that_cannot_start_is_one_error() {
    let ran = Folder::new().run("arena --timeout-ms 30000 --bot ./absent");
    assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
    assert_eq!(ran.fails(2, &["cannot start `./absent`"]), "");
}

#[test]
fn ctrl_c_prints_the_results_and_leaves_no_process() {
    let folder = Folder::new();
    let arena = folder.spawn(
        "arena 1 --json --timeout-ms 600000 --bot 'sleep 600 & echo $! > new; mv new pid; wait'",
    );
    wait_until(|| folder.path("pid").exists());
    kill_process(Pid::from_child(&arena), Signal::INT).unwrap();
    let json = Ran::from(arena).json();
    assert_eq!((&json["interrupted"], &json["cases"][0]["censored"]), (&true.into(), &1.into()));
    wait_until(|| is_dead(&folder.read("pid")));
}

/// Dead, though perhaps not yet reaped by the system.
fn is_dead(pid: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output();
    matches!(state.unwrap().stdout.trim_ascii(), [] | [b'Z', ..])
}

#[cfg(target_os = "linux")]
#[test]
fn no_bot_outlives_a_killed_arena() {
    let folder = Folder::new();
    let bot = "sleep 600 & echo $! > new; mv new pid; wait";
    let arena = Running(folder.spawn(&format!("arena 1 --timeout-ms 600000 --bot '{bot}'")));
    wait_until(|| folder.path("pid").exists());
    drop(arena);
    wait_until(|| is_dead(&folder.read("pid")));
}

#[test]
fn a_budget_holds_with_a_hung_bot() {
    // Without the budget, each would wait for a day.
    for command in ["arena", "risk"] {
        let flags = "1 --time 0.3s --timeout-ms 86400000 --threads 65 --bot 'sleep 86400'";
        let ran = Folder::new().run(&format!("{command} {flags}"));
        has(&ran.stderr, &["65 bots at once"]);
        ran.ok();
    }
}

#[test]
fn a_printed_command_survives_the_shell() {
    let folder = Folder::new();
    let first = folder.run("arena 1 --json --timeout-ms 30000 --bot \"yes '0 0 0\t'\"").json();
    let repeat = first["cases"][0]["first_losses"][0]["repeat"].as_str().unwrap();
    let again = folder.shell(&repeat.replacen("arena", "arena --json", 1)).json();
    assert_eq!(first["cases"][0]["causes"], again["cases"][0]["causes"]);
    assert_eq!(first["player"], again["player"]);
}
