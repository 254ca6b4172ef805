//! Runs the manual's commands twice over, and holds them to the output that it shows.
//!
//! A command must print each line that is shown, figures and all. But one with a `--time` ends
//! otherwise each time. Shorter runs stand in for it, and must print lines of the same shape: the
//! same words in the same order, with any figures and any verdict in a table.
#![cfg(unix)]

use crate::support::*;

/// Cargo's commands are left to `tests/upload.py`, and the board's to the browser's tests.
const LEFT_OUT: [&str; 3] = ["cargo ", "rustc ", "blockout board"];
/// A command with one of these works on the result of a timed run, so its figures vary too.
const TIMED_RESULTS: [&str; 4] = ["tuned.txt", "trained.txt", "params.txt", "blockout paste"];
/// What timed runs play in, in place of the cases that the manual likes.
const SMALLER_CASE: &str = "3x3x6-basic";
/// What a command gets in place of a large task, where its output is not checked.
const LESS_WORK: [[&str; 2]; 2] =
    [["--count 3000", "--count 50"], ["--replicas 4", "--replicas 1 --walkers 2"]];
/// The last column of a table may hold any of these.
const VERDICTS: [&str; 7] = ["better", "worse", "level", "not shown", "yes", "no", "?"];
/// Only a command, which is there to be copied, and the bot's log may be wider than a terminal.
const WIDE_LINES: [&str; 5] = ["blockout ", "sh -c", "python3 ", "cargo ", "vector path"];

struct Example {
    command: String,
    /// The lines of output under it.
    shown: Vec<String>,
}

/// Those of a page's `sh` and `console` blocks.
fn examples(page: &str) -> Vec<Example> {
    let text = project_file(page).replace("\\\n", " ");
    let mut examples = Vec::<Example>::new();
    for block in text.split("```").skip(1).step_by(2) {
        let (language, lines) = block.split_once('\n').unwrap();
        if language != "sh" && language != "console" {
            continue;
        }
        for line in lines.lines() {
            if language == "sh" || line.starts_with("$ ") {
                let command = line.trim_start_matches("$ ").split("  # ").next().unwrap();
                examples.push(Example { command: command.into(), shown: Vec::new() });
            } else if line != "..." && !line.is_empty() {
                examples.last_mut().unwrap().shown.push(line.into());
            }
        }
    }
    examples.retain(|example| !LEFT_OUT.iter().any(|start| example.command.starts_with(start)));
    examples
}

/// A text's words, with one space around each.
fn words(text: &str) -> String {
    format!(" {} ", Vec::from_iter(text.split_whitespace()).join(" "))
}

/// A text's words, with one `#` for each run of figures, and for the verdict after them.
fn shape(text: &str) -> String {
    let mut kept = Vec::new();
    for line in text.lines() {
        let row = match line.rsplit_once("  ") {
            Some((figures, last)) if VERDICTS.contains(&last) => figures,
            _ => line,
        };
        for word in row.split_whitespace() {
            let is_figure = word.contains(char::is_numeric) || !word.contains(char::is_alphabetic);
            kept.push(if is_figure { "#" } else { word });
        }
    }
    let mut shape = words(&kept.join(" ")).replace("# to #", "#");
    while shape.contains("# #") {
        shape = shape.replace("# #", "#");
    }
    shape
}

fn with_less_work(command: &str) -> String {
    let mut command = command.to_owned();
    for [much, little] in LESS_WORK {
        command = command.replace(much, little);
    }
    command
}

/// With no limit on a bot's time that a busy machine could break.
fn patient(command: &str) -> String {
    command.replacen(" --bot ", &format!(" {PATIENT} --bot "), 1)
}

/// The word after a flag.
fn value_of<'a>(flag: &str, command: &'a str) -> Option<&'a str> {
    command.split(' ').skip_while(|word| *word != flag).nth(1)
}

/// Returns all that a command prints, which must fit a terminal.
fn run(folder: &Folder, command: &str) -> String {
    let ran = folder.shell(&patient(command));
    assert_eq!(ran.code, Some(0), "{command}\n{ran:?}");
    let printed = ran.stdout + &ran.stderr;
    for line in printed.lines() {
        let may_be_wide = WIDE_LINES.iter().any(|mark| line.contains(mark));
        assert!(line.chars().count() <= 80 || may_be_wide, "{command} prints\n{line}");
    }
    printed
}

impl Example {
    /// A smaller version with no budget, if the command has a `--time`.
    fn without_time(&self) -> Option<String> {
        let time = value_of("--time", &self.command)?;
        let large = if self.command.contains(" --bot ") { "4x4x6" } else { "6x6x6" };
        let untimed = self.command.replace(&format!(" --time {time}"), "");
        Some(untimed.replace(&format!("{large}-extended"), SMALLER_CASE))
    }

