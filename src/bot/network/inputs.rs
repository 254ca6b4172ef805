//! Turns a pit into the rows of the network's table that describe it.
//!
//! No row says where a column is or which way it faces, so a pit and its mirror images have the
//! same rows.

use crate::game::{Floor, Pit, LAYER_SLOTS, MAX_CELLS, MAX_HEIGHT};
use std::ops::Range;

/// A neighbour is from 3 lower to 3 higher (0 to 6), or a wall.
const STEPS: usize = 8;
const WALL_STEP: u8 = 7;
/// Two steps in either order.
const STEP_PAIRS: usize = STEPS * (STEPS + 1) / 2;
const OPEN_BUCKETS: usize = 26;

// Where each kind of row starts in the table.
const WINDOWS: usize = 0;
const LINES: usize = WINDOWS + STEP_PAIRS * STEPS;
const HOLES_IN_COLUMN: usize = LINES + STEP_PAIRS;
const HEADROOM: usize = HOLES_IN_COLUMN + 16;
const HOLES_NEARBY: usize = HEADROOM + MAX_HEIGHT + 1;
const OPEN_CELLS: usize = HOLES_NEARBY + 2 * 2 * 3 * 3;
const OPEN_CELLS_BELOW: usize = OPEN_CELLS + 2 * OPEN_BUCKETS;
const HOLES_IN_LAYER: usize = OPEN_CELLS_BELOW + 10;
const BESIDE_HOLE: usize = HOLES_IN_LAYER + 1 + 4 * 4 * 2;
const AROUND_HOLE: usize = BESIDE_HOLE + 10;
pub const ROWS: usize = AROUND_HOLE + 4 * 2 * 2;

/// The cell that stands for every wall, and a height that no column comes near.
const WALL: u8 = MAX_CELLS as u8;
const WALL_HEIGHT: u8 = 100;

/// The step for each difference in height, which wraps around below zero.
static STEP: [u8; 256] = {
    let mut steps = [WALL_STEP; 256];
    let mut difference = -(MAX_HEIGHT as i8);
    while difference <= MAX_HEIGHT as i8 {
        let clipped = if difference.abs() > 3 { 3 * difference.signum() } else { difference };
        steps[difference as u8 as usize] = (clipped + 3) as u8;
        difference += 1;
    }
    steps
};

/// The number of each unordered pair of steps `a` and `b`, at `a * STEPS + b`.
static PAIR: [u8; STEPS * STEPS] = {
    let mut pairs = [0; STEPS * STEPS];
    let mut i = 0;
    while i < pairs.len() {
        let (low, high) =
            if i / STEPS < i % STEPS { (i / STEPS, i % STEPS) } else { (i % STEPS, i / STEPS) };
        pairs[i] = (high * (high + 1) / 2 + low) as u8;
        i += 1;
    }
    pairs
};

/// For each cell: its neighbours to the west, north, east and south, then the four between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbours(Vec<[u8; 8]>);

impl Neighbours {
    pub fn new(floor: Floor) -> Self {
        const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];
        let around = |cell: usize| {
            let at = |dx: isize, dz: isize| {
                let x = (cell % floor.width).wrapping_add_signed(dx);
                let z = (cell / floor.width).wrapping_add_signed(dz);
                if x < floor.width && z < floor.depth {
                    (z * floor.width + x) as u8
                } else {
                    WALL
                }
            };
            std::array::from_fn(|i| {
                let ((ax, az), (bx, bz)) = (SIDES[i % 4], SIDES[(i + 1) % 4]);
                // Beside a wall the diagonal cell is a wall too, so look further along it instead.
                match (i, at(ax, az), at(bx, bz)) {
                    (0..4, side, _) => side,
                    (_, WALL, _) => at(2 * bx, 2 * bz),
                    (_, _, WALL) => at(2 * ax, 2 * az),
                    _ => at(ax + bx, az + bz),
                }
            })
        };
        Self((0..floor.cells()).map(around).collect())
    }
}

/// A pit as the network sees it. A level is a height from the floor up to the top of the stack.
/// Each part of the pit, which is a column, a layer or a hole, stands on one.
pub struct Inputs<'a> {
    pit: &'a Pit,
    neighbours: &'a Neighbours,
    solid: [u64; LAYER_SLOTS],
    holes: [u64; LAYER_SLOTS],
    heights: [u8; MAX_CELLS + 1],
    /// For each column, bits for a hole 1, 2, 3, and 4 or more cells under its top cube.
    hole_depths: [u8; MAX_CELLS],
}

impl<'a> Inputs<'a> {
    #[inline(always)]
    pub fn new(pit: &'a Pit, neighbours: &'a Neighbours) -> Self {
        let (mut solid, mut holes, mut at_depth) = ([0; LAYER_SLOTS], [0; LAYER_SLOTS], [0; 4]);
        for (y, filled) in pit.layers().iter().enumerate().rev() {
            solid[y] = filled | solid[y + 1];
            holes[y] = solid[y] & !filled;
            for depth in 1..4 {
                at_depth[depth - 1] |= holes[y] & solid[y + depth] & !solid[y + depth + 1];
            }
            at_depth[3] |= holes[y] & solid[y + 4];
        }
        let (mut heights, mut hole_depths) = ([WALL_HEIGHT; MAX_CELLS + 1], [0; MAX_CELLS]);
        for first in (0..neighbours.0.len()).step_by(8) {
            let (mut height, mut depths) = (0, 0);
            for layer in &solid[..pit.layers().len()] {
                height += bits_to_bytes(layer >> first);
            }
            for (bit, columns) in at_depth.iter().enumerate() {
                depths |= bits_to_bytes(columns >> first) << bit;
            }
            heights[first..first + 8].copy_from_slice(&height.to_le_bytes());
            hole_depths[first..first + 8].copy_from_slice(&depths.to_le_bytes());
        }
        Self { pit, neighbours, solid, holes, heights, hole_depths }
    }

