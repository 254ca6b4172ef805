//! The conversation with the referee, on standard input and output.

use super::player::Player;
use crate::game::{read_turn, LineReader, Move, Turn};
use std::fmt::{format, Arguments, Display};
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
            Err(cause) => return refuse("standard input", lines.error(cause)),
        };
        match writeln!(stdout(), "{mv}") {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Err(error) => return refuse("standard output", error),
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
        log(format_args!("{turn}"));
    }
    let mv = player.choose(turn, start);
    // CodinGame shows what stderr got before the answer with this turn.
    if let Some(comment) = player.comment() {
        log(format_args!("{comment}\n"));
    }
    Ok(Some(mv))
}

/// Says on stderr what is wrong with a file, and returns the exit code for bad input.
pub fn refuse(file: &str, cause: impl Display) -> ExitCode {
    log(format_args!("error: {file}: {cause}\n"));
    ExitCode::from(2)
}

/// A closed stderr is no reason to stop playing.
fn log(text: Arguments) {
    let _ = stderr().write_all(format(text).as_bytes());
}
