//! A move, and the cells that it stands for.

use super::{Block, Floor, Shape, MAX_SIDE};
use std::fmt;

/// An answer: which rotation, and where its box goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move {
    /// An index into [`Block::rotations`].
    pub rotation: u8,
    /// The shift along the pit's width.
    pub x: u8,
    /// The shift along its depth.
    pub z: u8,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.rotation, self.x, self.z)
    }
}

/// A rotation shifted over the floor, ready to drop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The answer that makes it.
    pub mv: Move,
    /// The width and the depth of the floor that it is for.
    pub(super) floor: [u8; 2],
    height: u8,
    pub(super) layers: [u64; MAX_SIDE],
}

impl Placement {
    /// `shape`, shifted by `mv`, must lie within the floor.
    pub(crate) fn new(floor: Floor, shape: &Shape, mv: Move) -> Self {
        let mut bottom = MAX_SIDE;
        for [_, y, _] in shape.cubes() {
            bottom = bottom.min(y);
        }
        let mut placement = Self {
            mv,
            floor: [floor.width as u8, floor.depth as u8],
            height: 0,
            layers: [0; MAX_SIDE],
        };
        for [x, y, z] in shape.cubes() {
            placement.layers[y - bottom] |= floor.bit(x + mv.x as usize, z + mv.z as usize);
            placement.height = placement.height.max((y - bottom + 1) as u8);
        }
        placement
    }

    /// Every legal move of a block. A rotation that is wider or deeper than the floor has none.
    pub fn all(floor: Floor, block: &Block) -> Vec<Self> {
        let mut all = Vec::new();
        for (rotation, shape) in block.rotations().iter().enumerate() {
            let [width, _, depth] = shape.sides;
            if width > floor.width || depth > floor.depth {
                continue;
            }
            let corner = Self::new(floor, shape, Move::default());
            for z in 0..floor.depth - depth + 1 {
                for x in 0..floor.width - width + 1 {
                    let mv = Move { rotation: rotation as u8, x: x as u8, z: z as u8 };
                    let mut layers = corner.layers;
                    for layer in &mut layers {
                        *layer <<= z * floor.width + x;
                    }
                    all.push(Self { mv, layers, ..corner });
                }
            }
        }
        all
    }

    /// The block's cubes, layer by layer from its lowest one.
    #[inline]
    pub fn layers(&self) -> &[u64] {
        &self.layers[..self.height as usize]
    }
}
