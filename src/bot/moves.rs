//! A block's placements, prepared so that many can be scored at once.

use super::simd::{Isa, LaneJob, Lanes};
use crate::game::{Block, Floor, Pit, Placement};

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
    /// With no shift: the cell of each column, and the layer of its lowest cube.
    pub columns: Vec<(u32, usize)>,
}

impl Underside {
    fn new(floor: Floor, first: u16, rotation: &[Placement]) -> Self {
        let positions =
            rotation.iter().fold(0, |all, it| all | floor.bit(it.mv.x.into(), it.mv.z.into()));
        let layers = rotation[0].layers();
        let mut columns = Vec::new();
        for cell in 0..u64::BITS {
            columns
                .extend(layers.iter().position(|layer| layer >> cell & 1 == 1).map(|y| (cell, y)));
        }
        Self { first, height: layers.len(), positions, columns }
    }
}

impl Moves {
    pub(crate) fn new(isa: Isa, floor: Floor, block: &Block) -> Self {
        // A batch costs as much as its tallest placement, so equal heights go together.
        let mut placements = Vec::new();
        let unsorted = Placement::all(floor, block);
        for height in 1..=crate::game::MAX_SIDE {
            placements
                .extend(unsorted.iter().filter(|placement| placement.layers().len() == height));
        }
        Self::from_placements(isa, floor, placements)
    }

    pub(super) fn from_placements(isa: Isa, floor: Floor, placements: Vec<Placement>) -> Self {
        let mut all =
            Batches { indices: (0..placements.len() as u16).collect(), ..Batches::default() };
        all.pack(isa, floor, &placements);
        let mut undersides = Vec::new();
        let mut first = 0;
        for rotation in placements.chunk_by(|a, b| a.mv.rotation == b.mv.rotation) {
            undersides.push(Underside::new(floor, first, rotation));
            first += rotation.len() as u16;
        }
        Self { placements, isa, all, undersides }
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
    /// Which placements, in rising order.
    pub indices: Vec<u16>,
    /// For each batch, the height of its tallest placement.
    pub heights: Vec<usize>,
    /// Batch after batch, and within each layer after layer.
    pub words: Vec<u64>,
}

impl Batches {
    /// Lays out the placements that `indices` names.
    pub fn pack(&mut self, isa: Isa, floor: Floor, placements: &[Placement]) {
        isa.run_on_lanes(floor.cells(), Pack { batches: self, placements });
    }
}

struct Pack<'a> {
    batches: &'a mut Batches,
    placements: &'a [Placement],
}

impl LaneJob for Pack<'_> {
    fn run<L: Lanes>(self) {
        let Batches { indices, heights, words } = self.batches;
        let lane_bits = 64 * L::WORDS / L::COUNT;
        heights.clear();
        words.clear();
        for batch in indices.chunks(L::COUNT) {
            let height = self.placements[batch[batch.len() - 1] as usize].layers().len();
            let start = words.len();
            heights.push(height);
            words.resize(start + height * L::WORDS, 0);
            for (lane, &index) in batch.iter().enumerate() {
                let bit = lane * lane_bits;
                for (y, layer) in self.placements[index as usize].layers().iter().enumerate() {
                    words[start + y * L::WORDS + bit / 64] |= layer << (bit % 64);
                }
            }
        }
    }
}
