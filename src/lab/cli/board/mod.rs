//! `board`.

use super::shared::player_flags::{BotFlags, OwnBot, Timeouts};
use super::shared::ruling::findings;
use super::shared::run_flags::Threads;
use super::shared::values;
use super::shared::{finish, note, paragraph, Notes, Terminal};
use crate::bot::clock::Limit;
use crate::lab::common::files::upload;
use crate::lab::common::stats::Verdict;
use crate::lab::common::text::rough_time;
use crate::lab::learn::gate::Ruling;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::UserBot;
use crate::lab::study::board::{serve, Board, Line};
use crate::lab::study::replay::Replay;
use crate::lab::study::review::{Review, Reviewer};
use anyhow::{ensure, Context, Result};
use clap::Args;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

/// Easy blocks, in a pit that is low enough for mistakes to matter.
const FIRST_CASE: &str = "4x4x6-flat";

/// Play in the browser with a coach, take over a replay, and tune by eye
#[derive(Args)]
#[command(after_help = "\
It prints its address, and runs until Ctrl-C.

Examples:
  blockout board
  blockout board 10x1x20-tetris
  blockout board replays/4x4x6-extended-loss.json --turn 12
  blockout board 7 --bot 'python3 bots/tunable.py' --params params.txt")]
pub struct Arguments {
    /// A case, such as 8 or 4x4x6-extended, or a replay's file
    #[arg(value_name = "CASE_OR_GAME", default_value = FIRST_CASE)]
    game: String,
    /// Open the replay at this turn; the first is 1
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// How long to measure edited weights for
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = values::duration, hide_short_help = true)]
    time: Duration,
    #[command(flatten)]
    set: values::SetFlag,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten, next_help_heading = "Players; ours looks one block ahead")]
    own: OwnBot,
    #[command(flatten)]
    timeouts: Timeouts,
    #[command(flatten)]
    ours: BotFlags,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        self.threads.set_up()?;
        let judge = JudgeSource::load(self.ours.network.as_deref(), &Notes)?;
        let real = self.replay(&judge)?;
        let case =
            values::cases(&[if real.is_some() { FIRST_CASE.into() } else { self.game.clone() }])?;
        ensure!(case.len() == 1, "the board takes one case, not {}", case.len());
        let parameters = self.own.parameters()?.unwrap_or_default();
        self.own.check(&self.timeouts, &case)?;
        let limits = self.timeouts.limits();
        let bot = self.own.bot.clone().map(|command| UserBot { command, parameters, limits });
        let board = Board {
            first: Line::new(&case[0]),
            real,
            judge,
            ours: self.ours.settings(Limit::Depth(1))?,
            weights: upload::weights(self.ours.weights.as_deref(), &Notes)?,
            bot,
            gate_time: self.time,
            describe,
        };
        serve(
            board,
            self.port.unwrap_or(0),
            |address| self.announce(address),
            &Terminal::start()?,
        )?;
        Ok(ExitCode::SUCCESS)
    }

    fn replay(&self, judge: &JudgeSource) -> Result<Option<(Replay, Review, usize)>> {
        let path = Path::new(&self.game);
        let is_case = values::cases(std::slice::from_ref(&self.game)).is_ok();
        if is_case || !path.exists() && path.extension().is_none() || self.game.contains(';') {
            ensure!(self.turn.is_none(), "--turn is for a replay's file");
            return Ok(None);
        }
        let replay = Replay::open(path, self.set.set.as_ref())?;
        let turn = replay.index_of(self.turn.unwrap_or(1)).context("--turn")? + 1;
        let review = Reviewer::new(&replay, judge).game(&Terminal::progress_only()?);
        Ok(Some((replay, review, turn)))
    }

    fn announce(&self, address: &str) -> Result<()> {
        finish(&format!("{address}\n"))?;
        if self.no_open || open::that_detached(address).is_err() {
            note("Open that address in a browser.");
        }
        note("Ctrl-C closes the board.");
        Ok(())
    }
}

fn describe(ruling: &Ruling) -> String {
    let answer = match ruling.verdict() {
        Verdict::Better => "Better: your values passed every test.".into(),
        Verdict::Worse => "Worse: your values lost a test against the start.".into(),
        Verdict::Level => "Level: your values gain nothing over the start.".into(),
        Verdict::NotShown => format!(
            "Not shown. To settle it, start the board with --time {}.",
            rough_time(ruling.time_needed)
        ),
    };
    paragraph(answer) + "\n" + &findings(ruling, "")
}