    /// The file that it writes, if it is a run of `tune` or `train`.
    fn learners_output(&self) -> Option<&str> {
        let default = match value_of("blockout", &self.command)? {
            "tune" if self.command.contains(" --bot ") => "params.txt",
            "tune" => "tuned.txt",
            "train" => "trained.txt",
            _ => return None,
        };
        Some(value_of("-o", &self.command).unwrap_or(default))
    }

    fn first_line_without_its_shape(&self, printed: &str) -> Option<&String> {
        let printed = shape(printed);
        self.shown.iter().find(|line| !printed.contains(&shape(line)))
    }

    /// What a learner prints when it has too little time for a verdict, and with a counted one.
    fn print_as_learner(&self, folder: &Folder, command: &str, output: &str) -> String {
        let is_tuning = command.starts_with("blockout tune");
        let effort = if is_tuning && !command.contains(" --bot ") { " --losses 2" } else { "" };
        let arguments = patient(&command.replace(&format!(" -o {output}"), "")) + effort;
        folder.kill_while_learning(arguments.strip_prefix("blockout ").unwrap(), output);
        let mut printed = run(folder, &format!("{command} {NO_TIME}"));
        if is_tuning && self.first_line_without_its_shape(&printed).is_some() {
            printed += &run(folder, &format!("{command}{effort} --generations 1"));
        }
        // The next command needs the result, whether or not the gate took it.
        folder.write(output, folder.result(output));
        printed
    }

    /// What ever longer runs print, until that has all the lines that are shown.
    fn print_by_the_clock(&self, folder: &Folder, command: &str) -> String {
        let mut printed = String::new();
        let run_again = |seconds| {
            printed += &run(folder, &format!("{command} --time {seconds}s"));
            printed.clone()
        };
        with_enough_time(0.125, run_again, |all| self.first_line_without_its_shape(all).is_none())
    }

    fn check(&self, folder: &Folder) {
        let command = &self.command;
        let printed = match (self.without_time(), self.learners_output()) {
            (Some(untimed), Some(output)) => self.print_as_learner(folder, &untimed, output),
            (Some(untimed), None) => self.print_by_the_clock(folder, &untimed),
            (None, _) if self.shown.is_empty() => run(folder, &with_less_work(command)),
            (None, _) => run(folder, command),
        };
        if let Some(line) = self.first_line_without_its_shape(&printed) {
            panic!("{command} prints no line like\n{line}\nbut\n{printed}");
        }
        let is_timed = self.without_time().is_some()
            || TIMED_RESULTS.iter().any(|result| command.contains(result));
        if is_timed || printed.contains("slowest ms") {
            return;
        }
        for line in self.shown.iter().filter(|line| !line.contains(" ms")) {
            has(&words(&printed), &[&words(line)]);
        }
    }

    /// A reader may try a page again, in the folder that holds the first try's files.
    fn repeat(&self, folder: &Folder) {
        let command = match self.without_time() {
            // With a count too, a bot's tuning does not refuse so short a time.
            Some(untimed) if untimed.starts_with("blockout tune") => {
                format!("{untimed} {NO_TIME} --generations 1")
            }
            Some(untimed) => format!("{untimed} {NO_TIME}"),
            None => with_less_work(&self.command),
        };
        run(folder, &command);
    }
}

fn walk(page: &str) {
    let folder = Folder::new();
    for source in ["bots", "replays"] {
        folder.copy_files(source, source);
    }
    folder.write("weights/heuristic.txt", project_file("weights/heuristic.txt"));
    let examples = examples(page);
    assert!(examples.len() > 1, "{page} has hardly any commands");
    for example in &examples {
        example.check(&folder);
    }
    for example in &examples {
        example.repeat(&folder);
    }
}

#[test]
fn a_shape_keeps_the_words_and_their_order_but_no_figure_or_verdict() {
    let printed = shape("mean error  new  old\n3x3x6-basic  > 9  -  1.1 (0.9 to 1.2)  not shown");
    assert_eq!(printed, " mean error new old # ");
    assert!(printed.contains(&shape("6x6x6-extended  0.4  0.5  1.2 (1.1 to 1.3)  better")));
    assert!(!printed.contains(&shape("mean error  old  new")));
}

#[test]
fn the_readme() {
    walk("README.md");
}

#[test]
fn the_page_on_tuning() {
    walk("docs/tuning.md");
}

#[test]
fn the_page_on_the_arena() {
    walk("docs/arena.md");
}

#[test]
fn the_page_on_risk() {
    walk("docs/risk.md");
}

#[test]
fn the_page_on_the_network() {
    walk("docs/network.md");
}

#[test]
#[ignore = "needs Python 3"]
fn the_page_on_replays() {
    walk("docs/replays.md");
}

#[test]
#[ignore = "needs Python 3 and NumPy"]
fn the_page_on_your_own_bot() {
    walk("docs/own-bot.md");
}

#[test]
fn the_page_on_features_has_the_list_that_the_source_gives() {
    let list = Folder::new().run("features --list").ok();
    assert!(project_file("docs/features.md").ends_with(&list), "renew it from `features --list`");
}
