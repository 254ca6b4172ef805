//! What a review comes to: why the game ended as it did, and which turns decided that.

use super::mark::{Flaw, Mark};
use super::reviewer::Review;
use super::totals::Totals;
use super::turn::TurnReview;
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::study::replay::{Ending, Replay};
use serde::Serialize;

/// How many turns each list names.
const LISTED_TURNS: usize = 3;
/// A pit is safe under this risk.
const SAFE_RISK: f64 = 1e-5;
/// In a hard case even the empty pit is riskier. Then a pit is safe within this many doublings of it.
const SAFE_DOUBLINGS: f64 = 2.0;
/// A bad move is made good once the risk is back within this many doublings of the best move's.
const RECOVERED: f64 = 1.0;
/// The bad moves' share of a collapse, under which it was bad luck, and over which it was the player.
const MOSTLY_LUCK: f64 = 0.25;
const MOSTLY_PLAYER: f64 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blame {
    #[serde(rename = "bot")]
    Player,
    Both,
    Luck,
    Unknown,
}

/// Why a game ended.
pub enum Reason {
    NotLost,
    /// The file does not say how it ended.
    Unknown,
    /// The bot printed more than one line in this turn, counted from 1.
    StaleAnswers(u64),
    /// A crash, a timeout or an illegal answer, if the file says which.
    Fault(Option<(Loss, String)>),
    /// The pit filled up from the turn at index `first` on, with these `totals` from there.
    Collapse {
        first: usize,
        totals: Box<Totals>,
    },
    /// Its last move overflows when another fits, and no more can be told.
    LastMove,
    /// The pit is in trouble from the file's first turn on.
    StartMissing,
    /// No network covers the pit.
    NoJudge,
}

pub struct Conclusion {
    pub totals: Totals,
    pub reason: Reason,
    /// The indices of the turns that decided a loss, or else of the worst ones. The worst is first.
    pub decisive: Vec<usize>,
    /// In a lost game, those of the worst mistakes from which the player recovered.
    pub recovered: Vec<usize>,
}

impl Conclusion {
    pub fn new(replay: &Replay, review: &Review) -> Self {
        let turns = &review.turns;
        let reason = reason_of(replay, review);
        let mut recovered = Vec::new();
        let decisive = match reason {
            Reason::Collapse { first, .. } => {
                let harms = lasting_harms(turns);
                let has_recovered = |index: usize| index < first || harms[index] < RECOVERED;
                recovered = worst_first(0..turns.len() - 1, |index| {
                    let is_listed = turns[index].mark >= Mark::Mistake && has_recovered(index);
                    if is_listed {
                        turns[index].error
                    } else {
                        0.0
                    }
                });
                deciding_turns(turns, first, &harms)
            }
            Reason::StaleAnswers(turn) => vec![(turn as usize).clamp(1, turns.len()) - 1],
            Reason::Fault(_) | Reason::LastMove => vec![turns.len() - 1],
            _ => worst_first(0..turns.len(), |index| added_risk(&turns[index])),
        };
        Self { totals: Totals::of(turns), reason, decisive, recovered }
    }

    /// `None` unless the game was lost.
    pub fn blame(&self) -> Option<Blame> {
        Some(match &self.reason {
            Reason::NotLost | Reason::Unknown => return None,
            Reason::StaleAnswers(_) | Reason::Fault(_) | Reason::LastMove => Blame::Player,
            Reason::StartMissing | Reason::NoJudge => Blame::Unknown,
            Reason::Collapse { totals, .. } => {
                let share = totals.error / (totals.error + (-totals.luck).max(f64::MIN_POSITIVE));
                if share > MOSTLY_PLAYER {
                    Blame::Player
                } else if share < MOSTLY_LUCK {
                    Blame::Luck
                } else {
                    Blame::Both
                }
            }
        })
    }

    /// The index of the turn from which a lost game's pit was never safe again.
    pub fn collapse(&self) -> Option<usize> {
        match self.reason {
            Reason::Collapse { first, .. } => Some(first),
            _ => None,
        }
    }
}

fn reason_of(replay: &Replay, review: &Review) -> Reason {
    match (&replay.ending, replay.surplus_turn) {
        (Ending::Known(Outcome::Loss { .. }), Some(turn)) => Reason::StaleAnswers(turn),
        (Ending::Known(Outcome::Loss { cause: Loss::Overflow, .. }), None) => {
            reason_of_overflow(replay, review)
        }
        (Ending::Known(Outcome::Loss { cause, detail }), None) => {
            Reason::Fault(Some((*cause, detail.clone())))
        }
        (Ending::UnknownLoss, _) => Reason::Fault(None),
        (Ending::Known(_), _) => Reason::NotLost,
        (Ending::Unknown, _) => Reason::Unknown,
    }
}

fn reason_of_overflow(replay: &Replay, review: &Review) -> Reason {
    let turns = &review.turns;
    let safe = SAFE_RISK.log2().max(review.calm + SAFE_DOUBLINGS);
    let last_safe = turns[..turns.len() - 1].iter().rposition(|turn| turn.log_odds <= safe);
    if review.has_network && (last_safe.is_some() || !replay.lacks_start()) {
        let first = last_safe.map_or(0, |index| index + 1);
        return Reason::Collapse { first, totals: Box::new(Totals::of(&turns[first..])) };
    }
    if turns[turns.len() - 1].flaw == Some(Flaw::Loss(Loss::Overflow)) {
        Reason::LastMove
    } else if review.has_network {
        Reason::StartMissing
    } else {
        Reason::NoJudge
    }
}

/// For each bad move, how much of its harm was never made good: the doublings from the best move's
/// odds of a loss to the least that the game ever had again.
fn lasting_harms(turns: &[TurnReview]) -> Vec<f64> {
    let mut harms = vec![0.0; turns.len()];
    let mut least_later = f64::INFINITY;
    for (turn, harm) in turns.iter().zip(&mut harms).rev() {
        least_later = least_later.min(turn.log_odds);
        if let Some(best) = turn.better() {
            *harm = least_later - best.log_odds;
        }
    }
    harms
}

/// The bad moves come before the unlucky blocks, as a player can learn only from those.
fn deciding_turns(turns: &[TurnReview], first: usize, harms: &[f64]) -> Vec<usize> {
    let last = turns.len() - 1;
    let mut decisive = worst_first(first..turns.len(), |index| {
        if harms[index] >= RECOVERED || index == last {
            harms[index]
        } else {
            0.0
        }
    });
    let unlucky = worst_first(first..turns.len(), |index| {
        if turns[index].is_unlucky() && !decisive.contains(&index) {
            -turns[index].luck.unwrap_or(0.0)
        } else {
            0.0
        }
    });
    decisive.extend(unlucky);
    decisive.truncate(LISTED_TURNS);
    decisive
}

/// How much a bad move added to the risk. With no network, its error stands for that.
fn added_risk(turn: &TurnReview) -> f64 {
    match (turn.better(), turn.risk) {
        (None, _) => 0.0,
        (Some(best), Some(risk)) => risk - best.risk.unwrap_or(0.0),
        (Some(_), None) => turn.error,
    }
}

/// The few of some turns that did the most harm. One that did none is left out.
fn worst_first(indices: std::ops::Range<usize>, harm: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut harmful: Vec<usize> = indices.filter(|&index| harm(index) > 0.0).collect();
    harmful.sort_by(|&a, &b| harm(b).total_cmp(&harm(a)));
    harmful.truncate(LISTED_TURNS);
    harmful
}
