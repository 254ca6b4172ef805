//! `arena --from`: plays on from a turn of a game.

use super::arena_report::Report;
use super::players::GREEDY;
use super::terminal::{fault_text, Terminal};
use crate::arena::referee::Loss;
use crate::arena::{letter, Arena, Tallies};
use crate::bot::settings::Settings;
use crate::files;
use crate::monitor::Monitor;
use crate::replay::Replay;
use crate::text::{count, printable};
use anyhow::{ensure, Context, Result};
use serde_json::json;
use std::path::Path;

/// Plays once with the blocks that really came. Those are known to be hard, so if it `is_counted`,
/// the chance to survive comes from other games alone, which share only the turn's own block.
pub fn run(
    arena: &mut Arena,
    game: &Path,
    turn: usize,
    is_counted: bool,
    as_json: bool,
    terminal: Terminal,
) -> Result<String> {
    let replay = Replay::open(game)?;
    let (case, mut start) =
        replay.position(turn, &Settings::shipped(GREEDY)).with_context(|| files::name(game))?;
    let last_turn = arena.turns;
    ensure!(
        last_turn.is_none_or(|last| last >= turn as u64),
        "a game is won before turn {turn}; give more --turns"
    );
    arena.turns = last_turn.map(|last| last - start.turns_before);
    arena.cases = vec![case];
    arena.start = Some(start.clone());
    let games = arena.games.replace(1);
    let sprt = arena.sprt.take();
    let real = arena.run(&terminal)?;
    let mut json = json!({"turn": turn, "real": Report { arena, tallies: &real }.json(terminal.should_stop())});
    let mut text = format!(
        "From turn {turn}, with the blocks that really came:\n{}",
        endings(arena, &real, last_turn)
    );
    if is_counted {
        start.blocks.truncate(1);
        arena.start = Some(start);
        arena.cases[0].seed = None;
        arena.games = games;
        arena.sprt = sprt;
        let report = Report { arena, tallies: &arena.run(&terminal)? };
        json["fresh"] = report.json(terminal.should_stop());
        text += &format!(
            "\nWith fresh blocks after this turn's, the win rate is the chance to survive:\n{}",
            report.text()
        );
    }
    Ok(if as_json { format!("{json:#}\n") } else { text })
}

fn endings(arena: &Arena, tallies: &Tallies, last_turn: Option<u64>) -> String {
    let mut text = String::new();
    for (index, (entrant, tally)) in arena.entrants.iter().zip(&tallies[0]).enumerate() {
        let ending = match (tally.first_losses.values().next(), last_turn) {
            (Some(lost), _) => {
                let again =
                    entrant.command.as_deref().filter(|_| lost.fault.cause != Loss::Overflow);
                format!(
                    "loses at turn {}: {}",
                    count(lost.fault.turn),
                    fault_text(&lost.fault, again)
                )
            }
            (None, Some(last)) if tally.wins > 0 => {
                format!("survives to turn {}, and wins.\n", count(last))
            }
            (None, _) => "was cut short.\n".into(),
        };
        text += &format!("{}: {} {ending}", letter(index), printable(&entrant.name));
    }
    text
}
