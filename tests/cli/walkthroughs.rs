//! Runs the manual's commands twice over, and holds them to the output that it shows.
#![cfg(unix)]

use crate::support::*;
use std::path::Path;

/// The commands of a page's `sh` and `console` blocks, each with the lines shown under it.
/// Cargo's are left to `tests/upload.py`, and the board's to the browser's tests.
fn commands(page: &str) -> Vec<(String, Vec<String>)> {
    let mut commands = Vec::<(String, Vec<String>)>::new();
    for block in project_file(page).replace("\\\n", " ").split("```").skip(1).step_by(2) {
        let (kind, lines) = block.split_once('\n').unwrap();
        for line in lines.lines().filter(|_| ["sh", "console"].contains(&kind)) {
            match line.strip_prefix("$ ").or((kind == "sh").then_some(line)) {
                Some(command) => {
                    commands.push((command.split("  # ").next().unwrap().into(), Vec::new()))
                }
                None => commands.last_mut().unwrap().1.extend((line != "...").then(|| line.into())),
            }
        }
    }
    commands.retain(|(command, _)| {
        !["cargo ", "rustc ", "blockout board"].iter().any(|it| command.starts_with(it))
    });
    commands
}

/// With a budget of a moment, and no limit on a bot's time that a busy machine could break.
fn shortened(command: &str) -> String {
    let mut words: Vec<&str> = command.split(' ').collect();
    let is_timed = words.contains(&"--time");
    if let Some(at) = words.iter().position(|word| *word == "--time") {
        // A bot's tuning refuses so short a time.
        let budget =
            if command.contains("--param ") { ["--generations", "1"] } else { ["--time", "1s"] };
        words.splice(at..at + 2, budget);
    }
    let command = words.join(" ").replacen(" --bot ", " --timeout-ms 30000 --bot ", 1);
    if is_timed {
        command.replace("6x6x6-extended", "3x3x6-basic")
    } else {
        command.replace("--count 3000", "--count 50")
    }
}

/// Its words, without the figures unless they repeat.
fn words(text: &str, has_figures: bool) -> String {
    let is_kept = |word: &&str| has_figures || !word.contains(|it: char| it.is_ascii_digit());
    Vec::from_iter(text.split_whitespace().filter(is_kept)).join(" ")
}

fn sources(folder: &Path) -> String {
    let read = |path: &Path| {
        if path.is_dir() {
            sources(path)
        } else {
            std::fs::read_to_string(path).unwrap()
        }
    };
    folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

/// What is shown for a command with no clock is printed, figures and all. A run that goes by the
/// clock, or by such a run's result, ends otherwise each time, so it is held only to our wording.
fn check(command: &str, shown: &[String], printed: &str) {
    if ["--time", "params.txt", "blockout paste"].iter().all(|it| !command.contains(it)) {
        for line in shown {
            let is_exact = !line.contains(" ms") && !printed.contains("slowest ms");
            has(&words(printed, is_exact), &[&words(line, is_exact)]);
        }
        return;
    }
    let known =
        sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lab/cli")) + printed + command;
    for word in words(&shown.join(" "), false).split(|it: char| !it.is_alphabetic()) {
        assert!(known.contains(word), "{command} never prints {word:?}");
    }
}

fn walk(page: &str) {
    let folder = Folder::new();
    for file in [
        "weights/heuristic.txt",
        "replays/4x4x6-extended-loss.json",
        "bots/starter.py",
        "bots/tunable.py",
        "bots/fit.py",
    ] {
        folder.write(file, project_file(file));
    }
    let commands = commands(page);
    assert!(commands.len() > 1, "{commands:?}");
    for (index, (command, shown)) in commands.iter().chain(&commands).enumerate() {
        let ran = folder.shell(&shortened(command));
        assert_eq!(ran.code, Some(0), "{command}\n{ran:?}");
        // A run of a moment may leave its result as a candidate, and the next command needs it.
        for output in ["tuned.txt", "trained.txt", "params.txt"] {
            if !folder.has(output) && folder.has(&format!("{output}.last")) {
                folder.write(output, folder.result(output));
            }
        }
        // Only a command, which is there to be copied, and the bot's log may be wider than a terminal.
        for line in ran.stdout.lines().chain(ran.stderr.lines()) {
            let marks = ["blockout ", "sh -c", "python3 ", "cargo ", "vector path"];
            let is_one_line = marks.iter().any(|it| line.contains(it));
            assert!(line.chars().count() <= 80 || is_one_line, "{command} prints\n{line}");
        }
        if index < commands.len() {
            check(command, shown, &(ran.stdout + &ran.stderr));
        }
    }
}

#[test]
fn the_pages_on_our_own_bot() {
    ["README.md", "docs/tuning.md", "docs/arena.md", "docs/risk.md", "docs/network.md"]
        .into_iter()
        .for_each(walk);
}

#[test]
#[ignore = "needs Python 3"]
fn replays() {
    walk("docs/replays.md");
}

#[test]
#[ignore = "needs Python 3 and NumPy"]
fn your_own_bot() {
    walk("docs/own-bot.md");
}
