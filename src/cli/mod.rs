//! The command line: one small file a subcommand.

mod arena;
mod arena_report;
mod explanation;
mod features;
mod grade;
mod learning;
mod parting_report;
mod play;
mod playback;
mod players;
mod positions;
mod puzzle;
mod recheck;
mod replay;
mod retry;
mod review_report;
mod risk;
mod risk_report;
mod score;
mod terminal;
mod train;
mod tune;
mod tune_bot;
mod tune_report;
mod values;

use clap::{Parser, Subcommand};
use std::io::ErrorKind;
use std::process::ExitCode;
use terminal::note;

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
  blockout replay games/*.json --review      find its mistakes
  blockout risk                              estimate the chance that a submission fails
  blockout tune                              improve the heuristic
  blockout arena --bot \"python3 bot.py\"      try a bot of your own";

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    Arena(arena::Arguments),
    Risk(risk::Arguments),
    Replay(replay::Arguments),
    Tune(tune::Arguments),
    Features(features::Arguments),
    Score(score::Arguments),
    Grade(grade::Arguments),
    Positions(positions::Arguments),
    Train(train::Arguments),
    Puzzle(puzzle::Arguments),
}

/// Runs the `blockout` command with the process's arguments. The exit code is 0 when done, 1 when
/// a check failed, and 2 for bad usage or input.
pub fn run_command_line() -> ExitCode {
    let line = CommandLine::parse();
    // A limit on the size of files then makes a write fail with a message, and kills nothing.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    let result = match line.command.unwrap_or(Command::Play(line.play)) {
        Command::Play(arguments) => arguments.run(),
        Command::Arena(arguments) => arguments.run(),
        Command::Risk(arguments) => arguments.run(),
        Command::Features(arguments) => arguments.run(),
        Command::Replay(arguments) => arguments.run(),
        Command::Puzzle(arguments) => arguments.run(),
        Command::Score(arguments) => arguments.run(),
        Command::Grade(arguments) => arguments.run(),
        Command::Positions(arguments) => arguments.run(),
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
