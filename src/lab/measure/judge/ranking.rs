//! Grades moves at first sight, or one block further ahead.

use crate::bot::clock::Limit;
use crate::bot::evaluator::{Candidate, Evaluator, CHILD_CANDIDATES, ROOT_CANDIDATES};
use crate::bot::moves::Moves;
use crate::bot::ranking::{rank_moves, real_scale};
use crate::bot::search::{Buffers, Search};
use crate::bot::settings::Settings;
use crate::game::{BlockSet, Move, Pit, Placement, Size};
use smallvec::SmallVec;
use std::sync::Arc;
use std::time::Instant;

/// What a risk is the chance of.
pub const RISK_MEANING: &str =
    "Risk is the chance that the pit overflows within roughly 10 to 100 blocks.";

/// With no network, a score as large as the weights' length stands for this many doublings of the
/// risk. It is a rough guess, which puts a new hole at about 4.
const SCORE_DOUBLINGS: f64 = 3.0;
/// With no network, an overflow adds this many doublings.
const OVERFLOW_DOUBLINGS: f64 = 20.0;
/// A little above any risk that the discount leaves.
const CERTAIN: f64 = 0.995;
/// A move with this risk under a lowered rim is nearly lost there. That says little of how bad it
/// is, so it is judged in the real pit too.
const SATURATED: f64 = 0.05;

/// A move that does not overflow.
#[derive(Clone, Copy)]
pub struct Grade {
    pub placement: Placement,
    /// Its index among the block's moves.
    pub index: usize,
    /// The log odds of the risk, to base 2: a difference of 3 makes a small risk 8 times as large.
    /// With no network, the heuristic's score on about that scale.
    pub log_odds: f64,
    /// `None` with no network.
    pub risk: Option<f64>,
}

/// Some of a turn's moves at first sight.
pub struct Ranking {
    /// The best first. It is empty if every move overflows.
    pub grades: Vec<Grade>,
    view: View,
}

/// A tall pit is judged under a lowered rim, where the network tells moves apart best.
#[derive(Clone, Copy)]
struct View {
    real: Pit,
    lowered: Pit,
    /// The factor from costs under the lowered rim to costs in the real pit.
    scale: f64,
    /// The best move's cost under the lowered rim.
    best: f64,
}

impl Ranking {
    pub fn of(&self, mv: Move) -> Option<&Grade> {
        self.grades.iter().find(|grade| grade.placement.mv == mv)
    }
}

pub struct Judge {
    evaluator: Box<dyn Evaluator>,
    /// The heuristic's score for one doubling, unless a network judges.
    score_unit: Option<f64>,
    /// The factor from a network's odds of a loss to those that are reported.
    pub(super) calibration: f64,
    /// The moves of each block that may come.
    pub blocks: Vec<Arc<Moves>>,
    ranked: Vec<Candidate>,
    buffers: Buffers,
}

impl Judge {
    pub fn new(
        settings: &Settings,
        size: Size,
        set: Option<&BlockSet>,
        blocks: Vec<Arc<Moves>>,
    ) -> Self {
        let mut score_unit = None;
        if settings.network(size, set).is_none() {
            let weights = settings.heuristic(size, set).weights;
            let length = weights.iter().fold(1.0, |sum: f64, &weight| sum.hypot(weight.into()));
            score_unit = Some(length / SCORE_DOUBLINGS);
        }
        let evaluator = settings.evaluator(size, set);
        Self {
            evaluator,
            score_unit,
            calibration: 1.0,
            blocks,
            ranked: Vec::new(),
            buffers: Buffers::default(),
        }
    }

    pub fn has_network(&self) -> bool {
        self.score_unit.is_none()
    }

