//! Splits one turn into luck and error, as GNU Backgammon does.
//!
//! Both are differences in the judge's log odds: an error of 3 made a small risk eight times what
//! the best move leaves. Odds still tell moves apart where all risks are near 1.

use super::mark::{Kind, Mark};
use crate::bot::evaluator::heuristic::{count_features, Counts};
use crate::bot::moves::Moves;
use crate::game::Move;
use crate::lab::measure::judge::{Grade, Judge, Ranking};
use crate::lab::study::replay::Step;

/// How many of the best moves are kept, and looked ahead from, beside the one played.
const ALTERNATIVES: usize = 5;

#[derive(Clone, Default)]
pub struct TurnReview {
    /// Positive for a block that is kinder than the set's mean. `None` if it was not measured.
    pub luck: Option<f64>,
    pub error: f64,
    pub mark: Mark,
    /// For a bad move.
    pub kind: Option<Kind>,
    /// The best at first sight first. The move played is among them, unless it lost.
    pub alternatives: Vec<Grade>,
    /// The best of them one block further ahead, if the review looked there and found another.
    pub best_ahead: Option<Move>,
    /// For a bad move: by how much each feature's count is above the best move's.
    pub surplus: Option<Box<Counts>>,
    /// After the turn.
    pub log_odds: f64,
    pub risk: Option<f64>,
}

impl TurnReview {
    /// The better move, if the one played is bad.
    pub fn better(&self) -> Option<&Grade> {
        self.alternatives.first().filter(|_| self.kind.is_some())
    }

    /// The move that the error is measured against.
    pub fn best(&self) -> Option<Move> {
        let first = self.alternatives.first().map(|best| best.placement.mv);
        self.best_ahead.filter(|_| self.mark == Mark::Best).or(first)
    }
}

/// `moves` is `None` if the file lacks the block.
pub fn review(
    judge: &mut Judge,
    step: &Step,
    moves: Option<&Moves>,
    measures_luck: bool,
) -> TurnReview {
    let risk = judge.has_network().then_some(1.0);
    let mut review = TurnReview { log_odds: judge.lost(0.0), risk, ..TurnReview::default() };
    if let Some(moves) = moves {
        let placement = step.placement.filter(|_| !step.is_doubtful);
        let played = placement.map(|it| it.mv);
        let ranking = judge.rank(&step.pit, moves, placement.and_then(|it| moves.index_of(&it)));
        for (rank, grade) in ranking.grades.iter().enumerate() {
            if rank < ALTERNATIVES || Some(grade.placement.mv) == played {
                review.alternatives.push(*grade);
            }
        }
        let best = ranking.grades.first();
        review.luck = measures_luck.then(|| luck(judge, step, moves, best));
        let Some(best) = best else { return TurnReview { mark: Mark::Forced, ..review } };
        if let Some(played) = played.and_then(|played| ranking.of(played)) {
            weigh_move(judge, step, &ranking, played, &mut review);
            review.surplus = review.kind.map(|_| {
                let counts = count_features(&step.pit, moves);
                Box::new(std::array::from_fn(|it| {
                    counts[played.index][it] - counts[best.index][it]
                }))
            });
        } else if step.loss.is_some() && !step.is_doubtful {
            review.log_odds = judge.lost(best.log_odds);
            review.error = review.log_odds - best.log_odds;
        } else {
            review.log_odds = best.log_odds;
            review.risk = best.risk;
        }
    }
    if let Some(loss) = step.loss.filter(|_| !step.is_doubtful) {
        review.mark = Mark::Blunder;
        review.kind = Some(Kind::Loss(loss));
    }
    review
}

/// A move is accused only if it is bad both at first sight and one block further ahead.
fn weigh_move(
    judge: &mut Judge,
    step: &Step,
    ranking: &Ranking,
    played: &Grade,
    review: &mut TurnReview,
) {
    let best = &ranking.grades[0];
    review.log_odds = played.log_odds;
    review.risk = played.risk;
    review.error = played.log_odds - best.log_odds;
    review.mark = Mark::Best;
    if played.index == best.index {
        return;
    }
    let own = judge.look_ahead(ranking, played);
    let mut least = (own, played.placement.mv);
    for other in review.alternatives.iter().filter(|other| other.index != played.index) {
        let log_odds = judge.look_ahead(ranking, other);
        if log_odds < least.0 {
            least = (log_odds, other.placement.mv);
        }
    }
    review.best_ahead = Some(least.1).filter(|&mv| mv != best.placement.mv);
    if least.1 == played.placement.mv {
        review.error = 0.0;
        return;
    }
    let is_high = 2 * step.top() > step.pit.size().height;
    review.mark = Mark::of(review.error.min(own - least.0), played.risk, is_high);
    if review.mark > Mark::Good {
        review.kind = Some(Kind::of(&step.pit, &played.placement, &best.placement));
    }
}

/// A mean of logarithms, so that luck adds up to nothing in the long run.
fn luck(judge: &mut Judge, step: &Step, moves: &Moves, best: Option<&Grade>) -> f64 {
    let costs = judge.outlook(&step.pit);
    let usual = costs.iter().flatten().next().map_or(0.0, |&cost| judge.log_odds(cost));
    let all: Vec<f64> = costs
        .iter()
        .map(|cost| cost.map_or(judge.lost(usual), |cost| judge.log_odds(cost)))
        .collect();
    let drawn = match judge.blocks.iter().position(|other| other.placements == moves.placements) {
        Some(index) => all[index],
        None => best.map_or(judge.lost(usual), |best| best.log_odds),
    };
    all.iter().sum::<f64>() / all.len().max(1) as f64 - drawn
}
