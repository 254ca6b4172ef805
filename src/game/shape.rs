//! One rotation of a block, and the `#.` notation that shapes and pits share.

use super::words::{four_words, number, quote};
use std::fmt;
use std::str::FromStr;

pub const MAX_SIDE: usize = 5;

/// A position or an extent along x, y and z.
type Xyz = [usize; 3];

/// Cubes in a box of at most 5 x 5 x 5 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The box's width, height and depth.
    pub sides: Xyz,
    /// One bit a cell, in the order of the notation.
    cells: u128,
}

impl Shape {
    /// The shape of `cubes`, moved to the origin. `None` if there are none, or they lie too far
    /// apart.
    pub(crate) fn from_cubes(cubes: &[[i32; 3]]) -> Option<Self> {
        let mut origin = *cubes.first()?;
        for cube in cubes {
            origin = [origin[0].min(cube[0]), origin[1].min(cube[1]), origin[2].min(cube[2])];
        }
        let offset = |cube: &[i32; 3], axis: usize| cube[axis].abs_diff(origin[axis]) as usize;
        let mut sides = [0; 3];
        for cube in cubes {
            for (axis, side) in sides.iter_mut().enumerate() {
                *side = (*side).max(offset(cube, axis) + 1);
            }
        }
        if longest(sides) > MAX_SIDE {
            return None;
        }
        let mut cells = 0;
        for cube in cubes {
            cells |=
                1 << ((offset(cube, 2) * sides[1] + offset(cube, 1)) * sides[0] + offset(cube, 0));
        }
        Some(Self { sides, cells })
    }

    /// The x, y and z of each cube.
    pub fn cubes(&self) -> impl Iterator<Item = Xyz> + '_ {
        let mut left = self.cells;
        std::iter::from_fn(move || {
            let index = left.trailing_zeros() as usize;
            left &= left.checked_sub(1)?;
            Some(position(self.sides, index))
        })
    }

    /// A multiply-xorshift hash. Std's hasher would take longer to compile than this whole file.
    pub(super) fn id(&self) -> u64 {
        let mut hash = self.cells;
        for &side in &self.sides {
            hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
            hash ^= hash >> 64 ^ side as u128;
        }
        hash as u64
    }

    /// A quarter turn about an axis, in the referee's direction.
    pub(crate) fn turned(&self, axis: usize) -> Self {
        let mut cubes = Vec::new();
        for cube in self.cubes() {
            let mut turned = [cube[axis] as i32; 3];
            turned[(axis + 1) % 3] = -(cube[(axis + 2) % 3] as i32);
            turned[(axis + 2) % 3] = cube[(axis + 1) % 3] as i32;
            cubes.push(turned);
        }
        Self::from_cubes(&cubes).expect("a turn keeps the sides")
    }
}

/// Reads `width height depth shape`.
impl FromStr for Shape {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some([width, height, depth, pattern]) = four_words(text) else {
            return Err(format!("expected `width height depth shape`, found {}", quote(text)));
        };
        let sides = [number(width, "width")?, number(height, "height")?, number(depth, "depth")?];
        if let Some(side) = sides.iter().find(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("a block's sides are 1 to {MAX_SIDE}, not {side}"));
        }
        let mut cells = 0;
        read_pattern(pattern, sides, &mut |index| cells |= 1 << index)?;
        match cells {
            0 => Err("the block has no cube".into()),
            _ => Ok(Self { sides, cells }),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_pattern(f, self.sides, &|index| self.cells >> index & 1 == 1)
    }
}

pub fn longest([width, height, depth]: Xyz) -> usize {
    width.max(height).max(depth)
}

/// The cell of a box that has this index in the notation.
pub fn position([width, height, _]: Xyz, index: usize) -> Xyz {
    [index % width, index / width % height, index / width / height]
}

/// Calls `add_cube` with the index of each `#`.
pub fn read_pattern(
    pattern: &str,
    [width, height, depth]: Xyz,
    add_cube: &mut dyn FnMut(usize),
) -> Result<(), String> {
    let expected = width * height * depth;
    for (index, cell) in pattern.char_indices() {
        match cell {
            '#' if index < expected => add_cube(index),
            '#' | '.' => {}
            _ => return Err(format!("stray character {cell:?} in a shape of `#` and `.`")),
        }
    }
    if pattern.len() != expected {
        return Err(format!(
            "the shape has {} characters, but its size needs {expected}",
            pattern.len()
        ));
    }
    Ok(())
}

pub fn write_pattern(
    f: &mut fmt::Formatter,
    [width, height, depth]: Xyz,
    is_cube: &dyn Fn(usize) -> bool,
) -> fmt::Result {
    write!(f, "{width} {height} {depth} ")?;
    for index in 0..width * height * depth {
        f.write_str(if is_cube(index) { "#" } else { "." })?;
    }
    Ok(())
}
