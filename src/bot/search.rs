//! Expectimax over the unknown blocks, with a beam and iterative deepening.
//!
//! A pit costs the mean, over the blocks that may come, of its cheapest placement; only a beam of
//! the best ones is kept. The tree grows in rounds, each with twice the effort of the last. A node
//! is expanded once it gets an effort of 1, and shares its effort out among the blocks. Within a
//! beam, the evaluator says what share of the effort each candidate deserves.

use super::clock::{Clock, Limit};
use super::evaluator::{Candidate, Evaluator, CHILD_CANDIDATES, ROOT_CANDIDATES};
use super::moves::Moves;
use super::ranking::{rank_moves, real_scale};
use crate::game::Pit;
use std::ops::Range;
use std::sync::Arc;

/// How many placements are searched of the block in hand, and of each later one.
const ROOT_BEAM: usize = 8;
const BEAM: usize = 3;
/// The best move is an easy move when no other deserves this share of its effort.
const EASY_MOVE: f64 = 1e-3;
/// Bounds the memory, at 16 bytes a node.
const MAX_NODES: usize = 1 << 21;
/// Only a tree that has stopped growing gets this far.
const MAX_ROUNDS: usize = 40;

/// The pit after a placement.
#[derive(Clone, Copy)]
struct Node {
    cost: f64,
    /// Where its beams start, one after the other for each block; 0 until it is expanded.
    children: u32,
    /// `None` fills a beam that has too few placements.
    placement: Option<u16>,
}

/// What the last finished round found.
#[derive(Clone, Copy, Default)]
pub struct SearchResult {
    /// With its cost at first sight, in the real pit. `None` if every placement overflows.
    pub best: Option<Candidate>,
    /// How many unknown blocks the longest line looked ahead.
    pub depth: usize,
    /// How many were considered, in unfinished rounds too.
    pub placements: usize,
}

/// What a search keeps from turn to turn, so that it allocates nothing.
#[derive(Clone, Default)]
pub struct Buffers {
    nodes: Vec<Node>,
    /// The candidates for the block in hand, and for one that may come.
    root: Vec<Candidate>,
    ranked: Vec<Candidate>,
}

/// The time or the memory ran out in the middle of a round.
struct Interrupted;

pub struct Search<'a, E: ?Sized> {
    evaluator: &'a mut E,
    /// The blocks that may come, all equally likely.
    blocks: &'a [Arc<Moves>],
    limit: Limit,
    clock: &'a dyn Clock,
    buffers: &'a mut Buffers,
    loss: f64,
    is_safe: bool,
    max_depth: usize,
    so_far: SearchResult,
}

impl<'a, E: Evaluator + ?Sized> Search<'a, E> {
    pub fn new(
        evaluator: &'a mut E,
        blocks: &'a [Arc<Moves>],
        limit: Limit,
        clock: &'a dyn Clock,
        buffers: &'a mut Buffers,
    ) -> Self {
        let so_far = SearchResult::default();
        Self {
            loss: evaluator.loss(),
            evaluator,
            blocks,
            limit,
            clock,
            buffers,
            is_safe: false,
            max_depth: 0,
            so_far,
        }
    }

    pub fn run(mut self, pit: &Pit, moves: &Moves) -> SearchResult {
        let wanted = if self.limit == Limit::Depth(0) { 1 } else { ROOT_CANDIDATES };
        let view = rank_moves(self.evaluator, pit, moves, wanted, &mut self.buffers.root);
        self.so_far.placements = moves.placements.len();
        let Some(&first) = self.buffers.root.first() else { return self.so_far };
        self.loss = self.evaluator.loss_beside(first.cost);
        let scale = real_scale(self.evaluator, pit, &view, moves, first);
        let mut result = self.deepen(pit, &view, moves, first);
        for candidate in &self.buffers.root {
            if result.best.is_some_and(|best| best.placement == candidate.placement) {
                result.best = Some(Candidate { cost: candidate.cost * scale, ..*candidate });
            }
        }
        result
    }

    /// The cost of a pit, one unknown block ahead, in a turn whose best move costs `best`.
    #[cfg(feature = "lab")]
    pub fn look_ahead(mut self, pit: &Pit, best: f64) -> f64 {
        self.loss = self.evaluator.loss_beside(best);
        self.buffers.nodes.clear();
        self.buffers.nodes.push(Node { cost: self.loss, children: 0, placement: None });
        // Only a clock could interrupt so small a search, and then the pit counts as lost.
        let _ = self.refine(0, pit, 1.0, 1);
        self.buffers.nodes[0].cost
    }