    #[inline(always)]
    pub fn levels(&self) -> Range<usize> {
        0..self.pit.layers().len() + 1
    }

    /// The rows of level `y`: its headroom, which layers near it have holes, and how many open
    /// cells its layer and the one below have.
    #[inline(always)]
    pub fn level(&self, y: usize) -> [usize; 4] {
        let nearby = (self.state(y + 1) * 2 + self.state(y)) * 9
            + self.state(y.wrapping_sub(1)) * 3
            + self.state(y.wrapping_sub(2));
        let open = self.open_cells(y);
        let bucket = open.min(12) + open.saturating_sub(9) / 4;
        let open_below = if y == 0 { 9 } else { self.open_cells(y - 1).min(8) };
        [
            HEADROOM + self.pit.size().height - y,
            HOLES_NEARBY + nearby,
            OPEN_CELLS + bucket * 2 + self.state(y),
            OPEN_CELLS_BELOW + open_below,
        ]
    }

    /// Calls `visit` with the rows of each part on level `y`.
    #[inline(always)]
    pub fn parts(&self, y: usize, mut visit: impl FnMut(&[usize])) {
        let below = if y == 0 { self.pit.size().floor.full_layer() } else { self.solid[y - 1] };
        for cell in cells(below & !self.solid[y]) {
            visit(&self.column(cell));
        }
        if y < self.pit.layers().len() {
            let layer = self.layer(y);
            visit(&[layer]);
            // Deeper holes will not open soon: it is enough that their layer counts them.
            for cell in cells(self.holes[y] & !self.solid[y + 5]) {
                visit(&self.hole(cell, y, layer));
            }
        }
    }

    /// The row of layer `y`: its holes, the layers that cover them, and whether those have holes.
    #[inline(always)]
    fn layer(&self, y: usize) -> usize {
        let holes = self.holes[y];
        if holes == 0 {
            return HOLES_IN_LAYER;
        }
        let (mut covers, mut locked) = (0, false);
        for (filled, &their_holes) in self.pit.layers().iter().zip(&self.holes).skip(y + 1) {
            covers += usize::from(filled & holes != 0);
            locked |= (filled & holes != 0) & (their_holes != 0);
        }
        let count = holes.count_ones() as usize;
        HOLES_IN_LAYER + 1 + ((count.min(4) - 1) * 4 + covers.min(4) - 1) * 2 + usize::from(locked)
    }

    /// A column's rows: its four 2 x 2 windows, the two lines through it, and its holes.
    #[inline(always)]
    fn column(&self, cell: usize) -> [usize; 7] {
        let height = self.heights[cell];
        let mut steps = [0; 8];
        for (step, &neighbour) in steps.iter_mut().zip(&self.neighbours.0[cell]) {
            *step = STEP[self.heights[neighbour as usize].wrapping_sub(height) as usize] as usize
                % STEPS;
        }
        let [west, north, east, south, north_west, north_east, south_east, south_west] = steps;
        [
            WINDOWS + pair(west, north) * STEPS + north_west,
            WINDOWS + pair(north, east) * STEPS + north_east,
            WINDOWS + pair(east, south) * STEPS + south_east,
            WINDOWS + pair(south, west) * STEPS + south_west,
            LINES + pair(west, east),
            LINES + pair(north, south),
            HOLES_IN_COLUMN + self.hole_depths[cell] as usize,
        ]
    }

    /// A hole's rows: its layer's, the two lines through it, and what lies above and below it.
    #[inline(always)]
    fn hole(&self, cell: usize, y: usize, layer: usize) -> [usize; 4] {
        let has = |cells: u64, cell: u8| (cells.wrapping_shr(cell.into()) & 1) as usize;
        // 0 for an open cell, 1 for a cube, 2 for a hole, 3 for a wall.
        let side = |side: usize| match self.neighbours.0[cell][side] {
            WALL => 3,
            cell => has(self.solid[y], cell) + has(self.holes[y], cell),
        };
        let depth = self.heights[cell] as usize - y - 2;
        let above = has(self.holes[y + 1], cell as u8);
        let below = if y == 0 { 0 } else { has(self.holes[y - 1], cell as u8) };
        [
            layer,
            BESIDE_HOLE + pair(side(0), side(2)),
            BESIDE_HOLE + pair(side(1), side(3)),
            AROUND_HOLE + depth * 4 + above * 2 + below,
        ]
    }

    /// 0 for a layer without holes, 1 for one with holes, 2 under the floor.
    #[inline(always)]
    fn state(&self, y: usize) -> usize {
        self.holes.get(y).map_or(2, |&holes| usize::from(holes != 0))
    }

    #[inline(always)]
    fn open_cells(&self, y: usize) -> usize {
        self.neighbours.0.len() - self.solid[y].count_ones() as usize
    }
}

#[inline(always)]
fn pair(a: usize, b: usize) -> usize {
    PAIR[a * STEPS + b].into()
}

/// The cells of a layer, by number.
#[inline(always)]
fn cells(mut layer: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (layer != 0).then_some(layer.trailing_zeros() as usize);
        layer &= layer.wrapping_sub(1);
        cell
    })
}

/// Moves each of the low 8 bits into a byte of its own, so that one addition serves 8 columns.
#[inline(always)]
fn bits_to_bytes(bits: u64) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let one_bit_a_byte = ((bits & 0xff) * ONES) & 0x8040_2010_0804_0201;
    ((one_bit_a_byte + 0x7f * ONES) >> 7) & ONES
}
