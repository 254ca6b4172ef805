//! `arena --bot`: how a user's program is started, read and ended.
#![cfg(unix)]

use crate::bots::{always, READ_TURN, STAY_SILENT};
use crate::support::*;
use serde_json::Value;

/// Starts a process of its own that hangs, and writes that one's number to the file `pid`.
const HUNG_BOT: &str = "--timeout-ms 600000 --bot 'sleep 600 & echo $! > new; mv new pid; wait'";

/// The report on one game of a script that has so long for each answer.
fn report_on(script: &str, seconds: f64) -> String {
    let ms = (1000.0 * seconds) as u64;
    let arena = format!("arena 1 --bot 'sh bot' --timeout-ms {ms} --first-timeout-ms {ms}");
    Folder::new().write("bot", script).run(&arena).ok()
}

#[track_caller]
fn assert_lost(report: &str, reason: &str) {
    has(report, &[reason, "Won 0 of 1", "repeat: blockout arena"]);
}

/// Dead, though perhaps not yet reaped by the system.
fn is_dead(pid: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output();
    matches!(state.unwrap().stdout.trim_ascii(), [] | [b'Z', ..])
}

#[test]
fn a_misbehaving_bot_loses_with_the_reason() {
    let bad_answer = format!("echo left; {STAY_SILENT}");
    let long_trace = "{ echo Exception: deep; yes '\tat Deep.walk' | head -n 999; } >&2; exit 1";
    let escapes = "printf '\\033[31mred\\033[2J \\342\\200\\256' >&2; exit 1";
    for (script, reason) in [
        ("echo boom >&2; exit 3", "the bot exited (exit status: 3)\n  stderr | boom"),
        (&bad_answer, "failed to parse number (it answered \"left\")"),
        ("yes | tr -d '\\n'", "its line did not end within 10000 bytes"),
        (long_trace, "stderr | Exception: deep"),
        ("yes >&2", "the bot flooded stderr"),
        (escapes, "stderr | red \\u{202e}"),
    ] {
        assert_lost(&report_on(script, 30.0), reason);
    }
}

#[test]
fn a_late_bot_loses_with_a_hint() {
    assert_lost(&report_on(STAY_SILENT, 0.1), "timeout (no answer within 100 ms; does it flush");
    let half_a_line = format!("printf '0 0 0'; {STAY_SILENT}");
    let hint = "did not end the line";
    let play = |seconds| report_on(&half_a_line, seconds);
    assert_lost(&with_enough_time(0.1, play, |report| says(report, hint)), hint);
}

#[test]
fn what_a_bot_writes_just_after_a_bad_answer_is_shown() {
    // The arena listens only for a moment, which a busy machine may let pass.
    let mut reports = (0..20).map(|_| report_on("echo; sleep 0.03; echo too late >&2", 30.0));
    let report = reports.find(|report| report.contains("stderr | ")).unwrap();
    assert_lost(&report, "stderr | too late");
}

#[test]
fn a_bot_that_never_reads_times_out_once_the_pipe_is_full() {
    let arena = "arena '0;1 24 1;1 1 1 #' --turns 0 --timeout-ms 200 --first-timeout-ms 30000";
    let report = Folder::new().run(&format!("{arena} --bot 'yes 0 0 0'")).ok();
    has(&report, &["it does not read its input"]);
}

#[test]
fn the_repeat_command_plays_the_same_game() {
    let folder = Folder::new();
    let games = format!("arena 3x3x12-flat --games 3 {PATIENT} --bot '{}'", always("0 0 0"));
    let first = &folder.first_case(&games)["first_losses"][2];
    let repeat = string(&first["repeat"]).replace("blockout arena", "arena --json");
    let again = &folder.run(&repeat).json()["cases"][0]["first_losses"][0];
    assert_eq!([&first["seed"], &first["turn"]], [&again["seed"], &again["turn"]]);
}

#[test]
fn a_command_that_cannot_start_is_one_error() {
    let folder = Folder::new();
    folder.write("crlf", "#!/bin/sh\r\nyes 0 0 0\r\n").shell("chmod +x crlf").ok();
    for (bot, cause) in
        [("./absent", "not found"), ("cat typo.py", "No such file"), ("./crlf", "ends in CR")]
    {
        let ran = folder.run(&format!("arena {PATIENT} --bot '{bot}'"));
        assert_eq!(ran.stderr.lines().count(), 1, "{ran:?}");
        assert_eq!(ran.fails(2, &[&format!("cannot start `{bot}`"), cause]), "");
    }
}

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
        let report = folder.run(&format!("arena {ONE_CELL} --turns 5 {PATIENT} --bot 'sh bot'"));
        has(&report.ok(), &["Won 1 of 1"]);
    }
}

