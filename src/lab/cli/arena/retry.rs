//! `arena --from`: plays on from a turn of a game.

use super::comparison;
use super::report::ArenaReport;
use crate::game::BlockSet;
use crate::lab::cli::shared::{finish, finish_json, loss_text, paragraph, Notes, Terminal};
use crate::lab::common::files;
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::count;
use crate::lab::measure::arena::{letter, Arena};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::commentary;
use crate::lab::study::replay::Replay;
use crate::lab::study::retry::{Played, Retry};
use crate::lab::study::review::Reviewer;
use anyhow::{Context, Result};
use serde_json::json;
use std::path::Path;
use std::process::ExitCode;

pub struct RetryFlags<'a> {
    pub game: &'a Path,
    pub turn: usize,
    pub set: Option<&'a BlockSet>,
    /// Whether the user set the length of a game. If not, it is at least that of the real one.
    pub has_turns: bool,
    pub as_json: bool,
}

impl RetryFlags<'_> {
    pub fn run(self, mut arena: Arena, terminal: Terminal) -> Result<ExitCode> {
        let Self { game, turn, .. } = self;
        let replay = Replay::open(game, self.set)?;
        let source = JudgeSource::load(None, &Notes)?;
        let reviewer = Reviewer::new(&replay, &source);
        let (case, start) = reviewer.position(turn).with_context(|| files::name(game))?;
        if let Some(caveat) = commentary::of_set(&reviewer.review_of(Vec::new())) {
            terminal.note(caveat);
        }
        if !self.has_turns {
            arena.turns = arena.turns.map(|usual| usual.max(replay.steps.len() as u64));
        }
        let last_turn = arena.turns;
        let Retry { real, fresh } = Retry::run(arena, case, start, &terminal)?;
        let interrupted = terminal.close();
        if self.as_json {
            let mut json =
                json!({"turn": turn, "real": comparison::json(&report(&real), interrupted)});
            if let Some(fresh) = &fresh {
                json["fresh"] = comparison::json(&report(fresh), interrupted);
            }
            return finish_json(json);
        }
        let mut text = format!("From turn {turn}, with the blocks that really came:\n");
        text += &endings(&real, last_turn);
        if let Some(fresh) = &fresh {
            text +=
                "\nWith fresh blocks after this turn's, the win rate is the chance to survive:\n";
            text += &comparison::text(&report(fresh));
        }
        finish(&text)
    }
}

fn report<'a>(Played { arena, tallies }: &'a Played) -> ArenaReport<'a> {
    ArenaReport { arena, tallies }
}

fn endings(Played { arena, tallies }: &Played, last_turn: Option<u64>) -> String {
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
