//! Splits one turn into luck and error, as GNU Backgammon does.
//!
//! Both are differences in the judge's log odds: an error of 3 made a small risk eight times what
//! the best move leaves. Odds still tell moves apart where all risks are near 1.

use super::mark::{Flaw, Mark, BLUNDER};
use crate::bot::evaluator::heuristic::{count_features, Counts};
use crate::bot::moves::Moves;
use crate::game::Pit;
use crate::lab::measure::judge::{Assessment, Grade, Judge};
use crate::lab::study::replay::Step;

/// A block is bad luck if it raises the odds of a loss by this many doublings.
const BAD_LUCK: f64 = 1.5;
/// Under this risk neither a block nor a move puts the game at stake.
const HARMLESS_RISK: f64 = 1e-7;

#[derive(Clone, Default)]
pub struct TurnReview {
    /// Positive for a block that is kinder than the set's mean. `None` if it was not measured.
    pub luck: Option<f64>,
    pub error: f64,
    pub mark: Mark,
    /// What is wrong with a bad move.
    pub flaw: Option<Flaw>,
    /// The move played is among its moves, unless it lost.
    pub assessment: Assessment,
    /// For a bad move: by how much each feature's count is above the best move's.
    pub surplus: Option<Box<Counts>>,
    /// After the turn.
    pub log_odds: f64,
    pub risk: Option<f64>,
}

impl TurnReview {
    /// `moves` is `None` if the file lacks the block.
    pub fn new(judge: &mut Judge, step: &Step, moves: Option<&Moves>) -> Self {
        let certain = if judge.has_network() { Some(1.0) } else { None };
        let mut review = Self { log_odds: judge.lost(0.0), risk: certain, ..Self::default() };
        let (played, loss) =
            if step.is_doubtful { (None, None) } else { (step.placement, step.loss) };
        if let Some(moves) = moves {
            review.assessment = judge.assess(&step.pit, moves, played.as_slice());
            let Some(&best) = review.assessment.best() else {
                return Self { mark: Mark::Forced, ..review };
            };
            if let Some(&grade) = played.and_then(|played| review.assessment.of(played.mv)) {
                review.weigh(&step.pit, moves, &grade, &best);
            } else if loss.is_some() {
                review.log_odds = judge.lost(best.log_odds);
                review.error = review.log_odds - best.log_odds;
            } else {
                review.log_odds = best.log_odds;
                review.risk = best.risk;
            }
        }
        if let Some(loss) = loss {
            // Giving up the last chance is a blunder, however slight that chance was.
            review.error = review.error.max(BLUNDER);
            review.mark = Mark::Blunder;
            review.flaw = Some(Flaw::Loss(loss));
        }
        review
    }

    /// The same with the block's luck, which only a network can measure.
    pub fn with_luck(judge: &mut Judge, step: &Step, moves: Option<&Moves>) -> Self {
        let mut review = Self::new(judge, step, moves);
        if let (Some(moves), true) = (moves, judge.has_network()) {
            review.luck = Some(luck(judge, &step.pit, moves, review.assessment.best()));
        }
        review
    }

    fn weigh(&mut self, pit: &Pit, moves: &Moves, played: &Grade, best: &Grade) {
        self.log_odds = played.log_odds;
        self.risk = played.risk;
        self.error = played.log_odds - best.log_odds;
        self.mark = Mark::of(self.error);
        if self.mark > Mark::Good {
            self.flaw = Some(Flaw::of(pit, &played.placement, &best.placement));
            let counts = count_features(pit, moves);
            let surplus =
                |feature: usize| counts[played.index][feature] - counts[best.index][feature];
            self.surplus = Some(Box::new(std::array::from_fn(surplus)));
        }
    }

    /// The better move, if the one played is bad.
    pub fn better(&self) -> Option<&Grade> {
        self.flaw?;
        self.assessment.best()
    }

    /// Whether the risk after it is large enough to care about.
    pub fn is_at_stake(&self) -> bool {
        self.risk.is_none_or(|risk| risk >= HARMLESS_RISK)
    }

    pub fn is_unlucky(&self) -> bool {
        self.is_at_stake() && self.luck.is_some_and(|luck| luck <= -BAD_LUCK)
    }
}

/// Against a mean of logarithms, so that luck adds up to nothing in the long run.
fn luck(judge: &mut Judge, pit: &Pit, moves: &Moves, best: Option<&Grade>) -> f64 {
    let costs = judge.outlook(pit);
    let all: Vec<f64> = costs.iter().map(|cost| judge.log_odds(cost.unwrap_or(1.0))).collect();
    let drawn = match judge.blocks.iter().position(|other| other.placements == moves.placements) {
        Some(index) => all[index],
        None => best.map_or(judge.log_odds(1.0), |best| best.log_odds),
    };
    all.iter().sum::<f64>() / all.len().max(1) as f64 - drawn
}
