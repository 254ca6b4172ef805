//! The rules and the features, cell by cell, with no regard for speed.

use crate::bot::evaluator::heuristic::{FEATURE_NAMES, OVERFLOW};
use crate::game::{Block, Move, Pit};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    Empty,
    Cube,
    NewCube,
}

#[derive(Clone, Debug)]
pub struct PlainPit {
    width: i32,
    height: i32,
    depth: i32,
    /// From the floor up; within a layer, row by row.
    layers: Vec<Vec<Cell>>,
}

impl PlainPit {
    pub fn new(pit: &Pit) -> Self {
        let [width, height, depth] = pit.size().sides();
        let cell =
            |y, i| if pit.is_filled([i % width, y, i / width]) { Cell::Cube } else { Cell::Empty };
        let layers =
            (0..height).map(|y| (0..width * depth).map(|i| cell(y, i)).collect()).collect();
        Self { width: width as i32, height: height as i32, depth: depth as i32, layers }
    }

    fn is_wall(&self, x: i32, z: i32) -> bool {
        x < 0 || z < 0 || x >= self.width || z >= self.depth
    }

    fn cell(&self, x: i32, y: i32, z: i32) -> Cell {
        match self.layers.get(y as usize) {
            Some(layer) if !self.is_wall(x, z) => layer[(z * self.width + x) as usize],
            _ => Cell::Empty,
        }
    }

    pub fn is_filled(&self, x: i32, y: i32, z: i32) -> bool {
        self.cell(x, y, z) != Cell::Empty
    }

    pub fn moves(&self, block: &Block) -> Vec<Move> {
        let mut moves = Vec::new();
        for (rotation, shape) in (0..).zip(block.rotations()) {
            let [width, _, depth] = shape.sides;
            for z in 0..=self.depth - depth as i32 {
                for x in 0..=self.width - width as i32 {
                    moves.push(Move { rotation, x: x as u8, z: z as u8 });
                }
            }
        }
        moves
    }

    /// The pit after a move, unless it overflows.
    pub fn after(&self, block: &Block, mv: Move) -> Option<Self> {
        let shift = |[x, y, z]: [usize; 3]| {
            (x as i32 + i32::from(mv.x), y as i32, z as i32 + i32::from(mv.z))
        };
        let cubes: Vec<_> =
            block.rotations()[usize::from(mv.rotation)].cubes().map(shift).collect();
        let mut base = self.height;
        while cubes.iter().all(|&(x, y, z)| base + y > 0 && !self.is_filled(x, base + y - 1, z)) {
            base -= 1;
        }
        let mut after = self.clone();
        for (x, y, z) in cubes {
            after.layers.get_mut((base + y) as usize)?[(z * self.width + x) as usize] =
                Cell::NewCube;
        }
        after.layers.retain(|layer| layer.contains(&Cell::Empty));
        after.layers.resize(self.layers.len(), vec![Cell::Empty; self.layers[0].len()]);
        Some(after)
    }

    pub fn score(&self, block: &Block, mv: Move, weights: &[i16]) -> i32 {
        let Some(after) = self.after(block, mv) else { return OVERFLOW };
        let surface = PlainSurface::new(&after);
        FEATURE_NAMES
            .iter()
            .zip(weights)
            .map(|(name, &weight)| surface.feature(name).unwrap_or(0) * i32::from(weight))
            .sum()
    }
}

/// The steps in x and z to the west, east, north and south.
const SIDES: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// A pit with its column heights.
pub struct PlainSurface<'a> {
    pit: &'a PlainPit,
    heights: Vec<i32>,
    top: i32,
}

impl<'a> PlainSurface<'a> {
    pub fn new(pit: &'a PlainPit) -> Self {
        let height = |i| {
            (0..pit.height)
                .rfind(|&y| pit.is_filled(i % pit.width, y, i / pit.width))
                .map_or(0, |y| y + 1)
        };
        let heights: Vec<i32> = (0..pit.width * pit.depth).map(height).collect();
        Self { pit, top: heights.iter().copied().max().unwrap_or(0), heights }
    }

    /// `None` for a wall.
    fn height(&self, x: i32, z: i32) -> Option<i32> {
        if self.pit.is_wall(x, z) {
            return None;
        }
        Some(self.heights[(z * self.pit.width + x) as usize])
    }

    /// How many columns pass a test of their x, their height and their z.
    fn columns(&self, test: impl Fn(i32, i32, i32) -> bool) -> i32 {
        (0..)
            .zip(&self.heights)
            .filter(|&(i, &height)| test(i % self.pit.width, height, i / self.pit.width))
            .count() as i32
    }

    /// How many cells under the top of the stack pass a test of their x, y and z.
    fn cells(&self, test: impl Fn(i32, i32, i32) -> bool) -> i32 {
        (0..self.top).map(|y| self.columns(|x, _, z| test(x, y, z))).sum()
    }

    /// How many layers have a cell that passes a test of its x, y and z.
    fn layers(&self, test: impl Fn(i32, i32, i32) -> bool) -> i32 {
        (0..self.top).filter(|&y| self.columns(|x, _, z| test(x, y, z)) > 0).count() as i32
    }

