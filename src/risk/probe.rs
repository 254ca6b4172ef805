//! Finds out whether an outside bot can be estimated at all.
//!
//! The estimator gives one process the turns of many games, in any order. A bot that remembers its
//! game, or that ends with it, would lose every walker, and get a confident and wrong figure.

use crate::arena::referee::{Loss, TURNS_TO_WIN};
use crate::arena::{Case, Entrant, Reply};
use crate::game::{Block, Game, Pit, Turn};
use crate::monitor::Monitor;
use crate::random::random_stream;
use anyhow::Result;
use rand::seq::{IndexedRandom, SliceRandom};

const TURNS: usize = 60;
/// The share of the answers that the order may change. A bot that infers the set changes a few.
const TOLERANCE: f64 = 0.2;

/// Why a bot gets no figure.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("the bot keeps state: it answered {0} of {TURNS} turns otherwise when they came in another order")]
    KeepsState(usize),
    #[error("the bot exited at a turn that it answers when it is started afresh, so it keeps state or counts its turns")]
    Exits,
}

/// A turn that the bot answered in the course of a game.
#[derive(Clone)]
struct Answered<'a> {
    pit: Pit,
    block: &'a Block,
    answer: Result<[i32; 3], Loss>,
}

/// Fails with [`Unfit`] if a bot keeps state, or ends after as many turns as a game has.
pub fn check(entrant: &Entrant, case: &Case, monitor: &dyn Monitor) -> Result<()> {
    let turns = shuffle_test(entrant, case, TURNS, monitor)?;
    let many: Vec<_> = turns.iter().cycle().take(TURNS_TO_WIN as usize + 2).cloned().collect();
    count_changes(entrant, &many, monitor).map(drop)
}

/// A quicker look, which takes three times so many turns.
pub fn keeps_state(
    entrant: &Entrant,
    case: &Case,
    turns: usize,
    monitor: &dyn Monitor,
) -> Result<bool> {
    match shuffle_test(entrant, case, turns, monitor) {
        Err(error) if error.is::<Unfit>() => Ok(true),
        other => other.map(|_| false),
    }
}

/// Compares a bot's answers in a shuffled order with those in a second run in order, which shows how
/// many differ by chance or by the clock alone. Returns the shuffled turns.
fn shuffle_test<'a>(
    entrant: &Entrant,
    case: &'a Case,
    count: usize,
    monitor: &dyn Monitor,
) -> Result<Vec<Answered<'a>>> {
    let games = play(entrant, case, count, monitor)?;
    let mut in_order = 0;
    for game in &games {
        in_order += count_changes(entrant, game, monitor)?;
    }
    let mut turns = games.concat();
    turns.shuffle(&mut random_stream(0, 1));
    let shuffled = count_changes(entrant, &turns, monitor)?;
    if shuffled as f64 > in_order as f64 + TOLERANCE * count as f64 {
        return Err(Unfit::KeepsState(shuffled).into());
    }
    Ok(turns)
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

/// Ordinary games, without their losing turns.
fn play<'a>(
    entrant: &Entrant,
    case: &'a Case,
    count: usize,
    monitor: &dyn Monitor,
) -> Result<Vec<Vec<Answered<'a>>>> {
    let random = &mut random_stream(0, 0);
    let mut contestant = entrant.contestant();
    let mut games = Vec::new();
    let mut asked = 0;
    while asked < count {
        let mut game = Game::new(case.size);
        let mut turns = Vec::new();
        contestant.start_game()?;
        while asked < count {
            asked += 1;
            let pit = *game.pit();
            let block = case.blocks.choose(random).expect("a case has blocks");
            let reply = contestant.answer(Turn { pit: &pit, block }, monitor)?;
            let Some(reply) = reply.filter(|reply| reply.play(&mut game, block).is_ok()) else {
                break;
            };
            turns.push(Answered { pit, block, answer: reply.numbers(block) });
        }
        if turns.is_empty() {
            break;
        }
        games.push(turns);
    }
    Ok(games)
}

/// How many of the turns one process answers otherwise than before.
fn count_changes(entrant: &Entrant, turns: &[Answered], monitor: &dyn Monitor) -> Result<usize> {
    let mut contestant = entrant.contestant();
    contestant.start_game()?;
    let mut changes = 0;
    for Answered { pit, block, answer } in turns {
        let turn = Turn { pit, block };
        let Some(reply) = contestant.answer(turn, monitor)? else { break };
        changes += usize::from(reply.numbers(block) != *answer);
        if let Reply::Failed(cause, _) = reply {
            if cause == Loss::Exited {
                check_exit(entrant, turn, monitor)?;
            }
            contestant.start_game()?;
        }
    }
    Ok(changes)
}
