//! Drops, clears and scores a batch of placements at a time, one in each lane.

use super::features::{finish_tallies, tally_layer};
use super::layer::{when, Grid, Layer};
use super::{Moves, Weights, FEATURE_COUNT};
use crate::bot::vector::{LaneJob, Lanes};
use crate::game::{Pit, LAYER_SLOTS, MAX_SIDE};

/// The score of a placement that overflows. Any other is higher.
pub const OVERFLOW: i32 = i32::MIN;

/// The largest weight is scaled to this: fine enough, and no sum can leave an `i32`.
const LARGEST_WEIGHT: f64 = 16_000.0;

/// Weights as integers, so that every instruction set comes to the same sums.
#[derive(Clone, Copy)]
pub struct Heuristic {
    pub weights: [i16; FEATURE_COUNT],
}

impl Heuristic {
    pub fn new(weights: &Weights) -> Self {
        let largest =
            weights.iter().fold(f64::MIN_POSITIVE, |largest, weight| weight.abs().max(largest));
        Self { weights: weights.map(|weight| (weight / largest * LARGEST_WEIGHT).round() as i16) }
    }

    /// The heuristic whose score is one feature's count.
    #[cfg(feature = "lab")]
    pub fn only(feature: usize) -> Self {
        Self { weights: std::array::from_fn(|other| (other == feature).into()) }
    }

    /// `score`, for callers that can afford a new list.
    #[cfg(feature = "lab")]
    pub fn scores(&self, pit: &Pit, moves: &Moves) -> Vec<i32> {
        let mut scores = Vec::new();
        self.score(pit, moves, &mut scores);
        scores
    }

    /// Fills `scores` with one score for each of the placements; higher is better.
    pub fn score(&self, pit: &Pit, moves: &Moves, scores: &mut Vec<i32>) {
        moves.isa.run_on_lanes(
            pit.size().floor.cells(),
            Scoring { heuristic: self, pit, moves, scores },
        );
    }
}

struct Scoring<'a> {
    heuristic: &'a Heuristic,
    pit: &'a Pit,
    moves: &'a Moves,
    scores: &'a mut Vec<i32>,
}

impl LaneJob for Scoring<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        // Clearing the arrays of a batch shows in the time, and most stacks need few layers.
        const FEW: usize = 12;
        if self.pit.layers().len() + MAX_SIDE < FEW {
            self.score_batches::<L, FEW>();
        } else {
            self.score_batches::<L, LAYER_SLOTS>();
        }
    }
}

impl Scoring<'_> {
    #[inline(always)]
    fn score_batches<L: Lanes, const SLOTS: usize>(self) {
        let Self { heuristic, pit, moves, scores } = self;
        scores.resize(moves.batch_heights.len() * L::COUNT, 0);
        let mut batch = Batch::<L, SLOTS>::new(pit);
        let mut words = &moves.words[..];
        for (&height, scores) in moves.batch_heights.iter().zip(scores.chunks_exact_mut(L::COUNT)) {
            let block;
            (block, words) = words.split_at(height * L::WORDS);
            let overflowing = batch.drop_block(block);
            batch.clear_full_layers();
            L::weigh(&batch.tally(), &heuristic.weights, scores);
            if overflowing.any() {
                mark_overflows(overflowing, scores);
            }
        }
        scores.truncate(moves.placements.len());
    }
}

#[inline(always)]
fn mark_overflows<L: Lanes>(overflowing: L, scores: &mut [i32]) {
    let mut flags = [0; 16];
    L::weigh(&[when(overflowing, L::splat(1))], &[1], &mut flags);
    for (score, flag) in scores.iter_mut().zip(flags) {
        *score = if flag == 0 { *score } else { OVERFLOW };
    }
}

