//! Makes a game of pasted turns: finds the answer of each, and checks that it leads to the next.

use super::scan::{ConsoleLine, Heading, PastedTurn, Scan};
use crate::game::{quote, Block, Pit, Placement, Turn};
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::referee::{Loss, TURNS_TO_WIN};
use crate::lab::study::replay::{placement_of, Ending, Replay, Step};
use anyhow::{ensure, Result};

pub fn read(text: &str) -> Result<Replay> {
    // Browsers copy some spaces as no-break ones.
    let text = text.replace('\u{a0}', " ");
    let scan = Scan::of(&text)?;
    let usual = assemble(&scan.turns, &scan.waiting)?;
    if gaps(&usual) == 0 {
        return Ok(usual);
    }
    let answers_first = assemble(&scan.with_answers_first(), &scan.waiting)?;
    if scan.first_answer.is_some() && gaps(&answers_first) < gaps(&usual) {
        return Ok(answers_first);
    }
    Ok(usual)
}

fn gaps(replay: &Replay) -> usize {
    replay.steps.iter().filter(|step| step.is_before_gap).count()
}

/// `final_stderr` is what the bot wrote after the last input that it echoed.
fn assemble(turns: &[PastedTurn], final_stderr: &[ConsoleLine]) -> Result<Replay> {
    let mut replay = Replay { origin: "turns of protocol input".into(), ..Replay::default() };
    let Some(last) = turns.last() else { return Ok(replay) };
    for (index, pasted) in turns.iter().enumerate() {
        ensure!(
            pasted.pit.size() == turns[0].pit.size(),
            "line {}: this turn's pit has another size than the one before",
            pasted.line
        );
        let next_pit = turns.get(index + 1).map(|next| &next.pit);
        if let Some(flaw) = add_turn(&mut replay, pasted, next_pit)? {
            if replay.disagreement.is_none() {
                replay.disagreement = Some(replay.disagreement(flaw));
            }
        }
    }
    if last.loss == Some(Loss::Timeout) {
        add_unanswered_turn(&mut replay)?;
    }
    for line in final_stderr {
        replay.last_step().stderr += &format!("{}\n", line.text);
    }
    if let Some(cause) = replay.last_step().loss.or(last.loss) {
        replay.ending = Ending::loss(cause);
    } else if replay.blocks_placed() == TURNS_TO_WIN && replay.disagreement.is_none() {
        replay.ending = Ending::Known(Outcome::Win);
    }
    Ok(replay)
}

/// A timeout after a good answer belongs to the next turn, whose input the bot did not live to
/// echo.
fn add_unanswered_turn(replay: &mut Replay) -> Result<()> {
    let last = replay.last_step();
    let Some((pit, _)) = last.result() else { return Ok(()) };
    if !last.is_before_gap {
        let step = replay.push(Turn { pit: &pit, block: &Block::new(Vec::new()) })?;
        step.loss = Some(Loss::Timeout);
    }
    Ok(())
}

/// Returns how the turn disagrees with what follows it, if it does.
fn add_turn(
    replay: &mut Replay,
    pasted: &PastedTurn,
    next: Option<&Pit>,
) -> Result<Option<String>> {
    let Some(block) = &pasted.block else {
        replay.last_step().is_before_gap = true;
        if next.is_none() {
            return Ok(None);
        }
        return Ok(Some(format!("the turn after it, at line {}, is cut off", pasted.line)));
    };
    let turn = Turn { pit: &pasted.pit, block };
    let answer_index = answer_line(turn, &pasted.lines, next);
    let step = replay.push(turn)?;
    for (index, line) in pasted.lines.iter().enumerate() {
        if Some(index) != answer_index && line.heading != Heading::Stdout {
            step.stderr += &format!("{}\n", line.text);
        }
    }
    let Some(answer_index) = answer_index else {
        step.loss = pasted.loss;
        return Ok(next.and_then(|next| infer_move(step, turn, next)));
    };
    let answer = pasted.lines[answer_index].text.trim();
    let result = replay.answer(answer.into()).map(|(after, _)| after);
    let Some(flaw) = flaw_of_answer(result, next, pasted.loss) else { return Ok(None) };
    let step = replay.last_step();
    step.is_before_gap = next.is_some();
    step.is_doubtful = true;
    Ok(Some(format!("the answer is {}, and {flaw}", quote(answer))))
}

/// Gives a turn with no answer the move that leads to the next pit. Returns why there is none, if
/// so.
fn infer_move(step: &mut Step, turn: Turn, next: &Pit) -> Option<String> {
    if let Some(loss) = step.loss {
        step.is_before_gap = true;
        return Some(goes_on(loss));
    }
    let placements = Placement::all(turn.pit.size().floor, turn.block);
    step.placement = placements.into_iter().find(|placement| leads_to(turn.pit, placement, next));
    if step.placement.is_some() {
        return None;
    }
    step.is_before_gap = true;
    Some("no move leads to the next turn's pit".into())
}

/// How an answer's result disagrees with the next pit, or with the loss that the console reports.
fn flaw_of_answer(
    result: Result<Pit, Loss>,
    next: Option<&Pit>,
    reported: Option<Loss>,
) -> Option<String> {
    match (result, next) {
        (Err(loss), Some(_)) => return Some(goes_on(loss)),
        (Ok(after), Some(next)) if after != *next => {
            return Some("it does not lead to the next turn's pit".into());
        }
        // The timeout is that of the turn after the last.
        (Ok(_), None) if reported == Some(Loss::Timeout) => return None,
        _ => {}
    }
    match reported {
        Some(reported) if result.err() != Some(reported) => {
            Some(format!("the console says `{reported}`"))
        }
        _ => None,
    }
}

fn goes_on(loss: Loss) -> String {
    format!("it loses ({loss}), but the text goes on")
}

/// A line that may be a turn's answer. Of two, the greater is the likelier.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PossibleAnswer {
    leads_to_next_pit: bool,
    has_only_three_words: bool,
    index: usize,
}

/// Which of a turn's lines is the answer. A heading decides that. With none, it is the likeliest of
/// the lines that start with three numbers, and among equals the last.
fn answer_line(turn: Turn, lines: &[ConsoleLine], next: Option<&Pit>) -> Option<usize> {
    if let Some(index) = lines.iter().position(|line| line.heading == Heading::Stdout) {
        return Some(index);
    }
    let mut possible = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let words: Vec<&str> = line.text.split_whitespace().collect();
        let starts_with_numbers =
            words.len() >= 3 && words[..3].iter().all(|word| word.parse::<i64>().is_ok());
        if line.heading != Heading::Unknown || !starts_with_numbers {
            continue;
        }
        let placement = placement_of(turn, line.text.trim()).ok();
        // A longer row of numbers or cells that is no legal move is a bot's own table.
        let is_table = words.get(3).is_some_and(|word| !word.contains(char::is_alphabetic));
        if is_table && placement.is_none() {
            continue;
        }
        let leads_to_next_pit = match (placement, next) {
            (Some(placement), Some(next)) => leads_to(turn.pit, &placement, next),
            _ => false,
        };
        possible.push(PossibleAnswer {
            leads_to_next_pit,
            has_only_three_words: words.len() == 3,
            index,
        });
    }
    Some(possible.iter().max()?.index)
}

fn leads_to(pit: &Pit, placement: &Placement, next: &Pit) -> bool {
    let mut after = *pit;
    after.place(placement).is_some() && after == *next
}
