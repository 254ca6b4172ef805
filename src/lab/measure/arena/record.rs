//! Our own replay file, as the arena writes it. `docs/formats.md` describes it.

use super::referee::{Landing, Loss};
use super::{name, Case, Deal, Entrant, StartPosition};
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::lab::common::files::{self, Format, Output};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::without_folders;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

pub const MAX_TURNS: u64 = 1_000_000;
pub const MAX_FILE_MIB: u64 = 512;
/// The most stderr that a record keeps. Beyond it, the oldest turns lose theirs.
const MAX_STDERR_BYTES: usize = 32 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    /// A CASE argument with the game's seed.
    pub case: String,
    /// Whether the blocks follow the case's seed. From version 2 on, they need not.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub seeded: bool,
    /// Where it starts, if not from an empty pit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<RecordedStart>,
    /// For a game from the board: which blocks come after its last turn, and when it is won.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deal: Option<Deal>,
    /// A name that holds nothing private.
    pub player: String,
    /// The weights that it played by, if it was our heuristic alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<BTreeMap<String, f64>>,
    /// The first turn to which the bot gave more than one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surplus_turn: Option<u64>,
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
    const VERSION: u64 = 4;

    fn migrate(&mut self, version: u64) {
        if version < 4 {
            self.player = name::of_stored(&self.player);
        }
    }
}

fn yes() -> bool {
    true
}

fn is_true(value: &bool) -> bool {
    *value
}

/// The weights other than 0 that an entrant plays a case by, if it is our heuristic alone.
fn heuristic_weights(case: &Case, entrant: &Entrant) -> Option<BTreeMap<String, f64>> {
    let settings = entrant.settings.as_ref()?;
    if settings.network(case.size, Some(&case.set)).is_some() {
        return None;
    }
    let mut named = BTreeMap::new();
    let weights = settings.weights.weights(case.size, Some(&case.set));
    for (name, &weight) in FEATURE_NAMES.iter().zip(weights) {
        if weight != 0.0 {
            named.insert(name.to_string(), weight);
        }
    }
    Some(named)
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RecordedStart {
    /// As the protocol writes it.
    pub pit: String,
    /// Its number in the game that it was taken from.
    pub turn: u64,
}

#[derive(Clone, Serialize, Deserialize)]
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
    pub fn new(case: &Case, seed: Option<i32>, entrant: &Entrant) -> Self {
        Self { weights: heuristic_weights(case, entrant), ..Self::named(case, seed, &entrant.name) }
    }

    pub fn named(case: &Case, seed: Option<i32>, player: &str) -> Self {
        Self {
            case: case.with_seed(seed.unwrap_or(0)),
            seeded: seed.is_some(),
            start: None,
            deal: None,
            player: player.into(),
            weights: None,
            surplus_turn: None,
            outcome: Outcome::Stopped,
            blocks: 0,
            turns: Vec::new(),
            stderr_bytes: 0,
            oldest_stderr: 0,
        }
    }

    pub fn starting_at(mut self, start: Option<&StartPosition>) -> Self {
        if let Some(start) = start {
            let pit = start.pit.to_string();
            self.start = Some(RecordedStart { pit, turn: start.turns_before + 1 });
            self.seeded = false;
        }
        self
    }

    /// Writes it, unless the file has this very game already, with other times.
    pub fn save(&self, path: &Path, monitor: &dyn Monitor) -> Result<()> {
        if self.is_in_file(path) {
            return Ok(());
        }
        Output::open(path)?.write(self.to_json(), monitor)
    }

    fn is_in_file(&self, path: &Path) -> bool {
        if !path.is_file() {
            return false;
        }
        let old = files::read_text(path, MAX_FILE_MIB).and_then(|text| Self::from_json(&text));
        old.is_ok_and(|old| self.is_same_game(&old))
    }

    fn is_same_game(&self, other: &Self) -> bool {
        let is_command = !self.player.starts_with("blockout ");
        // Our bot's stderr holds its times, and a user's bot's may be what they just changed.
        let is_same_turn = |(a, b): (&RecordedTurn, &RecordedTurn)| {
            a.block == b.block && a.answer == b.answer && (a.stderr == b.stderr || !is_command)
        };
        self.case == other.case
            && self.player == other.player
            && self.weights == other.weights
            && self.outcome == other.outcome
            && self.turns.len() == other.turns.len()
            && self.turns.iter().zip(&other.turns).all(is_same_turn)
    }

    pub fn push(&mut self, mut turn: RecordedTurn) {
        turn.stderr = without_folders(&turn.stderr);
        self.stderr_bytes += turn.stderr.len();
        self.blocks += usize::from(turn.landing.is_some());
        self.turns.push(turn);
        while self.stderr_bytes > MAX_STDERR_BYTES {
            self.stderr_bytes -= std::mem::take(&mut self.turns[self.oldest_stderr].stderr).len();
            self.oldest_stderr += 1;
        }
    }
}
