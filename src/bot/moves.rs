//! A block's placements, prepared so that many can be scored at once.

use super::simd::{Isa, LaneJob, Lanes};
use crate::game::{Block, Floor, Pit, Placement, MAX_SIDE};

/// Every legal placement of one block on one floor.
pub struct Moves {
    /// The flattest first.
    pub placements: Vec<Placement>,
    pub(super) isa: Isa,
    pub(super) all: Batches,
    pub(super) undersides: Vec<Underside>,
}

/// One rotation, seen from below.
pub struct Underside {
    /// The index of its first placement. The others follow, in the order of their bits.
    pub first: u16,
    pub height: usize,
    /// A bit for each cell that the corner of its box may be shifted to.
    pub positions: u64,
    /// With no shift: its cubes, and for each column the cell and the layer of its lowest cube.
    layers: [u64; MAX_SIDE],
    pub columns: Vec<(u32, usize)>,
}

impl Underside {
    fn new(floor: Floor, first: u16, rotation: &[Placement]) -> Self {
        let mut positions = 0_u64;
        for Placement { mv, .. } in rotation {
            positions |= floor.bit(mv.x.into(), mv.z.into());
        }
        let height = rotation[0].layers().len();
        let mut layers = [0; MAX_SIDE];
        for (y, layer) in rotation[0].layers().iter().enumerate() {
            layers[y] = layer >> positions.trailing_zeros();
        }
        let mut columns = Vec::new();
        for cell in 0..u64::BITS {
            if let Some(y) = layers.iter().position(|layer| layer >> cell & 1 == 1) {
                columns.push((cell, y));
            }
        }
        Self { first, height, positions, layers, columns }
    }
}

impl Moves {
    pub(crate) fn new(isa: Isa, floor: Floor, block: &Block) -> Self {
        // A batch costs as much as its tallest placement, so equal heights go together.
        let mut placements = Vec::new();
        let unsorted = Placement::all(floor, block);
        for height in 1..MAX_SIDE + 1 {
            for placement in &unsorted {
                if placement.layers().len() == height {
                    placements.push(*placement);
                }
            }
        }
        let mut all = Batches::default();
        let mut undersides = Vec::new();
        let mut first = 0;
        for (index, placement) in placements.iter().enumerate() {
            let next = placements.get(index + 1);
            if next.is_none_or(|next| next.mv.rotation != placement.mv.rotation) {
                let underside = Underside::new(floor, first as u16, &placements[first..index + 1]);
                all.positions.push(underside.positions);
                undersides.push(underside);
                first = index + 1;
            }
        }
        all.pack(isa, floor, &undersides);
        Self { placements, isa, all, undersides }
    }

    #[cfg(feature = "lab")]
    pub(crate) fn index_of(&self, placement: &Placement) -> Option<usize> {
        self.placements.iter().position(|own| own.mv == placement.mv)
    }

    /// What one of the placements makes of a pit. It must not overflow.
    pub(crate) fn after(&self, pit: &Pit, placement: usize) -> Pit {
        let mut after = *pit;
        after.place(&self.placements[placement]);
        after
    }
}

/// Some placements as a structure of arrays: one register holds the same layer of a whole batch.
#[derive(Clone, Default)]
pub struct Batches {
    /// Which placements: for each rotation, a bit for each position.
    pub positions: Vec<u64>,
    /// Their indices, in rising order.
    pub indices: Vec<u16>,
    /// For each batch, the height of its tallest placement.
    pub heights: Vec<u16>,
    /// Batch after batch, and within each layer after layer.
    pub words: Vec<u64>,
}

impl Batches {
    /// Lays out the placements that `positions` names. It shifts the rotations into place, as the
    /// placements of a large set are too many to stay in the processor's cache.
    pub fn pack(&mut self, isa: Isa, floor: Floor, undersides: &[Underside]) {
        isa.run_on_lanes(floor.cells(), Pack { batches: self, undersides });
    }

    /// Lays out one placement, for the portable lanes.
    pub fn pack_one(&mut self, placement: &Placement) {
        self.indices.resize(1, 0);
        self.heights.clear();
        self.heights.push(placement.layers().len() as u16);
        self.words.clear();
        self.words.extend_from_slice(placement.layers());
    }
}

struct Pack<'a> {
    batches: &'a mut Batches,
    undersides: &'a [Underside],
}

impl LaneJob for Pack<'_> {
    fn run<L: Lanes>(self) {
        self.lay_out(64 * L::WORDS / L::COUNT, L::WORDS);
    }
}

impl Pack<'_> {
    #[inline(never)]
    fn lay_out(self, lane_bits: usize, register_words: usize) {
        let Batches { positions, indices, heights, words } = self.batches;
        indices.clear();
        heights.clear();
        words.clear();
        let mut count = 0;
        for positions in positions.iter() {
            count += positions.count_ones() as usize;
        }
        words.resize((count * lane_bits / 64 + register_words) * MAX_SIDE, 0);
        let mut height = 0;
        // Where the batch starts among the words, and the next lane among a register's bits.
        let mut start = 0;
        let mut bit = 0;
        for (rotation, underside) in self.undersides.iter().enumerate() {
            let mut left = positions[rotation];
            while left != 0 {
                let shift = left.trailing_zeros();
                left &= left - 1;
                let earlier = underside.positions & ((1 << shift) - 1);
                indices.push(underside.first + earlier.count_ones() as u16);
                for y in 0..MAX_SIDE {
                    words[start + y * register_words + bit / 64] |=
                        underside.layers[y] << shift << (bit % 64);
                }
                // A batch's last placement is its tallest.
                height = underside.height;
                bit += lane_bits;
                if bit == 64 * register_words {
                    heights.push(height as u16);
                    start += height * register_words;
                    bit = 0;
                }
            }
        }
        if bit > 0 {
            heights.push(height as u16);
        }
    }
}
