//! What some reviewed turns add up to.

use super::causes::BadMoves;
use super::mark::{Flaw, Mark};
use super::turn::TurnReview;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Totals {
    pub luck: f64,
    pub unlucky_blocks: u64,
    /// Of the bad moves. That of the others is noise.
    pub error: f64,
    pub bad_moves: BadMoves,
    pub marks: BTreeMap<Mark, u64>,
    pub flaws: BTreeMap<Flaw, FlawTotal>,
}

#[derive(Default)]
pub struct FlawTotal {
    pub count: u64,
    pub error: f64,
}

impl Totals {
    pub fn of(turns: &[TurnReview]) -> Self {
        let mut totals = Self::default();
        totals.add(turns);
        totals
    }

    pub fn add(&mut self, turns: &[TurnReview]) {
        self.bad_moves.add(turns);
        for turn in turns {
            self.luck += turn.luck.unwrap_or(0.0);
            self.unlucky_blocks += u64::from(turn.is_unlucky());
            *self.marks.entry(turn.mark).or_default() += 1;
            if let Some(flaw) = turn.flaw {
                self.error += turn.error;
                let total = self.flaws.entry(flaw).or_default();
                total.count += 1;
                total.error += turn.error;
            }
        }
    }

    pub fn count(&self, mark: Mark) -> u64 {
        self.marks.get(&mark).copied().unwrap_or(0)
    }
}
