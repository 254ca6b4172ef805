//! Checks that a copy of a bot, with its values written in, makes the moves of the tuned bot.

use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::{Case, Entrant, Fault, FaultAt, TimeLimits, Transcript};
use crate::lab::parameters::Parameters;
use anyhow::Result;
use rayon::prelude::*;
use std::time::Duration;

/// How many turns of each case are compared.
const TURNS: usize = 100;
/// This checks the moves and not the speed, so no busy machine may break it.
const TURN_LIMIT: Duration = Duration::from_secs(60);

pub enum CopyCheck {
    Passed {
        turns: usize,
    },
    /// The copy answered this turn of a case otherwise.
    Differs {
        case: Case,
        turn: usize,
    },
    /// The tuned bot does not repeat its own moves.
    Unsteady,
    /// A command crashed, hung or answered illegally.
    Fails {
        command: String,
        fault: Fault,
    },
}

/// The `original` command gets the parameters, and the `copy` gets none.
pub fn check_copy(
    original: &str,
    copy: &str,
    parameters: &Parameters,
    cases: &[Case],
    monitor: &dyn Monitor,
) -> Result<CopyCheck> {
    let names: Vec<&str> = parameters.names().collect();
    let tuned = parameters.in_command(original);
    let copy = format!("unset {}; {copy}", names.join(" "));
    let checks = cases.par_iter().map(|case| check_case(&tuned, &copy, case, monitor));
    let mut all_turns = 0;
    for check in checks.collect::<Result<Vec<_>>>()? {
        match check {
            CopyCheck::Passed { turns } => all_turns += turns,
            failed => return Ok(failed),
        }
    }
    Ok(CopyCheck::Passed { turns: all_turns })
}

fn check_case(tuned: &str, copy: &str, case: &Case, monitor: &dyn Monitor) -> Result<CopyCheck> {
    let limits =
        TimeLimits { first_turn: TURN_LIMIT, later_turns: TURN_LIMIT, exit: Duration::ZERO };
    let entrant = |command: &str| Entrant::command(String::new(), command.into(), limits);
    let transcript = Transcript::record(&entrant(tuned)?, case, &[], TURNS, monitor)?;
    if let Some(fault) = transcript.fault {
        return Ok(CopyCheck::Fails { command: tuned.into(), fault });
    }
    let mut changes = transcript.changes(&entrant(copy)?, 1, monitor)?;
    if let Some(FaultAt { fault, .. }) = changes.faults.pop() {
        return Ok(CopyCheck::Fails { command: copy.into(), fault });
    }
    let Some(&turn) = changes.turns.first() else {
        return Ok(CopyCheck::Passed { turns: transcript.len() });
    };
    if transcript.changes(&entrant(tuned)?, 1, monitor)?.turns.is_empty() {
        Ok(CopyCheck::Differs { case: case.clone(), turn })
    } else {
        Ok(CopyCheck::Unsteady)
    }
}
