//! What a review comes to: the totals, the turns that decided the game, and who is to blame.

use super::{BadMoves, Kind, Mark, Review, TurnReview, THOROUGH_TURNS};
use crate::lab::common::text::{count, counted, signed};
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::referee::Loss;
use crate::lab::study::replay::{Ending, Replay};
use serde::Serialize;
use std::collections::BTreeMap;

const DECISIVE_TURNS: usize = 3;
/// The pit is calm while its risk is within so many doublings of that at the start.
const CALM: f64 = 2.0;
/// The bad moves' share of a collapse, under which it was bad luck, and over which it was the bot.
const MOSTLY_LUCK: f64 = 0.25;
const MOSTLY_BOT: f64 = 0.6;

#[derive(Default)]
pub struct Totals {
    pub luck: f64,
    /// Of the bad moves. The others' is noise.
    pub error: f64,
    pub bad_moves: BadMoves,
    pub marks: BTreeMap<Mark, u64>,
    /// How often each occurs, and its summed error.
    pub kinds: BTreeMap<Kind, (u64, f64)>,
}

impl Totals {
    pub fn add(&mut self, turns: &[TurnReview]) {
        self.bad_moves.add(turns);
        for turn in turns {
            self.luck += turn.luck.unwrap_or(0.0);
            *self.marks.entry(turn.mark).or_default() += 1;
            if let Some(kind) = turn.kind {
                self.error += turn.error;
                let (times, error) = self.kinds.entry(kind).or_default();
                *times += 1;
                *error += turn.error;
            }
        }
    }

    fn of(turns: &[TurnReview]) -> Self {
        let mut totals = Self::default();
        totals.add(turns);
        totals
    }

    pub fn sentence(&self) -> String {
        let [blunders, mistakes, inaccuracies] = [Mark::Blunder, Mark::Mistake, Mark::Inaccuracy]
            .map(|it| self.marks.get(&it).copied().unwrap_or(0));
        format!(
            "In all: luck {} and error {:.1}, from {}, {} and {}.",
            signed(self.luck),
            self.error,
            counted(blunders, "blunder"),
            counted(mistakes, "mistake"),
            counted(inaccuracies, "inaccurate move"),
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blame {
    Bot,
    Both,
    Luck,
    /// The trouble began before the file does.
    Unknown,
}

pub struct Conclusion {
    pub totals: Totals,
    /// `None` unless the game was lost.
    pub blame: Option<Blame>,
    /// The index of the turn from which a lost game's pit was never calm again.
    pub collapse: Option<usize>,
    /// The indices of the turns that did the most harm, the worst first.
    pub decisive: Vec<usize>,
    /// Who is to blame and why, and then what limits the review.
    pub remarks: Vec<String>,
}

impl Conclusion {
    pub fn new(replay: &Replay, review: &Review) -> Self {
        let turns = &review.turns;
        let mut collapse = None;
        let (blame, cause) = match &replay.ending {
            Ending::Known(Outcome::Loss { .. }) if replay.surplus_turn.is_some() => {
                let turn = count(replay.surplus_turn.unwrap_or(0));
                (Some(Blame::Bot), format!("The loss is the bot's fault: it printed more than one line in turn {turn}, so every later answer was stale."))
            }
            Ending::Known(Outcome::Loss { cause: Loss::Overflow, .. }) => {
                collapse = start_of_collapse(review).or((!replay.lacks_start()).then_some(0));
                let (blame, cause) = weigh_collapse(turns, collapse);
                (Some(blame), cause)
            }
            Ending::Known(Outcome::Loss { .. }) | Ending::UnknownLoss => {
                let ending = replay.ending.to_string().replacen("loss: ", "", 1);
                (
                    Some(Blame::Bot),
                    format!("The loss is the bot's fault, and no block's: {ending}."),
                )
            }
            Ending::Known(_) => (None, "The game was not lost.".into()),
            Ending::Unknown => (None, "The file does not say how the game ended.".into()),
        };
        let mut decisive: Vec<usize> = (collapse.unwrap_or(0)..turns.len())
            .filter(|&index| harm(&turns[index]) > 0.0)
            .collect();
        decisive.sort_by(|&a, &b| harm(&turns[b]).total_cmp(&harm(&turns[a])));
        decisive.truncate(DECISIVE_TURNS);
        if let Some(turn) = replay
            .surplus_turn
            .filter(|&turn| blame.is_some() && (1..=turns.len() as u64).contains(&turn))
        {
            decisive = vec![turn as usize - 1];
        }

        let mut remarks = vec![cause];
        if !review.has_network {
            remarks.push(
                "No network judged this game, only the heuristic. It knows no risk, so luck and error are rough \
                 scores, and a better bot's move can look like a mistake. `blockout train` makes a network."
                    .into(),
            );
        }
        if turns.len() > THOROUGH_TURNS {
            remarks.push(format!(
                "Luck is measured in the last {} turns only.",
                count(THOROUGH_TURNS as u64)
            ));
        }
        if replay.lacks_start() {
            remarks.push("The start of the game is missing from the file.".into());
        }
        if replay.steps.iter().any(|step| step.is_before_gap) {
            remarks.push("Some turns are missing from the file.".into());
        }
        Self { totals: Totals::of(turns), blame, collapse, decisive, remarks }
    }
}

/// A bad move counts in doublings of the risk, not of the odds, so that none decides a game that was all
/// but lost.
fn harm(turn: &TurnReview) -> f64 {
    let error = match (turn.kind, turn.risk.zip(turn.better().and_then(|best| best.risk))) {
        (None, _) => 0.0,
        (Some(Kind::Loss(loss)), _) if loss != Loss::Overflow => f64::INFINITY,
        (_, Some((risk, least))) => (risk / least).log2(),
        (_, None) => turn.error,
    };
    error - turn.luck.filter(|_| turn.is_unlucky()).unwrap_or(0.0)
}

/// The turn after the last calm one.
fn start_of_collapse(Review { turns, calm, .. }: &Review) -> Option<usize> {
    let is_calm = |turn: &TurnReview| turn.log_odds <= calm + CALM && turn.mark < Mark::Mistake;
    turns[..turns.len() - 1].iter().rposition(is_calm).map(|calm| calm + 1)
}

fn weigh_collapse(turns: &[TurnReview], collapse: Option<usize>) -> (Blame, String) {
    let Totals { luck, error, kinds, .. } = Totals::of(&turns[collapse.unwrap_or(0)..]);
    let Some(first) = collapse else {
        return match kinds.contains_key(&Kind::Loss(Loss::Overflow)) {
            true => (
                Blame::Bot,
                "The loss is the bot's fault: its last move overflows when another fits.".into(),
            ),
            false => (
                Blame::Unknown,
                "The pit is in trouble from the file's first turn on, so the cause cannot be told."
                    .into(),
            ),
        };
    };
    let share = error / (error + (-luck).max(f64::MIN_POSITIVE));
    let (blame, words) = match share {
        _ if share > MOSTLY_BOT || kinds.contains_key(&Kind::Loss(Loss::Overflow)) => {
            (Blame::Bot, "the bot's fault")
        }
        _ if share < MOSTLY_LUCK => (Blame::Luck, "bad luck"),
        _ => (Blame::Both, "partly the bot's fault and partly bad luck"),
    };
    let turn = count(first as u64 + 1);
    (blame, format!("The loss is {words}: the pit was never calm again from turn {turn} on, and there luck was {} and error {error:.1}.", signed(luck)))
}
