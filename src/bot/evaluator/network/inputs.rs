//! Turns a pit into feature indices, each of which picks one of the network's embeddings.
//!
//! No feature says where a column is or which way it faces, so a pit and its mirror images have the
//! same features.

use crate::game::{Floor, Pit, LAYER_SLOTS, MAX_CELLS, MAX_HEIGHT};

/// A neighbour is from 3 lower to 3 higher (0 to 6), or a wall.
const STEPS: usize = 8;
const WALL_STEP: u8 = 7;
/// Two steps in either order.
const STEP_PAIRS: usize = STEPS * (STEPS + 1) / 2;
const OPEN_BUCKETS: usize = 26;

// The first index of each kind of feature.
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
/// Version 1 of the network file ends here.
pub const VERSION_1_FEATURES: usize = AROUND_HOLE + 4 * 2 * 2;
const ABOVE_LOWEST: usize = VERSION_1_FEATURES;
const BELOW_TOP: usize = ABOVE_LOWEST + 15;
const HOLE_LAYERS_BELOW: usize = BELOW_TOP + 13;
const RELIEF: usize = HOLE_LAYERS_BELOW + 11;
pub const FEATURES: usize = RELIEF + 19;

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

/// A column, a layer or a hole: the level that it stands on, and its own features.
#[derive(Clone, Copy)]
pub struct Part<const N: usize> {
    pub level: u16,
    pub features: [u16; N],
}

/// A pit as the network sees it. A level is a height from the floor up to the top of the stack.
#[derive(Clone, Default)]
pub struct Inputs {
    pub levels: Vec<[u16; 7]>,
    pub columns: Vec<Part<8>>,
    /// The columns that were left out. Each has its cell in the place of its features.
    pub kept: Vec<Part<1>>,
    pub layers: Vec<Part<1>>,
    pub holes: Vec<Part<4>>,
    /// For each cell: its neighbours to the west, north, east and south, then the four between
    /// them.
    neighbours: Vec<[u8; 8]>,
    /// For each cell, the columns whose features depend on it.
    readers: Vec<u64>,
}

impl Inputs {
    pub fn new(floor: Floor) -> Self {
        let mut inputs = Self { readers: vec![0; MAX_CELLS + 1], ..Self::default() };
        for cell in 0..floor.cells() {
            let around = neighbours(floor, cell);
            inputs.neighbours.push(around);
            inputs.readers[cell] |= 1 << cell;
            for neighbour in around {
                inputs.readers[neighbour as usize] |= 1 << cell;
            }
        }
        inputs
    }

    /// The columns whose features may differ between two pits.
    pub fn differing(&self, pit: &Pit, other: &Pit) -> u64 {
        let mut cells = 0;
        for y in 0..pit.layers().len().max(other.layers().len()) {
            cells |= pit.layer(y) ^ other.layer(y);
        }
        let mut columns = 0;
        while cells != 0 {
            columns |= self.readers[take_cell(&mut cells)];
        }
        columns
    }

    /// Of the columns, it describes only those that are `wanted`.
    #[inline(always)]
    pub fn describe(&mut self, pit: &Pit, mut wanted: u64) {
        let surface = Surface::new(pit);
        let mut others = pit.size().floor.full_layer() & !wanted;
        self.columns.clear();
        self.kept.clear();
        while wanted != 0 {
            let cell = take_cell(&mut wanted);
            self.columns.push(surface.column(cell, &self.neighbours[cell]));
        }
        while others != 0 {
            let cell = take_cell(&mut others);
            self.kept.push(part(surface.heights[cell].into(), [cell]));
        }
        self.levels.clear();
        self.layers.clear();
        self.holes.clear();
        for y in 0..surface.top {
            let layer = surface.layer(y);
            self.layers.push(part(y, [layer]));
            // Deeper holes will not open soon: it is enough that their layer counts them.
            let mut cells = surface.holes[y] & !surface.solid[y + 5];
            while cells != 0 {
                let cell = take_cell(&mut cells);
                self.holes.push(surface.hole(cell, &self.neighbours[cell], y, layer));
            }
        }
        for y in 0..surface.top + 1 {
            self.levels.push(surface.level(y).features);
        }
    }
}

#[cfg(feature = "lab")]
impl Inputs {
    /// Calls `visit` with the level and the features of each part.
    #[inline(always)]
    pub fn for_each_part(&self, mut visit: impl FnMut(usize, &[u16])) {
        for part in &self.columns {
            visit(part.level.into(), &part.features);
        }
        for part in &self.layers {
            visit(part.level.into(), &part.features);
        }
        for part in &self.holes {
            visit(part.level.into(), &part.features);
        }
    }
}

