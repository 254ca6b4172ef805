//! What the page needs to begin a game: a new one, a position, or a recorded one.

use super::line::Line;
use crate::game::BlockSet;
use crate::lab::common::files::Format;
use crate::lab::common::monitor::{Monitor, Silent};
use crate::lab::common::text::{count, listed};
use crate::lab::measure::arena::record::{Outcome, RecordedTurn};
use crate::lab::measure::arena::referee::TURNS_TO_WIN;
use crate::lab::measure::arena::{Case, Deal, MAX_DEAL_TURNS};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::commentary;
use crate::lab::study::replay::{Ending, Replay};
use crate::lab::study::review::{Mark, Review, Reviewer};
use anyhow::{ensure, Result};
use serde::Serialize;
use serde_json::Value;
use std::ops::Range;

#[derive(Serialize)]
pub struct Opening {
    setting: Setting,
    /// The moves of a recorded game, and its outcome after the last of them.
    real: Vec<RealMove>,
    outcome: Outcome,
    /// How many of them have been played where the board opens.
    cursor: usize,
}

/// What stays the same all through a game.
#[derive(Serialize)]
struct Setting {
    deal: Deal,
    title: String,
    /// The pit and the set, such as `4x4x6-flat`.
    kind: String,
    size: [usize; 3],
    /// The cubes of each block of the set.
    blocks: Vec<Vec<[usize; 3]>>,
    /// A replay file with no turns, to which the page adds those of a line.
    empty_replay: Value,
    /// What the player must know before trusting a grade.
    caveat: Option<String>,
    /// How a recorded game ended.
    real_result: Option<String>,
}

#[derive(Serialize)]
struct RealMove {
    turn: RecordedTurn,
    verdict: Mark,
}

impl Opening {
    pub fn new(deal: Deal, judge: &JudgeSource) -> Result<Self> {
        Self::of_line(Line { deal, answers: Vec::new() }, judge, &Silent)
    }

    fn of_line(line: Line, judge: &JudgeSource, monitor: &dyn Monitor) -> Result<Self> {
        let played = line.whole()?;
        let replay = played.replay()?;
        let review = Reviewer::new(&replay, judge).game(monitor);
        let empty = Line { deal: line.deal.clone(), answers: Vec::new() }.whole()?.record;
        let case = &played.case;
        let setting = Setting {
            deal: line.deal,
            title: replay.origin,
            kind: case.to_string(),
            size: case.size.sides(),
            blocks: case
                .blocks
                .iter()
                .map(|block| block.rotations()[0].cubes().collect())
                .collect(),
            empty_replay: serde_json::from_str(&empty.to_json())?,
            caveat: commentary::of_judge(&review),
            real_result: None,
        };
        let mut real = Vec::new();
        for (turn, reviewed) in played.record.turns.into_iter().zip(&review.turns) {
            real.push(RealMove { turn, verdict: reviewed.mark });
        }
        Ok(Self { setting, real, outcome: played.record.outcome, cursor: 0 })
    }

    /// A recorded game at a turn, of which the first is 1. With none, a game that is not over opens
    /// where it was left, and any other at its start.
    pub fn of_replay(
        replay: &Replay,
        turn: Option<usize>,
        judge: &JudgeSource,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let is_unfinished = matches!(replay.ending, Ending::Known(Outcome::Stopped));
        let index = match turn {
            Some(turn) => replay.index_of(turn)?,
            None if is_unfinished => replay.steps.len() - 1,
            None => 0,
        };
        let turns = stretch_around(replay, index);
        let reviewer = Reviewer::new(replay, judge);
        let line = line_of(replay, &reviewer, turns.clone())?;
        let mut opening = Self::of_line(line, judge, monitor)?;
        opening.cursor =
            if turn.is_none() && is_unfinished { opening.real.len() } else { index - turns.start };
        let setting = &mut opening.setting;
        setting.title = replay.title();
        if !is_unfinished {
            setting.real_result = Some(replay.summary());
        }
        let mut caveats: Vec<String> = setting.caveat.take().into_iter().collect();
        caveats.extend(assumed_set(&reviewer.review_of(Vec::new())));
        if turns.len() < replay.steps.len() {
            let [first, last] = [turns.start + 1, turns.end].map(|turn| count(turn as u64));
            caveats.push(format!("The board has turns {first} to {last} of this game."));
        }
        if !caveats.is_empty() {
            setting.caveat = Some(caveats.join(" "));
        }
        Ok(opening)
    }

