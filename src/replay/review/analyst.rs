//! Splits one turn into luck and error, as GNU Backgammon does.
//!
//! Both are differences in danger, which is the log odds of a loss, to base 2: an error of 3 made a
//! small risk eight times what the best move leaves. Odds still tell moves apart where all risks
//! are near 1.

use super::verdict::{Kind, Verdict};
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::{Candidate, Evaluator, CHILD_CANDIDATES, ROOT_CANDIDATES};
use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::bot::simd::Isa;
use crate::game::{Block, BlockSet, Pit, Placement, Size};
use crate::replay::Step;
use std::collections::HashMap;
use std::sync::Arc;

/// How many of the best moves are kept, and looked ahead from, beside the one played.
const ALTERNATIVES: usize = 5;
/// The rim that moves are compared under leaves this much room above the one played.
const ROOM: usize = 2;
/// With no network: the doublings that a score as large as the weights' length stands for, and
/// those that an overflow adds. Both are rough guesses, which put a new hole at about 4.
const SCORE_DOUBLINGS: f64 = 3.0;
const OVERFLOW_DOUBLINGS: f64 = 20.0;
/// A little above any risk that the discount leaves.
const CERTAIN: f64 = 0.995;

pub struct TurnReview {
    /// Positive for a block that is kinder than the set's mean. `None` if it was not measured.
    pub luck: Option<f64>,
    pub error: f64,
    pub verdict: Verdict,
    /// For a move that is at fault.
    pub kind: Option<Kind>,
    /// The best first. The move played is among them, unless it lost.
    pub alternatives: Vec<Alternative>,
    /// After the turn.
    pub danger: f64,
    pub risk: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Alternative {
    pub placement: Placement,
    pub danger: f64,
    pub risk: Option<f64>,
}

impl Alternative {
    /// Under the pit's own rim, where `danger` may be under a lowered one.
    pub fn real_danger(&self) -> f64 {
        self.risk.map_or(self.danger, log_odds)
    }
}

pub struct Analyst<'a> {
    evaluator: Box<dyn Evaluator>,
    network: Option<Network>,
    /// The heuristic's score for one doubling.
    score_unit: f64,
    /// The moves of each block that may come.
    set: &'a [Arc<Moves>],
    known_moves: HashMap<Block, Arc<Moves>>,
    ranked: Vec<Candidate>,
}

impl<'a> Analyst<'a> {
    pub fn new(
        settings: &Settings,
        size: Size,
        set: Option<&BlockSet>,
        blocks: &'a [Arc<Moves>],
    ) -> Self {
        let length = settings
            .heuristic(size, set)
            .weights
            .iter()
            .fold(1.0, |length: f64, &it| length.hypot(it.into()));
        Self {
            evaluator: settings.evaluator(size, set),
            network: settings.network(size, set),
            score_unit: length / SCORE_DOUBLINGS,
            set: blocks,
            known_moves: HashMap::new(),
            ranked: Vec::new(),
        }
    }

    /// Unless it is `thorough`, it skips the luck, and the search of a move that looks sound.
    pub fn review(&mut self, step: &Step, block: Option<&Block>, thorough: bool) -> TurnReview {
        let Some(moves) = block.map(|block| self.moves(step, block)) else {
            let kind = step.loss.map(Kind::Loss);
            let verdict = if kind.is_some() { Verdict::Blunder } else { Verdict::Unknown };
            let danger =
                self.network.as_mut().map_or(0.0, |network| log_odds(network.risk(&step.pit)));
            let risk = self.network.is_some().then_some(1.0);
            return TurnReview {
                luck: None,
                error: log_odds(1.0) - danger,
                verdict,
                kind,
                alternatives: Vec::new(),
                danger: 0.0,
                risk,
            };
        };
        let view = self.evaluator.view(&step.pit, &moves);
        let pit = step
            .pit
            .with_height((step.top() + ROOM).clamp(view.size().height, step.pit.size().height));
        let played = step.placement.filter(|placement| pit.fits(placement));
        let mut alternatives = self.alternatives(&pit, &moves, played, thorough);
        if !thorough && Verdict::of(error(&alternatives, played), 0.0) > Verdict::Good {
            alternatives = self.alternatives(&pit, &moves, played, true);
        }
        self.add_risks(&step.pit, &mut alternatives);
        let luck = thorough.then(|| self.luck(&pit, &moves));
        self.conclude(step, alternatives, luck)
    }

    fn conclude(
        &self,
        step: &Step,
        alternatives: Vec<Alternative>,
        luck: Option<f64>,
    ) -> TurnReview {
        let certain = self.network.is_some().then_some(1.0);
        let lost = self.lost(alternatives.first().map_or(0.0, |best| best.danger));
        let played = alternatives
            .iter()
            .find(|it| step.placement.is_some_and(|played| played.mv == it.placement.mv));
        let mut review = TurnReview {
            luck,
            error: 0.0,
            verdict: Verdict::Unknown,
            kind: None,
            alternatives: Vec::new(),
            danger: lost,
            risk: certain,
        };
        match (alternatives.first(), played, step.loss) {
            (Some(best), Some(played), _) => {
                review.error = played.danger - best.danger;
                review.verdict = Verdict::of(
                    review.error,
                    if certain.is_some() { played.danger } else { -lost },
                );
                review.kind = (review.verdict > Verdict::Good)
                    .then(|| Kind::of(&step.pit, &played.placement, &best.placement));
                review.danger = played.danger;
                review.risk = played.risk;
            }
            (Some(best), None, Some(loss)) => {
                review.error = lost - best.real_danger();
                review.verdict = Verdict::Blunder;
                review.kind = Some(Kind::Loss(loss));
            }
            (Some(best), None, None) => {
                review.danger = best.danger;
                review.risk = best.risk;
            }
            (None, ..) => review.verdict = Verdict::Forced,
        }
        TurnReview { alternatives, ..review }
    }

