#![cfg(unix)]

use crate::support::*;
use rustix::process::{kill_process, Pid, Signal};

#[test]
fn a_misbehaving_bot_loses_with_the_reason() {
    let bots = [
        ("echo boom >&2; exit 3", 30_000, "the bot exited (exit status: 3)\n  stderr | boom"),
        ("sleep 60", 100, "timeout (no answer within 100 ms; does it flush"),
        ("echo left; sleep 60", 30_000, "failed to parse number (it answered \"left\")"),
        ("printf '0 0 0'; sleep 60", 1000, "did not end the line"),
        ("yes | tr -d '\\n'", 30_000, "its line did not end within 10000 bytes"),
        ("echo; sleep 0.03; echo too late >&2", 30_000, "stderr | too late"),
        (
            "{ echo Exception: deep; yes '\tat Deep.walk' | head -n 999; } >&2; exit 1",
            30_000,
            "stderr | Exception: deep",
        ),
        ("yes >&2", 30_000, "the bot flooded stderr"),
        (
            "printf '\\033[31mred\\033[2J \\342\\200\\256' >&2; exit 1",
            30_000,
            "stderr | red \\u{202e}",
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
    let folder = Folder::new();
    folder.write("crlf", "#!/bin/sh\r\nyes 0 0 0\r\n").shell("chmod +x crlf").ok();
    for (bot, cause) in
        [("./absent", "not found"), ("cat typo.py", "No such file"), ("./crlf", "ends in CR")]
    {
        let ran = folder.run(&format!("arena --timeout-ms 30000 --bot '{bot}'"));
        assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
        assert_eq!(ran.fails(2, &[&format!("cannot start `{bot}`"), cause]), "");
    }
}

const READ_TURN: &str =
    "read pit && read count && while [ $count -gt 0 ]; do read line; count=$((count - 1)); done";
/// One cube a turn clears this pit's only cell.
const ONE_CELL: &str = "'0;1 3 1;1 1 1 #' --turns 5 --timeout-ms 30000 --bot 'sh bot'";

#[test]
fn answers_are_read_as_the_sdk_reads_them() {
    for answer in [
        "printf '0 0 0 caf\\351\\n'",
        "printf '0 0 0\\r'",
        "printf '0 0 0\\r\\n'",
        "printf '0 0 0 %5000s\\n' x",
    ] {
        let folder = Folder::new();
        folder.write("bot", format!("while {READ_TURN}; do {answer}; done"));
        has(&folder.run(&format!("arena {ONE_CELL}")).ok(), &["Won 1 of 1"]);
    }
}

#[test]
fn a_bot_may_write_its_files_once_its_input_ends() {
    let folder = Folder::new();
    folder.write(
        "bot",
        format!("while {READ_TURN}; do echo 0 0 0; done; echo \"[$PYTHONUNBUFFERED]\" > profile"),
    );
    folder.shell(&format!("export PYTHONUNBUFFERED=1; blockout arena {ONE_CELL}")).ok();
    assert_eq!(folder.read("profile"), "[]\n");
}

#[test]
fn a_bot_that_prints_twice_is_told_the_turn_and_not_accused() {
    let folder = Folder::new();
    folder.write("bot", format!("while {READ_TURN}; do turn=$((turn + 1)); [ $turn = 2 ] && printf '0 0 0\\n0 0 0\\n' || echo 0 0 0; done"));
    has(
        &folder.run("arena 6 --timeout-ms 30000 --bot 'sh bot' --save .").ok(),
        &["more than one line in turn 2"],
    );
    let json = folder.run("replay 1-3x3x8-flat-seed0.json --review --json").json();
    assert!(
        json["turns"].as_array().unwrap()[2..].iter().all(|turn| turn["kind"].is_null()),
        "{json}"
    );
    assert_eq!(json["decisive_turns"][0], 2);
}

#[test]
fn a_failure_comes_with_the_command_that_repeats_its_turn() {
    let folder = Folder::new();
    folder.write("bot", "read pit; echo \"$pit\" >&2; exit 1");
    let report = folder.run("arena 1 --timeout-ms 30000 --bot 'sh bot'").ok();
    let again = report.lines().find_map(|line| line.strip_prefix("  that turn again: ")).unwrap();
    folder.shell(again).fails(1, &["3 8 3 ....."]);
}

#[test]
fn several_commands_are_compared_on_one_screen() {
    let text = Folder::new().run("arena 1 6 --timeout-ms 30000 --bot 'yes 0 0 0' --against 'yes 0 1 0' --against 'yes 0 0 1'").ok();
    let comparison = text.lines().take_while(|line| !line.starts_with("B in"));
    assert!(comparison.count() <= 24 && text.contains("From the best to the worst"), "{text}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_in_another_session_ends_with_its_bot() {
    let folder = Folder::new();
    folder.write("bot", "setsid sh -c 'echo $$ > new; mv new pid; exec sleep 600' & while [ ! -e pid ]; do sleep 0.01; done; echo");
    folder.run("arena 1 --timeout-ms 30000 --bot 'sh bot'").ok();
    wait_until(|| is_dead(&folder.read("pid")));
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
