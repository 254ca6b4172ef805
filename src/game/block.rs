//! A block: the rotations that a turn offers.

use super::Shape;

/// A block, as the rotations that a turn offers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    id: u64,
    rotations: Vec<Shape>,
}

impl Block {
    /// A block with just these rotations.
    pub fn new(rotations: Vec<Shape>) -> Self {
        let mut id = 0_u64;
        for shape in &rotations {
            id = id.wrapping_add(shape.id());
        }
        Self { id, rotations }
    }

    /// Every rotation of `shape` in space, in the referee's order.
    pub fn in_space(shape: Shape) -> Self {
        Self::turned_about(shape, &[0, 1, 2])
    }

    /// The rotations of `shape` in the plane that faces the player.
    pub(crate) fn in_plane(shape: Shape) -> Self {
        Self::turned_about(shape, &[2])
    }

    fn turned_about(shape: Shape, axes: &[usize]) -> Self {
        let mut rotations = vec![shape];
        for &axis in axes {
            let before = std::mem::take(&mut rotations);
            for &(mut shape) in &before {
                for _ in 0..4 {
                    if !rotations.contains(&shape) {
                        rotations.push(shape);
                    }
                    shape = shape.turned(axis);
                }
            }
        }
        Self::new(rotations)
    }

    /// In the order in which an answer numbers them.
    pub fn rotations(&self) -> &[Shape] {
        &self.rotations
    }

    /// Whether one of `blocks` has the same rotations, in any order.
    pub(crate) fn is_among(&self, blocks: &[Self]) -> bool {
        blocks.iter().any(|block| block.id == self.id)
    }

    /// A hash of the rotations that ignores their order.
    pub(crate) fn id(&self) -> u64 {
        self.id
    }
}
