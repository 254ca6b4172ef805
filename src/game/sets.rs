//! The sets that blocks are drawn from.

use super::shape::longest;
use super::words::{is_word, quote, split, trim};
use super::{Block, Shape, Size};
use std::fmt;
use std::str::FromStr;

/// The most blocks in a set of one's own.
#[cfg(feature = "lab")]
const MAX_BLOCKS: usize = 100;

#[cfg(feature = "lab")]
const KNOWN: &str = " (known: simple, flat, basic, extended, tetris, classic)";
#[cfg(not(feature = "lab"))]
const KNOWN: &str = "";

/// The 41 blocks of up to five cubes. The order and orientations decide what a seed draws, so they
/// are those of the puzzle's cases (eulerscheZahl/BlockOut). J and S follow: in space they are
/// rotations of L and Z, but not in the plane.
#[rustfmt::skip]
const POLYCUBES: [&str; 43] = [
    "1 1 1 #", "2 1 1 ##", "3 1 1 ###", "4 1 1 ####",
    "5 1 1 #####", "2 2 1 ###.", "2 2 1 ####", "3 2 1 ###.#.",
    "3 2 1 ##..##", "3 2 1 ####..", "3 3 1 ####..#..", "3 3 1 ###.#..#.",
    "3 3 1 .#.##..##", "3 3 1 ##..#..##", "3 3 1 #..##..##", "4 2 1 #####...",
    "4 2 1 ####.#..", "3 2 1 ####.#", "3 2 1 #####.", "4 2 1 ###...##",
    "3 3 1 .#.###.#.", "3 2 2 ###..#.....#", "3 2 2 ..####..#...", "3 2 2 ###.#.....#.",
    "3 2 2 ###..#.#....", "3 2 2 ..####....#.", "3 2 2 ##..###.....", "3 2 2 .####....#..",
    "3 2 2 .##.#....##.", "3 2 2 .#..####....", "3 2 2 ###..##.....", "3 2 2 ..####...#..",
    "2 2 2 ##...#.#", "2 2 2 ##..#.#.", "2 2 2 ##.#.#..", "3 2 2 ###.#..#....",
    "2 2 2 ####.#..", "3 2 2 ###..#..#...", "3 2 2 .####..#....", "3 2 2 .#.....####.",
    "2 2 2 ###..##.", "3 2 1 ###..#", "3 2 1 .####.",
];

/// What a game's blocks are drawn from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockSet {
    /// Straight blocks of 1, 2 and 3 cubes.
    Simple,
    /// Eight flat blocks of up to 4 cubes.
    Flat,
    /// Eight blocks of 3 and 4 cubes, none of them straight.
    Basic,
    /// All 41 blocks of up to 5 cubes.
    Extended,
    /// Five tetrominoes, whose rotations in space give all seven.
    Tetris,
    /// The seven tetrominoes, turned in the plane only.
    Classic,
    /// Any shapes, each with all its rotations in space.
    Custom(Vec<Shape>),
}

impl BlockSet {
    pub(crate) const NAMED: &[(&str, Self)] = &[
        ("simple", Self::Simple),
        ("flat", Self::Flat),
        ("basic", Self::Basic),
        ("extended", Self::Extended),
        ("tetris", Self::Tetris),
        ("classic", Self::Classic),
    ];

    fn shapes(&self) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for (index, text) in POLYCUBES.iter().enumerate() {
            let is_member = match self {
                Self::Simple => index < 3,
                Self::Flat => matches!(index, 0..=2 | 5..=9),
                Self::Basic => matches!(index, 5..=9 | 32..=34),
                Self::Extended => index < 41,
                Self::Tetris => matches!(index, 3 | 6..=9),
                Self::Classic => matches!(index, 3 | 6..=9 | 41..),
                Self::Custom(shapes) => return shapes.clone(),
            };
            if is_member {
                shapes.push(text.parse().expect("it is valid"));
            }
        }
        shapes
    }

    /// The blocks that the referee draws from in a pit. It leaves out those that are longer than
    /// the pit's shortest side, unless that leaves none.
    pub fn blocks(&self, size: Size) -> Vec<Block> {
        let shortest = size.height.min(size.floor.width).min(size.floor.depth);
        let fits = |shape: &Shape| longest(shape.sides) <= shortest;
        let rotate = if *self == Self::Classic { Block::in_plane } else { Block::in_space };
        let shapes = self.shapes();
        let any_fits = shapes.iter().any(fits);
        let mut blocks = Vec::new();
        for shape in &shapes {
            if fits(shape) || !any_fits {
                blocks.push(rotate(*shape));
            }
        }
        blocks
    }
}

/// Reads a set's name, or shapes between semicolons.
impl FromStr for BlockSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut text = trim(text);
        if !text.as_bytes().first().is_some_and(u8::is_ascii_digit) {
            return match Self::NAMED.iter().find(|(name, _)| is_word(text, name)) {
                Some((_, set)) => Ok(set.clone()),
                None => Err(format!("unknown block set {}{KNOWN}", quote(text))),
            };
        }
        let mut shapes = Vec::new();
        while !text.is_empty() {
            let (shape, rest) = split(text, b';').unwrap_or((text, ""));
            shapes.push(shape.parse()?);
            text = rest;
        }
        #[cfg(feature = "lab")]
        if shapes.len() > MAX_BLOCKS {
            return Err(format!("a set has at most {MAX_BLOCKS} blocks, not {}", shapes.len()));
        }
        for (_, set) in Self::NAMED {
            if *set != Self::Classic && set.shapes() == shapes {
                return Ok(set.clone());
            }
        }
        Ok(Self::Custom(shapes))
    }
}

impl fmt::Display for BlockSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((name, _)) = Self::NAMED.iter().find(|(_, set)| set == self) {
            return f.write_str(name);
        }
        f.write_str(&self.shapes().iter().map(Shape::to_string).collect::<Vec<_>>().join(";"))
    }
}
