//! One game between the referee and a contestant.

use super::answers::Answers;
use super::entrant::Contestant;
use super::luck::LuckMeter;
use super::record::{Outcome, Record, RecordedTurn, MAX_TURNS};
use super::referee::JavaRandom;
use super::tally::Played;
use super::Case;
use crate::game::{Game, Turn};
use crate::monitor::Monitor;
use anyhow::Result;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);

/// A game that is to be played.
pub struct Fixture<'a> {
    pub case: &'a Case,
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
        let mut game = Game::new(self.case.size);
        let mut random = JavaRandom::new(self.seed);
        let most_blocks =
            self.blocks_left.min(if notes.record.is_some() { MAX_TURNS } else { u64::MAX });
        let mut luck = [0.0; 2];
        let mut moves = DefaultHasher::new();
        let mut reported = 0;
        let mut reported_at = Instant::now();
        contestant.start_game()?;
        let outcome = loop {
            if Some(game.blocks()) == self.turns {
                break Outcome::Win;
            }
            if game.blocks() == most_blocks || self.monitor.should_stop() {
                break Outcome::Stopped;
            }
            let drawn = random.below(self.case.blocks.len());
            let block = &self.case.blocks[drawn];
            let start = Instant::now();
            let Some(reply) = contestant.answer(Turn { pit: game.pit(), block }, self.monitor)?
            else {
                break Outcome::Stopped;
            };
            let time = start.elapsed();
            notes.answers.add(time, contestant.depth());
            if let Some(meter) = &mut notes.luck_meter {
                meter.add_draw(&mut luck, game.pit(), drawn);
            }
            reply.numbers(block).hash(&mut moves);
            let landing = reply.play(&mut game, block);
            if let Some(record) = &mut notes.record {
                let (answer, stderr) = (reply.line(), contestant.turn_stderr());
                let ms = Some(time.as_micros() as f64 / 1000.0);
                record.push(RecordedTurn {
                    block: drawn,
                    answer,
                    landing: landing.ok(),
                    ms,
                    stderr,
                });
            }
            if let Err(cause) = landing {
                break Outcome::Loss { cause, detail: reply.detail() };
            }
            if start.duration_since(reported_at) >= REPORT_EVERY {
                (self.report)(game.blocks() - reported);
                reported = game.blocks();
                reported_at = start;
            }
        };
        (self.report)(game.blocks() - reported);
        if let Some(record) = notes.record {
            record.outcome = outcome.clone();
        }
        let stderr = contestant.end_game();
        Ok(Played { seed: self.seed, game, outcome, luck, moves: moves.finish() as u32, stderr })
    }
}
