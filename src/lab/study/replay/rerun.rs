//! Opens one of our own records by playing it through the rules again.

use super::{Ending, Replay};
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::game::{Pit, Turn};
use crate::lab::measure::arena::record::{Outcome, Record, RecordedTurn};
use crate::lab::measure::arena::referee::{JavaRandom, Landing, Loss};
use crate::lab::measure::arena::Case;
use anyhow::{anyhow, bail, ensure, Context, Result};

pub fn read(record: Record) -> Result<Replay> {
    let case: Case = record.case.parse().map_err(|cause| anyhow!("its case: {cause}"))?;
    let seed = case.seed.context("its case lacks the seed")?;
    let origin = match &record.start {
        Some(start) => format!("from turn {} of another game", start.turn),
        None if record.seeded => format!("seed {seed}"),
        None => "found by splitting".into(),
    };
    let player = record.player;
    let weights = record
        .weights
        .map(|named| FEATURE_NAMES.map(|name| named.get(name).copied().unwrap_or(0.0)));
    let mut replay = Replay {
        origin: format!("{case}, {origin}"),
        seed: record.seeded.then_some(seed),
        player: Some(player),
        weights,
        surplus_turn: record.surplus_turn,
        ending: Ending::Known(record.outcome.clone()),
        set: Some(case.set.clone()),
        ..Replay::default()
    };
    let claimed_loss =
        if let Outcome::Loss { cause, .. } = record.outcome { Some(cause) } else { None };
    let mut random = JavaRandom::new(seed);
    let first = record.start.map_or(Ok(Pit::empty(case.size)), |start| start.pit.parse());
    let first: Pit = first.map_err(|cause| anyhow!("its start: {cause}"))?;
    ensure!(first.size() == case.size, "its start has another size than its case");
    let mut pit = Ok(first);
    for turn in record.turns {
        let Ok(before) = &pit else { bail!(replay.disagreement("it loses, but the file goes on")) };
        let drawn = if record.seeded {
            random.below(case.blocks.len())
        } else {
            turn.block.min(case.blocks.len() - 1)
        };
        replay.push(Turn { pit: before, block: &case.blocks[drawn] })?;
        let source = if record.seeded { "the seed draws" } else { "the case ends with" };
        ensure!(
            turn.block == drawn,
            replay.disagreement(format!("{source} block {drawn}, not {}", turn.block))
        );
        pit = play(&mut replay, turn, claimed_loss)?;
        replay.last_step().is_doubtful =
            record.surplus_turn.is_some_and(|it| it < replay.steps.len() as u64);
    }
    let loss = pit.err();
    let blocks = replay.steps.len() - usize::from(loss.is_some());
    if loss != claimed_loss || blocks != record.blocks {
        let end = loss.map_or("no loss".into(), |loss| format!("the loss `{loss}`"));
        let claim = format!("{} blocks, {}", record.blocks, record.outcome);
        bail!(replay.disagreement(format!(
            "the moves give {blocks} blocks and {end}, but the file says {claim}"
        )));
    }
    Ok(replay)
}

/// Fills in the last step, and returns the pit after it or why it lost.
fn play(
    replay: &mut Replay,
    turn: RecordedTurn,
    claimed_loss: Option<Loss>,
) -> Result<Result<Pit, Loss>> {
    let played = match turn.answer {
        Some(line) => replay.answer(line),
        // The rules cannot tell why no line came, but they can tell what takes one.
        None => Err(claimed_loss.filter(|loss| loss.needs_no_answer()).unwrap_or(Loss::Timeout)),
    };
    let step = replay.last_step();
    step.ms = turn.ms;
    step.stderr = turn.stderr;
    step.loss = played.err();
    let y = step.placement.map_or(0, |placement| step.pit.landing(&placement));
    let landing = played.map(|(_, cleared)| Landing { y, cleared });
    if landing.ok() != turn.landing {
        let by_rules = landing.map_or_else(|loss| format!("loses ({loss})"), describe);
        let by_file = turn.landing.map_or("loses".into(), describe);
        bail!(replay.disagreement(format!("the move {by_rules}, but in the file it {by_file}")));
    }
    Ok(played.map(|(after, _)| after))
}

fn describe(Landing { y, cleared }: Landing) -> String {
    format!(
        "lands at y = {y} and clears {}",
        crate::lab::common::text::counted(cleared as u64, "layer")
    )
}