    /// `None` for a feature that has no plain version.
    pub fn feature(&self, name: &str) -> Option<i32> {
        let pit = self.pit;
        let open = |x, y, z| self.height(x, z) <= Some(y);
        let hole = |x, y, z| !open(x, y, z) && !pit.is_filled(x, y, z);
        let cover = |x, y, z| pit.is_filled(x, y, z) && (0..y).any(|below| hole(x, below, z));
        let has_hole = |y| self.columns(|x, _, z| hole(x, y, z)) > 0;
        let shadow = |x, y, z| (y..self.top).any(|above| pit.cell(x, above, z) == Cell::NewCube);
        let around = |x: i32, z: i32| SIDES.map(|(dx, dz)| self.height(x + dx, z + dz));
        let closed = |x, y, z| around(x, z).map(|height| height.is_none_or(|height| height > y));
        let highest_beside = |x, z| around(x, z).into_iter().flatten().max().unwrap_or(0);
        let open_and = |sides: fn([bool; 4]) -> bool| {
            self.cells(|x, y, z| open(x, y, z) && sides(closed(x, y, z)))
        };
        let empty = |x, y, z| !pit.is_wall(x, z) && !pit.is_filled(x, y, z);
        let shafts = |depth| {
            self.cells(|x, y, z| {
                (y + 1 - depth..=y).all(|y| y >= 0 && empty(x, y, z))
                    && !SIDES.iter().any(|(dx, dz)| empty(x + dx, y, z + dz))
            })
        };
        let has_step = |sides: [usize; 2], rise| {
            self.columns(|x, h, z| sides.iter().any(|&side| around(x, z)[side] == Some(h + rise)))
                .min(1)
        };
        let near_rim =
            |room| self.columns(|_, height, _| pit.height > room && height >= pit.height - room);
        let level_with = |patterns: &[&[(i32, i32)]]| {
            self.columns(|x, height, z| {
                let is_level = |(dx, dz): &(i32, i32)| self.height(x + dx, z + dz) == Some(height);
                height < self.top && patterns.iter().any(|pattern| pattern.iter().all(is_level))
            })
        };
        Some(match name {
            "landing_height" => self.layers(shadow),
            "block_shadow" => self.cells(shadow),
            "stack_height" => self.top,
            "headroom_0" => near_rim(0),
            "headroom_1" => near_rim(1),
            "headroom_2" => near_rim(2),
            "headroom_3" => near_rim(3),
            "holes" => self.cells(hole),
            "hole_columns" => self.columns(|x, height, z| (0..height).any(|y| hole(x, y, z))),
            "hole_layers" => self.layers(hole),
            "cover" => self.cells(cover),
            "cover_layers" => self.layers(cover),
            "locked_layers" => self.layers(|x, y, z| cover(x, y, z) && has_hole(y)),
            "wasted_cells" => (0..self.top)
                .filter(|&y| has_hole(y))
                .map(|y| self.columns(|x, _, z| open(x, y, z)))
                .sum(),
            "slopes" => self.cells(|x, y, z| open(x, y, z) && highest_beside(x, z) > y),
            "cliffs" => self.columns(|x, height, z| highest_beside(x, z) >= height + 2),
            "nooks" => open_and(|[west, east, north, south]| (west || east) && (north || south)),
            "trenches" => open_and(|[west, east, north, south]| west && east || north && south),
            "wells" => open_and(|sides| sides == [true; 4]),
            "deep_wells" => self.columns(|x, height, z| {
                height + 1 < self.top && closed(x, height + 1, z) == [true; 4]
            }),
            "peaks" => self.columns(|x, height, z| height > highest_beside(x, z)),
            "open_edges" => self.cells(|x, y, z| open(x, y, z) && around(x, z).contains(&None)),
            "has_level_pair" => self
                .columns(|x, height, z| height < self.top && around(x, z).contains(&Some(height)))
                .min(1),
            "has_step_back" => has_step([0, 2], 1),
            "has_step_forth" => has_step([1, 3], 1),
            "has_cliff_back" => has_step([0, 2], 2),
            "has_cliff_forth" => has_step([1, 3], 2),
            "row_transitions" => self.cells(|x, y, z| empty(x, y, z) && !empty(x - 1, y, z)),
            "depth_transitions" => self.cells(|x, y, z| empty(x, y, z) && !empty(x, y, z - 1)),
            "column_transitions" => {
                self.cells(|x, y, z| hole(x, y, z) && pit.is_filled(x, y + 1, z))
            }
            "well_depths" => {
                self.cells(|x, y, z| open(x, y - 1, z) && closed(x, y, z) == [true; 4])
            }
            "shafts" => shafts(1),
            "shafts_2_deep" => shafts(2),
            "shafts_3_deep" => shafts(3),
            "shafts_5_deep" => shafts(5),
            "block_cubes" => self.cells(|x, y, z| pit.cell(x, y, z) == Cell::NewCube),
            "digging_cells" => (0..self.top)
                .filter(|&y| self.columns(|x, _, z| cover(x, y, z)) > 0)
                .map(|y| self.columns(|x, _, z| open(x, y, z)))
                .sum(),
            "level_squares" => level_with(&[&[(-1, 0), (0, -1), (-1, -1)]]),
            "level_lines" => level_with(&[&SIDES[..2], &SIDES[2..]]),
            "deep_trenches" => self.columns(|x, height, z| {
                let [west, east, north, south] = closed(x, height + 1, z);
                height + 1 < self.top && (west && east || north && south)
            }),
            "dead_ends" => open_and(|sides| sides.iter().filter(|&&side| side).count() >= 3),
            "open_corners" => self.cells(|x, y, z| {
                let [west, east, north, south] = around(x, z).map(|height| height.is_none());
                open(x, y, z) && (west || east) && (north || south)
            }),
            "buried_layers" => self.layers(|x, y, z| hole(x, y, z) && !open(x, y + 2, z)),
            _ => return None,
        })
    }
}
