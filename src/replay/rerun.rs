//! Opens one of our own records by playing it through the referee again.

use super::{Outcome, Record, Replay};
use crate::arena::Case;
use crate::arena::referee::{parse_answer, Landing, Loss, Referee};
use anyhow::{anyhow, bail, ensure, Result};

pub fn read(record: Record) -> Result<Replay> {
    let cases = Case::parse(&record.case).map_err(|cause| anyhow!("its case: {cause}"))?;
    let [case @ Case { seed: Some(seed), .. }] = &cases[..] else {
        bail!("its case lacks the seed")
    };
    let mut referee = Referee::new(case, *seed);
    let title = format!("{case}, seed {seed}, played by {}", record.player);
    let mut replay = Replay { title, result: record.outcome.to_string(), ..Replay::default() };
    let claimed_loss =
        if let Outcome::Loss { cause, .. } = record.outcome { Some(cause) } else { None };
    let mut loss = None;
    for turn in record.turns {
        ensure!(loss.is_none(), replay.disagreement("it loses, but the file goes on"));
        let step = replay.push(referee.turn())?;
        (step.ms, step.stderr) = (Some(turn.ms), turn.stderr);
        let drawn = referee.block_index();
        ensure!(
            turn.block == drawn,
            replay.disagreement(format!("the seed draws block {drawn}, not {}", turn.block))
        );
        let played = match turn.answer {
            Some(line) => {
                let played =
                    parse_answer(referee.turn(), &line).and_then(|numbers| referee.play(numbers));
                replay.answer(line).and(played)
            }
            // The rules cannot tell why no line came.
            None => Err(claimed_loss.unwrap_or(Loss::Timeout)),
        };
        if played.ok() != turn.landing {
            let by_rules = played.map_or_else(|loss| format!("loses ({loss})"), describe);
            let by_file = turn.landing.map_or("loses".into(), describe);
            bail!(replay.disagreement(format!("the move {by_rules}, but in the file it {by_file}")));
        }
        loss = played.err();
    }
    let blocks = replay.steps.len() - usize::from(loss.is_some());
    if (loss, blocks) != (claimed_loss, record.blocks) {
        let end = loss.map_or("no loss".into(), |loss| format!("the loss `{loss}`"));
        let claim = format!("{} blocks, {}", record.blocks, record.outcome);
        bail!(replay.disagreement(format!(
            "the moves give {blocks} blocks and {end}, but the file says {claim}"
        )));
    }
    Ok(replay)
}

fn describe(Landing { y, cleared }: Landing) -> String {
    format!("lands at y = {y} and clears {cleared} layers")
}
