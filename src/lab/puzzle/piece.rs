//! The seven pieces, and where one is in the field.

use super::FIELD;
use crate::game::Pit;

pub const LETTERS: &str = "IOTSZJL";

/// Each piece's first orientation as (row, column) in its box, and the side of the square that it
/// turns in. This gives the Super Rotation System's orientations. O does not turn.
const SPAWNS: [([(usize, usize); 4], usize); 7] = [
    ([(1, 0), (1, 1), (1, 2), (1, 3)], 4),
    ([(0, 1), (0, 2), (1, 1), (1, 2)], 0),
    ([(0, 1), (1, 0), (1, 1), (1, 2)], 3),
    ([(0, 1), (0, 2), (1, 0), (1, 1)], 3),
    ([(0, 0), (0, 1), (1, 1), (1, 2)], 3),
    ([(0, 0), (1, 0), (1, 1), (1, 2)], 3),
    ([(0, 2), (1, 0), (1, 1), (1, 2)], 3),
];

/// How many columns a piece's box may stick out of the field on the left.
pub const MARGIN: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub letter: char,
    /// For each orientation, clockwise, its cells as (row, column) from the box's top left.
    pub cells: [[(usize, usize); 4]; 4],
}

impl Piece {
    pub fn from_letter(letter: char) -> Option<Self> {
        let letter = letter.to_ascii_uppercase();
        let (first, side) = SPAWNS[LETTERS.find(letter)?];
        let mut cells = [first; 4];
        if side > 0 {
            for turns in 1..4 {
                cells[turns] = cells[turns - 1].map(|(row, column)| (column, side - 1 - row));
            }
        }
        Some(Self { letter, cells })
    }

    /// The field after the piece locks, and the lines that this cleared.
    pub fn lock(&self, field: &Pit, at: Pose) -> (Pit, usize) {
        let cells = &self.cells[at.turns];
        let lowest = cells.iter().map(|&(row, _)| row).max().unwrap_or(0);
        let mut rows = [0; 4];
        for &(row, column) in cells {
            rows[lowest - row] |= 1 << (at.left + column - MARGIN);
        }
        let mut after = *field;
        let lines = after.lock(at.top - lowest, &rows[..=lowest]);
        (after, lines)
    }
}

/// Where a piece is, and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pose {
    /// Quarter turns clockwise.
    pub turns: usize,
    /// The box's first column, plus `MARGIN`.
    pub left: usize,
    /// The height of the box's top row above the floor.
    pub top: usize,
}

impl Pose {
    pub const SPAWN: Self = Self { turns: 0, left: 3 + MARGIN, top: FIELD.height - 1 };
}
