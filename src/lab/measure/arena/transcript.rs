//! The one check of whether a bot answers the same: as before, in another order, or as another bot.

use super::{Case, Entrant, Fault, Position, Reply};
use crate::game::{Game, Pit, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::{checksum, random_stream};
use anyhow::Result;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::Rng;

/// A bot that is given pits to start from plays this many turns from each.
const TURNS_PER_START: usize = 10;
/// A bot that answers otherwise is asked this often in all, to see whether it agrees with itself.
const TRIES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    Same,
    /// It answers otherwise than before, and alike each time.
    Changed,
    /// It answers otherwise each time: it plays at random, or by the clock.
    Unsteady,
}

impl Likeness {
    /// Compares what `play` returns with what is expected. A try that gives `None` is void, as
    /// after a timeout. The result is `None` if too few tries were valid.
    pub fn of<T: PartialEq>(
        expected: &T,
        mut play: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<Self>> {
        let mut others = Vec::new();
        for _ in 0..TRIES {
            match play()? {
                Some(answers) if answers == *expected => return Ok(Some(Self::Same)),
                Some(answers) => others.push(answers),
                None => {}
            }
        }
        if others.len() < 2 {
            return Ok(None);
        }
        let is_steady = others.iter().all(|answers| *answers == others[0]);
        Ok(Some(if is_steady { Self::Changed } else { Self::Unsteady }))
    }
}

#[derive(Clone)]
struct AnsweredTurn {
    position: Position,
    reply: Reply,
    /// Whether the bot was started afresh before this turn.
    is_first: bool,
}

/// Some turns of one case, with a bot's answers.
pub struct Transcript<'a> {
    pub case: &'a Case,
    turns: Vec<AnsweredTurn>,
    /// The crash, timeout or illegal answer that ended it early.
    pub fault: Option<Fault>,
}

/// How a bot's answers differ from a transcript's.
#[derive(Default)]
pub struct Changes {
    /// The turns that it answered otherwise, numbered from 1.
    pub turns: Vec<usize>,
    pub faults: Vec<FaultAt>,
}

/// A crash, timeout or illegal answer, and the position that caused it.
pub struct FaultAt {
    pub fault: Fault,
    pub position: Position,
}

impl<'a> Transcript<'a> {
    /// Lets a bot play `count` turns, always with the same blocks. Without `starts` it plays whole
    /// games from the empty pit.
    pub fn record(
        entrant: &Entrant,
        case: &'a Case,
        starts: &[Pit],
        count: usize,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let random = &mut random_stream(0, 0);
        let mut transcript = Self { case, turns: Vec::new(), fault: None };
        let mut contestant = entrant.contestant();
        let mut game = Game::new(case.size);
        let mut is_first = true;
        for number in 0..count {
            if is_first {
                contestant.start_game()?;
            }
            if is_first || !starts.is_empty() && number % TURNS_PER_START == 0 {
                game = Game::from_pit(*starts.choose(random).unwrap_or(&Pit::empty(case.size)));
            }
            let pit = *game.pit();
            let block = random.random_range(0..case.blocks.len());
            let turn = Turn { pit: &pit, block: &case.blocks[block] };
            let Some(reply) = contestant.answer(turn, monitor)? else { break };
            let loss = reply.play(&mut game, turn.block).err();
            if let Some(cause) = loss.filter(|cause| cause.is_fault()) {
                let stderr = contestant.fault_stderr();
                transcript.fault = Some(Fault::new(number as u64 + 1, cause, &reply, turn, stderr));
                break;
            }
            transcript.turns.push(AnsweredTurn {
                position: Position { pit, block },
                reply,
                is_first,
            });
            is_first = loss.is_some();
        }
        Ok(transcript)
    }

    pub fn len(&self) -> usize {
        self.turns.len()
    }

    /// Checkpoints store this, so it must stay as it is.
    pub fn checksum(&self) -> u64 {
        let lines: Vec<Option<String>> = self.turns.iter().map(|turn| turn.reply.line()).collect();
        checksum(format!("{lines:?}").as_bytes())
    }

    /// The same turns in a random order, for one process, and repeated until they are `count`.
    pub fn shuffled(&self, count: usize) -> Self {
        let mut order = self.turns.clone();
        order.shuffle(&mut random_stream(0, 1));
        let mut turns = Vec::new();
        for turn in order.iter().cycle().take(count) {
            turns.push(AnsweredTurn { is_first: turns.is_empty(), ..turn.clone() });
        }
        Self { case: self.case, turns, fault: None }
    }

    /// Puts the turns to a bot, and stops once `enough` of its answers differ.
    pub fn changes(
        &self,
        entrant: &Entrant,
        enough: usize,
        monitor: &dyn Monitor,
    ) -> Result<Changes> {
        let mut changes = Changes::default();
        let mut contestant = entrant.contestant();
        let mut has_failed = false;
        for (number, answered) in (1..).zip(&self.turns) {
            if changes.turns.len() >= enough {
                break;
            }
            if answered.is_first || has_failed {
                contestant.start_game()?;
            }
            let position = answered.position;
            let turn = Turn { pit: &position.pit, block: &self.case.blocks[position.block] };
            let Some(reply) = contestant.answer(turn, monitor)? else { break };
            if reply.numbers(turn.block) != answered.reply.numbers(turn.block) {
                changes.turns.push(number);
            }
            has_failed = false;
            let loss = reply.play(&mut Game::from_pit(position.pit), turn.block).err();
            if let Some(cause) = loss.filter(|cause| cause.is_fault()) {
                let fault =
                    Fault::new(number as u64, cause, &reply, turn, contestant.fault_stderr());
                changes.faults.push(FaultAt { fault, position });
                has_failed = true;
            }
        }
        Ok(changes)
    }
}