/// One pit before the drop, and in each lane what a placement makes of it.
struct Batch<'a, L, const SLOTS: usize> {
    pit: &'a Pit,
    grid: Grid<L>,
    /// For each layer of the pit, the cells with a cube in or above them.
    obstacles: [u64; SLOTS],
    /// The lowest layer that a block can reach.
    lowest_open: usize,
    /// The arrays below are valid up to this layer.
    top: usize,
    filled: [L; SLOTS],
    block: [L; SLOTS],
    solid: [L; SLOTS],
    block_shadow: [L; SLOTS],
}

impl<'a, L: Lanes, const SLOTS: usize> Batch<'a, L, SLOTS> {
    #[inline(always)]
    fn new(pit: &'a Pit) -> Self {
        let floor = pit.size().floor;
        let mut obstacles = [0; SLOTS];
        for (y, layer) in pit.layers().iter().enumerate().rev() {
            obstacles[y] = layer | obstacles[y + 1];
        }
        let lowest_open =
            obstacles.iter().take_while(|&&layer| layer == floor.full_layer()).count();
        let none = [L::splat(0); SLOTS];
        let grid = Grid::new(floor);
        Self {
            pit,
            grid,
            obstacles,
            lowest_open,
            top: 0,
            filled: none,
            block: none,
            solid: none,
            block_shadow: none,
        }
    }

    /// Lands each lane's block at the lowest free height. Returns the cubes above the rim.
    #[inline(always)]
    fn drop_block(&mut self, words: &[u64]) -> L {
        let (none, height) = (L::splat(0), words.len() / L::WORDS);
        for cubes in &mut self.block {
            *cubes = none;
        }
        let (mut base, mut unplaced) = (self.lowest_open, none.equals(none));
        while unplaced.any() {
            let mut collisions = none;
            for (y, layer) in (base..).zip(words.chunks_exact(L::WORDS)) {
                collisions = collisions | L::load(layer) & L::splat(self.obstacles[y]);
            }
            let landing = unplaced & collisions.equals(none);
            for (y, layer) in (base..).zip(words.chunks_exact(L::WORDS)) {
                self.block[y] = self.block[y] | L::load(layer) & landing;
            }
            unplaced = unplaced.without(landing);
            base += 1;
        }
        let end = self.pit.layers().len().max(base - 1 + height);
        self.top = end.min(self.pit.size().height);
        let mut overflowing = none;
        for &cubes in &self.block[self.top..end] {
            overflowing = overflowing | cubes;
        }
        overflowing
    }

    #[inline(always)]
    fn clear_full_layers(&mut self) {
        (self.filled[self.top], self.block[self.top]) = (L::splat(0), L::splat(0));
        for y in (0..self.top).rev() {
            self.filled[y] = self.block[y] | L::splat(self.pit.layer(y));
            let full = self.filled[y].equals(self.grid.all);
            if full.any() {
                for y in y..self.top {
                    self.filled[y] = self.filled[y].without(full) | self.filled[y + 1] & full;
                    self.block[y] = self.block[y].without(full) | self.block[y + 1] & full;
                }
            }
        }
    }

    #[inline(always)]
    fn tally(&mut self) -> [L; FEATURE_COUNT] {
        let none = L::splat(0);
        (self.solid[self.top], self.block_shadow[self.top]) = (none, none);
        for y in (0..self.top).rev() {
            self.solid[y] = self.filled[y] | self.solid[y + 1];
            self.block_shadow[y] = self.block[y] | self.block_shadow[y + 1];
        }
        let mut tallies = [none; FEATURE_COUNT];
        let (mut solid_below, mut over_holes) = (self.grid.all, none);
        for y in 0..self.top {
            let (filled, solid) = (self.filled[y], self.solid[y]);
            let layer = Layer {
                grid: &self.grid,
                headroom: self.pit.size().height - 1 - y,
                filled,
                holes: solid.without(filled),
                open: when(solid, self.grid.all.without(solid)),
                solid,
                solid_above: self.solid[y + 1],
                solid_below,
                over_holes,
                block_shadow: self.block_shadow[y],
            };
            tally_layer(&mut tallies, &layer);
            (solid_below, over_holes) = (solid, over_holes | layer.holes);
        }
        finish_tallies(tallies)
    }
}
