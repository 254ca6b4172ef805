//! `play`.

use super::shared::note;
use super::shared::player_flags::BotFlags;
use crate::bot::clock::{Limit, TURN_BUDGET};
use crate::bot::turn_loop::answer_turns;
use anyhow::Result;
use clap::Args;
use std::io::{stdin, IsTerminal};
use std::process::ExitCode;

/// Answer the referee's turns on standard input and output
#[derive(Args)]
#[command(after_help = "\
It thinks for up to 100 ms a turn, unless a flag says otherwise.

Examples:
  blockout replay replays/3x3x8-flat.json --turn 9 --input | blockout play
  blockout play --depth 0 --eval heuristic")]
pub struct Arguments {
    #[command(flatten)]
    bot: BotFlags,
    /// Copy each turn's input to stderr, in a form that `replay` opens
    #[arg(long)]
    echo_input: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let mut agent = self.bot.settings(Limit::Time(TURN_BUDGET))?.into_agent();
        if stdin().is_terminal() {
            note("Waiting for a turn on standard input. Ctrl-D ends; --help lists the commands.");
        }
        Ok(answer_turns(&mut agent, self.echo_input))
    }
}
