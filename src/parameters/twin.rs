//! Checks that a copy of a bot, with its values written in, makes the moves of the tuned bot.

use super::file::Parameters;
use crate::arena::referee::Loss;
use crate::arena::{Arena, Case, Entrant, Fault, TimeLimits};
use crate::monitor::Monitor;
use anyhow::Result;
use std::time::Duration;

const TURNS: u64 = 100;
/// This checks the moves and not the speed, so no busy machine may break it.
const PATIENCE: Duration = Duration::from_secs(60);

pub enum Twin {
    /// In so many turns.
    Same(u64),
    /// From this turn of a case on. A bot that is not `steady` parts from itself too.
    Parts { case: Case, turn: u64, is_steady: bool },
    /// A command crashed, hung or answered illegally.
    Fails { command: String, fault: Fault },
}

/// The `original` gets the parameters, and the `copy` none.
pub fn compare(
    original: &str,
    copy: &str,
    parameters: &Parameters,
    cases: Vec<Case>,
    monitor: &dyn Monitor,
) -> Result<Twin> {
    let names: Vec<&str> = parameters.0.iter().map(|it| &it.name[..]).collect();
    let tuned = parameters.in_command(original);
    match play([&tuned, &format!("unset {}; {copy}", names.join(" "))], cases, monitor)? {
        Twin::Parts { case, turn, .. } => {
            let is_steady =
                matches!(play([&tuned; 2], vec![case.clone()], monitor)?, Twin::Same(_));
            Ok(Twin::Parts { case, turn, is_steady })
        }
        other => Ok(other),
    }
}

fn play(commands: [&String; 2], cases: Vec<Case>, monitor: &dyn Monitor) -> Result<Twin> {
    let limits = TimeLimits { first_turn: PATIENCE, later_turns: PATIENCE, exit: Duration::ZERO };
    let entrants = commands.iter().map(|&it| Entrant::command(String::new(), it.clone(), limits));
    let arena = Arena {
        cases,
        entrants: entrants.collect::<Result<_>>()?,
        games: Some(1),
        turns: Some(TURNS),
        ..Arena::default()
    };
    let mut turns = 0;
    for (case, tallies) in arena.cases.iter().zip(arena.run(monitor)?) {
        for (command, tally) in commands.into_iter().zip(&tallies) {
            if let Some(lost) =
                tally.first_losses.values().find(|it| it.fault.cause != Loss::Overflow)
            {
                return Ok(Twin::Fails { command: command.clone(), fault: lost.fault.clone() });
            }
        }
        if let Some(parting) = tallies[1].first_parting {
            return Ok(Twin::Parts { case: case.clone(), turn: parting.turn, is_steady: true });
        }
        turns += tallies[1].blocks;
    }
    Ok(Twin::Same(turns))
}
