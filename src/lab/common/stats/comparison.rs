//! One player beside another, and the four words for how they compare. Every tool answers in them.

use super::Estimate;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::fmt;
use std::time::Duration;

/// Two players are level if their ratio surely lies between one over this and this.
const MARGIN: f64 = 1.1;
/// The margin for a side effect. It is wider, as a run has several to check in a part of its time.
const SIDE_MARGIN: f64 = 1.25;
/// Chance does not put a whole interval beyond this ratio, even in a run that looks at it often.
const LOPSIDED: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    Level,
    NotShown,
}

impl Verdict {
    /// The value of the JSON key `verdict`, which has one word for `Level` and `NotShown`.
    pub fn coarse(self) -> &'static str {
        match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::Level | Self::NotShown => "unclear",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Level => "level",
            Self::NotShown => "not shown",
            _ => self.coarse(),
        })
    }
}

/// How a player is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Count losses. It suits a bot that loses often enough, and the bot may keep state
    Count,
    /// Count losses with the same blocks in a lower pit. It suits a bot that loses too seldom
    LowerRim,
    /// Estimate rare losses. It suits a fast bot that answers from the turn alone
    Splitting,
    /// Let our judge grade each move. It suits a slow bot, in a pit that the judge covers
    Grades,
}

#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub method: Method,
    /// The first player's blocks per loss, and the second's. An indirect method gives none, and
    /// neither does a total over several cases.
    pub figures: Option<[Estimate; 2]>,
    /// How many times as long the first player lasts.
    pub ratio: Estimate,
    /// A side effect has the wider margin, and is worse only if it seems to lie beyond that.
    pub is_side_effect: bool,
    /// Whether both are so safe that no difference between them matters.
    pub are_safe: bool,
}

impl Comparison {
    pub fn new(method: Method, figures: Option<[Estimate; 2]>, ratio: Estimate) -> Self {
        Self { method, figures, ratio, is_side_effect: false, are_safe: false }
    }

    pub fn margin(&self) -> f64 {
        if self.is_side_effect {
            SIDE_MARGIN
        } else {
            MARGIN
        }
    }

    /// How the first player compares with the second.
    pub fn verdict(&self) -> Verdict {
        let low = self.ratio.low;
        let high = self.ratio.high.unwrap_or(f64::INFINITY);
        let is_within_margin = low * self.margin() >= 1.0 && high <= self.margin();
        if low > 1.0 {
            Verdict::Better
        } else if high < 1.0 && !self.is_slight_side_effect() {
            Verdict::Worse
        } else if self.are_safe || is_within_margin {
            Verdict::Level
        } else {
            Verdict::NotShown
        }
    }

    /// Whether one player surely lasts [`LOPSIDED`] times as long as the other.
    pub fn is_lopsided(&self) -> bool {
        self.ratio.low > LOPSIDED || self.ratio.high.is_some_and(|high| high * LOPSIDED < 1.0)
    }

    /// Whether a run that only wants the verdict may end here, however often it has looked.
    pub fn is_decided(&self) -> bool {
        let has_passed = matches!(self.verdict(), Verdict::Better | Verdict::Level);
        self.is_lopsided() || self.is_side_effect && has_passed
    }

    fn is_slight_side_effect(&self) -> bool {
        let seems_slight = self.ratio.value.is_some_and(|ratio| ratio * SIDE_MARGIN >= 1.0);
        self.is_side_effect && (self.are_safe || seems_slight)
    }

    /// About how many times the samples would give a verdict. `None` if the interval is still open.
    pub fn samples_needed(&self) -> Option<f64> {
        // All distances are between logarithms of ratios.
        let half_width = (self.ratio.high? / self.ratio.low).ln() / 2.0;
        if !half_width.is_finite() {
            return None;
        }
        let lead = self.ratio.value?.ln();
        let to_margin = self.margin().ln() - lead.abs();
        // A slight harm as a side effect can only turn out level.
        let is_slight_harm = self.is_side_effect && lead < 0.0 && to_margin > 0.0;
        let to_tie = if is_slight_harm { 0.0 } else { lead.abs() };
        // The true lead may be less than the measured one, so aim for a somewhat narrower interval.
        let wanted_half_width = 0.7 * to_tie.max(to_margin);
        Some((half_width / wanted_half_width).powi(2).max(2.0))
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("ratio", &self.ratio)?;
        map.serialize_entry("verdict", self.verdict().coarse())?;
        map.serialize_entry("finding", &self.verdict().to_string())?;
        map.end()
    }
}

/// The places of some players, the best first, from their comparisons with one and the same player.
pub fn rank(comparisons: &[Comparison]) -> Vec<usize> {
    let key = |place: usize| rank_key(comparisons[place].ratio);
    let mut places: Vec<usize> = (0..comparisons.len()).collect();
    places.sort_by(|&a, &b| key(b).partial_cmp(&key(a)).expect("no key is NaN"));
    places
}

/// A ratio with no finite value is of a player that never lost, or else says nothing.
fn rank_key(ratio: Estimate) -> [f64; 3] {
    let missing = if ratio.low > 0.0 { f64::INFINITY } else { 1.0 };
    [ratio.value.unwrap_or(missing), ratio.low, ratio.high.unwrap_or(f64::INFINITY)]
}

/// About how long a run would need for all the comparisons that it left open, given the time that
/// it `took`. `None` if none is open, or if the open ones have no figure to go by.
pub fn time_to_settle(comparisons: &[Comparison], took: Duration) -> Option<Duration> {
    let mut factors = Vec::new();
    for comparison in comparisons {
        if comparison.verdict() != Verdict::NotShown {
            continue;
        }
        match comparison.samples_needed() {
            Some(factor) => factors.push(factor),
            None if comparison.method != Method::Count => factors.push(4.0),
            None => {}
        }
    }
    let factor = factors.into_iter().reduce(f64::max)?;
    Some(took.mul_f64(factor.min(1e6)))
}
