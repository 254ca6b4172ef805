//! The conversation with the referee, on standard input and output.

use super::player::Player;
use crate::game::{read_turn, LineReader, Move, Turn};
use std::fmt::Display;
use std::io::{stderr, stdout, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Instant;

/// Answers turns until the input ends. With `echo_input`, each turn's input goes to stderr as well.
/// Input that breaks the protocol gets a message and the exit code 2.
pub fn answer_turns(player: &mut dyn Player, echo_input: bool) -> ExitCode {
    let mut lines = LineReader::stdin();
    loop {
        let mv = match answer(player, &mut lines, echo_input) {
            Ok(Some(mv)) => mv,
            Ok(None) => return ExitCode::SUCCESS,
            Err(cause) => return refuse("standard input", lines.locate(cause)),
        };
        match writeln!(stdout(), "{mv}") {
            Ok(()) => {}
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Err(cause) => return refuse("standard output", cause),
        }
    }
}

fn answer(
    player: &mut dyn Player,
    lines: &mut LineReader,
    echo_input: bool,
) -> Result<Option<Move>, String> {
    let Some(first_line) = lines.next_line()? else { return Ok(None) };
    let start = Instant::now();
    let (pit, block) = read_turn(&first_line, lines)?;
    let turn = Turn { pit: &pit, block: &block };
    if echo_input {
        log(format!("{turn}"));
    }
    let mv = player.choose(turn, start);
    // CodinGame shows what stderr got before the answer with this turn.
    if let Some(comment) = player.comment() {
        log(format!("{comment}\n"));
    }
    Ok(Some(mv))
}

/// Says on stderr what is wrong with a file, and returns the exit code for bad input.
pub fn refuse(file: &str, cause: impl Display) -> ExitCode {
    log(format!("error: {file}: {cause}\n"));
    ExitCode::from(2)
}

/// A closed stderr is no reason to stop playing.
fn log(text: String) {
    let _ = stderr().write_all(text.as_bytes());
}
