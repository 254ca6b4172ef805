//! Expectimax over the unknown blocks, with a beam and iterative deepening.
//!
//! A pit costs the mean, over the blocks that may come, of its cheapest placement; only a beam of
//! the best ones is kept. The tree grows in rounds, each with twice the effort of the last. A node
//! is expanded once it gets an effort of 1, and shares its effort out among the blocks. Within a
//! beam, the evaluator says what share of the effort each candidate deserves.
//!
//! Under a limit of work, the rounds go only as deep as the turn's budget pays for. As in a chess
//! engine's time management, that budget is a soft limit, after which no round begins, and a hard
//! limit ends a round that has grown far beyond it.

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
/// The best move is an easy move when the others deserve less than this share of its effort.
const EASY_MOVE: f64 = 1e-3;
/// The budget of a pit in the greatest danger, in placements, and the hard limit of every turn.
const MOST_WORK: usize = 2_500_000;
/// Ranking a block's best placements takes as long as looking at this many more.
const RANKING_WORK: usize = 200;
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

/// The time, the work or the memory ran out in the middle of a round.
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
    /// How much more the hard limit allows, in placements.
    work_left: usize,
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
            work_left: if matches!(limit, Limit::Work(_)) { MOST_WORK } else { usize::MAX },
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
        if self.limit == Limit::Depth(0) {
            return result;
        }
        self.buffers.nodes.clear();
        // Growing would copy the nodes in the middle of a turn. Untouched memory costs nothing.
        self.buffers.nodes.reserve(MAX_NODES);
        push_beam(&mut self.buffers.nodes, &self.buffers.root, ROOT_BEAM, self.loss);
        // The rounds whose effort gets one block deeper after every block, on more than one line.
        let doublings = (4 * self.blocks.len()).ilog2() as usize;
        for round in 1..MAX_ROUNDS + 1 {
            let Some(best) = result.best else { break };
            let after = moves.after(real_pit, best.placement);
            let rivalry = self.rivalry(best.cost);
            let depth = match self.limit {
                Limit::Depth(depth) => depth,
                Limit::Time(_) => MAX_ROUNDS,
                Limit::Work(_) => self.affordable_depth(&after, rivalry),
            };
            if rivalry < EASY_MOVE || depth == 0 || round > 4 + (depth - 1) * doublings {
                break;
            }
            self.is_safe = self.evaluator.is_safe(&after);
            self.max_depth = depth.min(round);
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

    /// The effort that the other moves deserve together, where the best one's is 1.
    fn rivalry(&self, cheapest: f64) -> f64 {
        let mut effort = -1.0;
        for node in &self.buffers.nodes[..ROOT_BEAM] {
            if node.placement.is_some() {
                effort += self.evaluator.effort_share(node.cost, cheapest);
            }
        }
        effort
    }

    /// How deep this turn's budget lets the search look, or 0 once it is spent. The best move
    /// leaves the pit `after`.
    fn affordable_depth(&mut self, after: &Pit, rivalry: f64) -> usize {
        let closeness = rivalry.min(1.0).sqrt();
        let budget = MOST_WORK as f64 * self.evaluator.danger(after) * closeness;
        if (MOST_WORK - self.work_left) as f64 > budget {
            return 0;
        }
        // The first block ahead is tried as soon as one move can be followed. Each further one
        // multiplies the lines: first those of all the rivals, and then fewer, as the beam narrows.
        let mut work = 0.0;
        for moves in self.blocks {
            work += (moves.placements.len() + RANKING_WORK) as f64;
        }
        let mut lines = 1.0 + rivalry;
        let mut depth = 0;
        while work <= budget {
            depth += 1;
            work *= lines * self.blocks.len().max(2) as f64;
            lines = lines.sqrt();
        }
        depth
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
            self.work_left = self.work_left.saturating_sub(moves.placements.len() + RANKING_WORK);
            push_beam(nodes, ranked, BEAM, self.loss);
        }
        Ok(start as u32)
    }

    fn check_limits(&self) -> Result<(), Interrupted> {
        let is_full = self.buffers.nodes.len() + BEAM > MAX_NODES;
        if is_full || self.work_left == 0 || self.limit.is_up(self.clock, self.is_safe) {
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
