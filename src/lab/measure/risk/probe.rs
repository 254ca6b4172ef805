//! Finds out whether an outside bot can be estimated at all.
//!
//! The estimator gives one process the turns of many games, in any order. A bot that remembers its
//! game, or that ends with it, would lose every walker, and get a confident and wrong figure.

use crate::game::Turn;
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::referee::{Loss, TURNS_TO_WIN};
use crate::lab::measure::arena::{Case, Entrant, FaultAt, Reply, Transcript};
use anyhow::Result;

const TURNS: usize = 60;
/// The share of the answers that the order may change. A bot that infers the set changes a few.
const TOLERANCE: f64 = 0.2;

/// Why a bot gets no figure.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error(
        "the bot keeps state: it answered {0} of {TURNS} turns otherwise when they came in \
         another order"
    )]
    KeepsState(usize),
    #[error(
        "the bot exited at a turn that it answers when it is started afresh, so it keeps state \
         or counts its turns"
    )]
    Exits,
}

/// Fails with [`Unfit`] if a bot keeps state, or ends after as many turns as a game has.
pub fn check(entrant: &Entrant, case: &Case, monitor: &dyn Monitor) -> Result<()> {
    let transcript = Transcript::record(entrant, case, &[], TURNS, monitor)?;
    check_order(entrant, &transcript, monitor)?;
    count_changes(entrant, &transcript.shuffled(TURNS_TO_WIN as usize + 2), monitor)?;
    Ok(())
}

/// Whether a bot keeps state. It is quicker than [`check`], as it asks the bot only three times
/// about each of `turns` turns.
pub fn keeps_state(
    entrant: &Entrant,
    case: &Case,
    turns: usize,
    monitor: &dyn Monitor,
) -> Result<bool> {
    let transcript = Transcript::record(entrant, case, &[], turns, monitor)?;
    match check_order(entrant, &transcript, monitor) {
        Ok(()) => Ok(false),
        Err(error) if error.is::<Unfit>() => Ok(true),
        Err(error) => Err(error),
    }
}

/// Compares a bot's answers in a shuffled order with those of a second run in order. That run shows
/// how many differ by chance or by the clock alone.
fn check_order(entrant: &Entrant, transcript: &Transcript, monitor: &dyn Monitor) -> Result<()> {
    let in_order = count_changes(entrant, transcript, monitor)?;
    let shuffled = count_changes(entrant, &transcript.shuffled(transcript.len()), monitor)?;
    if shuffled as f64 > in_order as f64 + TOLERANCE * transcript.len() as f64 {
        return Err(Unfit::KeepsState(shuffled).into());
    }
    Ok(())
}

/// Fails if a bot that exited at a turn answers that turn when it is new.
pub fn check_exit(entrant: &Entrant, turn: Turn, monitor: &dyn Monitor) -> Result<()> {
    let mut contestant = entrant.contestant();
    contestant.start_game()?;
    match contestant.answer(turn, monitor)? {
        Some(Reply::Line(_)) => Err(Unfit::Exits.into()),
        _ => Ok(()),
    }
}

fn count_changes(
    entrant: &Entrant,
    transcript: &Transcript,
    monitor: &dyn Monitor,
) -> Result<usize> {
    let changes = transcript.changes(entrant, usize::MAX, monitor)?;
    for FaultAt { fault, position } in &changes.faults {
        if fault.cause == Loss::Exited {
            let block = &transcript.case.blocks[position.block];
            check_exit(entrant, Turn { pit: &position.pit, block }, monitor)?;
        }
    }
    Ok(changes.turns.len())
}
