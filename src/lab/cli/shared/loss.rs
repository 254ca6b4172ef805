//! The turn that lost a game, in words.

use super::layout::{paragraph, quoted};
use crate::lab::common::text::{shell_word, without_escapes};
use crate::lab::measure::arena::LosingTurn;
use std::fmt::Display;

/// Why a bot lost, what it wrote, and the command that gives it that turn again.
pub fn loss_text(heading: impl Display, turn: &LosingTurn, command: Option<&str>) -> String {
    let LosingTurn { cause, detail, stderr, input, .. } = turn;
    let mut text = paragraph(format!("{heading}: {cause} ({detail})")) + &stderr_tail(stderr);
    if let Some(command) = command {
        let lines: String = input.lines().map(|line| format!(" '{line}'")).collect();
        text +=
            &format!("  that turn again: printf '%s\\n'{lines} | sh -c {}\n", shell_word(command));
    }
    text
}

/// The last lines of a bot's stderr, each cut to its end. Only the first frames of a stack trace
/// are among them, or they would push out the line that names the error.
fn stderr_tail(stderr: &str) -> String {
    const LINES: usize = 8;
    const FRAMES: usize = 2;
    const CHARACTERS: usize = 200;
    let stderr = without_escapes(stderr);
    let mut lines = Vec::new();
    let mut frames = 0;
    for line in stderr.lines().filter(|line| !line.trim().is_empty()) {
        let is_frame = line.trim_start().starts_with("at ") || line == "[...]";
        frames = if is_frame { frames + 1 } else { 0 };
        if frames <= FRAMES {
            lines.push(line);
        }
    }
    let mut text = String::new();
    for line in &lines[lines.len().saturating_sub(LINES)..] {
        let start = line.char_indices().rev().nth(CHARACTERS).map_or(0, |(at, _)| at);
        text += &quoted(&line[start..]);
    }
    text
}
