//! One game between the referee and a contestant.

use super::answers::Answers;
use super::contestant::{Contestant, Reply};
use super::luck::LuckMeter;
use super::record::{Outcome, Record, RecordedTurn, MAX_TURNS};
use super::referee::{JavaRandom, Loss};
use super::{Case, LosingTurn, Position, StartPosition};
use crate::game::{Game, Pit, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::stats::{GameRow, Luck};
use anyhow::Result;
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);
/// How far into a game two players' answers are compared.
const COMPARED_TURNS: usize = 100_000;
/// Stands for an answer that has no three numbers.
const NO_ANSWER: [i32; 3] = [-1; 3];

/// A game that is to be played.
pub struct GameSetup<'a> {
    pub case: &'a Case,
    pub start: Option<&'a StartPosition>,
    pub seed: i32,
    /// The number of blocks that wins the game.
    pub turns: Option<u64>,
    /// The number of blocks after which it is cut short.
    pub blocks_left: u64,
    /// It may cut the game short too.
    pub monitor: &'a dyn Monitor,
    /// Is told now and then how many more blocks were placed.
    pub report: &'a dyn Fn(u64),
}

/// Where each turn is noted.
pub struct TurnLog<'a> {
    pub answers: &'a mut Answers,
    pub luck_meter: Option<&'a mut LuckMeter>,
    pub record: Option<&'a mut Record>,
}

/// A game that was won, lost or cut short.
pub struct FinishedGame {
    pub seed: i32,
    pub game: Game,
    pub outcome: Outcome,
    pub losing_turn: Option<LosingTurn>,
    /// The cubes and holes of the pit before each turn, added up.
    pub solid_cells: u64,
    luck: Luck,
    /// A hash of all the answers.
    moves: u32,
    first_answers: Vec<[i32; 3]>,
}

impl FinishedGame {
    /// It counts as cut short until it has another outcome.
    fn new(seed: i32, game: Game) -> Self {
        Self {
            seed,
            game,
            outcome: Outcome::Stopped,
            losing_turn: None,
            solid_cells: 0,
            luck: Luck::default(),
            moves: 0,
            first_answers: Vec::new(),
        }
    }

    fn add_answer(&mut self, numbers: [i32; 3]) {
        for number in numbers {
            self.moves = (self.moves ^ number as u32).wrapping_add(1).wrapping_mul(0x0100_0193);
        }
        if self.first_answers.len() < COMPARED_TURNS {
            self.first_answers.push(numbers);
        }
    }

    /// The first turn, from 1, in which two games have different answers.
    pub fn parting_turn(&self, other: &Self) -> Option<u64> {
        let mut pairs = self.first_answers.iter().zip(&other.first_answers);
        let index = pairs.position(|(own, others)| own != others)?;
        Some(index as u64 + 1)
    }

    pub fn row(&self, number: u64) -> GameRow {
        GameRow {
            number: number as u32,
            seed: self.seed,
            blocks: self.game.blocks(),
            lost: self.outcome.is_loss(),
            luck: self.luck,
            moves: self.moves,
        }
    }
}

impl GameSetup<'_> {
    pub fn play(&self, contestant: &mut dyn Contestant, mut log: TurnLog) -> Result<FinishedGame> {
        let blocks = JavaRandom::new(self.seed).blocks(self.case.blocks.len(), self.start);
        let mut played = FinishedGame::new(self.seed, self.begin(contestant)?);
        let mut most_blocks = self.blocks_left;
        if log.record.is_some() {
            most_blocks = most_blocks.min(MAX_TURNS);
        }
        let mut reported = 0;
        let mut reported_at = Instant::now();
        for block in blocks {
            if played.game.blocks() >= most_blocks || self.monitor.should_stop() {
                break;
            }
            let goes_on = self.play_turn(block, contestant, &mut played, &mut log)?;
            if !goes_on {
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
        if let Some(record) = log.record {
            record.outcome = played.outcome.clone();
            record.surplus_turn = contestant.surplus_turn();
        }
        contestant.end_game();
        Ok(played)
    }

    fn begin(&self, contestant: &mut dyn Contestant) -> Result<Game> {
        contestant.start_game()?;
        let Some(start) = self.start else { return Ok(Game::new(self.case.size)) };
        for Position { pit, block } in &start.history {
            contestant.recall(Turn { pit, block: &self.case.blocks[*block] });
        }
        Ok(Game::from_pit(start.pit))
    }

    /// Returns whether the game goes on.
    fn play_turn(
        &self,
        drawn: usize,
        contestant: &mut dyn Contestant,
        played: &mut FinishedGame,
        log: &mut TurnLog,
    ) -> Result<bool> {
        let pit = *played.game.pit();
        let turn = Turn { pit: &pit, block: &self.case.blocks[drawn] };
        let started = Instant::now();
        let Some(reply) = contestant.answer(turn, self.monitor)? else { return Ok(false) };
        let time = started.elapsed();
        if played.game.blocks() == 0 {
            log.answers.add_first_time(time);
        } else {
            log.answers.add_later_time(time);
        }
        if let Some(depth) = contestant.depth() {
            log.answers.add_depth(depth);
        }
        if let Some(meter) = &mut log.luck_meter {
            meter.add_draw(&mut played.luck, &pit, drawn);
        }
        played.solid_cells += solid_cells(&pit);
        played.add_answer(reply.numbers(turn.block).unwrap_or(NO_ANSWER));
        let landing = reply.play(&mut played.game, turn.block);
        if let Err(cause) = landing {
            let losing_turn = self.losing_turn(contestant, &played.game, cause, &reply, turn);
            played.outcome = Outcome::Loss { cause, detail: losing_turn.detail.clone() };
            played.losing_turn = Some(losing_turn);
        }
        if let Some(record) = &mut log.record {
            record.push(RecordedTurn {
                block: drawn,
                answer: reply.line(),
                landing: landing.ok(),
                ms: Some(time.as_micros() as f64 / 1000.0),
                stderr: contestant.turn_stderr(),
            });
        }
        Ok(landing.is_ok())
    }

    fn losing_turn(
        &self,
        contestant: &mut dyn Contestant,
        game: &Game,
        cause: Loss,
        reply: &Reply,
        turn: Turn,
    ) -> LosingTurn {
        let turns_before = self.start.map_or(0, |start| start.turns_before);
        let number = turns_before + game.blocks() + 1;
        let stderr =
            if cause.is_fault() { contestant.fault_stderr() } else { contestant.turn_stderr() };
        let mut losing_turn = LosingTurn::new(number, cause, reply, turn, stderr);
        if let Some(surplus_turn) = contestant.surplus_turn() {
            losing_turn.detail += &format!(
                "; it printed more than one line in turn {}, so its later answers were stale",
                turns_before + surplus_turn
            );
        }
        losing_turn
    }
}

/// The heights of a pit's columns, added up.
fn solid_cells(pit: &Pit) -> u64 {
    let mut solid = 0;
    let mut cells = 0;
    for layer in pit.layers().iter().rev() {
        solid |= layer;
        cells += u64::from(solid.count_ones());
    }
    cells
}
