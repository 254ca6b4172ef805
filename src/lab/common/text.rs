//! Numbers and users' text, as people and shells read them.

use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::game::quote;
use std::path::{PathBuf, MAIN_SEPARATOR};
use std::sync::LazyLock;
use std::time::Duration;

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

/// To one decimal, with its sign unless it rounds to 0.
pub fn signed(value: f64) -> String {
    if value.abs() < 0.05 {
        "0.0".into()
    } else {
        format!("{value:+.1}")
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
    static FOLDERS: LazyLock<[Option<PathBuf>; 2]> =
        LazyLock::new(|| [std::env::current_dir().ok(), std::env::home_dir()]);
    let mut text = text.to_owned();
    for (folder, short) in FOLDERS.iter().zip([".", "~"]) {
        if let Some(folder) =
            folder.as_ref().filter(|it| it.parent().is_some() && text.contains(MAIN_SEPARATOR))
        {
            text = text.replace(
                &format!("{}{MAIN_SEPARATOR}", folder.display()),
                &format!("{short}{MAIN_SEPARATOR}"),
            );
        }
    }
    text
}

/// Without colours and other escape sequences.
pub fn without_escapes(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Spells out control characters, those that turn the direction of writing and those that XML forbids,
/// so that a user's text cannot steer the terminal or break a plot.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\t' => safe.push(' '),
            '\u{61c}'
            | '\u{200e}'
            | '\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fffe}'..='\u{ffff}' => safe.extend(c.escape_default()),
            c if c.is_control() && c != '\n' => safe.extend(c.escape_default()),
            c => safe.push(c),
        }
    }
    safe
}

/// Quotes text for a shell, where it needs that. Control characters are spelled out for `printf`, so
/// that the word can be printed and still means the same.
pub fn shell_word(text: &str) -> String {
    if printable(text) == text && !text.contains('\n') {
        return shlex::try_quote(text).map_or_else(|_| text.into(), Into::into);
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

pub fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e12);
    number.ok_or_else(|| format!("expected a number such as -1.5, found {}", quote(text)))
}

/// Reads `-3..0`. Either end may be left open.
pub fn range(text: &str) -> Result<[f64; 2], String> {
    let (low, high) = text
        .split_once("..")
        .ok_or_else(|| format!("expected a range such as -3..0, found {}", quote(text)))?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { number(text) };
    let range = [end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?];
    (range[0] <= range[1])
        .then_some(range)
        .ok_or_else(|| format!("the range {} is empty", quote(text)))
}
