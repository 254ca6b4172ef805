//! One game between the referee and a contestant.

use super::answers::Answers;
use super::contestant::{Contestant, Fault, Reply};
use super::luck::LuckMeter;
use super::record::{Outcome, Record, RecordedTurn, MAX_TURNS};
use super::referee::{JavaRandom, Loss};
use super::tally::Played;
use super::Case;
use crate::game::{Game, Pit, Turn};
use crate::lab::common::monitor::Monitor;
use anyhow::Result;
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A position in another game.
#[derive(Clone)]
pub struct Start {
    pub pit: Pit,
    /// How many turns lie before it, and the last few of them, each with its block's number.
    pub turns_before: u64,
    pub history: Vec<(Pit, usize)>,
    /// The blocks that come first. The seed draws the later ones.
    pub blocks: Vec<usize>,
}

impl JavaRandom {
    /// The indices of a game's blocks, without end, from a set of `count`.
    pub fn blocks(
        mut self,
        count: usize,
        start: Option<&Start>,
    ) -> impl Iterator<Item = usize> + '_ {
        let (before, given) =
            start.map_or((0, &[][..]), |it| (it.turns_before as usize, &it.blocks));
        let drawn = std::iter::repeat_with(move || self.below(count));
        given.iter().copied().chain(drawn.skip(before + given.len()))
    }
}

/// A game that is to be played.
pub struct Fixture<'a> {
    pub case: &'a Case,
    pub start: Option<&'a Start>,
    pub seed: i32,
    /// The game is won after so many blocks.
    pub turns: Option<u64>,
    /// It is cut short after so many, or when the monitor says so.
    pub blocks_left: u64,
    pub monitor: &'a dyn Monitor,
    /// Is told now and then how many more blocks were placed.
    pub report: &'a dyn Fn(u64),
}

/// What is noted of each turn.
pub struct Notes<'a> {
    pub answers: &'a mut Answers,
    pub luck_meter: Option<&'a mut LuckMeter>,
    pub record: Option<&'a mut Record>,
}

impl Fixture<'_> {
    pub fn play(&self, contestant: &mut dyn Contestant, mut notes: Notes) -> Result<Played> {
        let mut blocks = JavaRandom::new(self.seed).blocks(self.case.blocks.len(), self.start);
        let mut played = Played::new(self.seed, self.begin(contestant)?);
        let most_blocks =
            self.blocks_left.min(if notes.record.is_some() { MAX_TURNS } else { u64::MAX });
        let mut reported = 0;
        let mut reported_at = Instant::now();
        while played.game.blocks() < most_blocks && !self.monitor.should_stop() {
            if !self.play_turn(blocks.next().unwrap_or(0), contestant, &mut played, &mut notes)? {
                break;
            }
            if Some(played.game.blocks()) == self.turns {
                played.outcome = Outcome::Win;
                break;
            }
            if reported_at.elapsed() >= REPORT_EVERY {
                (self.report)(played.game.blocks() - reported);
                reported = played.game.blocks();
                reported_at = Instant::now();
            }
        }
        (self.report)(played.game.blocks() - reported);
        if let Some(record) = notes.record {
            record.outcome = played.outcome.clone();
            record.surplus_turn = contestant.surplus_turn();
        }
        contestant.end_game();
        Ok(played)
    }

    fn begin(&self, contestant: &mut dyn Contestant) -> Result<Game> {
        contestant.start_game()?;
        let Some(start) = self.start else { return Ok(Game::new(self.case.size)) };
        for (pit, block) in &start.history {
            contestant.recall(Turn { pit, block: &self.case.blocks[*block] });
        }
        Ok(Game::from_pit(start.pit))
    }

    /// Returns whether the game goes on.
    fn play_turn(
        &self,
        drawn: usize,
        contestant: &mut dyn Contestant,
        played: &mut Played,
        notes: &mut Notes,
    ) -> Result<bool> {
        let pit = *played.game.pit();
        let turn = Turn { pit: &pit, block: &self.case.blocks[drawn] };
        let start = Instant::now();
        let Some(reply) = contestant.answer(turn, self.monitor)? else { return Ok(false) };
        let time = start.elapsed();
        notes.answers.add(time, played.game.blocks() == 0, contestant.depth());
        if let Some(meter) = &mut notes.luck_meter {
            meter.add_draw(&mut played.luck, &pit, drawn);
        }
        played.add_answer(reply.numbers(turn.block).unwrap_or([-1; 3]));
        let landing = reply.play(&mut played.game, turn.block);
        if let Err(cause) = landing {
            let fault = self.fault(contestant, played, cause, &reply, turn);
            played.outcome = Outcome::Loss { cause, detail: fault.detail.clone() };
            played.fault = Some(fault);
        }
        if let Some(record) = &mut notes.record {
            let ms = Some(time.as_micros() as f64 / 1000.0);
            let stderr = contestant.turn_stderr();
            record.push(RecordedTurn {
                block: drawn,
                answer: reply.line(),
                landing: landing.ok(),
                ms,
                stderr,
            });
        }
        Ok(landing.is_ok())
    }

    fn fault(
        &self,
        contestant: &mut dyn Contestant,
        played: &Played,
        cause: Loss,
        reply: &Reply,
        turn: Turn,
    ) -> Fault {
        let before = self.start.map_or(0, |start| start.turns_before);
        let stderr = if cause == Loss::Overflow {
            contestant.turn_stderr()
        } else {
            contestant.last_words()
        };
        let mut fault = Fault::new(before + played.game.blocks() + 1, cause, reply, turn, stderr);
        if let Some(turn) = contestant.surplus_turn() {
            fault.detail += &format!(
                "; it printed more than one line in turn {}, so its later answers were stale",
                before + turn
            );
        }
        fault
    }
}
