//! Our own replay file, as the arena writes it. `docs/formats.md` describes it.

use super::referee::{Landing, Loss};
use super::Case;
use crate::files::Format;
use serde::{Deserialize, Serialize};
use std::fmt;

pub const MAX_TURNS: u64 = 1_000_000;
/// Past this much, the oldest turns lose their stderr.
const MAX_STDERR_BYTES: usize = 32 << 20;

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// A CASE argument with the game's seed.
    pub case: String,
    /// Whether the blocks follow the case's seed. From version 2 on, they need not.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub seeded: bool,
    pub player: String,
    pub outcome: Outcome,
    /// How many blocks were placed, without a losing one.
    pub blocks: usize,
    pub turns: Vec<RecordedTurn>,
    #[serde(skip)]
    stderr_bytes: usize,
    #[serde(skip)]
    oldest_stderr: usize,
}

impl Format for Record {
    const NAME: &'static str = "blockout-replay";
    const VERSION: u64 = 2;
}

fn yes() -> bool {
    true
}

#[derive(Serialize, Deserialize)]
pub struct RecordedTurn {
    /// An index into the case's blocks.
    pub block: usize,
    /// `None` if no line came.
    pub answer: Option<String>,
    /// `None` if the turn lost the game.
    pub landing: Option<Landing>,
    /// `None` in a game that was put together from many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms: Option<f64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "result", rename_all = "lowercase")]
pub enum Outcome {
    Win,
    Loss {
        cause: Loss,
        detail: String,
    },
    /// Cut short by a budget or by Ctrl-C.
    Stopped,
}

impl Outcome {
    pub fn is_loss(&self) -> bool {
        matches!(self, Self::Loss { .. })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Win => f.write_str("win"),
            Self::Loss { cause, detail } if detail.is_empty() => write!(f, "loss: {cause}"),
            Self::Loss { cause, detail } => write!(f, "loss: {cause} ({detail})"),
            Self::Stopped => f.write_str("cut short"),
        }
    }
}

impl Record {
    pub fn new(case: &Case, seed: Option<i32>, player: String) -> Self {
        Self {
            case: case.with_seed(seed.unwrap_or(0)),
            seeded: seed.is_some(),
            player,
            outcome: Outcome::Stopped,
            blocks: 0,
            turns: Vec::new(),
            stderr_bytes: 0,
            oldest_stderr: 0,
        }
    }

    pub fn push(&mut self, turn: RecordedTurn) {
        self.stderr_bytes += turn.stderr.len();
        self.blocks += usize::from(turn.landing.is_some());
        self.turns.push(turn);
        while self.stderr_bytes > MAX_STDERR_BYTES {
            self.stderr_bytes -= std::mem::take(&mut self.turns[self.oldest_stderr].stderr).len();
            self.oldest_stderr += 1;
        }
    }
}
