//! A game as the page keeps it: where it starts, and the answers so far.

use crate::game::{Game, Pit, Turn};
use crate::lab::common::files::Format;
use crate::lab::measure::arena::record::{Outcome, Record, RecordedTurn};
use crate::lab::measure::arena::referee::{self, JavaRandom, TURNS_TO_WIN};
use crate::lab::measure::arena::{Case, StartPosition};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::replay::Replay;
use crate::lab::study::review::Reviewer;
use anyhow::{anyhow, ensure, Result};
use serde::{Deserialize, Serialize};

/// A game that is taken over gets at most so many of the blocks that really came.
const MAX_BLOCKS: usize = 2000;
const MAX_TURNS_BEFORE: u64 = 1_000_000;
const PLAYER: &str = "hand";

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    /// A CASE argument with a seed.
    case: String,
    start: Option<LineStart>,
    answers: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct LineStart {
    /// As the protocol writes it.
    pit: String,
    turns_before: u64,
    /// Indices of the case's blocks. The seed draws the later ones.
    blocks: Vec<usize>,
}

/// A turn of the page's game, or with no line, of the recorded one. The first turn is 1.
#[derive(Deserialize)]
pub struct LinePosition {
    pub line: Option<Line>,
    pub turn: usize,
}

impl Line {
    /// A case with no seed gets a random one.
    pub fn new(case: &Case) -> Self {
        let seed = case.seed.unwrap_or_else(|| rand::random_range(0..1_000_000));
        Self { case: case.with_seed(seed), start: None, answers: Vec::new() }
    }

    /// From a turn of a game, on the blocks that came there.
    pub(super) fn taken_over(replay: &Replay, turn: usize, judge: &JudgeSource) -> Result<Self> {
        let (case, StartPosition { pit, turns_before, mut blocks, .. }) =
            Reviewer::new(replay, judge).position(turn)?;
        blocks.truncate(MAX_BLOCKS);
        let start = Some(LineStart { pit: pit.to_string(), turns_before, blocks });
        Ok(Self { start, ..Self::new(&case) })
    }

    /// From the last turn in a text from CodinGame's console. If it can be one of this line's
    /// case, it is, as one turn does not tell the set.
    pub(super) fn pasted(&self, text: &str, judge: &JudgeSource) -> Result<Self> {
        let replay = Replay::parse(text)?;
        let case = self.case()?;
        let turn = replay.turn(replay.steps.len() - 1).filter(|it| it.pit.size() == case.size);
        let block = turn.and_then(|turn| case.number_of(turn.block));
        match turn.zip(block) {
            Some((turn, block)) => self.set_up(turn.pit.to_string(), block),
            None => Self::taken_over(&replay, replay.steps.len(), judge),
        }
    }

    /// The same case, from a pit with a block.
    pub(super) fn set_up(&self, pit: String, block: usize) -> Result<Self> {
        let start = Some(LineStart { pit, turns_before: 0, blocks: vec![block] });
        Ok(Self { start, ..Self::new(&self.case()?) })
    }

    pub(super) fn case(&self) -> Result<Case> {
        self.case.parse().map_err(|cause| anyhow!("the case: {cause}"))
    }

    pub(super) fn start(&self, case: &Case) -> Result<Option<StartPosition>> {
        let Some(LineStart { pit, turns_before, blocks }) = self.start.clone() else {
            return Ok(None);
        };
        let pit: Pit = pit.parse().map_err(|cause| anyhow!("the pit: {cause}"))?;
        ensure!(pit.size() == case.size, "the pit has another size than the case");
        ensure!(
            !pit.layers().contains(&case.size.floor.full_layer()),
            "a full layer would have cleared"
        );
        ensure!(
            blocks.iter().all(|&block| block < case.blocks.len()),
            "the case has no such block"
        );
        ensure!(
            blocks.len() <= MAX_BLOCKS && turns_before <= MAX_TURNS_BEFORE,
            "the game is too long"
        );
        Ok(Some(StartPosition { pit, turns_before, history: Vec::new(), blocks }))
    }

    /// After how many of its blocks it is won: at the official length, or else where the real game ends.
    pub(super) fn length(&self) -> u64 {
        self.start.as_ref().map_or(TURNS_TO_WIN, |start| {
            TURNS_TO_WIN.saturating_sub(start.turns_before).max(start.blocks.len() as u64).max(1)
        })
    }

    pub(super) fn replay(&self) -> Result<Replay> {
        Ok(self.open(&self.case()?)?.0)
    }

    /// The replay, and the text of its file. Unless the game is over, the replay's last step is the
    /// turn that waits for a move.
    pub(super) fn open(&self, case: &Case) -> Result<(Replay, String)> {
        let (record, pit, block) = self.play(case)?;
        let (file, goes_on) = (record.to_json(), record.outcome == Outcome::Stopped);
        let open_turn = goes_on.then_some(Turn { pit: &pit, block: &case.blocks[block] });
        Ok((Replay::with_open_turn(record, open_turn)?, file))
    }

    /// The record so far, the pit after it, and the next block.
    fn play(&self, case: &Case) -> Result<(Record, Pit, usize)> {
        let start = self.start(case)?;
        let seed = case.seed.unwrap_or(0);
        let mut record = Record::named(case, Some(seed), PLAYER).starting_at(start.as_ref());
        let mut game =
            start.as_ref().map_or(Game::new(case.size), |start| Game::from_pit(start.pit));
        let mut blocks = JavaRandom::new(seed).blocks(case.blocks.len(), start.as_ref());
        for answer in &self.answers {
            ensure!(record.outcome == Outcome::Stopped, "the game is over");
            let drawn = blocks.next().unwrap_or(0);
            let block = &case.blocks[drawn];
            let landing = referee::parse_answer(block, answer)
                .and_then(|it| referee::play(&mut game, block, it));
            let answer = Some(answer.clone());
            record.push(RecordedTurn {
                block: drawn,
                answer,
                landing: landing.ok(),
                ms: None,
                stderr: String::new(),
            });
            match landing {
                Err(cause) => record.outcome = Outcome::Loss { cause, detail: String::new() },
                Ok(_) if game.blocks() == self.length() => record.outcome = Outcome::Win,
                Ok(_) => {}
            }
        }
        Ok((record, *game.pit(), blocks.next().unwrap_or(0)))
    }
}
