//! Moves walkers by any of the arena's contestants.

use super::losses::{Losses, SampledGame};
use super::probe;
use super::splitting::{Policy, Walker};
use crate::bot::belief::Memory;
use crate::game::{Game, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::Random;
use crate::lab::measure::arena::record::{Outcome, Record, RecordedTurn};
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, Contestant, Entrant, Fault, Reply};
use anyhow::Result;
use rand::Rng;
use std::rc::Rc;

/// Asks a contestant, and judges its answers as the arena does.
pub struct Refereed<'a> {
    pub case: &'a Case,
    pub entrant: &'a Entrant<'a>,
    pub contestant: &'a mut dyn Contestant,
    pub monitor: &'a dyn Monitor,
    /// The length of a game. Later losses are not counted.
    pub turns: u64,
    pub keeps_games: bool,
    pub random: Random,
    pub losses: Losses,
    /// How far the replica has come.
    pub latest_turn: u64,
}

#[derive(Clone, Default)]
pub struct History {
    memory: Memory,
    last: Option<Rc<PastTurn>>,
}

/// The copies of a walker share their past.
struct PastTurn {
    block: usize,
    reply: Reply,
    before: Option<Rc<PastTurn>>,
}

impl Policy for Refereed<'_> {
    type Past = History;

    fn play(&mut self, walker: &mut Walker<History>, drawn: usize) -> Result<bool> {
        let block = &self.case.blocks[drawn];
        let history = &mut walker.past;
        // The player sees the walkers in any order, so each brings the memory of its own game.
        if let Some(memory) = self.contestant.memory() {
            *memory = history.memory;
        }
        let turn = Turn { pit: walker.game.pit(), block };
        let Some(reply) = self.contestant.answer(turn, self.monitor)? else { return Ok(false) };
        if let Some(memory) = self.contestant.memory() {
            history.memory = *memory;
        }
        if matches!(reply, Reply::Failed(Loss::Exited, _)) {
            probe::check_exit(self.entrant, turn, self.monitor)?;
        }
        self.latest_turn = walker.game.blocks() + 1;
        if self.keeps_games {
            let turn = PastTurn { block: drawn, reply: reply.clone(), before: history.last.take() };
            history.last = Some(Rc::new(turn));
        }
        let Err(cause) = reply.play(&mut walker.game, block) else { return Ok(true) };
        let mut stderr = String::new();
        if cause.is_fault() {
            stderr = self.note_fault(Turn { pit: walker.game.pit(), block }, cause, &reply)?;
        }
        if self.latest_turn <= self.turns {
            self.note_loss(walker, cause, &reply, stderr);
        }
        Ok(false)
    }
}

impl Refereed<'_> {
    /// Starts the contestant again, and returns what it wrote to stderr.
    fn note_fault(&mut self, turn: Turn, cause: Loss, reply: &Reply) -> Result<String> {
        // Only the first fault of a kind is worth the wait for its message.
        let is_first = !self.losses.faults.contains_key(&cause);
        let stderr =
            if is_first { self.contestant.fault_stderr() } else { self.contestant.turn_stderr() };
        // It may be dead, or still owe this answer.
        self.contestant.start_game()?;
        let fault = Fault::new(self.latest_turn, cause, reply, turn, stderr.clone());
        self.losses.faults.entry(cause).or_insert(fault);
        Ok(stderr)
    }

    fn note_loss(&mut self, walker: &Walker<History>, cause: Loss, reply: &Reply, stderr: String) {
        *self.losses.weights.entry(cause).or_default() += walker.weight;
        // The Gumbel-max trick: the largest keys are a sample in proportion to the weights.
        let key = walker.weight.ln() - (-self.random.random::<f64>().ln()).ln();
        if self.keeps_games && self.losses.would_keep(key) {
            let mut record = self.record(&walker.past, &stderr);
            record.outcome = Outcome::Loss { cause, detail: reply.detail() };
            self.losses.keep(SampledGame { key, record });
        }
    }

    /// Plays a lost walker's game again, from its first turn.
    fn record(&self, history: &History, last_stderr: &str) -> Record {
        let newest_first: Vec<&PastTurn> =
            std::iter::successors(history.last.as_deref(), |turn| turn.before.as_deref()).collect();
        let mut record = Record::new(self.case, None, self.entrant);
        let mut game = Game::new(self.case.size);
        for PastTurn { block, reply, .. } in newest_first.into_iter().rev() {
            let landing = reply.play(&mut game, &self.case.blocks[*block]).ok();
            let stderr = if landing.is_none() { last_stderr.into() } else { String::new() };
            record.push(RecordedTurn {
                block: *block,
                answer: reply.line(),
                landing,
                ms: None,
                stderr,
            });
        }
        record
    }
}
