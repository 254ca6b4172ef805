//! What the command line gives the board. Nothing that the page sends can add to it.

use super::line::{Line, LinePosition};
use crate::bot::settings::Settings;
use crate::lab::common::files::WeightsText;
use crate::lab::learn::gate::Ruling;
use crate::lab::measure::judge::JudgeSource;
use crate::lab::parameters::UserBot;
use crate::lab::study::replay::Replay;
use crate::lab::study::review::Review;
use anyhow::{Context, Result};
use std::borrow::Cow;
use std::time::Duration;

pub struct Board {
    /// The game that the page opens with, unless there is a `real` one.
    pub first: Line,
    /// A recorded game, and the turn at which it opens.
    pub real: Option<(Replay, Review, usize)>,
    pub judge: JudgeSource,
    /// Our bot, and the text of its weights.
    pub ours: Settings,
    pub weights: WeightsText,
    pub bot: Option<UserBot>,
    /// How long the gate gets, and its ruling in words.
    pub gate_time: Duration,
    pub describe: fn(&Ruling) -> String,
}

impl Board {
    /// The game that a position is in, and the index of its turn.
    pub(super) fn open(&self, position: &LinePosition) -> Result<(Cow<'_, Replay>, usize)> {
        let replay = match &position.line {
            Some(line) => Cow::Owned(line.replay()?),
            None => Cow::Borrowed(&self.real.as_ref().context("no replay is open")?.0),
        };
        let index = replay.index_of(position.turn)?;
        replay.turn(index).context("the file lacks the block of this turn")?;
        Ok((replay, index))
    }

    pub(super) fn bot(&self) -> Result<&UserBot> {
        self.bot.as_ref().context("the board was started with no --bot")
    }
}
