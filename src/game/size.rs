//! The dimensions of a pit.

use super::words::{number, quote, split};
use std::fmt;
use std::str::FromStr;

/// A layer must fit one `u64`.
pub const MAX_CELLS: usize = 64;
pub const MAX_HEIGHT: usize = 24;

/// The ground plan of a pit. The cell (x, z) is bit `z * width + x` of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Floor {
    /// The extent along x.
    pub width: usize,
    /// The extent along z.
    pub depth: usize,
}

impl Floor {
    /// Refuses a floor of more than 64 cells.
    pub fn new(width: usize, depth: usize) -> Result<Self, String> {
        if !(1..=MAX_CELLS).contains(&width.saturating_mul(depth)) {
            return Err(format!("a pit has 1 to {MAX_CELLS} cells a layer, not {width}x{depth}"));
        }
        Ok(Self { width, depth })
    }

    /// How many cells a layer has.
    pub fn cells(self) -> usize {
        self.width * self.depth
    }

    /// The bits of all its cells.
    pub fn full_layer(self) -> u64 {
        u64::MAX >> (64 - self.cells())
    }

    /// The bit of one cell.
    pub fn bit(self, x: usize, z: usize) -> u64 {
        1 << (z * self.width + x)
    }
}

impl FromStr for Floor {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (width, depth) = split(text, b'x')
            .ok_or_else(|| format!("expected a floor such as 5x5, found {}", quote(text)))?;
        Self::new(number(width, "width")?, number(depth, "depth")?)
    }
}

impl fmt::Display for Floor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.depth)
    }
}

/// The dimensions of a pit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// Its width and depth.
    pub floor: Floor,
    /// How many layers fit under the rim.
    pub height: usize,
}

impl Size {
    /// Refuses a pit of more than 24 layers.
    pub fn new(floor: Floor, height: usize) -> Result<Self, String> {
        if !(1..=MAX_HEIGHT).contains(&height) {
            return Err(format!("a pit is 1 to {MAX_HEIGHT} high, not {height}"));
        }
        Ok(Self { floor, height })
    }

    /// Reads the three numbers in the protocol's order.
    pub(crate) fn parse(width: &str, height: &str, depth: &str) -> Result<Self, String> {
        let floor = Floor::new(number(width, "pit width")?, number(depth, "pit depth")?)?;
        Self::new(floor, number(height, "pit height")?)
    }

    /// The extent along x, y and z.
    pub fn sides(self) -> [usize; 3] {
        [self.floor.width, self.height, self.floor.depth]
    }
}

/// Width x depth x height, as the official titles have it.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.floor, self.height)
    }
}
