//! The command line: a folder for each command, and one for what they share. It reads flags and
//! chooses words; all results are worked out below it.

mod arena;
mod board;
mod features;
mod grade;
mod paste;
mod play;
mod positions;
mod puzzle;
mod replay;
mod risk;
mod score;
mod shared;
mod train;
mod tune;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use shared::{note_verbatim, Typed};
use std::io::ErrorKind;
use std::process::ExitCode;

#[derive(Parser)]
#[command(
    name = "blockout",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 80,
    override_help = OVERVIEW
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Arguments,
}

const OVERVIEW: &str = "\
A bot for CodinGame's BlockOut puzzle (Tetris in 3D), and tools for any bot.

Usage: blockout [COMMAND] [OPTIONS]

Play and watch:
  board      Play in the browser with a coach, and tune by eye
  play       Answer the referee's turns, as with no command
  replay     Watch a recorded game, and find its mistakes

Measure a bot, ours or your own:
  arena      Play games, and count the losses
  risk       Say how safe a bot is, and whether it beats another
  grade      The same, by our judge's grades of its moves
  score      Keep standings of your bot's versions

Make it stronger:
  tune       Improve our weights, or your bot's parameters
  paste      Write tuned parameters into a copy of your bot's source
  features   Show what each feature of our heuristic is worth
  train      Train our network
  positions  Print graded positions, to fit your own evaluation to

Other:
  puzzle     Solve the two-piece Tetris puzzle

`blockout COMMAND -h` shows the flags that most people need, and --help all.
Start with `blockout arena`, which plays the 15 official cases.
";

#[derive(Subcommand)]
enum Command {
    Board(board::Arguments),
    Play(play::Arguments),
    Replay(replay::Arguments),
    Arena(arena::Arguments),
    Risk(risk::Arguments),
    Grade(grade::Arguments),
    Score(score::Arguments),
    Tune(tune::Arguments),
    Paste(paste::Arguments),
    Features(features::Arguments),
    Train(train::Arguments),
    Positions(positions::Arguments),
    Puzzle(puzzle::Arguments),
}

/// Runs the `blockout` command with the process's arguments. The exit code is 0 when done, 1 when
/// a check failed, and 2 for bad usage or input.
pub fn run_command_line() -> ExitCode {
    let matches = CommandLine::command().get_matches();
    let line = CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let typed = Typed::new(&CommandLine::command(), &matches);
    // A limit on the size of files then makes a write fail with a message, and kills nothing.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    let result = match line.command.unwrap_or(Command::Play(line.play)) {
        Command::Board(arguments) => arguments.run(),
        Command::Play(arguments) => arguments.run(),
        Command::Replay(arguments) => arguments.run(),
        Command::Arena(arguments) => arguments.run(typed),
        Command::Risk(arguments) => arguments.run(typed),
        Command::Grade(arguments) => arguments.run(typed),
        Command::Score(arguments) => arguments.run(typed),
        Command::Tune(arguments) => arguments.run(typed),
        Command::Paste(arguments) => arguments.run(typed),
        Command::Features(arguments) => arguments.run(),
        Command::Train(arguments) => arguments.run(typed),
        Command::Positions(arguments) => arguments.run(),
        Command::Puzzle(arguments) => arguments.run(),
    };
    result.unwrap_or_else(|error| {
        let io_error = error.downcast_ref::<std::io::Error>();
        if io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        note_verbatim(&format!("error: {error:#}"));
        ExitCode::from(2)
    })
}
