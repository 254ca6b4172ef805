//! `replay --review --bot`: asks a new version at every turn where the old one erred.

use super::review::ReviewedGame;
use crate::bot::settings::Settings;
use crate::lab::cli::shared::{item, row, table};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::{counted, printable};
use crate::lab::measure::arena::Entrant;
use crate::lab::study::replay::opinion::Opinion;
use crate::lab::study::review::{Mark, Reviewer};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

/// How many of the bad moves that are left the text lists.
const LISTED: usize = 20;

#[derive(Serialize)]
pub struct Recheck {
    file: String,
    turn: usize,
    old: Option<String>,
    old_verdict: Mark,
    new: Option<String>,
    new_verdict: Mark,
    cured: bool,
    comment: String,
}

pub fn ask(
    report: &ReviewedGame,
    entrant: &Entrant,
    settings: &Settings,
    monitor: &dyn Monitor,
) -> Result<Vec<Recheck>> {
    let ReviewedGame { file, replay, review } = report;
    let reviewer = Reviewer::new(replay, settings);
    let ask = |index: usize| {
        let Some(Opinion { reply, placement, .. }) = replay.ask(index, entrant, monitor)? else {
            return Ok(None);
        };
        let new = reviewer.other_answer(index, placement);
        Ok(Some(Recheck {
            file: file.clone(),
            turn: index + 1,
            old: replay.steps[index].answer.clone(),
            old_verdict: review.turns[index].mark,
            new: reply.line(),
            new_verdict: new.mark,
            cured: new.kind.is_none(),
            comment: new.comment(),
        }))
    };
    let bad_moves =
        (0..review.turns.len()).into_par_iter().filter(|&index| review.turns[index].kind.is_some());
    bad_moves.map(ask).filter_map(Result::transpose).collect()
}

pub fn text(rechecks: &[Recheck]) -> String {
    let mut left: Vec<&Recheck> = rechecks.iter().filter(|it| !it.cured).collect();
    let mut rows = vec![row!["the old move was", "cured", "left", ""]];
    for verdict in [Mark::Blunder, Mark::Mistake, Mark::Inaccuracy] {
        let count = |cured| {
            rechecks.iter().filter(|it| it.old_verdict == verdict && it.cured == cured).count()
        };
        rows.push(row![verdict, count(true), count(false), ""]);
    }
    let all = counted(rechecks.len() as u64, "bad move");
    let mut text = format!(
        "Of {all}, the new bot cures {} and leaves {}.\n\n{}\n",
        rechecks.len() - left.len(),
        left.len(),
        table(rows)
    );
    left.sort_by_key(|it| std::cmp::Reverse(it.new_verdict));
    for Recheck { file, turn, new, comment, .. } in left.iter().take(LISTED) {
        text += &item(format!(
            "{file}, turn {turn}, now {}: {comment}",
            new.as_deref().map_or("no answer".into(), crate::game::quote)
        ));
    }
    if left.len() > LISTED {
        text += "  These are the worst; --json has all.\n";
    }
    printable(&text) + "It was asked only where the old bot erred, so it may err elsewhere.\n"
}
