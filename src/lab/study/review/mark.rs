//! Words for a move: how bad it is, and in what way.

use crate::game::{Pit, Placement};
use crate::lab::measure::arena::referee::Loss;
use serde::Serialize;
use std::fmt;

/// The errors, in doublings of the odds of a loss, from which a move is an inaccuracy, a mistake, a blunder.
/// The first is the evaluator's own noise.
const THRESHOLDS: [f64; 3] = [0.6, 1.2, 2.0];
/// The risks that a move must leave to deserve those three words. Under the first, it does not matter.
pub(super) const STAKES: [f64; 3] = [1e-7, 1e-5, 1e-3];
/// The network's errors grow with the logarithm of the risk. So do the thresholds: at this risk,
/// they have doubled.
const TWICE_AS_NOISY: f64 = 1e-6;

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
    /// Within the evaluator's noise of the best, or safe all the same.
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

    /// For a move that is not the best. With no `risk` to go by, a high stack is what puts the game
    /// at stake.
    pub(super) fn of(error: f64, risk: Option<f64>, is_high: bool) -> Self {
        let risk = risk.unwrap_or(if is_high { STAKES[2] } else { STAKES[0] });
        let noise = 1.0 + risk.log(TWICE_AS_NOISY).clamp(0.0, 1.0);
        let by_error = THRESHOLDS.iter().filter(|&&threshold| error >= threshold * noise).count();
        let by_risk = STAKES.iter().filter(|&&stake| risk >= stake).count();
        match by_error.min(by_risk) {
            0 => Self::Good,
            1 => Self::Inaccuracy,
            2 => Self::Mistake,
            _ => Self::Blunder,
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
pub enum Kind {
    Loss(Loss),
    Hole,
    Cover,
    MissedClear,
    Height,
    Surface,
}

impl Kind {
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

impl fmt::Display for Kind {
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
