//! Numbers and users' text, as people and shells read them.

use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::game::quote;
use std::path::{PathBuf, MAIN_SEPARATOR};
use std::sync::LazyLock;
use std::time::Duration;

/// The bars of a plot within a line, from low to high.
pub const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A whole number with thousands separators.
pub fn count(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// A count with its noun: "1 layer", "2 layers".
pub fn counted(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

/// A measured value, with no more digits than help.
pub fn figure(value: f64) -> String {
    match value {
        1e6.. => format!("{value:.1e}"),
        100.0.. => count(value.round() as u64),
        10.0.. => format!("{value:.1}"),
        _ if value > 0.0 && value < 0.01 => format!("{value:.1e}"),
        _ => format!("{value:.3}"),
    }
}

/// A chance as players say it, to two digits: "1 in 28", "1 in 550 million".
pub fn one_in(chance: f64) -> String {
    let odds: f64 = format!("{:.1e}", chance.recip()).parse().unwrap_or(f64::INFINITY);
    match odds {
        1e12.. => format!("1 in {} trillion", odds / 1e12),
        1e9.. => format!("1 in {} billion", odds / 1e9),
        1e6.. => format!("1 in {} million", odds / 1e6),
        10.0.. => format!("1 in {}", count(odds as u64)),
        _ => format!("1 in {odds}"),
    }
}

/// A factor, to about two digits: "0.3", "2.5", "58", "1,200".
pub fn times(factor: f64) -> String {
    match factor {
        1e9.. => format!("{factor:.0e}"),
        9.95.. => count(format!("{factor:.1e}").parse().unwrap_or(factor) as u64),
        0.095.. => format!("{factor:.1}"),
        _ => figure(factor),
    }
}

/// As in "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// A risk, to two digits unless it is negligible.
pub fn chance(value: f64) -> String {
    if value < NEGLIGIBLE {
        format!("under {NEGLIGIBLE:e}")
    } else {
        format!("{value:.1e}")
    }
}

/// A risk in a sentence.
pub fn rarity(value: f64) -> String {
    match value {
        ..NEGLIGIBLE => "next to none".into(),
        0.1.. => format!("{:.0}%", 100.0 * value),
        _ => one_in(value),
    }
}

/// A time that is rounded up, as `--time` takes it.
pub fn rough_time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..10.0 => format!("{}s", seconds.ceil()),
        seconds @ ..110.0 => format!("{}s", (seconds / 10.0).ceil() * 10.0),
        seconds @ ..7200.0 => format!("{}m", (seconds / 60.0).ceil()),
        seconds => format!("{}h", (seconds / 3600.0).ceil().min(10_000.0)),
    }
}

/// Without the working folder and the home folder, which a stack trace gives away.
pub fn without_folders(text: &str) -> String {
    static WORKING: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
    static HOME: LazyLock<Option<PathBuf>> = LazyLock::new(std::env::home_dir);
    let mut text = text.to_owned();
    if !text.contains(MAIN_SEPARATOR) {
        return text;
    }
    for (folder, short_name) in [(&*WORKING, "."), (&*HOME, "~")] {
        let Some(folder) = folder else { continue };
        let is_root = folder.parent().is_none();
        if !is_root {
            let prefix = format!("{}{MAIN_SEPARATOR}", folder.display());
            text = text.replace(&prefix, &format!("{short_name}{MAIN_SEPARATOR}"));
        }
    }
    text
}

/// Without colours and other escape sequences.
pub fn without_escapes(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Spells out control characters, those that turn the direction of writing and those that XML
/// forbids, so that a user's text cannot steer the terminal or break a plot.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        if letter == '\t' {
            safe.push(' ');
        } else if needs_escape(letter) {
            safe.extend(letter.escape_default());
        } else {
            safe.push(letter);
        }
    }
    safe
}

fn needs_escape(letter: char) -> bool {
    match letter {
        '\n' => false,
        // Marks of the direction of writing, and separators of lines.
        '\u{61c}' | '\u{200e}' | '\u{200f}' => true,
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        // XML forbids these two.
        '\u{fffe}' | '\u{ffff}' => true,
        _ => letter.is_control(),
    }
}

/// Quotes text for a shell, where it needs that. Control characters are spelled out for `printf`,
/// so that the word can be printed and still means the same.
pub fn shell_word(text: &str) -> String {
    if printable(text) == text && !text.contains('\n') {
        return shlex::try_quote(text).unwrap_or(text.into()).into();
    }
    let mut escaped = String::new();
    for byte in text.bytes() {
        match byte {
            b' '..=b'~' if !b"\\'".contains(&byte) => escaped.push(byte.into()),
            _ => escaped += &format!("\\0{byte:03o}"),
        }
    }
    format!("\"$(printf %b '{escaped}')\"")
}

/// Reads a number that a user typed.
pub fn number(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.abs() < 1e12 => Ok(number),
        _ => Err(format!("expected a number such as -1.5, found {}", quote(text))),
    }
}
