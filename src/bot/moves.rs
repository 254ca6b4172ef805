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
        let mut positions = 0;
        for Placement { mv, .. } in rotation {
            positions |= floor.bit(mv.x.into(), mv.z.into());
        }
        let layers = rotation[0].layers();
        let mut columns = Vec::new();
        for cell in 0..u64::BITS {
            if let Some(y) = layers.iter().position(|layer| layer >> cell & 1 == 1) {
                columns.push((cell, y));
            }
        }
        Self { first, height: layers.len(), positions, columns }
    }
}

impl Moves {
    pub(crate) fn new(isa: Isa, floor: Floor, block: &Block) -> Self {
        // A batch costs as much as its tallest placement, so equal heights go together.
        let mut placements = Vec::new();
        let unsorted = Placement::all(floor, block);
        for height in 1..crate::game::MAX_SIDE + 1 {
            for placement in &unsorted {
                if placement.layers().len() == height {
                    placements.push(*placement);
                }
            }
        }
        Self::from_placements(isa, floor, placements)
    }

    pub(super) fn from_placements(isa: Isa, floor: Floor, placements: Vec<Placement>) -> Self {
        let mut all = Batches::default();
        let mut undersides = Vec::new();
        let mut first = 0;
        for (index, placement) in placements.iter().enumerate() {
            all.indices.push(index as u16);
            let next = placements.get(index + 1);
            if next.is_none_or(|next| next.mv.rotation != placement.mv.rotation) {
                undersides.push(Underside::new(floor, first as u16, &placements[first..index + 1]));
                first = index + 1;
            }
        }
        all.pack(isa, floor, &placements);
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
    pub heights: Vec<u16>,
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
        self.lay_out(L::COUNT, L::WORDS);
    }
}

impl Pack<'_> {
    #[inline(never)]
    fn lay_out(self, lanes: usize, register_words: usize) {
        let Batches { indices, heights, words } = self.batches;
        let lane_bits = 64 * register_words / lanes;
        heights.clear();
        words.clear();
        for batch in indices.chunks(lanes) {
            let height = self.placements[batch[batch.len() - 1] as usize].layers().len();
            let start = words.len();
            heights.push(height as u16);
            words.resize(start + height * register_words, 0);
            for (lane, &index) in batch.iter().enumerate() {
                let bit = lane * lane_bits;
                for (y, layer) in self.placements[index as usize].layers().iter().enumerate() {
                    words[start + y * register_words + bit / 64] |= layer << (bit % 64);
                }
            }
        }
    }
}
