//! `arena --from`: plays on from a turn of a game.

use super::comparison;
use super::report::ArenaReport;
use crate::lab::cli::shared::{finish, finish_json, loss_text, paragraph, Notes, Terminal};
use crate::lab::common::files::{self, upload};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::count;
use crate::lab::measure::arena::{letter, Arena, Tallies};
use crate::lab::study::replay::Replay;
use crate::lab::study::review::Reviewer;
use anyhow::{ensure, Context, Result};
use serde_json::json;
use std::path::Path;
use std::process::ExitCode;

pub struct Retry<'a> {
    pub game: &'a Path,
    pub turn: usize,
    /// Whether the user set the length of a game. If not, it is at least that of the real one.
    pub has_turns: bool,
    pub as_json: bool,
}

impl Retry<'_> {
    /// Plays once with the blocks that really came. Those are known to be hard, so the chance to
    /// survive comes from other games alone, which share only the turn's own block.
    pub fn run(self, mut arena: Arena, terminal: Terminal) -> Result<ExitCode> {
        let Self { game, turn, .. } = self;
        let replay = Replay::open(game)?;
        let (case, mut start) = Reviewer::new(&replay, &upload::judge(None, &Notes)?)
            .position(turn)
            .with_context(|| files::name(game))?;
        let last_turn = arena.turns.map(|last| {
            if self.has_turns {
                last
            } else {
                last.max(replay.steps.len() as u64)
            }
        });
        ensure!(
            last_turn.is_none_or(|last| last >= turn as u64),
            "a game is won before turn {turn}; give more --turns"
        );
        arena.turns = last_turn.map(|last| last - start.turns_before);
        arena.cases = vec![case];
        arena.start = Some(start.clone());
        let (games, sprt) = (arena.games.replace(1), arena.sprt.take());
        let real = arena.run(&terminal)?;
        let mut json = json!({"turn": turn, "real": comparison::json(&ArenaReport { arena: &arena, tallies: &real }, terminal.should_stop())});
        let mut text = format!(
            "From turn {turn}, with the blocks that really came:\n{}",
            endings(&arena, &real, last_turn)
        );
        if games != Some(1) {
            start.blocks.truncate(1);
            arena.cases[0].seed = None;
            let arena = &Arena { start: Some(start), games, sprt, ..arena };
            let report = ArenaReport { arena, tallies: &arena.run(&terminal)? };
            json["fresh"] = comparison::json(&report, terminal.should_stop());
            text += &format!(
                "\nWith fresh blocks after this turn's, the win rate is the chance to survive:\n{}",
                comparison::text(&report)
            );
        }
        terminal.close();
        if self.as_json {
            finish_json(json)
        } else {
            finish(&text)
        }
    }
}

fn endings(arena: &Arena, tallies: &Tallies, last_turn: Option<u64>) -> String {
    let mut text = String::new();
    for (index, (entrant, tally)) in arena.entrants.iter().zip(&tallies[0]).enumerate() {
        let player = format!("{}: {}", letter(index), entrant.name);
        text += &match (tally.first_losses.values().next(), last_turn) {
            (Some(lost), _) => {
                let again =
                    entrant.command.as_deref().filter(|_| lost.losing_turn.cause.is_fault());
                let heading = format!("{player} loses at turn {}", count(lost.losing_turn.turn));
                loss_text(heading, &lost.losing_turn, again)
            }
            (None, Some(last)) if tally.wins > 0 => {
                paragraph(format!("{player} survives to turn {}, and wins.", count(last)))
            }
            (None, _) => paragraph(format!("{player} was cut short.")),
        };
    }
    text
}
