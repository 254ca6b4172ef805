//! Drops, clears and scores a batch of placements at a time, one in each lane.

use super::features::{tally_layer, weigh};
use super::layer::{when, Grid, Layer};
use super::FEATURE_COUNT;
use crate::bot::moves::Batches;
use crate::bot::simd::{Isa, LaneJob, Lanes};
use crate::game::{Pit, LAYER_SLOTS, MAX_SIDE};

/// The score of a placement that overflows. Any other is higher.
pub const OVERFLOW: i32 = i32::MIN;

/// Fills `scores` with one score for each placement in `batches`.
pub fn score(
    isa: Isa,
    weights: &[i16; FEATURE_COUNT],
    pit: &Pit,
    batches: &Batches,
    scores: &mut Vec<i32>,
) {
    isa.run_on_lanes(pit.size().floor.cells(), Scoring { weights, pit, batches, scores });
}

struct Scoring<'a> {
    weights: &'a [i16; FEATURE_COUNT],
    pit: &'a Pit,
    batches: &'a Batches,
    scores: &'a mut Vec<i32>,
}

impl LaneJob for Scoring<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { weights, pit, batches, scores } = self;
        scores.resize(batches.heights.len() * L::COUNT, 0);
        let mut batch = Batch::<L>::new(pit);
        let mut start = 0;
        for (index, &height) in batches.heights.iter().enumerate() {
            let scores = &mut scores[index * L::COUNT..][..L::COUNT];
            let words = &batches.words[start..][..height as usize * L::WORDS];
            start += words.len();
            let overflowing = batch.drop_block(words);
            batch.clear_full_layers();
            weigh(&batch.tally(weights), weights, scores);
            if overflowing.any() {
                mark_overflows(overflowing, scores);
            }
        }
        scores.truncate(batches.indices.len());
    }
}

/// Each feature's count in the pit that a placement leaves.
#[cfg(feature = "lab")]
pub type Counts = [i16; FEATURE_COUNT];

/// The counts of each of a block's placements. Those of one that overflows mean nothing.
#[cfg(feature = "lab")]
pub fn count_features(pit: &Pit, moves: &crate::bot::moves::Moves) -> Vec<Counts> {
    let mut counts = Vec::new();
    moves.isa.run_on_lanes(
        pit.size().floor.cells(),
        Counting { pit, batches: &moves.all, counts: &mut counts },
    );
    counts
}

#[cfg(feature = "lab")]
struct Counting<'a> {
    pit: &'a Pit,
    batches: &'a Batches,
    counts: &'a mut Vec<Counts>,
}

#[cfg(feature = "lab")]
impl LaneJob for Counting<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { pit, batches, counts } = self;
        counts.resize(batches.heights.len() * L::COUNT, [0; FEATURE_COUNT]);
        let mut batch = Batch::<L>::new(pit);
        let mut words = &batches.words[..];
        for (&height, counts) in batches.heights.iter().zip(counts.chunks_mut(L::COUNT)) {
            batch.drop_block(words.split_off(..height as usize * L::WORDS).unwrap_or_default());
            batch.clear_full_layers();
            for (feature, tally) in batch.tally(&[1; FEATURE_COUNT]).into_iter().enumerate() {
                let count = super::features::finish_tally(feature, tally);
                for (counts, lane) in counts.iter_mut().zip(numbers(count)) {
                    counts[feature] = lane as i16;
                }
            }
        }
        counts.truncate(batches.indices.len());
    }
}

/// The number that each lane of a tally stands for.
#[inline(always)]
fn numbers<L: Lanes>(tally: L) -> [i32; 16] {
    let mut numbers = [0; 16];
    L::store(tally.add_weighted(1, [L::splat(0); 2]), &mut numbers);
    numbers
}

#[inline(always)]
fn mark_overflows<L: Lanes>(overflowing: L, scores: &mut [i32]) {
    let flags = numbers(when(overflowing, L::splat(1)));
    for lane in 0..L::COUNT {
        scores[lane] = if flags[lane] == 0 { scores[lane] } else { OVERFLOW };
    }
}