#[inline(always)]
fn part<const N: usize>(level: usize, indices: [usize; N]) -> Part<N> {
    let mut features = [0; N];
    for i in 0..N {
        features[i] = indices[i] as u16;
    }
    Part { level: level as u16, features }
}

/// Removes the first of some cells, and returns it.
#[inline(always)]
fn take_cell(cells: &mut u64) -> usize {
    let cell = cells.trailing_zeros() as usize;
    *cells &= *cells - 1;
    cell
}

fn neighbours(floor: Floor, cell: usize) -> [u8; 8] {
    const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];
    let mut around = [WALL; 8];
    for side in 0..4 {
        let (ax, az) = SIDES[side];
        let (bx, bz) = SIDES[(side + 1) % 4];
        around[side] = step(floor, cell, ax, az);
        // Beside a wall the diagonal cell is a wall too, so look further along it instead.
        around[4 + side] = match (around[side], step(floor, cell, bx, bz)) {
            (WALL, _) => step(floor, cell, 2 * bx, 2 * bz),
            (_, WALL) => step(floor, cell, 2 * ax, 2 * az),
            _ => step(floor, cell, ax + bx, az + bz),
        };
    }
    around
}

fn step(floor: Floor, cell: usize, dx: isize, dz: isize) -> u8 {
    let x = (cell % floor.width).wrapping_add_signed(dx);
    let z = (cell / floor.width).wrapping_add_signed(dz);
    if x < floor.width && z < floor.depth {
        (z * floor.width + x) as u8
    } else {
        WALL
    }
}

/// What the features are read from.
struct Surface<'a> {
    pit: &'a Pit,
    /// The heights of the lowest and the highest column.
    lowest: usize,
    top: usize,
    solid: [u64; LAYER_SLOTS],
    holes: [u64; LAYER_SLOTS],
    /// A bit for each layer that has a hole.
    hole_layers: u32,
    /// As long as a `u8` can index, which saves the bounds checks.
    heights: [u8; 256],
    /// For each column, bits for a hole 1, 2, 3, and 4 or more cells under its top cube.
    hole_depths: [u8; MAX_CELLS],
}

impl<'a> Surface<'a> {
    #[inline(always)]
    fn new(pit: &'a Pit) -> Self {
        let floor = pit.size().floor;
        let top = pit.layers().len();
        let mut solid = [0; LAYER_SLOTS];
        let mut holes = [0; LAYER_SLOTS];
        let mut at_depth = [0; 4];
        let mut hole_layers = 0;
        let mut lowest = 0;
        for y in (0..top).rev() {
            let filled = pit.layers()[y];
            solid[y] = filled | solid[y + 1];
            holes[y] = solid[y] & !filled;
            for depth in 1..4 {
                at_depth[depth - 1] |= holes[y] & solid[y + depth] & !solid[y + depth + 1];
            }
            at_depth[3] |= holes[y] & solid[y + 4];
            hole_layers |= u32::from(holes[y] != 0) << y;
            lowest += usize::from(solid[y] == floor.full_layer());
        }
        let mut heights = [WALL_HEIGHT; 256];
        let mut hole_depths = [0; MAX_CELLS];
        for eight in 0..floor.cells().div_ceil(8) {
            let first = 8 * eight;
            let mut height = 0;
            for layer in &solid[..top] {
                height += bits_to_bytes(layer >> first);
            }
            let mut depths = 0;
            for (bit, columns) in at_depth.iter().enumerate() {
                depths |= bits_to_bytes(columns >> first) << bit;
            }
            heights[first..first + 8].copy_from_slice(&height.to_le_bytes());
            hole_depths[first..first + 8].copy_from_slice(&depths.to_le_bytes());
        }
        Self { pit, lowest, top, solid, holes, hole_layers, heights, hole_depths }
    }

    /// A level: its headroom, which layers near it have holes, the open cells of its layer and the
    /// one below, how far it is from the lowest and the highest column, and the holes under it.
    #[inline(always)]
    fn level(&self, y: usize) -> Part<7> {
        let nearby = (self.state(y + 1) * 2 + self.state(y)) * 9
            + self.state(y.wrapping_sub(1)) * 3
            + self.state(y.wrapping_sub(2));
        let open = self.open_cells(y);
        let bucket = open.min(12) + open.saturating_sub(9) / 4;
        let open_below = if y == 0 { 9 } else { self.open_cells(y - 1).min(8) };
        let buried = (self.hole_layers & ((1 << y) - 1)).count_ones() as usize;
        let features = [
            HEADROOM + self.pit.size().height - y,
            HOLES_NEARBY + nearby,
            OPEN_CELLS + bucket * 2 + self.state(y),
            OPEN_CELLS_BELOW + open_below,
            ABOVE_LOWEST + (y + 4).saturating_sub(self.lowest).min(14),
            BELOW_TOP + (self.top - y).min(12),
            HOLE_LAYERS_BELOW + buried.min(10),
        ];
        part(y, features)
    }

