//! Opens one of our own records by playing it through the rules again.

use super::{Ending, Replay};
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::game::{Pit, Turn};
use crate::lab::common::text::counted;
use crate::lab::measure::arena::record::{Outcome, Record, RecordedTurn};
use crate::lab::measure::arena::referee::{JavaRandom, Landing, Loss};
use crate::lab::measure::arena::Case;
use anyhow::{anyhow, bail, ensure, Context, Result};

pub fn read(record: Record) -> Result<Replay> {
    let case: Case = record.case.parse().map_err(|cause| anyhow!("its case: {cause}"))?;
    let seed = case.seed.context("its case lacks the seed")?;
    let mut replay = without_turns(&record, &case, seed);
    let claimed_loss = match record.outcome {
        Outcome::Loss { cause, .. } => Some(cause),
        Outcome::Win | Outcome::Stopped => None,
    };
    let mut random = JavaRandom::new(seed);
    let mut pit = first_pit(&record, &case)?;
    let mut loss = None;
    for turn in record.turns {
        ensure!(loss.is_none(), replay.disagreement("it loses, but the file goes on"));
        let drawn = if record.seeded {
            random.below(case.blocks.len())
        } else {
            turn.block.min(case.blocks.len() - 1)
        };
        replay.push(Turn { pit: &pit, block: &case.blocks[drawn] })?;
        if turn.block != drawn {
            let source = if record.seeded { "the seed draws" } else { "the case ends with" };
            bail!(replay.disagreement(format!("{source} block {drawn}, not {}", turn.block)));
        }
        match play(&mut replay, turn, claimed_loss)? {
            Ok(after) => pit = after,
            Err(cause) => loss = Some(cause),
        }
        let number = replay.steps.len() as u64;
        replay.last_step().is_doubtful =
            record.surplus_turn.is_some_and(|surplus| surplus < number);
    }
    let blocks = replay.steps.len() - usize::from(loss.is_some());
    if loss != claimed_loss || blocks != record.blocks {
        let end = loss.map_or("no loss".into(), |loss| format!("the loss `{loss}`"));
        let claim = format!("{} blocks, {}", record.blocks, record.outcome);
        let cause = format!("the moves give {blocks} blocks and {end}, but the file says {claim}");
        bail!(replay.disagreement(cause));
    }
    Ok(replay)
}

/// All that a record says about its game as a whole.
fn without_turns(record: &Record, case: &Case, seed: i32) -> Replay {
    let origin = match &record.start {
        Some(start) if start.turn == 1 => "from a position that was set up".into(),
        Some(start) => format!("from turn {} of another game", start.turn),
        None if record.seeded => format!("seed {seed}"),
        None if record.deal.is_some() => "on the blocks of another game".into(),
        None => "found by splitting".into(),
    };
    let mut replay = Replay {
        origin: format!("{case}, {origin}"),
        player: Some(record.player.clone()),
        surplus_turn: record.surplus_turn,
        ending: Ending::Known(record.outcome.clone()),
        set: Some(case.set.clone()),
        deal: record.deal.clone(),
        ..Replay::default()
    };
    if record.seeded {
        replay.seed = Some(seed);
    }
    if let Some(named) = &record.weights {
        replay.weights = Some(FEATURE_NAMES.map(|name| named.get(name).copied().unwrap_or(0.0)));
    }
    replay
}

fn first_pit(record: &Record, case: &Case) -> Result<Pit> {
    let Some(start) = &record.start else { return Ok(Pit::empty(case.size)) };
    let pit: Pit = start.pit.parse().map_err(|cause| anyhow!("its start: {cause}"))?;
    ensure!(pit.size() == case.size, "its start has another size than its case");
    Ok(pit)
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
    format!("lands at y = {y} and clears {}", counted(cleared as u64, "layer"))
}
