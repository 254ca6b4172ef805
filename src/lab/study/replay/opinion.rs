//! Asks a player about one turn of a game that another has played.

use super::start::recalled_turns;
use super::Replay;
use crate::game::Placement;
use crate::lab::common::monitor::Monitor;
use crate::lab::measure::arena::referee::{self, Loss};
use crate::lab::measure::arena::{Entrant, Reply};
use anyhow::Result;

pub struct Opinion {
    pub reply: Reply,
    pub placement: Result<Placement, Loss>,
    pub stderr: String,
}

impl Replay {
    /// A command gets a new process, as it has not played the turns before. `None` if the turn's
    /// block is unknown, or the run is stopped.
    pub fn ask(
        &self,
        index: usize,
        entrant: &Entrant,
        monitor: &dyn Monitor,
    ) -> Result<Option<Opinion>> {
        let Some(turn) = self.turn(index) else { return Ok(None) };
        let mut contestant = entrant.contestant();
        contestant.start_game()?;
        for earlier in recalled_turns(index).filter_map(|earlier| self.turn(earlier)) {
            contestant.recall(earlier);
        }
        let Some(reply) = contestant.answer(turn, monitor)? else { return Ok(None) };
        let placement =
            reply.numbers(turn.block).and_then(|numbers| referee::placement(turn, numbers));
        let stderr =
            if placement.is_ok() { contestant.turn_stderr() } else { contestant.fault_stderr() };
        Ok(Some(Opinion { reply, placement, stderr }))
    }
}