    /// A layer: its holes, the layers that cover them, and whether those have holes.
    #[inline(always)]
    fn layer(&self, y: usize) -> usize {
        let holes = self.holes[y];
        if holes == 0 {
            return HOLES_IN_LAYER;
        }
        let mut covers = 0;
        let mut locked = false;
        for above in y + 1..self.top {
            let is_cover = self.pit.layer(above) & holes != 0;
            covers += usize::from(is_cover);
            locked |= is_cover & (self.holes[above] != 0);
        }
        let count = holes.count_ones() as usize;
        HOLES_IN_LAYER + 1 + ((count.min(4) - 1) * 4 + covers.min(4) - 1) * 2 + usize::from(locked)
    }

    /// A column: its four 2 x 2 windows, the two lines through it, its holes, and its deep steps.
    #[inline(always)]
    fn column(&self, cell: usize, neighbours: &[u8; 8]) -> Part<8> {
        let height = self.heights[cell];
        let mut steps = [0; 8];
        for i in 0..8 {
            let difference = self.heights[neighbours[i] as usize].wrapping_sub(height);
            steps[i] = STEP[difference as usize] as usize % STEPS;
        }
        let [west, north, east, south, north_west, north_east, south_east, south_west] = steps;
        let features = [
            WINDOWS + pair(west, north) * STEPS + north_west,
            WINDOWS + pair(north, east) * STEPS + north_east,
            WINDOWS + pair(east, south) * STEPS + south_east,
            WINDOWS + pair(south, west) * STEPS + south_west,
            LINES + pair(west, east),
            LINES + pair(north, south),
            HOLES_IN_COLUMN + self.hole_depths[cell] as usize,
            RELIEF + if self.top - self.lowest > 3 { self.relief(height, neighbours) } else { 0 },
        ];
        part(height.into(), features)
    }

    /// The steps that the windows clip: by how much, up to 6, a column is a well (1 to 6), else the
    /// foot of a cliff (7 to 12), else its top (13 to 18).
    #[inline(always)]
    fn relief(&self, height: u8, neighbours: &[u8; 8]) -> usize {
        let mut low = WALL_HEIGHT;
        let mut high = 0;
        for &cell in &neighbours[..4] {
            low = low.min(self.heights[cell as usize]);
            high = high.max(if cell == WALL { 0 } else { self.heights[cell as usize] });
        }
        usize::from(if low > height + 3 {
            (low - height - 3).min(6)
        } else if high > height + 3 {
            6 + (high - height - 3).min(6)
        } else if height > low + 3 {
            12 + (height - low - 3).min(6)
        } else {
            0
        })
    }

    /// A hole: its layer's feature, the two lines through it, and what lies above and below it.
    #[inline(always)]
    fn hole(&self, cell: usize, neighbours: &[u8; 8], y: usize, layer: usize) -> Part<4> {
        // 0 for an open cell, 1 for a cube, 2 for a hole, 3 for a wall.
        let mut sides = [3; 4];
        for side in 0..4 {
            let cell = neighbours[side];
            if cell != WALL {
                sides[side] = ((self.solid[y] >> cell & 1) + (self.holes[y] >> cell & 1)) as usize;
            }
        }
        let depth = self.heights[cell] as usize - y - 2;
        let above = self.holes[y + 1] >> cell & 1;
        let below = if y == 0 { 0 } else { self.holes[y - 1] >> cell & 1 };
        let features = [
            layer,
            BESIDE_HOLE + pair(sides[0], sides[2]),
            BESIDE_HOLE + pair(sides[1], sides[3]),
            AROUND_HOLE + depth * 4 + (above * 2 + below) as usize,
        ];
        part(y, features)
    }

    /// 0 for a layer without holes, 1 for one with holes, 2 under the floor.
    #[inline(always)]
    fn state(&self, y: usize) -> usize {
        self.holes.get(y).map_or(2, |&holes| usize::from(holes != 0))
    }

    #[inline(always)]
    fn open_cells(&self, y: usize) -> usize {
        self.pit.size().floor.cells() - self.solid[y].count_ones() as usize
    }
}

#[inline(always)]
fn pair(a: usize, b: usize) -> usize {
    PAIR[a * STEPS + b].into()
}

/// Moves each of the low 8 bits into a byte of its own, so that one addition serves 8 columns.
#[inline(always)]
fn bits_to_bytes(bits: u64) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let one_bit_a_byte = ((bits & 0xff) * ONES) & 0x8040_2010_0804_0201;
    ((one_bit_a_byte + 0x7f * ONES) >> 7) & ONES
}
