//! Tells the forms of a replay's file apart.

use super::{codingame, pasted, rerun, Replay};
use crate::game::{BlockSet, Turn};
use crate::lab::common::files::{self, Format};
use crate::lab::measure::arena::record::{Record, MAX_FILE_MIB};
use anyhow::{ensure, Context, Result};
use serde::de::IgnoredAny;
use serde::Deserialize;
use std::path::Path;

/// Only our own JSON has a `format`.
#[derive(Deserialize)]
struct FormatKey {
    format: Option<IgnoredAny>,
}

impl Replay {
    /// `set` is the one that the user names, if any.
    pub fn open(path: &Path, set: Option<&BlockSet>) -> Result<Self> {
        let replay = Self::parse(&files::read_text(path, MAX_FILE_MIB)?);
        replay.and_then(|replay| replay.with_set(set)).with_context(|| files::name(path))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let replay = read_any_form(text)?;
        ensure!(
            !replay.steps.is_empty(),
            "there is no turn of BlockOut in it, on lines that end in LF or CRLF"
        );
        Ok(replay)
    }

    /// A game that may still be going on, with the turn that waits for a move.
    pub fn with_open_turn(record: Record, open: Option<Turn>) -> Result<Self> {
        let mut replay = rerun::read(record)?;
        if let Some(turn) = open {
            replay.push(turn)?;
        }
        Ok(replay)
    }
}

fn read_any_form(text: &str) -> Result<Replay> {
    if !text.trim_start().starts_with('{') {
        return pasted::read(text);
    }
    match files::parse_json(text) {
        Ok(FormatKey { format: Some(_) }) => rerun::read(Record::from_json(text)?),
        Ok(FormatKey { format: None }) => codingame::read(text),
        // A bot's debug line may start with a brace too.
        Err(json_error) => match pasted::read(text) {
            Ok(replay) if !replay.steps.is_empty() => Ok(replay),
            _ => Err(json_error),
        },
    }
}
