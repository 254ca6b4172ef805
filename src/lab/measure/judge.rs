//! The one judge of moves: the bot's own ranking, with a grade for any move that is asked about.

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

/// With no network: the doublings that a score as large as the weights' length stands for, and
/// those that an overflow adds. Both are rough guesses, which put a new hole at about 4.
const SCORE_DOUBLINGS: f64 = 3.0;
const OVERFLOW_DOUBLINGS: f64 = 20.0;
/// A little above any risk that the discount leaves.
const CERTAIN: f64 = 0.995;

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

/// A turn's moves at first sight.
pub struct Ranking {
    /// The best first. None if every move overflows.
    pub grades: Vec<Grade>,
    /// The pit under the rim that the moves were compared under.
    view: Pit,
    scale: f64,
    /// The best move's cost there.
    best: f64,
}

impl Ranking {
    pub fn of(&self, mv: Move) -> Option<&Grade> {
        self.grades.iter().find(|grade| grade.placement.mv == mv)
    }
}

pub struct Judge {
    evaluator: Box<dyn Evaluator>,
    /// The heuristic's score for one doubling, unless the network judges.
    score_unit: Option<f64>,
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
        let weights = settings.heuristic(size, set).weights;
        let length = weights.iter().fold(1.0, |length: f64, &it| length.hypot(it.into()));
        Self {
            evaluator: settings.evaluator(size, set),
            score_unit: settings.network(size, set).is_none().then_some(length / SCORE_DOUBLINGS),
            blocks,
            ranked: Vec::new(),
            buffers: Buffers::default(),
        }
    }

    pub fn of_set(settings: &Settings, size: Size, set: &BlockSet) -> Self {
        let moves = |block| Arc::new(Moves::new(settings.isa, size.floor, block));
        Self::new(settings, size, Some(set), set.blocks(size).iter().map(moves).collect())
    }

    pub fn has_network(&self) -> bool {
        self.score_unit.is_none()
    }

    /// The bot's own candidates, and those of the `asked` moves that fit. They are indices into
    /// `moves`.
    pub fn rank(
        &mut self,
        pit: &Pit,
        moves: &Moves,
        asked: impl IntoIterator<Item = usize>,
    ) -> Ranking {
        let evaluator = &mut *self.evaluator;
        let view = rank_moves(evaluator, pit, moves, ROOT_CANDIDATES, &mut self.ranked);
        let scale =
            self.ranked.first().map_or(1.0, |&best| real_scale(evaluator, pit, &view, moves, best));
        let known = self.ranked.len();
        for index in asked {
            let placement = &moves.placements[index];
            if pit.fits(placement) && self.ranked[..known].iter().all(|it| it.placement != index) {
                let fits = view.fits(placement);
                let cost = if fits { evaluator.cost(&view, placement) } else { evaluator.loss() };
                self.ranked.push(Candidate { placement: index, cost });
            }
        }
        self.ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut grades = Vec::new();
        for &Candidate { placement: index, cost } in &self.ranked {
            let risk = self.has_network().then_some((cost * scale).min(CERTAIN));
            let placement = moves.placements[index];
            grades.push(Grade { placement, index, log_odds: self.log_odds(cost * scale), risk });
        }
        Ranking { grades, view, scale, best: self.ranked.first().map_or(0.0, |it| it.cost) }
    }

    /// A move's log odds when the bot's search looks one block further ahead.
    pub fn look_ahead(&mut self, ranking: &Ranking, grade: &Grade) -> f64 {
        let mut after = ranking.view;
        if after.place(&grade.placement).is_none() {
            return grade.log_odds;
        }
        let clock = Instant::now();
        let search = Search::new(
            &mut *self.evaluator,
            &self.blocks,
            Limit::Depth(1),
            &clock,
            &mut self.buffers,
        );
        let cost = search.look_ahead(&after, ranking.best)
            + self.evaluator.move_cost(&ranking.view, &grade.placement);
        self.log_odds(cost * ranking.scale)
    }

    /// For each block that may come, the cost of its best move, unless every move overflows.
    pub fn outlook(&mut self, pit: &Pit) -> SmallVec<[Option<f64>; 64]> {
        let evaluator = &mut *self.evaluator;
        let tallest =
            self.blocks.iter().max_by_key(|it| it.placements.first().map(|it| it.layers().len()));
        let view = tallest.map_or(*pit, |moves| evaluator.view(pit, moves));
        let mut scale = None;
        let mut costs = SmallVec::new();
        for moves in &self.blocks {
            evaluator.rank(&view, moves, CHILD_CANDIDATES, &mut self.ranked);
            costs.push(self.ranked.first().map(|&best| {
                best.cost
                    * *scale.get_or_insert_with(|| real_scale(evaluator, pit, &view, moves, best))
            }));
        }
        costs
    }

    /// A cost on the scale of [`Grade::log_odds`].
    pub fn log_odds(&self, cost: f64) -> f64 {
        self.score_unit.map_or_else(|| log_odds(cost), |unit| cost / unit)
    }

    /// The log odds of a lost game, beside the `usual` ones of its pit.
    pub fn lost(&self, usual: f64) -> f64 {
        self.score_unit.map_or(log_odds(1.0), |_| usual + OVERFLOW_DOUBLINGS)
    }
}

fn log_odds(risk: f64) -> f64 {
    (risk.min(CERTAIN) / (1.0 - risk.min(CERTAIN))).log2()
}
