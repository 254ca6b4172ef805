//! What the page shows of a line: its last move's grade, a hint, and the review of a whole game.

use super::drawn::{DrawnBlock, DrawnMove};
use super::line::Line;
use crate::bot::settings::Settings;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::counted;
use crate::lab::measure::arena::{Arena, Entrant};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::commentary;
use crate::lab::study::page::hex;
use crate::lab::study::replay::Step;
use crate::lab::study::review::{Conclusion, Mark, Reviewer, TurnReview};
use anyhow::Result;
use serde::Serialize;

/// The end of a line.
#[derive(Serialize)]
pub struct PositionView {
    pit: String,
    /// `None` before the first move.
    last: Option<GradedMove>,
    /// `None` once the game is over.
    block: Option<DrawnBlock>,
}

#[derive(Serialize)]
struct GradedMove {
    before: String,
    /// `None` for an illegal answer.
    played: Option<DrawnMove>,
    verdict: Mark,
    comment: String,
    better: Option<DrawnMove>,
    /// Whether the coach stops the game to show the better move.
    matters: bool,
}

#[derive(Serialize)]
pub struct GameReview {
    remarks: Vec<String>,
    /// Indices of turns.
    decisive: Vec<usize>,
}

pub fn position(line: &Line, judge: &JudgeSource) -> Result<PositionView> {
    let played = line.recent()?;
    let mut last = None;
    if let Some(index) = played.record.turns.len().checked_sub(1) {
        let replay = played.replay()?;
        let review = Reviewer::new(&replay, judge).turn(index);
        last = Some(GradedMove::new(&replay.steps[index], &review));
    }
    let is_last = line.answers.len() as u64 + 1 == line.deal.length;
    let block = played.open_turn().map(|turn| DrawnBlock::new(turn, played.next_block, is_last));
    Ok(PositionView { pit: hex(played.game.pit().layers()), last, block })
}

impl GradedMove {
    fn new(Step { pit, placement, .. }: &Step, review: &TurnReview) -> Self {
        Self {
            before: hex(pit.layers()),
            played: placement
                .map(|placement| DrawnMove::new(pit, &placement).with_risk(review.risk)),
            verdict: review.mark,
            comment: commentary::of_move(review) + &commentary::of_block(review),
            better: review.better().map(|best| DrawnMove::new(pit, &best.placement)),
            matters: review.mark == Mark::Blunder
                || review.mark == Mark::Mistake && review.is_at_stake(),
        }
    }
}

/// The move that would be graded best. `None` if every move overflows.
pub fn hint(line: &Line, judge: &JudgeSource) -> Result<Option<DrawnMove>> {
    let replay = line.recent()?.open_replay()?;
    let index = replay.steps.len() - 1;
    let assessment = Reviewer::new(&replay, judge).turn(index).assessment;
    let Some(best) = assessment.best() else { return Ok(None) };
    Ok(Some(DrawnMove::new(&replay.steps[index].pit, &best.placement).with_risk(best.risk)))
}

pub fn review(line: &Line, judge: &JudgeSource, monitor: &dyn Monitor) -> Result<GameReview> {
    let replay = line.whole()?.replay()?;
    let review = Reviewer::new(&replay, judge).game(monitor);
    let conclusion = Conclusion::new(&replay, &review);
    let mut remarks = Vec::new();
    if conclusion.collapse().is_some() {
        remarks.push(commentary::of_ending(&conclusion));
    }
    if conclusion.collapse() != Some(0) {
        remarks.push(format!("The whole game had {}.", commentary::of_totals(&conclusion.totals)));
    }
    Ok(GameReview { remarks, decisive: conclusion.decisive })
}

/// How our bot does from the same start, on the same blocks.
pub fn rival(line: &Line, ours: &Settings, monitor: &dyn Monitor) -> Result<String> {
    let case = line.deal.case()?;
    let arena = Arena {
        start: Some(line.deal.start(&case)?),
        cases: vec![case],
        entrants: vec![Entrant::ours(ours.clone())],
        games: Some(1),
        turns: Some(line.deal.length),
        ..Arena::default()
    };
    let tally = &arena.run(monitor)?[0][0];
    let blocks = counted(tally.blocks, "block");
    Ok(match tally.losses() {
        0 => format!("On the same blocks, our bot places all {blocks} and wins."),
        _ => format!("On the same blocks, our bot loses after {blocks}."),
    })
}
