//! Asks a new version of a bot at every turn where the old one erred.

use super::commentary;
use super::replay::opinion::Opinion;
use super::replay::Replay;
use super::review::{Mark, Review, Reviewer};
use crate::lab::common::monitor::Silent;
use crate::lab::measure::arena::Entrant;
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Serialize)]
pub struct Recheck {
    pub file: String,
    /// From 1.
    pub turn: usize,
    pub old: Option<String>,
    pub old_verdict: Mark,
    pub new: Option<String>,
    pub new_verdict: Mark,
    #[serde(skip)]
    pub new_error: f64,
    pub cured: bool,
    pub comment: String,
}

/// `file` is the name of the game's file.
pub fn recheck(
    file: &str,
    replay: &Replay,
    review: &Review,
    entrant: &Entrant,
    source: &JudgeSource,
) -> Result<Vec<Recheck>> {
    let reviewer = Reviewer::new(replay, source);
    let ask = |index: usize| {
        let Some(Opinion { reply, placement, .. }) = replay.ask(index, entrant, &Silent)? else {
            return Ok(None);
        };
        let new = reviewer.other_answer(index, placement);
        Ok(Some(Recheck {
            file: file.into(),
            turn: index + 1,
            old: replay.steps[index].answer.clone(),
            old_verdict: review.turns[index].mark,
            new: reply.line(),
            new_verdict: new.mark,
            new_error: new.error,
            cured: new.flaw.is_none(),
            comment: commentary::of_turn(&new),
        }))
    };
    let is_bad = |&index: &usize| review.turns[index].flaw.is_some();
    let answers = (0..review.turns.len()).into_par_iter().filter(is_bad).map(ask);
    Ok(answers.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}
