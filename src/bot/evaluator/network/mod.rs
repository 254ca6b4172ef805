//! The network that predicts the risk of overflow. `docs/methods.md` describes it.

mod file;
mod forward;
pub mod inputs;
pub mod model;
pub mod packing;

pub use file::NetworkFile;
#[cfg(feature = "lab")]
pub use forward::sigmoid;

use super::heuristic::Heuristic;
use super::{insert, Candidate, Evaluator, CHILD_CANDIDATES, ROOT_CANDIDATES};
use crate::bot::moves::Moves;
use crate::bot::simd::Isa;
use crate::game::{Pit, Placement};
use forward::{Forward, Workspace};
use model::Model;
use std::sync::Arc;

/// How sharply the search turns away from a candidate that is behind. At this value, a gap as
/// large as the network's usual error leaves it about a third of the effort.
const FOCUS: f64 = 100.0;
/// From this risk on, a pit needs all the room that it has.
const TROUBLE: f64 = 0.01;

/// Nobody cares how far below this a chance is, and no method of ours can vouch for it.
pub const NEGLIGIBLE: f64 = 1e-15;

/// A model with one of its heads. The heuristic picks a few candidates, and each costs its risk.
#[derive(Clone)]
pub struct Network {
    model: Arc<Model>,
    head: usize,
    heuristic: Heuristic,
    isa: Isa,
    workspace: Workspace,
    candidates: Vec<Candidate>,
}

impl Network {
    pub fn new(model: Arc<Model>, head: usize, heuristic: Heuristic, isa: Isa) -> Self {
        let workspace = Workspace::new(&model.header);
        Self { model, head, heuristic, isa, workspace, candidates: Vec::new() }
    }

    /// The discounted chance that the game is lost from here, before the next block is known.
    pub fn risk(&mut self, pit: &Pit) -> f64 {
        let Self { model, head, workspace, .. } = self;
        forward::sigmoid(self.isa.run(Forward { model, head: *head, pit, workspace })).into()
    }
}

impl Evaluator for Network {
    fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        let mut after = *pit;
        after.place(placement);
        self.risk(&after)
    }

    fn rank(&mut self, pit: &Pit, moves: &Moves, count: usize, ranked: &mut Vec<Candidate>) {
        if self.workspace.base.as_ref() != Some(pit) {
            self.workspace.base = None;
            self.risk(pit);
        }
        // Of a block that may come only the least risk counts, and the snuggest placements hold it.
        let margin = if count == CHILD_CANDIDATES { 0 } else { self.heuristic.shortlist_margin };
        self.heuristic.rank_shortlist(pit, moves, count, margin, &mut self.candidates);
        ranked.clear();
        for index in 0..self.candidates.len() {
            let placement = self.candidates[index].placement;
            insert(
                ranked,
                Candidate { placement, cost: self.cost(pit, &moves.placements[placement]) },
                count,
            );
        }
    }

    fn breadth(&self) -> usize {
        ROOT_CANDIDATES
    }

    /// The network is sharpest where a loss is a few blocks away. Far below the rim, it learns the
    /// slow ways to lose too poorly. So it plays under the lowest rim at which the pit is still not
    /// in trouble.
    fn view(&mut self, pit: &Pit, moves: &Moves) -> Pit {
        let header = &self.model.header;
        let Some(flattest) = moves.placements.first().filter(|_| header.clearance > 0) else {
            return *pit;
        };
        let lowest = pit.layers().len() + header.clearance.max(flattest.layers().len());
        for height in lowest.max(*header.coverage[self.head].heights.start())..pit.size().height {
            let lowered = pit.with_height(height);
            if self.risk(&lowered) < TROUBLE {
                return lowered;
            }
        }
        *pit
    }

    fn loss(&self) -> f64 {
        1.0
    }

    fn discount(&self, mean: f64) -> f64 {
        self.model.discount(mean)
    }

    /// The network's errors grow with the logarithm of the risk, so gaps are measured against that.
    fn effort_share(&self, cost: f64, cheapest: f64) -> f64 {
        (cheapest / cost).powf(FOCUS / (0.1 - cheapest.ln()))
    }

    /// A tenth of the work for each factor of 100,000 below trouble.
    fn danger(&mut self, pit: &Pit) -> f64 {
        (self.risk(pit) / TROUBLE).powf(0.2).min(1.0)
    }

    fn describe(&self, cost: f64) -> String {
        if cost < NEGLIGIBLE {
            return "no overflow in sight".into();
        }
        format!("risk {cost:.1e} of an overflow soon")
    }
}
