//! The beam search over unknown blocks.
//!
//! A pit costs the mean, over the blocks that may come, of the cheapest reply; only a beam of the
//! best replies is kept. The tree grows in rounds, each with twice the effort of the last. A node
//! hands its effort on to its replies, and is expanded once it gets an effort of 1.

use super::clock::{Clock, Limit};
use super::heuristic::Moves;
use super::judge::{discount, Candidate, Judge, Scratch};
use crate::game::Pit;
use crate::knob;

/// How many moves of the known block are searched, and how many replies to each later one.
fn root_beam(j: &Judge) -> usize { if j.network.is_some() {knob!("ROOTBEAM", 12) as usize} else {knob!("HROOTBEAM", 6) as usize} }
fn beam(j: &Judge) -> usize { if j.network.is_some() {knob!("BEAM", 3) as usize} else {2} }
/// Bounds the memory, at 16 bytes a node.
const MAX_NODES: usize = 1 << 21;
const MAX_ROUNDS: usize = 40;

/// A pit after a placement.
#[derive(Clone, Copy)]
struct Node {
    cost: f64,
    /// `None` fills a beam that has too few placements.
    placement: Option<Index>,
    /// Where its beams start, one after the other for each block; 0 until it is expanded.
    replies: u32,
}

/// One more than a placement's index, so that an `Option` of it takes no more room.
type Index = std::num::NonZeroU32;

/// What the last finished round found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Found {
    /// `None` if every placement overflows.
    pub best: Option<Candidate>,
    /// How many unknown blocks the longest line looked ahead.
    pub depth: usize,
    pub placements: usize,
}

/// What a search keeps from turn to turn, so that it allocates nothing.
#[derive(Default)]
pub struct Memory {
    nodes: Vec<Node>,
    scratch: Scratch,
}

pub struct Search<'a> {
    pub judge: Judge<'a>,
    /// The blocks that may come, all equally likely.
    pub blocks: &'a [std::sync::Arc<Moves>],
    pub limit: Limit,
    pub clock: &'a dyn Clock,
}

/// The time or the memory ran out in the middle of a round.
struct Interrupted;

impl Search<'_> {
    pub fn run(&self, pit: &Pit, moves: &Moves, memory: &mut Memory) -> Found {
        memory.nodes.clear();
        let mut tree = Tree { search: self, memory, found: Found::default(), max_depth: 0 };
        let width = if self.limit == Limit::Depth(0) { 1 } else { root_beam(&self.judge) };
        tree.add_beam(pit, moves, self.judge.greedy_candidates().max(width), width);
        let mut found = Found { best: tree.best(0, width), ..tree.found };
        for round in 1..=self.rounds() {
            if tree.choice_is_plain(width) {
                break;
            }
            tree.max_depth = match self.limit {
                Limit::Depth(depth) => depth.min(round),
                Limit::Time(_) => round,
            };
            if tree.refine_beam(0..width, pit, moves, knob!("GROWTH", 2.0).powi(round as i32), 0).is_err() {
                break;
            }
            found = Found { best: tree.best(0, width), ..tree.found };
        }
        Found { placements: tree.found.placements, ..found }
    }

    fn rounds(&self) -> usize {
        match self.limit {
            Limit::Time(_) => MAX_ROUNDS,
            Limit::Depth(0) => 0,
            // Enough effort to reach that depth after every block, and on more than one line.
            Limit::Depth(depth) => knob!("R1", 4) as usize + (depth - 1) * (2 * self.blocks.len()).next_power_of_two().ilog2() as usize,
        }
    }
}

struct Tree<'a> {
    search: &'a Search<'a>,
    memory: &'a mut Memory,
    found: Found,
    max_depth: usize,
}

impl Tree<'_> {
    fn add_beam(&mut self, pit: &Pit, moves: &Moves, candidates: usize, width: usize) {
        let judge = &self.search.judge;
        let ranked = judge.rank(pit, moves, candidates, &mut self.memory.scratch);
        self.memory.nodes.extend((0..width).map(|i| match ranked.get(i) {
            Some(reply) => Node { cost: reply.cost, placement: Index::new(reply.placement as u32 + 1), replies: 0 },
            None => Node { cost: judge.loss(), placement: None, replies: 0 },
        }));
        self.found.placements += moves.placements.len();
    }

    fn best(&self, start: usize, width: usize) -> Option<Candidate> {
        let candidates = self.memory.nodes[start..start + width].iter().filter_map(|node| {
            Some(Candidate { placement: node.placement?.get() as usize - 1, cost: node.cost })
        });
        candidates.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn cheapest(&self, start: usize, width: usize) -> f64 {
        self.best(start, width).map_or(self.search.judge.loss(), |best| best.cost)
    }

    fn choice_is_plain(&self, width: usize) -> bool {
        let cheapest = self.cheapest(0, width);
        let close = |node: &&Node| node.placement.is_some() && (self.search.judge.network.is_none() || node.cost < cheapest * knob!("PLAIN", 5.0));
        self.memory.nodes[..width].iter().filter(close).count() < 2
    }

    fn refine_beam(&mut self, beam: std::ops::Range<usize>, pit: &Pit, moves: &Moves, effort: f64, depth: usize) -> Result<(), Interrupted> {
        let cheapest = self.cheapest(beam.start, beam.len());
        for index in beam {
            let node = self.memory.nodes[index];
            let Some(placement) = node.placement else { break };
            let attention = if self.search.judge.network.is_some() {
                let ratio = if node.cost > 0.5 || cheapest > 0.5 { cheapest / node.cost } else { cheapest / node.cost };
                ratio.powi(if depth == 0 { knob!("RPOW", 4) } else { knob!("POW", 4) } as i32)
            } else { 1.0 };
            if effort * attention >= 1.0 {
                let after = moves.after(pit, placement.get() as usize - 1);
                self.refine(index, &after, effort * attention, depth + 1)?;
            }
        }
        Ok(())
    }

    fn refine(&mut self, index: usize, pit: &Pit, effort: f64, depth: usize) -> Result<(), Interrupted> {
        let Search { judge, blocks, limit, clock } = *self.search;
        let width = beam(&judge);
        if self.memory.nodes[index].replies == 0 {
            let start = self.memory.nodes.len();
            for moves in blocks {
                if limit.is_up(clock) || self.memory.nodes.len() + width > MAX_NODES {
                    return Err(Interrupted);
                }
                self.add_beam(pit, moves, if judge.network.is_some() { knob!("K", 8) as usize } else { width }, width);
            }
            self.memory.nodes[index].replies = start as u32;
            self.found.depth = self.found.depth.max(depth);
        } else if limit.is_up(clock) {
            return Err(Interrupted);
        }
        let first = self.memory.nodes[index].replies as usize;
        let starts = (0..blocks.len()).map(|block| first + block * width);
        let total = |tree: &Self| starts.clone().map(|start| tree.cheapest(start, width)).sum::<f64>();
        if depth < self.max_depth {
            let before = total(self);
            for (start, moves) in starts.clone().zip(blocks) {
                let share = if judge.network.is_some() && knob!("SHARE", 1) > 0.0 { self.cheapest(start, width) / before } else { 1.0 / blocks.len() as f64 };
                if effort * share >= 1.0 {
                    self.refine_beam(start..start + width, pit, moves, effort * share, depth)?;
                }
            }
        }
        self.memory.nodes[index].cost = discount() * total(self) / blocks.len() as f64;
        Ok(())
    }
}
