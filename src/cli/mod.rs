//! The command line: one small file a subcommand.

mod arena;
mod play;
mod puzzle;
mod replay;
mod train;
mod tune;
mod values;

use crate::lab::text::note;
use clap::{Parser, Subcommand};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// A bot for CodinGame's BlockOut puzzle, and its tools. With no command, it plays.
#[derive(Parser)]
#[command(name = "blockout", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Arguments,
}

const EXAMPLES: &str = "\
Examples:
  blockout arena                             play the 15 official cases
  blockout arena 8 --save games              record a game
  blockout replay games/*.json               watch it
  blockout tune 3x3x6-basic --time 2m        improve the heuristic
  blockout --depth 1 < turn.txt              answer one turn";

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    Arena(arena::Arguments),
    Replay(replay::Arguments),
    Tune(tune::Arguments),
    Train(train::Arguments),
    Puzzle(puzzle::Arguments),
}

/// Runs the `blockout` command with the process's arguments. The exit code is 0 when done, 1 when
/// a check failed, and 2 for bad usage or input.
pub fn run_command_line() -> ExitCode {
    let line = CommandLine::parse();
    let result = match line.command.unwrap_or(Command::Play(line.play)) {
        Command::Play(arguments) => arguments.run(),
        Command::Arena(arguments) => arguments.run(),
        Command::Replay(arguments) => arguments.run(),
        Command::Puzzle(arguments) => arguments.run(),
        Command::Tune(arguments) => arguments.run(),
        Command::Train(arguments) => arguments.run(),
    };
    result.unwrap_or_else(|error| {
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        note(format!("error: {error:#}"));
        ExitCode::from(2)
    })
}

/// Prints a command's result. Unlike `print!`, it does not panic on a closed pipe.
fn finish(result: &str) -> anyhow::Result<ExitCode> {
    std::io::stdout().write_all(result.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
