//! `board`.

use super::shared::player_flags::{BotFlags, OwnBot, Timeouts};
use super::shared::run_flags::Threads;
use super::shared::{finish, note, ruling, values, Notes, Terminal};
use crate::bot::clock::Limit;
use crate::lab::common::files::{self, upload};
use crate::lab::common::stats::Verdict;
use crate::lab::common::text::{rough_time, without_escapes, without_folders};
use crate::lab::learn::gate::Ruling;
use crate::lab::measure::arena::{Case, Deal, MAX_DEAL_TURNS};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::UserBot;
use crate::lab::study::board::{serve, Board, Invitation, Opening, USUAL_PORT};
use crate::lab::study::replay::Replay;
use anyhow::{ensure, Context, Result};
use clap::Args;
use serde_json::{json, Value};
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
    /// A case, such as 8 or 4x4x6-extended, or a replay's file [default: your last game]
    #[arg(value_name = "CASE_OR_GAME")]
    game: Option<String>,
    /// Open the replay at this turn; the first is 1
    #[arg(long, value_name = "N")]
    turn: Option<usize>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    #[arg(long, value_name = "N", help = format!("The port on 127.0.0.1; 0 is any [default: {USUAL_PORT}]"))]
    port: Option<u16>,
    /// How long to measure edited weights for
    #[arg(
        long,
        value_name = "TIME",
        default_value = "20s",
        value_parser = values::duration,
        hide_short_help = true
    )]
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
        let invitation = match self.replay_file() {
            Some(path) => self.invitation_to_replay(path, &judge)?,
            None => self.invitation_to_case(&judge)?,
        };
        let parameters = self.own.parameters()?.unwrap_or_default();
        self.own.check(&self.timeouts, &[invitation.opening.case()?])?;
        let limits = self.timeouts.limits();
        let board = Board {
            invitation,
            judge,
            ours: self.ours.settings(Limit::Depth(1))?,
            weights: upload::weights(self.ours.weights.as_deref(), &Notes)?,
            bot: self.own.bot.clone().map(|command| UserBot { command, parameters, limits }),
            gate_time: self.time,
            describe,
        };
        serve(board, self.port, |address| self.announce(address), &Terminal::start()?)?;
        Ok(ExitCode::SUCCESS)
    }

    /// The argument, if it is meant as a file.
    fn replay_file(&self) -> Option<&Path> {
        let game = self.game.as_ref()?;
        let path = Path::new(game);
        let is_case = Case::parse(game).is_ok() || game.contains(';');
        let is_file = path.exists() || path.extension().is_some();
        (is_file && !is_case).then_some(path)
    }

    fn invitation_to_case(&self, judge: &JudgeSource) -> Result<Invitation> {
        ensure!(self.turn.is_none(), "--turn is for a replay's file");
        ensure!(self.set.set.is_none(), "--set is for a replay's file");
        let cases = values::cases(&[self.game.clone().unwrap_or(FIRST_CASE.into())])?;
        ensure!(cases.len() == 1, "the board takes one case, not {}", cases.len());
        let opening = Opening::new(Deal::new(&cases[0]), judge)?;
        Ok(Invitation { opening, key: self.game.clone(), has_turn: false, stderr: Vec::new() })
    }

    fn invitation_to_replay(&self, path: &Path, judge: &JudgeSource) -> Result<Invitation> {
        let replay = Replay::open(path, self.set.set.as_ref())?;
        if let Some(turn) = self.turn {
            replay.index_of(turn).context("--turn")?;
        }
        let opening = Opening::of_replay(&replay, self.turn, judge, &Terminal::progress_only()?)
            .with_context(|| files::name(path))?;
        let mut stderr = Vec::new();
        for step in replay.steps.iter().skip(opening.turns_before()).take(MAX_DEAL_TURNS) {
            stderr.push(without_folders(&without_escapes(&step.stderr)));
        }
        let key =
            format!("{:x} {} {}", replay.fingerprint(), opening.case()?, opening.turns_before());
        Ok(Invitation { opening, key: Some(key), has_turn: self.turn.is_some(), stderr })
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

fn describe(ruling: &Ruling) -> Value {
    let answer = match ruling.verdict() {
        Verdict::Better => "Better: your values passed every test.".into(),
        Verdict::Worse => "Worse: your values lost a test against the start.".into(),
        Verdict::Level => "Level: your values gain nothing over the start.".into(),
        Verdict::NotShown => format!(
            "Not shown. To settle it, start the board with --time {}.",
            rough_time(ruling.time_needed)
        ),
    };
    json!({"answer": answer, "tables": ruling::tables(ruling, ""), "legend": ruling::legend(ruling)})
}