    /// Grades the heuristic's favourites, and those of the `asked` moves that fit. They are indices
    /// into `moves`.
    pub fn rank(
        &mut self,
        pit: &Pit,
        moves: &Moves,
        asked: impl IntoIterator<Item = usize>,
    ) -> Ranking {
        let evaluator = &mut *self.evaluator;
        let lowered = rank_moves(evaluator, pit, moves, ROOT_CANDIDATES, &mut self.ranked);
        let mut view = View { real: *pit, lowered, scale: 1.0, best: 0.0 };
        if let Some(&best) = self.ranked.first() {
            view.scale = real_scale(evaluator, pit, &lowered, moves, best);
            view.best = best.cost;
        }
        let mut candidates = std::mem::take(&mut self.ranked);
        let favourites = candidates.len();
        for index in asked {
            let placement = &moves.placements[index];
            let is_known = candidates[..favourites].iter().any(|known| known.placement == index);
            if pit.fits(placement) && !is_known {
                let cost = self.cost_at_first_sight(&lowered, placement);
                candidates.push(Candidate { placement: index, cost });
            }
        }
        let mut grades = Vec::new();
        for &Candidate { placement: index, cost } in &candidates {
            let placement = moves.placements[index];
            let mut real_cost = cost * view.scale;
            if view.is_saturated(cost) {
                real_cost = real_cost.max(self.cost_at_first_sight(pit, &placement));
            }
            grades.push(self.grade(placement, index, real_cost));
        }
        grades.sort_by(|a, b| a.log_odds.total_cmp(&b.log_odds));
        self.ranked = candidates;
        Ranking { grades, view }
    }

    /// The same move, graded by the best reply to each block that may come next.
    pub(super) fn look_ahead(&mut self, Ranking { view, .. }: &Ranking, grade: &Grade) -> Grade {
        let cost = self.cost_ahead(&view.lowered, &grade.placement, view.best);
        let mut real_cost = cost * view.scale;
        if view.is_saturated(cost) {
            real_cost = real_cost.max(self.cost_ahead(&view.real, &grade.placement, view.best));
        }
        self.grade(grade.placement, grade.index, real_cost)
    }

    fn cost_at_first_sight(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        if !pit.fits(placement) {
            return self.evaluator.loss();
        }
        self.evaluator.cost(pit, placement)
    }

    fn cost_ahead(&mut self, pit: &Pit, placement: &Placement, best: f64) -> f64 {
        let mut after = *pit;
        if after.place(placement).is_none() {
            return self.evaluator.loss();
        }
        let clock = Instant::now();
        let Self { evaluator, blocks, buffers, .. } = self;
        let search = Search::new(&mut **evaluator, blocks, Limit::Depth(1), &clock, buffers);
        search.look_ahead(&after, best) + evaluator.move_cost(pit, placement)
    }

    fn grade(&self, placement: Placement, index: usize, cost: f64) -> Grade {
        let odds = self.odds(cost);
        let risk = if self.has_network() { Some(odds / (1.0 + odds)) } else { None };
        Grade { placement, index, log_odds: self.log_odds(cost), risk }
    }

    fn odds(&self, cost: f64) -> f64 {
        let risk = cost.min(CERTAIN);
        self.calibration * risk / (1.0 - risk)
    }

    /// For each block that may come, the cost of its best move, unless every move overflows.
    pub fn outlook(&mut self, pit: &Pit) -> SmallVec<[Option<f64>; 64]> {
        let evaluator = &mut *self.evaluator;
        let least_height =
            |moves: &&Arc<Moves>| moves.placements.first().map(|flattest| flattest.layers().len());
        let tallest = self.blocks.iter().max_by_key(least_height);
        let lowered = tallest.map_or(*pit, |moves| evaluator.view(pit, moves));
        let mut scale = None;
        let mut costs = SmallVec::new();
        for moves in &self.blocks {
            evaluator.rank(&lowered, moves, CHILD_CANDIDATES, &mut self.ranked);
            let Some(&best) = self.ranked.first() else {
                costs.push(None);
                continue;
            };
            let scale =
                *scale.get_or_insert_with(|| real_scale(evaluator, pit, &lowered, moves, best));
            costs.push(Some(best.cost * scale));
        }
        costs
    }

    /// A cost on the scale of [`Grade::log_odds`].
    pub fn log_odds(&self, cost: f64) -> f64 {
        match self.score_unit {
            Some(unit) => cost / unit,
            None => self.odds(cost).log2(),
        }
    }

    /// The log odds of a lost game, beside the `usual` ones of its pit.
    pub fn lost(&self, usual: f64) -> f64 {
        if self.has_network() {
            self.log_odds(1.0)
        } else {
            usual + OVERFLOW_DOUBLINGS
        }
    }
}

impl View {
    fn is_saturated(&self, cost: f64) -> bool {
        self.lowered.size() != self.real.size() && cost > SATURATED
    }
}
