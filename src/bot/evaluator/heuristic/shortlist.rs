//! Forward pruning: picks the placements that are worth scoring, by how low and snugly they lie.
//!
//! On a wide floor most placements stand on end or leave holes, and cannot win. Bitboards find the
//! others for all positions of a rotation at once, far faster than the features would.

use crate::bot::moves::{Moves, Underside};
use crate::game::{Pit, MAX_SIDE};

/// On a rougher surface the best move is often an odd one, so nothing is pruned.
const MAX_RELIEF: usize = 4;
/// A placement that leaves a gap under more of its columns is never listed.
const MAX_GAPS: usize = 2;
const MISFITS: usize = 2 * MAX_RELIEF + MAX_SIDE + 2 * MAX_GAPS + 1;

/// The cells that a falling block cannot reach, from the last level that has no others upwards.
type Solid = [u64; MAX_RELIEF + MAX_SIDE + 1];

#[derive(Clone, Default)]
pub struct Shortlist {
    /// For each rotation and misfit, a bit for each position.
    positions: Vec<[u64; MISFITS]>,
}

impl Shortlist {
    /// Marks in `chosen` the `count` placements of least misfit, and those that tie with them.
    /// Returns false if all placements have to be scored instead.
    pub fn select(
        &mut self,
        pit: &Pit,
        moves: &Moves,
        count: usize,
        chosen: &mut Vec<u64>,
    ) -> bool {
        let Some((lowest, solid)) = surface(pit) else { return false };
        // The misfit says less on the roughest surface, so twice as many get their chance.
        let relief = pit.layers().len() - lowest;
        let count = if relief == MAX_RELIEF { 2 * count } else { count };
        self.positions.clear();
        self.positions.resize(moves.undersides.len(), [0; MISFITS]);
        for (underside, positions) in moves.undersides.iter().zip(&mut self.positions) {
            sort_by_misfit(underside, &solid, relief, pit.size().height - lowest, positions);
        }
        let mut listed = 0;
        let mut misfits = 0;
        while listed < count {
            if misfits == MISFITS {
                return false;
            }
            for positions in &self.positions {
                listed += positions[misfits].count_ones() as usize;
            }
            misfits += 1;
        }
        chosen.clear();
        for by_misfit in &self.positions {
            let mut all = 0;
            for positions in &by_misfit[..misfits] {
                all |= positions;
            }
            chosen.push(all);
        }
        true
    }
}

/// The height of the lowest column and what lies above it, unless that is too rough.
fn surface(pit: &Pit) -> Option<(usize, Solid)> {
    let full = pit.size().floor.full_layer();
    let mut solid: Solid = [0; MAX_RELIEF + MAX_SIDE + 1];
    let mut lowest = pit.layers().len();
    while lowest > 0 && pit.layer(lowest - 1) | solid[1] != full {
        if pit.layers().len() - lowest == MAX_RELIEF {
            return None;
        }
        lowest -= 1;
        solid.copy_within(..MAX_RELIEF + MAX_SIDE, 1);
        solid[1] = pit.layer(lowest) | solid[2];
    }
    solid[0] = full;
    Some((lowest, solid))
}

/// Drops a rotation at all positions. Its misfit is 2 x base + height + 2 x gaps.
fn sort_by_misfit(
    underside: &Underside,
    solid: &Solid,
    relief: usize,
    room: usize,
    positions: &mut [u64; MISFITS],
) {
    let mut falling = underside.positions;
    // From the top down, a position lands at the first base where any of its columns is supported.
    for base in (0..relief.min(MAX_RELIEF) + 1).rev() {
        let mut supported = 0;
        let mut more_gaps_than = [0; MAX_GAPS + 1];
        for &(cell, y) in &underside.columns {
            let support = solid[base + y] >> cell;
            supported |= support;
            for gaps in (1..MAX_GAPS + 1).rev() {
                more_gaps_than[gaps] |= more_gaps_than[gaps - 1] & !support;
            }
            more_gaps_than[0] |= !support;
        }
        let mut landed = if base + underside.height <= room { falling & supported } else { 0 };
        falling &= !supported;
        for (gaps, more) in more_gaps_than.iter().enumerate() {
            positions[2 * base + underside.height + 2 * gaps] |= landed & !more;
            landed &= more;
        }
    }
}