#[test]
fn a_bot_may_write_its_files_once_its_input_ends() {
    let folder = Folder::new();
    let write_profile = "echo \"[$PYTHONUNBUFFERED]\" > profile";
    folder.write("bot", format!("while {READ_TURN}; do echo 0 0 0; done; {write_profile}"));
    let arena = format!("blockout arena {ONE_CELL} --turns 5 {PATIENT} --bot 'sh bot'");
    folder.shell(&format!("export PYTHONUNBUFFERED=1; {arena}")).ok();
    assert_eq!(folder.read("profile"), "[]\n");
}

#[test]
fn a_bot_that_prints_twice_is_told_the_turn_and_not_accused() {
    let folder = Folder::new();
    let answer = "[ $turn = 2 ] && printf '0 0 0\\n0 0 0\\n' || echo 0 0 0";
    folder.write("bot", format!("while {READ_TURN}; do turn=$((turn + 1)); {answer}; done"));
    let report = folder.run(&format!("arena 6 {PATIENT} --bot 'sh bot' --save .")).ok();
    has(&report, &["more than one line in turn 2"]);
    let review = folder.json("replay 1-3x3x8-flat-seed0.json --review");
    assert!(column(&review["turns"], "kind")[2..].iter().all(Value::is_null), "{review}");
    assert_eq!(review["decisive_turns"][0], 2);
}

#[test]
fn a_failure_comes_with_the_command_that_repeats_its_turn() {
    let folder = Folder::new();
    folder.write("bot", "read pit; echo \"$pit\" >&2; exit 1");
    let report = folder.run(&format!("arena 1 {PATIENT} --bot 'sh bot'")).ok();
    let again = report.lines().find_map(|line| line.strip_prefix("  that turn again: ")).unwrap();
    folder.shell(again).fails(1, &["3 8 3 ....."]);
}

#[test]
fn several_commands_are_compared_on_one_screen() {
    let [first, second, third] = ["0 0 0", "0 1 0", "0 0 1"].map(always);
    let players = format!("--bot '{first}' --against '{second}' --against '{third}'");
    let report = Folder::new().run(&format!("arena 1 6 {PATIENT} {players}")).ok();
    has(&report, &["From the best to the worst"]);
    let comparison = report.lines().take_while(|line| !line.starts_with("B in"));
    assert!(comparison.count() <= 24, "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_in_another_session_ends_with_its_bot() {
    let folder = Folder::new();
    let worker = "setsid sh -c 'echo $$ > new; mv new pid; exec sleep 600'";
    folder.write("bot", format!("{worker} & while [ ! -e pid ]; do sleep 0.01; done; echo"));
    folder.run(&format!("arena 1 {PATIENT} --bot 'sh bot'")).ok();
    wait_until(|| is_dead(&folder.read("pid")));
}

#[test]
fn ctrl_c_prints_the_results_and_leaves_no_process() {
    let folder = Folder::new();
    let arena = folder.spawn(&format!("arena 1 --json {HUNG_BOT}"));
    wait_until(|| folder.has("pid"));
    interrupt(&arena);
    let json = Ran::from(arena).json();
    assert_eq!(json["interrupted"], true);
    assert_eq!(json["cases"][0]["censored"], 1);
    wait_until(|| is_dead(&folder.read("pid")));
}

#[cfg(target_os = "linux")]
#[test]
fn no_bot_outlives_a_killed_arena() {
    let folder = Folder::new();
    let arena = Running(folder.spawn(&format!("arena 1 {HUNG_BOT}")));
    wait_until(|| folder.has("pid"));
    drop(arena);
    wait_until(|| is_dead(&folder.read("pid")));
}

#[test]
fn a_budget_holds_with_a_hung_bot() {
    let folder = Folder::new();
    // Without the budget, each would wait for a day.
    let flags = "1 --time 0.3s --timeout-ms 86400000 --threads 65 --bot 'sleep 86400'";
    let runs = ["arena", "risk"].map(|command| folder.spawn(&format!("{command} {flags}")));
    for ran in runs.map(Ran::from) {
        has(&ran.stderr, &["65 bots at once"]);
        ran.ok();
    }
}

#[test]
fn a_printed_command_survives_the_shell() {
    let folder = Folder::new();
    let first = folder.json(&format!("arena 1 {PATIENT} --bot \"{}\"", always("'0 0 0\t'")));
    let repeat = string(&first["cases"][0]["first_losses"][0]["repeat"]);
    let again = folder.shell(&repeat.replacen("arena", "arena --json", 1)).json();
    assert_eq!(first["cases"][0]["causes"], again["cases"][0]["causes"]);
    assert_eq!(first["player"], again["player"]);
}