/// One pit before the drop, and in each lane what a placement makes of it.
struct Batch<'a, L> {
    pit: &'a Pit,
    grid: Grid<L>,
    /// For each layer of the pit, the cells with a cube in or above them.
    obstacles: [u64; LAYER_SLOTS],
    /// The lowest layer that a block can reach.
    lowest_open: usize,
    /// The arrays below are valid up to this layer.
    top: usize,
    filled: [L; LAYER_SLOTS],
    block: [L; LAYER_SLOTS],
    solid: [L; LAYER_SLOTS],
    block_shadow: [L; LAYER_SLOTS],
}

impl<'a, L: Lanes> Batch<'a, L> {
    #[inline(always)]
    fn new(pit: &'a Pit) -> Self {
        let floor = pit.size().floor;
        let mut obstacles = [0; LAYER_SLOTS];
        let mut lowest_open = 0;
        for y in (0..pit.layers().len()).rev() {
            obstacles[y] = pit.layers()[y] | obstacles[y + 1];
            lowest_open += usize::from(obstacles[y] == floor.full_layer());
        }
        let none = [L::splat(0); LAYER_SLOTS];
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
        let none = L::splat(0);
        let height = words.len() / L::WORDS;
        self.block[..self.pit.layers().len() + MAX_SIDE].fill(none);
        let mut base = self.lowest_open;
        let mut unplaced = none.equals(none);
        while unplaced.any() {
            let mut collisions = none;
            for (y, layer) in (base..).zip(words.chunks_exact(L::WORDS)) {
                collisions = collisions | L::load(layer) & L::splat(self.obstacles[y]);
            }
            let landing = unplaced & collisions.equals(none);
            for (y, layer) in (base..).zip(words.chunks_exact(L::WORDS)) {
                self.block[y] = self.block[y] | L::load(layer) & landing;
            }
            unplaced = unplaced.and_not(landing);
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
        self.filled[self.top] = L::splat(0);
        self.block[self.top] = L::splat(0);
        for y in (0..self.top).rev() {
            self.filled[y] = self.block[y] | L::splat(self.pit.layer(y));
            let full = self.filled[y].equals(self.grid.all);
            if full.any() {
                for y in y..self.top {
                    self.filled[y] = self.filled[y].and_not(full) | self.filled[y + 1] & full;
                    self.block[y] = self.block[y].and_not(full) | self.block[y + 1] & full;
                }
            }
        }
    }

    #[inline(always)]
    fn tally(&mut self, weights: &[i16; FEATURE_COUNT]) -> [L; FEATURE_COUNT] {
        let none = L::splat(0);
        self.solid[self.top] = none;
        self.solid[self.top + 1] = none;
        let [mut solid, mut shadow] = [none; 2];
        for y in (0..self.top).rev() {
            solid = solid | self.filled[y];
            shadow = shadow | self.block[y];
            self.solid[y] = solid;
            self.block_shadow[y] = shadow;
        }
        let mut tallies = [none; FEATURE_COUNT];
        let mut solid_below = self.grid.all;
        let mut over_holes = none;
        for y in 0..self.top {
            let filled = self.filled[y];
            let solid = self.solid[y];
            let holes = solid.and_not(filled);
            let open = when(solid, self.grid.all.and_not(solid));
            let [west, east, north, south] = self.grid.neighbours(solid);
            let walls = self.grid.walls;
            let layer = Layer {
                grid: &self.grid,
                headroom: self.pit.size().height - 1 - y,
                filled,
                filled_above: self.filled[y + 1],
                filled_below: &self.filled[..y],
                holes,
                open,
                empty: holes | open,
                solid,
                solid_above: self.solid[y + 1],
                solid_two_above: self.solid[y + 2],
                solid_below,
                closed_sides: [
                    west | walls[0],
                    east | walls[1],
                    north | walls[2],
                    south | walls[3],
                ],
                empty_sides: self.grid.neighbours(holes | open),
                over_holes,
                block: self.block[y],
                block_shadow: self.block_shadow[y],
            };
            tally_layer(&mut tallies, weights, &layer);
            solid_below = solid;
            over_holes = over_holes | holes;
        }
        tallies
    }
}
