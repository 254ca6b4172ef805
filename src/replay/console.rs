//! Opens turns of protocol input, as a player copies them out of CodinGame's console.

use super::Replay;
use crate::game::{read_turn, LineReader, Pit, Placement, Turn};
use anyhow::{ensure, Result};

/// Between turns, a line of three numbers is the answer and any other is the bot's stderr.
pub fn read(text: &str) -> Result<Replay> {
    let mut lines = LineReader::new(text.as_bytes());
    let mut replay = Replay {
        title: "turns of protocol input".into(),
        result: "result unknown".into(),
        ..Replay::default()
    };
    while let Some(line) = lines.next_line()? {
        let words: Vec<&str> = line.split_whitespace().collect();
        let numbers = words.iter().take_while(|word| word.parse::<i32>().is_ok()).count();
        let is_shape =
            |word: &&str| word.len() > 3 && word.bytes().all(|cell| matches!(cell, b'#' | b'.'));
        if words.last().is_some_and(is_shape)
            || numbers >= 3 && words.get(numbers).is_some_and(|word| word.contains(['#', '.']))
        {
            let (pit, block) = read_turn(&line, &mut lines)?;
            let is_same_size = replay.steps.last().is_none_or(|step| step.pit.size() == pit.size());
            ensure!(
                is_same_size,
                lines.error("this turn's pit has another size than the one before")
            );
            link(&mut replay, &pit);
            replay.push(Turn { pit: &pit, block: &block })?;
        } else if let Some(step) = replay.steps.last_mut() {
            if numbers == 3 {
                replay.result = replay
                    .answer(words.join(" "))
                    .map_or_else(|loss| format!("loss: {loss}"), |_| "result unknown".into());
            } else {
                step.stderr += &format!("{line}\n");
            }
        }
    }
    Ok(replay)
}

/// Finds the move that leads from the last turn to `next`, unless the text gave a right one.
fn link(replay: &mut Replay, next: &Pit) {
    let Some(last) = replay.steps.len().checked_sub(1) else { return };
    replay.result = "result unknown".into();
    if replay.steps[last].result().is_some_and(|(after, _)| after == *next) {
        return;
    }
    let Turn { pit, block } = replay.turn(last);
    let leads_there = |placement: &Placement| {
        let mut after = *pit;
        after.place(placement).is_some() && after == *next
    };
    match Placement::all(pit.size().floor, block).into_iter().find(leads_there) {
        Some(placement) => drop(replay.answer(placement.mv.to_string())),
        None if replay.gap.is_none() => {
            replay.gap = Some(replay.disagreement("no move leads to the next turn's pit"))
        }
        None => {}
    }
}
