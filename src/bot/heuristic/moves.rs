//! A block's placements, laid out so that a register loads several at once.

use crate::bot::vector::{Isa, LaneJob, Lanes};
use crate::game::{Block, Floor, Pit, Placement};

pub struct Moves {
    pub placements: Vec<Placement>,
    pub(super) isa: Isa,
    /// For each batch of placements, the height of the tallest.
    pub(super) batch_heights: Vec<usize>,
    /// Batch after batch, and within each layer after layer, one register a layer.
    pub(super) words: Vec<u64>,
}

impl Moves {
    pub fn new(isa: Isa, floor: Floor, block: &Block) -> Self {
        let mut placements = Placement::all(floor, block);
        // A batch costs as much as its tallest placement.
        placements.sort_by_key(|placement| placement.layers().len());
        let mut moves = Self { placements, isa, batch_heights: Vec::new(), words: Vec::new() };
        isa.run_on_lanes(floor.cells(), Pack(&mut moves));
        moves
    }

    /// What one of the placements makes of a pit. It must not overflow.
    #[inline]
    pub fn after(&self, pit: &Pit, placement: usize) -> Pit {
        let mut after = *pit;
        after.place(&self.placements[placement]);
        after
    }
}

struct Pack<'a>(&'a mut Moves);

impl LaneJob for Pack<'_> {
    fn run<L: Lanes>(self) {
        let Moves { placements, batch_heights, words, .. } = self.0;
        let lane_bits = 64 * L::WORDS / L::COUNT;
        for batch in placements.chunks(L::COUNT) {
            let height = batch[batch.len() - 1].layers().len();
            let start = words.len();
            batch_heights.push(height);
            words.resize(start + height * L::WORDS, 0);
            for (lane, placement) in batch.iter().enumerate() {
                let (word, shift) = (lane * lane_bits / 64, lane * lane_bits % 64);
                for (y, layer) in placement.layers().iter().enumerate() {
                    words[start + y * L::WORDS + word] |= layer << shift;
                }
            }
        }
    }
}
