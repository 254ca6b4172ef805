//! Opens turns of protocol input, as a player copies them out of CodinGame's console.

mod scan;

use super::{placement_of, Ending, Replay};
use crate::game::{quote, Block, Pit, Placement, Turn};
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::referee::{Loss, TURNS_TO_WIN};
use anyhow::{ensure, Result};
use scan::{Entry, Scan, Stream};

pub fn read(text: &str) -> Result<Replay> {
    // Browsers copy some spaces as no-break ones.
    let text = text.replace('\u{a0}', " ");
    let scan = Scan::of(&text)?;
    let usual = assemble(&scan.entries, &scan.waiting)?;
    let gaps = |replay: &Replay| replay.steps.iter().filter(|step| step.is_before_gap).count();
    if gaps(&usual) == 0 {
        return Ok(usual);
    }
    let other = assemble(&scan.with_answers_first(), &scan.waiting)?;
    Ok(if gaps(&other) < gaps(&usual) && scan.first_answer.is_some() { other } else { usual })
}

/// `last_words` are stderr that no input follows.
fn assemble(entries: &[Entry], last_words: &[(Stream, &str)]) -> Result<Replay> {
    let mut replay = Replay { origin: "turns of protocol input".into(), ..Replay::default() };
    for (index, entry) in entries.iter().enumerate() {
        let is_same_size = entry.pit.size() == entries[0].pit.size();
        ensure!(
            is_same_size,
            "line {}: this turn's pit has another size than the one before",
            entry.line
        );
        let next = entries.get(index + 1);
        let flaw = match &entry.block {
            Some(block) => add_turn(
                &mut replay,
                Turn { pit: &entry.pit, block },
                entry,
                next.map(|next| &next.pit),
            )?,
            None => {
                replay.last_step().is_before_gap = true;
                next.map(|_| format!("the turn after it, at line {}, is cut off", entry.line))
            }
        };
        if replay.disagreement.is_none() {
            replay.disagreement = flaw.map(|cause| replay.disagreement(cause));
        }
    }
    if let Some(last) = entries.last() {
        add_last_words(&mut replay, last, last_words)?;
    }
    let loss = replay
        .steps
        .last()
        .and_then(|step| step.loss)
        .or(entries.last().and_then(|entry| entry.loss));
    if let Some(cause) = loss {
        replay.ending = Ending::loss(cause);
    } else if replay.score()[0] as u64 == TURNS_TO_WIN && replay.disagreement.is_none() {
        replay.ending = Ending::Known(Outcome::Win);
    }
    Ok(replay)
}

/// A timeout after a good answer belongs to the next turn, whose input the bot did not live to echo.
fn add_last_words(replay: &mut Replay, last: &Entry, words: &[(Stream, &str)]) -> Result<()> {
    let step = replay.last_step();
    if let Some((pit, _)) =
        step.result().filter(|_| last.loss == Some(Loss::Timeout) && !step.is_before_gap)
    {
        replay.push(Turn { pit: &pit, block: &Block::new(Vec::new()) })?.loss = last.loss;
    }
    replay.last_step().stderr.extend(words.iter().map(|(_, line)| format!("{line}\n")));
    Ok(())
}

/// Returns how the turn disagrees with what follows it, if it does.
fn add_turn(
    replay: &mut Replay,
    turn: Turn,
    entry: &Entry,
    next: Option<&Pit>,
) -> Result<Option<String>> {
    let answer = answer_line(turn, entry, next);
    let step = replay.push(turn)?;
    for (index, (stream, line)) in entry.lines.iter().enumerate() {
        if Some(index) != answer && *stream != Stream::Stdout {
            step.stderr += &format!("{line}\n");
        }
    }
    let Some(line) = answer.map(|index| entry.lines[index].1.trim()) else {
        step.loss = entry.loss;
        let Some(next) = next else { return Ok(None) };
        let all = Placement::all(turn.pit.size().floor, turn.block);
        step.placement =
            all.into_iter().find(|it| step.loss.is_none() && leads_to(turn.pit, it, next));
        step.is_before_gap = step.placement.is_none();
        let cause = step.loss.map_or("no move leads to the next turn's pit".into(), goes_on);
        return Ok(step.is_before_gap.then_some(cause));
    };
    let flaw = match (replay.answer(line.into()), next, entry.loss) {
        (Err(loss), Some(_), _) => goes_on(loss),
        (Ok((after, _)), Some(next), _) if after != *next => {
            "it does not lead to the next turn's pit".into()
        }
        (Ok(_), None, Some(Loss::Timeout)) => return Ok(None),
        (result, _, Some(reported)) if result.err() != Some(reported) => {
            format!("the console says `{reported}`")
        }
        _ => return Ok(None),
    };
    replay.last_step().is_before_gap = next.is_some();
    replay.last_step().is_doubtful = true;
    Ok(Some(format!("the answer is {}, and {flaw}", quote(line))))
}

fn goes_on(loss: Loss) -> String {
    format!("it loses ({loss}), but the text goes on")
}

/// Which of an entry's lines is the answer. A heading decides that. With none, it is the likeliest
/// of the lines that start with three numbers, and among equals the last.
fn answer_line(turn: Turn, entry: &Entry, next: Option<&Pit>) -> Option<usize> {
    if let Some(index) = entry.lines.iter().position(|(stream, _)| *stream == Stream::Stdout) {
        return Some(index);
    }
    let mut candidates = Vec::new();
    for (index, (stream, line)) in entry.lines.iter().enumerate() {
        let words: Vec<&str> = line.split_whitespace().collect();
        if *stream != Stream::Unknown
            || words.len() < 3
            || words[..3].iter().any(|word| word.parse::<i64>().is_err())
        {
            continue;
        }
        let placement = placement_of(turn, line.trim()).ok();
        let leads_on = placement
            .zip(next)
            .is_some_and(|(placement, next)| leads_to(turn.pit, &placement, next));
        // A longer row of numbers or cells that is no legal move is a bot's own table.
        let is_table = words.get(3).is_some_and(|word| !word.contains(char::is_alphabetic));
        if placement.is_some() || !is_table {
            candidates.push((leads_on, words.len() == 3, index));
        }
    }
    candidates.into_iter().max().map(|(.., index)| index)
}

fn leads_to(pit: &Pit, placement: &Placement, next: &Pit) -> bool {
    let mut after = *pit;
    after.place(placement).is_some() && after == *next
}