    /// Iterative deepening, in the evaluator's view `pit` of the `real_pit`.
    fn deepen(
        &mut self,
        real_pit: &Pit,
        pit: &Pit,
        moves: &Moves,
        first: Candidate,
    ) -> SearchResult {
        let mut result = SearchResult { best: Some(first), ..self.so_far };
        let (max_depth, rounds) = match self.limit {
            Limit::Depth(0) => return result,
            // Enough effort to get that deep after every block, and on more than one line.
            Limit::Depth(depth) => {
                (depth, MAX_ROUNDS.min(4 + (depth - 1) * (4 * self.blocks.len()).ilog2() as usize))
            }
            Limit::Time(_) => (MAX_ROUNDS, MAX_ROUNDS),
        };
        self.buffers.nodes.clear();
        // Growing would copy the nodes in the middle of a turn. Untouched memory costs nothing.
        self.buffers.nodes.reserve(MAX_NODES);
        push_beam(&mut self.buffers.nodes, &self.buffers.root, ROOT_BEAM, self.loss);
        for round in 1..rounds + 1 {
            let Some(best) = result.best.filter(|best| !self.is_easy_move(best.cost)) else {
                break;
            };
            self.is_safe = self.evaluator.is_safe(&moves.after(real_pit, best.placement));
            self.max_depth = max_depth.min(round);
            if self.refine_beam(0..ROOT_BEAM, pit, moves, (1_u64 << round) as f64, 0).is_err() {
                break;
            }
            result = SearchResult { best: self.best(0..ROOT_BEAM), ..self.so_far };
        }
        SearchResult { placements: self.so_far.placements, ..result }
    }

    fn best(&self, beam: Range<usize>) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        for &Node { cost, placement, .. } in &self.buffers.nodes[beam] {
            let Some(placement) = placement else { break };
            if best.is_none_or(|best| cost < best.cost) {
                best = Some(Candidate { placement: placement.into(), cost });
            }
        }
        best
    }

    fn cheapest(&self, beam: Range<usize>) -> f64 {
        self.best(beam).map_or(self.loss, |best| best.cost)
    }

    fn is_easy_move(&self, cheapest: f64) -> bool {
        let mut contenders = 0;
        for node in &self.buffers.nodes[..ROOT_BEAM] {
            if node.placement.is_some()
                && self.evaluator.effort_share(node.cost, cheapest) > EASY_MOVE
            {
                contenders += 1;
            }
        }
        contenders < 2
    }

    /// A max node: searches the placements of one block in `pit`, `depth` unknown blocks ahead.
    fn refine_beam(
        &mut self,
        beam: Range<usize>,
        pit: &Pit,
        moves: &Moves,
        effort: f64,
        depth: usize,
    ) -> Result<(), Interrupted> {
        let cheapest = self.cheapest(beam.clone());
        for index in beam {
            let Node { cost, placement: Some(placement), .. } = self.buffers.nodes[index] else {
                break;
            };
            let effort = effort * self.evaluator.effort_share(cost, cheapest);
            if effort >= 1.0 {
                let placement = placement as usize;
                self.refine(index, &moves.after(pit, placement), effort, depth + 1)?;
                self.buffers.nodes[index].cost +=
                    self.evaluator.move_cost(pit, &moves.placements[placement]);
            }
        }
        Ok(())
    }

    /// A chance node: gets a better cost by looking at every block that may fall into its pit.
    fn refine(
        &mut self,
        index: usize,
        pit: &Pit,
        effort: f64,
        depth: usize,
    ) -> Result<(), Interrupted> {
        if self.buffers.nodes[index].children == 0 {
            self.buffers.nodes[index].children = self.expand(pit)?;
            self.so_far.depth = self.so_far.depth.max(depth);
        }
        let count = self.blocks.len() as f64;
        let goes_deeper = depth < self.max_depth && effort / count >= 1.0;
        if goes_deeper {
            self.check_limits()?;
        }
        let mut first = self.buffers.nodes[index].children as usize;
        let mut sum = 0.0;
        for moves in self.blocks {
            if goes_deeper {
                self.refine_beam(first..first + BEAM, pit, moves, effort / count, depth)?;
            }
            sum += self.cheapest(first..first + BEAM);
            first += BEAM;
        }
        self.buffers.nodes[index].cost = self.evaluator.discount(sum / count);
        Ok(())
    }

    /// Adds a beam for each block, and returns where they start.
    fn expand(&mut self, pit: &Pit) -> Result<u32, Interrupted> {
        let start = self.buffers.nodes.len();
        for moves in self.blocks {
            // Checked block by block: an unoptimised build takes longer than a turn for them all.
            self.check_limits()?;
            let Buffers { nodes, ranked, .. } = self.buffers;
            self.evaluator.rank(pit, moves, CHILD_CANDIDATES, ranked);
            self.so_far.placements += moves.placements.len();
            push_beam(nodes, ranked, BEAM, self.loss);
        }
        Ok(start as u32)
    }

    fn check_limits(&self) -> Result<(), Interrupted> {
        if self.limit.is_up(self.clock, self.is_safe) || self.buffers.nodes.len() + BEAM > MAX_NODES
        {
            return Err(Interrupted);
        }
        Ok(())
    }
}

/// Adds the first `width` of a block's candidates to the tree.
fn push_beam(nodes: &mut Vec<Node>, ranked: &[Candidate], width: usize, loss: f64) {
    for rank in 0..width {
        let candidate = ranked.get(rank);
        let placement = candidate.map(|candidate| candidate.placement as u16);
        nodes.push(Node {
            cost: candidate.map_or(loss, |candidate| candidate.cost),
            children: 0,
            placement,
        });
    }
}
