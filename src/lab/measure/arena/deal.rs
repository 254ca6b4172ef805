//! All that is fixed about a game on the board before its first move.

use super::referee::TURNS_TO_WIN;
use super::{Case, StartPosition};
use crate::game::Pit;
use anyhow::{anyhow, ensure, Result};
use serde::{Deserialize, Serialize};

/// The most turns of a game on the board.
pub const MAX_DEAL_TURNS: usize = 20_000;
const MAX_TURNS_BEFORE: u64 = 1_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Deal {
    /// A CASE argument with a seed.
    pub case: String,
    /// The first pit as the protocol writes it, unless it is the empty one.
    pub pit: Option<String>,
    pub turns_before: u64,
    /// The first blocks, as indices of the case's. The seed draws the later ones.
    pub blocks: Vec<usize>,
    /// After how many of its blocks the game is won.
    pub length: u64,
}

impl Deal {
    /// A case with no seed gets a random one.
    pub fn new(case: &Case) -> Self {
        let seed = case.seed.unwrap_or_else(|| rand::random_range(0..1_000_000));
        Self {
            case: case.with_seed(seed),
            pit: None,
            turns_before: 0,
            blocks: Vec::new(),
            length: TURNS_TO_WIN,
        }
    }

    pub fn case(&self) -> Result<Case> {
        self.case.parse().map_err(|cause| anyhow!("the case: {cause}"))
    }

    /// It also checks the deal, which may come from a file or from the page.
    pub fn start(&self, case: &Case) -> Result<StartPosition> {
        let pit = match &self.pit {
            Some(text) => text.parse().map_err(|cause| anyhow!("the pit: {cause}"))?,
            None => Pit::empty(case.size),
        };
        ensure!(pit.size() == case.size, "the pit has another size than the case");
        ensure!(
            !pit.layers().contains(&case.size.floor.full_layer()),
            "a full layer would have cleared"
        );
        ensure!(
            self.blocks.iter().all(|&block| block < case.blocks.len()),
            "the case has no such block"
        );
        ensure!(
            (1..=MAX_DEAL_TURNS as u64).contains(&self.length)
                && self.turns_before <= MAX_TURNS_BEFORE,
            "a game on the board has 1 to {MAX_DEAL_TURNS} blocks"
        );
        let blocks = self.blocks.clone();
        Ok(StartPosition { pit, turns_before: self.turns_before, history: Vec::new(), blocks })
    }
}
