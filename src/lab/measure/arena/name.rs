//! A player's stored name. A command may hold a password or a token anywhere, so a name is built
//! only from what is known to be safe, and never by leaving out what looks secret.

use super::source::files_in;
use std::path::Path;

const MAX_WORDS: usize = 3;
const UNNAMED: &str = "a bot";

/// The program, if it is on the PATH, and the files that the command names, without their folders.
pub fn of_command(command: &str) -> String {
    let mut name = Vec::new();
    let words = shlex::split(command).unwrap_or_default();
    if let Some(program) = words.into_iter().find(|word| !word.contains('=')) {
        if is_on_path(&program) {
            name.push(program);
        }
    }
    name.extend(file_names(command));
    name.truncate(MAX_WORDS);
    name.dedup();
    if name.is_empty() {
        return UNNAMED.into();
    }
    name.join(" ")
}

fn file_names(command: &str) -> Vec<String> {
    files_in(command)
        .iter()
        .filter_map(|path| Some(path.file_name()?.to_string_lossy().into()))
        .collect()
}

fn is_on_path(word: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    !word.contains('/') && std::env::split_paths(&folders).any(|folder| folder.join(word).is_file())
}

/// Our own flags hold nothing private but their folders.
pub fn of_our_bot(flags: &str) -> String {
    let mut name = String::from("blockout");
    for word in shlex::split(flags).unwrap_or_default() {
        name += " ";
        name += word.rsplit(['/', '\\']).next().unwrap_or_default();
    }
    name
}

/// Whether a player's flags may be stored as they are: they name only a program on the PATH, and
/// files by relative paths.
pub fn are_shareable(flags: &str) -> bool {
    let is_own_file = |word: &str| Path::new(word).is_relative() && Path::new(word).is_file();
    let mut words = shlex::split(flags).unwrap_or_default().into_iter();
    while let Some(flag) = words.next() {
        let is_safe = match flag.as_str() {
            "--bot" => {
                let command = words.next().unwrap_or_default();
                let (program, files) = command.split_once(' ').unwrap_or((&command, ""));
                (is_on_path(program) || is_own_file(program))
                    && files.split_whitespace().all(is_own_file)
            }
            "--params" | "--weights" | "--network" => {
                words.next().is_some_and(|file| is_own_file(&file) || file == "shipped")
            }
            // A value that is joined to its flag may be anything.
            _ => !flag.contains('='),
        };
        if !is_safe {
            return false;
        }
    }
    true
}

/// For a name that an earlier release stored, which may be a whole command or any part of one.
pub fn of_stored(name: &str) -> String {
    let words: Vec<&str> = name.split(' ').collect();
    let ["blockout", limit @ ("--depth" | "--time-ms"), number, rest @ ..] = &words[..] else {
        return of_command(name);
    };
    let mut safe = vec!["blockout", limit];
    if number.parse::<u16>().is_ok() {
        safe.push(number);
    }
    if rest.starts_with(&["--eval", "heuristic"]) {
        safe.extend(["--eval", "heuristic"]);
    }
    let files = file_names(name);
    safe.extend(files.iter().map(String::as_str));
    safe.join(" ")
}

/// Numbers the names that are there more than once.
pub fn tell_apart<'a>(names: impl Iterator<Item = &'a mut String>) {
    let names: Vec<&mut String> = names.collect();
    let all: Vec<String> = names.iter().map(|name| name.to_string()).collect();
    for (index, name) in names.into_iter().enumerate() {
        let count_in =
            |names: &[String]| names.iter().filter(|other| **other == all[index]).count();
        if count_in(&all) > 1 {
            *name += &format!(" #{}", count_in(&all[..=index]));
        }
    }
}
