//! One game between the referee and a player.

use super::luck::{Luck, LuckMeter};
use super::player::{Player, Reply};
use super::tally::{LostGame, Tally};
use crate::game::quote;
use crate::lab::case::Case;
use crate::lab::interrupt;
use crate::lab::referee::{parse_answer, Loss, Referee};
use crate::lab::replay::{Outcome, Record, RecordedTurn, MAX_TURNS};
use anyhow::Result;
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(100);

pub struct Game<'a> {
    pub case: &'a Case,
    pub number: u64,
    pub seed: i32,
    /// The game is won after so many blocks.
    pub turns: Option<u64>,
    /// It is cut short after so many, or at the deadline.
    pub blocks_left: u64,
    pub deadline: Option<Instant>,
    /// Whether the record gets the turns as well as the outcome.
    pub recording: bool,
    pub luck_meter: Option<&'a LuckMeter<'a>>,
}

impl Game<'_> {
    /// Adds the game to `tally`, and tells `report` now and then how many more blocks were placed.
    pub fn play(
        &self,
        player: &mut dyn Player,
        tally: &mut Tally,
        report: &dyn Fn(u64),
    ) -> Result<Record> {
        let mut referee = Referee::new(self.case, self.seed);
        let mut record = Record::new(self.case, self.seed, player.name());
        let most_blocks = self.blocks_left.min(if self.recording { MAX_TURNS } else { u64::MAX });
        let (mut blocks, mut reported, mut reported_at) = (0, 0, Instant::now());
        let mut luck = Luck::zeros();
        player.start()?;
        record.outcome = loop {
            let start = Instant::now();
            if Some(blocks) == self.turns {
                break Outcome::Win;
            }
            if blocks == most_blocks
                || self.deadline.is_some_and(|deadline| start >= deadline)
                || interrupt::requested()
            {
                break Outcome::Stopped;
            }
            let reply = player.answer(referee.turn())?;
            let time = start.elapsed();
            if matches!(reply, Reply::Failed(..)) && interrupt::requested() {
                break Outcome::Stopped;
            }
            tally.answer_times.add(time);
            let block = referee.block_index();
            luck += self
                .luck_meter
                .map_or(Luck::zeros(), |meter| meter.of_draw(referee.turn().pit, block));
            let played = reply.numbers(&referee).and_then(|numbers| referee.play(numbers));
            if self.recording {
                let ms = time.as_micros() as f64 / 1000.0;
                record.push(RecordedTurn {
                    block,
                    answer: reply.line(),
                    landing: played.ok(),
                    ms,
                    stderr: player.turn_stderr(),
                });
            }
            match played {
                Ok(landing) => tally.layers += landing.cleared as u64,
                Err(cause) => break Outcome::Loss { cause, detail: reply.detail() },
            }
            blocks += 1;
            if start.duration_since(reported_at) >= REPORT_EVERY {
                report(blocks - reported);
                (reported, reported_at) = (blocks, start);
            }
        };
        report(blocks - reported);
        let stderr = player.finish();
        tally.add_game(blocks, &record.outcome, luck);
        if let Outcome::Loss { cause, detail } = record.outcome.clone() {
            tally.add_example(LostGame {
                game: self.number + 1,
                seed: self.seed,
                turn: blocks + 1,
                cause,
                detail,
                stderr,
            });
        }
        Ok(record)
    }
}

impl Reply {
    fn numbers(&self, referee: &Referee) -> Result<[i32; 3], Loss> {
        match self {
            Self::Move(mv) => Ok([mv.rotation, mv.x, mv.z].map(i32::from)),
            Self::Line(line) => parse_answer(referee.turn(), line),
            Self::Failed(cause, _) => Err(*cause),
        }
    }

    fn line(&self) -> Option<String> {
        match self {
            Self::Move(mv) => Some(mv.to_string()),
            Self::Line(line) => Some(line.clone()),
            Self::Failed(..) => None,
        }
    }

    fn detail(&self) -> String {
        match self {
            Self::Failed(_, detail) => detail.clone(),
            _ => format!("it answered {}", quote(&self.line().unwrap_or_default())),
        }
    }
}
