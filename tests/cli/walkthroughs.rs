//! Runs the commands of the docs' walks, twice over, with small budgets.
#![cfg(unix)]

use crate::support::*;

/// The lines of a page's shell blocks. Cargo's are left to `tests/upload.py`.
fn commands(page: &str) -> Vec<String> {
    let page = project_file(page).replace("\\\n", " ");
    let blocks = page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let lines = blocks.flat_map(str::lines).filter(|line| !line.starts_with("cargo "));
    lines.map(|line| line.split("  # ").next().unwrap().to_owned()).collect()
}

/// With a budget of a moment, and no limit on a bot's time that a busy machine could break.
fn shortened(command: &str) -> String {
    let mut words: Vec<&str> = command.split(' ').collect();
    for at in 1..words.len() {
        match words[at - 1] {
            "--time" => words[at] = "1s",
            "--games" => words[at] = "2",
            "--count" => words[at] = "50",
            _ => {}
        }
    }
    let command = words.join(" ");
    command.replacen(" --bot ", " --timeout-ms 30000 --bot ", 1)
}

fn walk(page: &str, files: &[&str]) {
    let folder = Folder::new();
    for file in files {
        folder.write(file, project_file(file));
    }
    let commands = commands(page);
    assert!(commands.len() > 3, "{commands:?}");
    // A line may use a variable that an earlier one has set.
    let mut variables = String::new();
    for command in commands.iter().chain(&commands) {
        let ran = folder.shell(&format!("{variables}{}", shortened(command)));
        assert_eq!(ran.code, Some(0), "{command}\n{ran:?}");
        if command.split(' ').next().is_some_and(|word| word.contains('=')) {
            variables += &format!("{command}\n");
        }
    }
}

#[test]
fn tuning() {
    walk("docs/tuning.md", &["weights/heuristic.txt"]);
}

#[test]
#[ignore = "needs Python 3"]
fn replays() {
    walk("docs/replays.md", &["bots/starter.py"]);
}

#[test]
#[ignore = "needs Python 3 and NumPy"]
fn your_own_bot() {
    walk("docs/own-bot.md", &["bots/starter.py", "bots/tunable.py", "bots/fit.py"]);
}
