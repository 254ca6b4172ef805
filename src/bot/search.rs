//! The beam search over unknown blocks.
//!
//! A pit costs the mean, over the blocks that may come, of the cheapest reply; only a beam of the
//! best replies is kept. The tree grows in rounds, each with twice the effort of the last. A node
//! is expanded once it gets an effort of 1, and shares its effort out among the blocks. Within a
//! beam, the judge says how much each reply deserves.

use super::clock::{Clock, Limit};
use super::heuristic::Moves;
use super::judge::{Candidate, Judge, Scratch};
use crate::game::Pit;
use std::ops::Range;
use std::sync::Arc;

/// How many moves of the block in hand are searched, and how many replies to each later one.
const ROOT_BEAM: usize = 8;
const BEAM: usize = 3;
/// The choice is plain when no other move deserves this share of the best one's effort.
const PLAIN: f64 = 1e-3;
/// Bounds the memory, at 16 bytes a node.
const MAX_NODES: usize = 1 << 21;
/// Only a tree that has stopped growing gets this far.
const MAX_ROUNDS: usize = 40;

/// The pit after a placement.
#[derive(Clone, Copy)]
struct Node {
    cost: f64,
    /// Where its beams start, one after the other for each block; 0 until it is expanded.
    replies: u32,
    /// `None` fills a beam that has too few placements.
    placement: Option<u16>,
}

/// What the last finished round found.
#[derive(Clone, Copy, Default)]
pub struct Found {
    /// `None` if every placement overflows.
    pub best: Option<Candidate>,
    /// How many unknown blocks the longest line looked ahead.
    pub depth: usize,
    /// How many were scored, in unfinished rounds too.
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
    pub blocks: &'a [Arc<Moves>],
    pub limit: Limit,
    pub clock: &'a dyn Clock,
}

impl Search<'_> {
    pub fn run(&self, pit: &Pit, moves: &Moves, Memory { nodes, scratch }: &mut Memory) -> Found {
        let mut found = Found { placements: moves.placements.len(), ..Found::default() };
        let (max_depth, rounds) = match self.limit {
            Limit::Depth(0) => {
                return Found { best: self.judge.greedy(pit, moves, scratch), ..found }
            }
            // Enough effort to get that deep after every block, and on more than one line.
            Limit::Depth(depth) => {
                (depth, 4 + (depth - 1) * (4 * self.blocks.len()).ilog2() as usize)
            }
            Limit::Time(_) => (MAX_ROUNDS, MAX_ROUNDS),
        };
        nodes.clear();
        // Growing would copy the nodes in the middle of a turn. Untouched memory costs nothing.
        nodes.reserve(MAX_NODES);
        push_beam(nodes, self.judge.choices(pit, moves, scratch), ROOT_BEAM, &self.judge);
        let mut tree =
            Tree { search: self, nodes, scratch, max_depth: 0, deepest: 0, placements: 0 };
        found.best = tree.best(0..ROOT_BEAM);
        for round in 1..=rounds {
            tree.max_depth = max_depth.min(round);
            if tree.choice_is_plain()
                || tree.refine_beam(0..ROOT_BEAM, pit, moves, (1_u64 << round) as f64, 0).is_err()
            {
                break;
            }
            (found.best, found.depth) = (tree.best(0..ROOT_BEAM), tree.deepest);
        }
        found.placements += tree.placements;
        found
    }
}

fn push_beam(nodes: &mut Vec<Node>, ranked: &[Candidate], width: usize, judge: &Judge) {
    nodes.extend((0..width).map(|rank| Node {
        cost: ranked.get(rank).map_or(judge.loss(), |candidate| candidate.cost),
        replies: 0,
        placement: ranked.get(rank).map(|candidate| candidate.placement as u16),
    }));
}

/// The time or the memory ran out in the middle of a round.
struct Interrupted;

struct Tree<'a> {
    search: &'a Search<'a>,
    nodes: &'a mut Vec<Node>,
    scratch: &'a mut Scratch,
    max_depth: usize,
    deepest: usize,
    placements: usize,
}

impl Tree<'_> {
    fn candidates(&self, beam: Range<usize>) -> impl Iterator<Item = Candidate> + '_ {
        self.nodes[beam].iter().map_while(|node| {
            Some(Candidate { placement: node.placement?.into(), cost: node.cost })
        })
    }

    fn best(&self, beam: Range<usize>) -> Option<Candidate> {
        self.candidates(beam).min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn cheapest(&self, beam: Range<usize>) -> f64 {
        self.best(beam).map_or(self.search.judge.loss(), |best| best.cost)
    }

    fn choice_is_plain(&self) -> bool {
        let (judge, cheapest) = (&self.search.judge, self.cheapest(0..ROOT_BEAM));
        self.candidates(0..ROOT_BEAM)
            .filter(|rival| judge.attention(rival.cost, cheapest) > PLAIN)
            .count()
            < 2
    }

    /// Searches the placements of one block in `pit`, which is `depth` unknown blocks ahead.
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
            let Node { cost, placement: Some(placement), .. } = self.nodes[index] else { break };
            let effort = effort * self.search.judge.attention(cost, cheapest);
            if effort >= 1.0 {
                self.refine(index, &moves.after(pit, placement.into()), effort, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Gives a node a better cost, by looking at every block that may fall into its pit.
    fn refine(
        &mut self,
        index: usize,
        pit: &Pit,
        effort: f64,
        depth: usize,
    ) -> Result<(), Interrupted> {
        let Search { judge, blocks, .. } = self.search;
        if self.nodes[index].replies == 0 {
            self.nodes[index].replies = self.expand(pit)?;
            self.deepest = self.deepest.max(depth);
        }
        let first = self.nodes[index].replies as usize;
        let beams = (0..blocks.len()).map(|block| first + block * BEAM..first + (block + 1) * BEAM);
        let effort = effort / blocks.len() as f64;
        if depth < self.max_depth && effort >= 1.0 {
            self.check_limits()?;
            for (beam, moves) in beams.clone().zip(*blocks) {
                self.refine_beam(beam, pit, moves, effort, depth)?;
            }
        }
        let mean = beams.map(|beam| self.cheapest(beam)).sum::<f64>() / blocks.len() as f64;
        self.nodes[index].cost = judge.one_block_earlier(mean);
        Ok(())
    }

    /// Adds a beam of replies for each block, and returns where they start.
    fn expand(&mut self, pit: &Pit) -> Result<u32, Interrupted> {
        let (judge, start) = (&self.search.judge, self.nodes.len());
        for moves in self.search.blocks {
            // Checked block by block: an unoptimised build takes longer than a turn for them all.
            self.check_limits()?;
            push_beam(self.nodes, judge.replies(pit, moves, self.scratch), BEAM, judge);
            self.placements += moves.placements.len();
        }
        Ok(start as u32)
    }

    fn check_limits(&self) -> Result<(), Interrupted> {
        if self.search.limit.is_up(self.search.clock) || self.nodes.len() + BEAM > MAX_NODES {
            return Err(Interrupted);
        }
        Ok(())
    }
}
