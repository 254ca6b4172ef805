//! Words for a move: how bad it is, and in what way.

use crate::game::{Pit, Placement};
use crate::lab::measure::arena::referee::Loss;
use serde::Serialize;
use std::fmt;

/// The errors, in doublings of the odds of a loss, from which a move gets each word. A grade depends
/// on nothing else, so grades and their figures are always in the same order.
const INACCURACY: f64 = 1.0;
const MISTAKE: f64 = 2.0;
/// Ten times the odds.
pub(super) const BLUNDER: f64 = std::f64::consts::LOG2_10;

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// The file lacks the move.
    #[default]
    Unknown,
    /// Every move overflows.
    Forced,
    Best,
    /// Within the judge's noise of the best.
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 7] = [
        Self::Unknown,
        Self::Forced,
        Self::Best,
        Self::Good,
        Self::Inaccuracy,
        Self::Mistake,
        Self::Blunder,
    ];

    /// For a move that does not lose.
    pub(super) fn of(error: f64) -> Self {
        match error {
            BLUNDER.. => Self::Blunder,
            MISTAKE.. => Self::Mistake,
            INACCURACY.. => Self::Inaccuracy,
            ..=0.0 => Self::Best,
            _ => Self::Good,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// What sets a bad move apart from the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Loss(Loss),
    Hole,
    Cover,
    MissedClear,
    Height,
    Surface,
}

impl Flaw {
    pub(super) fn of(pit: &Pit, played: &Placement, best: &Placement) -> Self {
        let [played, best] = [played, best].map(|placement| Effect::of(pit, placement));
        if played.holes > best.holes {
            Self::Hole
        } else if played.cleared < best.cleared {
            Self::MissedClear
        } else if played.cover > best.cover {
            Self::Cover
        } else if played.top > best.top {
            Self::Height
        } else {
            Self::Surface
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Loss(Loss::Overflow) => "overflows when a move fits",
            Self::Loss(loss) => return write!(f, "loses by its answer ({loss})"),
            Self::Hole => "makes a hole",
            Self::Cover => "buries a hole deeper",
            Self::MissedClear => "misses a clear",
            Self::Height => "builds too high",
            Self::Surface => "leaves an awkward surface",
        })
    }
}

struct Effect {
    cleared: usize,
    top: usize,
    holes: u32,
    /// The cubes above a hole.
    cover: u32,
}

impl Effect {
    fn of(pit: &Pit, placement: &Placement) -> Self {
        let mut after = *pit;
        let cleared = after.place(placement).unwrap_or(0);
        let mut effect = Self { cleared, top: after.layers().len(), holes: 0, cover: 0 };
        let mut solid = 0;
        for layer in after.layers().iter().rev() {
            effect.holes += (solid & !layer).count_ones();
            solid |= layer;
        }
        let mut empty_below = 0;
        for layer in after.layers() {
            effect.cover += (layer & empty_below).count_ones();
            empty_below |= !layer;
        }
        effect
    }
}
