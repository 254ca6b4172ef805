//! What a feature sees: one layer of the pit, after the drop and the clearing.

use crate::bot::simd::Lanes;
use crate::game::Floor;

/// The floor's geometry as masks.
pub struct Grid<L> {
    pub all: L,
    /// The cells that have a wall to the west, east, north and south.
    pub walls: [L; 4],
    /// The cells that have a neighbour on each of those sides.
    inner: [L; 4],
    width: u32,
}

impl<L: Lanes> Grid<L> {
    #[inline(always)]
    pub fn new(floor: Floor) -> Self {
        let all = L::splat(floor.full_layer());
        let north = u64::MAX >> (64 - floor.width);
        // The first bit of each row, as 999999 / 99 is 10101.
        let west = floor.full_layer() / north;
        let east = west << (floor.width - 1);
        let south = north << (floor.cells() - floor.width);
        let [west, east, north, south] =
            [L::splat(west), L::splat(east), L::splat(north), L::splat(south)];
        let inner = [all.and_not(west), all.and_not(east), all.and_not(north), all.and_not(south)];
        Self { all, walls: [west, east, north, south], inner, width: floor.width as u32 }
    }

    /// The cells whose neighbour to the west, east, north and south is among `cells`.
    #[inline(always)]
    pub fn neighbours(&self, cells: L) -> [L; 4] {
        let Self { inner: [west, east, north, south], width, .. } = *self;
        [
            cells.shift_up(1) & west,
            cells.shift_down(1) & east,
            cells.shift_up(width) & north,
            cells.shift_down(width) & south,
        ]
    }
}

/// Sets of cells in one layer. A cell is filled, a hole (empty under a cube) or open (to the sky).
/// Above the highest cube no cell is any of these, so that features end with the stack.
pub struct Layer<'a, L> {
    pub grid: &'a Grid<L>,
    /// How many layers lie between this one and the rim.
    pub headroom: usize,
    pub filled: L,
    pub filled_above: L,
    /// The filled cells of every lower layer, from the floor up.
    pub filled_below: &'a [L],
    pub holes: L,
    pub open: L,
    /// Holes and open cells.
    pub empty: L,
    /// Filled cells and holes: all that a falling block cannot reach.
    pub solid: L,
    pub solid_above: L,
    pub solid_two_above: L,
    pub solid_below: L,
    /// The cells that are closed by a wall or a solid cell, to the west, east, north and south.
    pub closed_sides: [L; 4],
    /// The cells with an empty neighbour, on the same four sides.
    pub empty_sides: [L; 4],
    /// The cells with a hole anywhere under them.
    pub over_holes: L,
    /// The cubes of the new block.
    pub block: L,
    /// Those, and all cells under them.
    pub block_shadow: L,
}

impl<L: Lanes> Layer<'_, L> {
    /// The cells with any neighbour among `cells`.
    #[inline(always)]
    pub fn beside(&self, cells: L) -> L {
        let [west, east, north, south] = self.grid.neighbours(cells);
        west | east | north | south
    }

    /// The open cells where a cube would come to rest.
    #[inline(always)]
    pub fn ground(&self) -> L {
        self.open & self.solid_below
    }

    /// Those of `cells` that have `count` empty cells right under them.
    #[inline(always)]
    pub fn over_empty(&self, count: usize, mut cells: L) -> L {
        let Some(first) = self.filled_below.len().checked_sub(count) else { return L::splat(0) };
        for &filled in &self.filled_below[first..] {
            cells = cells.and_not(filled);
        }
        cells
    }

    /// `cells`, if this layer has the given headroom.
    #[inline(always)]
    pub fn at_headroom(&self, headroom: usize, cells: L) -> L {
        cells & L::splat(u64::from(self.headroom == headroom).wrapping_neg())
    }
}

/// `cells` in the lanes where `condition` has any cell, and nothing in the others.
#[inline(always)]
pub fn when<L: Lanes>(condition: L, cells: L) -> L {
    cells.and_not(condition.equals(L::splat(0)))
}
