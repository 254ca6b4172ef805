//! What the command line gives the board. Nothing that the page sends can add to it.

use super::opening::Opening;
use crate::bot::settings::Settings;
use crate::lab::common::files::WeightsText;
use crate::lab::learn::gate::Ruling;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::UserBot;
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;
use std::time::Duration;

pub struct Board {
    pub invitation: Invitation,
    pub judge: JudgeSource,
    /// Our bot, and the text of its weights.
    pub ours: Settings,
    pub weights: WeightsText,
    pub bot: Option<UserBot>,
    /// How long the gate gets, and its ruling for the page.
    pub gate_time: Duration,
    pub describe: fn(&Ruling) -> Value,
}

/// The game that the command asks for.
#[derive(Serialize)]
pub struct Invitation {
    pub opening: Opening,
    /// The same for the same case or file, so that the page can go on with the game that it kept.
    /// `None` if the command names no game, and any will do.
    pub key: Option<String>,
    /// Whether the command names the turn too.
    pub has_turn: bool,
    /// What the bot of a recorded game wrote in each of the opening's turns.
    pub stderr: Vec<String>,
}

impl Board {
    pub(super) fn bot(&self) -> Result<&UserBot> {
        self.bot.as_ref().context("the board was started with no --bot")
    }
}