    fn moves(&mut self, step: &Step, block: &Block) -> Arc<Moves> {
        if !self.known_moves.contains_key(block) {
            let moves = Moves::new(Isa::detect(), step.pit.size().floor, block);
            self.known_moves.insert(block.clone(), moves.into());
        }
        self.known_moves[block].clone()
    }

    /// The best moves and the one played, the least dangerous first. A thorough search takes in every
    /// move, and if the one played is not the best at first sight, looks a block ahead.
    fn alternatives(
        &mut self,
        pit: &Pit,
        moves: &Moves,
        played: Option<Placement>,
        thorough: bool,
    ) -> Vec<Alternative> {
        let count = if thorough { moves.placements.len().max(1) } else { ROOT_CANDIDATES };
        self.evaluator.rank(pit, moves, count, &mut self.ranked);
        // The move played comes first, so that it wins a tie.
        let mut placements = Vec::from_iter(played);
        let others = self.ranked.iter().map(|candidate| moves.placements[candidate.placement]);
        placements.extend(
            others
                .filter(|other| played.is_none_or(|played| played.mv != other.mv))
                .take(ALTERNATIVES),
        );
        let mut alternatives = Vec::new();
        for placement in placements {
            let cost = self.evaluator.cost(pit, &placement);
            alternatives.push(Alternative { placement, danger: self.danger(cost), risk: None });
        }
        if thorough && alternatives.iter().any(|other| other.danger < alternatives[0].danger) {
            for alternative in &mut alternatives {
                alternative.danger = self.look_ahead(pit, alternative);
            }
        }
        alternatives.sort_by(|a, b| a.danger.total_cmp(&b.danger));
        alternatives
    }

    /// One chance node of expectimax.
    fn look_ahead(&mut self, pit: &Pit, alternative: &Alternative) -> f64 {
        let mut after = *pit;
        after.place(&alternative.placement);
        let dangers = self.dangers_by_block(&after, alternative.danger);
        match self.network {
            Some(_) => log_odds(self.evaluator.discount(mean(dangers.into_iter().map(chance)))),
            None => mean(dangers.into_iter()),
        }
    }

    /// A mean of logarithms, so that luck adds up to nothing in the long run.
    fn luck(&mut self, pit: &Pit, moves: &Moves) -> f64 {
        let drawn = self.best_danger(pit, moves);
        let usual = drawn
            .or_else(|| self.set.iter().find_map(|other| self.best_danger(pit, other)))
            .unwrap_or(0.0);
        mean(self.dangers_by_block(pit, usual).into_iter()) - drawn.unwrap_or(self.lost(usual))
    }

    fn dangers_by_block(&mut self, pit: &Pit, usual: f64) -> Vec<f64> {
        let lost = self.lost(usual);
        self.set.iter().map(|moves| self.best_danger(pit, moves).unwrap_or(lost)).collect()
    }

    fn best_danger(&mut self, pit: &Pit, moves: &Moves) -> Option<f64> {
        self.evaluator.rank(pit, moves, CHILD_CANDIDATES, &mut self.ranked);
        Some(self.danger(self.ranked.first()?.cost))
    }

    /// The moves were compared under a lowered rim. Their risks keep those ratios, and take their
    /// scale from the best move in the real pit.
    fn add_risks(&mut self, pit: &Pit, alternatives: &mut [Alternative]) {
        let Some((network, best)) = self.network.as_mut().zip(alternatives.first().copied()) else {
            return;
        };
        let least = network.cost(pit, &best.placement);
        for alternative in alternatives {
            alternative.risk =
                Some(chance(log_odds(least) + alternative.danger - best.danger).min(0.99));
        }
    }

    fn danger(&self, cost: f64) -> f64 {
        if self.network.is_some() {
            log_odds(cost)
        } else {
            cost / self.score_unit
        }
    }

    /// The danger of a lost game, beside a `usual` one.
    fn lost(&self, usual: f64) -> f64 {
        if self.network.is_some() {
            log_odds(1.0)
        } else {
            usual + OVERFLOW_DOUBLINGS
        }
    }
}

/// To base 2. A lost game counts as `CERTAIN`.
pub fn log_odds(risk: f64) -> f64 {
    (risk.min(CERTAIN) / (1.0 - risk.min(CERTAIN))).log2()
}

fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp2())
}

fn error(alternatives: &[Alternative], played: Option<Placement>) -> f64 {
    let played =
        alternatives.iter().find(|it| played.is_some_and(|played| played.mv == it.placement.mv));
    played.map_or(f64::INFINITY, |played| played.danger - alternatives[0].danger)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1) as f64;
    values.sum::<f64>() / count
}