    /// The last turn of a text from CodinGame's console.
    pub fn of_pasted(text: &str, set: Option<&BlockSet>, judge: &JudgeSource) -> Result<Self> {
        let replay = Replay::parse(text)?.with_set(set)?;
        let last = replay.steps.len() - 1;
        ensure!(
            replay.turn(last).is_some() && !replay.steps[last].is_before_gap,
            "the text's last turn is cut off; paste all of it, or delete that part"
        );
        let mut opening = Self::of_replay(&replay, Some(last + 1), judge, &Silent)?;
        opening.setting.title = format!("{}, pasted", opening.setting.kind);
        opening.setting.real_result = None;
        Ok(opening)
    }

    pub fn case(&self) -> Result<Case> {
        self.setting.deal.case()
    }

    /// The index of its first turn in the recorded game.
    pub fn turns_before(&self) -> usize {
        self.setting.deal.turns_before as usize
    }
}

fn assumed_set(review: &Review) -> Option<String> {
    let set = review.set.as_ref().filter(|_| !review.rival_sets.is_empty())?;
    let rivals: Vec<String> = review.rival_sets.iter().map(ToString::to_string).collect();
    Some(format!(
        "The set is assumed to be {set}. These blocks fit {} too: name the set in \"Set up\", or with --set.",
        listed(&rivals)
    ))
}

/// The turns around one that follow each other with none missing, as many as the board holds.
fn stretch_around(replay: &Replay, index: usize) -> Range<usize> {
    let steps = &replay.steps;
    let first = steps[..index].iter().rposition(|step| step.is_before_gap).map_or(0, |gap| gap + 1);
    let gap = steps[index..].iter().position(|step| step.is_before_gap);
    let end = gap.map_or(steps.len(), |gap| index + gap + 1);
    let most = MAX_DEAL_TURNS - 1;
    let end = end.min(first.max(index.saturating_sub(most / 2)) + most);
    first.max(end.saturating_sub(most))..end
}

fn line_of(replay: &Replay, reviewer: &Reviewer, turns: Range<usize>) -> Result<Line> {
    let mut answers = Vec::new();
    for step in replay.steps[turns.clone()].iter().take_while(|step| !step.is_before_gap) {
        let answer = step.placement.map(|placement| placement.mv.to_string());
        answers.extend(answer.or(step.answer.clone()));
    }
    if let Some(deal) = &replay.deal {
        let line = Line { deal: deal.clone(), answers: answers.clone() };
        let is_this_game = |own: Replay| {
            own.steps.iter().zip(&replay.steps).all(|(own, real)| own.pit == real.pit)
        };
        ensure!(is_this_game(line.whole()?.replay()?), "its deal is not that of its turns");
        return Ok(line);
    }
    let (case, mut start) = reviewer.position(turns.start + 1)?;
    start.blocks.truncate(turns.len());
    let mut deal = Deal { turns_before: start.turns_before, ..Deal::new(&case) };
    if turns.start > 0 || !start.pit.layers().is_empty() {
        deal.pit = Some(start.pit.to_string());
    }
    if replay.seed.is_none() || deal.pit.is_some() {
        deal.blocks = start.blocks;
    }
    let is_won =
        matches!(replay.ending, Ending::Known(Outcome::Win)) && turns.end == replay.steps.len();
    deal.length = turns.len() as u64;
    if !is_won {
        deal.length = TURNS_TO_WIN.saturating_sub(deal.turns_before).max(deal.length + 1);
    }
    Ok(Line { deal, answers })
}
