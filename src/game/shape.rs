//! One rotation of a block, and the `#.` notation that shapes and pits share.

use super::{number, quote};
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
    /// The shape of `cubes`, moved to the origin. `None` if there are none, or they lie too far apart.
    pub(crate) fn from_cubes(cubes: &[[i32; 3]]) -> Option<Self> {
        let mut origin = [0; 3];
        let mut sides = [0; 3];
        for axis in 0..3 {
            let along = cubes.iter().map(|cube| cube[axis]);
            origin[axis] = along.clone().min()?;
            let span = along.max()?.abs_diff(origin[axis]) as usize;
            sides[axis] = (span < MAX_SIDE).then(|| span + 1)?;
        }
        let mut cells = 0;
        for cube in cubes {
            let [x, y, z] = [0, 1, 2].map(|axis| (cube[axis] - origin[axis]) as usize);
            cells |= 1 << ((z * sides[1] + y) * sides[0] + x);
        }
        Some(Self { sides, cells })
    }

    /// The x, y and z of each cube.
    pub fn cubes(&self) -> impl Iterator<Item = Xyz> + '_ {
        positions(self.sides)
            .enumerate()
            .filter(|(i, _)| self.cells >> i & 1 == 1)
            .map(|(_, at)| at)
    }

    /// A quarter turn about an axis, in the referee's direction.
    pub(crate) fn turned(&self, axis: usize) -> Self {
        let mut cubes = Vec::new();
        for cube in self.cubes() {
            let mut turned = cube.map(|n| n as i32);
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
        let [width, height, depth, pattern] = text.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return Err(format!("expected `width height depth shape`, found {}", quote(text)));
        };
        let sides = [number(width, "width")?, number(height, "height")?, number(depth, "depth")?];
        if let Some(side) = sides.iter().find(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(format!("a block's sides are 1 to {MAX_SIDE}, not {side}"));
        }
        check_pattern(pattern, sides)?;
        match pattern.bytes().rev().fold(0, |cells, cell| cells << 1 | u128::from(cell == b'#')) {
            0 => Err("the block has no cube".into()),
            cells => Ok(Self { sides, cells }),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [width, height, depth] = self.sides;
        let cells = (0..width * height * depth).map(|i| symbol(self.cells >> i & 1 == 1));
        write!(f, "{width} {height} {depth} {}", cells.collect::<String>())
    }
}

/// Every cell of a box, in the order of the notation.
pub fn positions([width, height, depth]: Xyz) -> impl Iterator<Item = Xyz> {
    (0..width * height * depth).map(move |i| [i % width, i / width % height, i / width / height])
}

pub fn symbol(filled: bool) -> char {
    if filled {
        '#'
    } else {
        '.'
    }
}

pub fn check_pattern(pattern: &str, sides: Xyz) -> Result<(), String> {
    if let Some(stray) = pattern.chars().find(|cell| !matches!(cell, '#' | '.')) {
        return Err(format!("stray character {stray:?} in a shape, which has only `#` and `.`"));
    }
    let expected: usize = sides.iter().product();
    if pattern.len() != expected {
        return Err(format!(
            "the shape has {} characters, but its size needs {expected}",
            pattern.len()
        ));
    }
    Ok(())
}
