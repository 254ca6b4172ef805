//! The sets that blocks are drawn from.

use super::{quote, Block, Shape, Size};
use std::fmt;
use std::str::FromStr;

/// The most blocks in a set of one's own.
const MAX_BLOCKS: usize = 100;

/// Every block of up to five cubes. The order and orientations decide what a seed draws, so they
/// are those of the puzzle's cases (eulerscheZahl/BlockOut).
#[rustfmt::skip]
const POLYCUBES: [&str; 41] = [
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
    "2 2 2 ###..##.",
];

/// J and S: in space they are rotations of L and Z, but not in the plane.
const MIRRORED_TETROMINOES: [&str; 2] = ["3 2 1 ###..#", "3 2 1 .####."];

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
    pub(crate) const NAMED: [Self; 6] =
        [Self::Simple, Self::Flat, Self::Basic, Self::Extended, Self::Tetris, Self::Classic];

    fn shapes(&self) -> Vec<Shape> {
        let pick = |indices: &[usize]| indices.iter().map(|&i| POLYCUBES[i]).collect();
        let texts: Vec<&str> = match self {
            Self::Simple => pick(&[0, 1, 2]),
            Self::Flat => pick(&[0, 1, 2, 5, 6, 7, 8, 9]),
            Self::Basic => pick(&[5, 6, 7, 8, 9, 32, 33, 34]),
            Self::Extended => POLYCUBES.to_vec(),
            Self::Tetris => pick(&[3, 6, 7, 8, 9]),
            Self::Classic => [pick(&[3, 6, 7, 8, 9]), MIRRORED_TETROMINOES.to_vec()].concat(),
            Self::Custom(shapes) => return shapes.clone(),
        };
        texts.iter().map(|text| text.parse().expect("the built-in shapes are valid")).collect()
    }

    /// The blocks that the referee draws from in a pit. It leaves out those that are longer than
    /// the pit's shortest side, unless that leaves none.
    pub fn blocks(&self, size: Size) -> Vec<Block> {
        let fits = |shape: &Shape| shape.sides.iter().max() <= size.sides().iter().min();
        let mut shapes = self.shapes();
        if shapes.iter().any(fits) {
            shapes.retain(fits);
        }
        let rotate = if *self == Self::Classic { Block::in_plane } else { Block::in_space };
        shapes.into_iter().map(rotate).collect()
    }
}

/// Reads a set's name, or shapes between semicolons.
impl FromStr for BlockSet {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if !text.starts_with(|first: char| first.is_ascii_digit()) {
            let named =
                Self::NAMED.into_iter().find(|set| set.to_string().eq_ignore_ascii_case(text));
            let names = Self::NAMED.map(|set| set.to_string()).join(", ");
            return named
                .ok_or_else(|| format!("unknown block set {} (known: {names})", quote(text)));
        }
        let shapes: Vec<Shape> =
            text.split_terminator(';').map(str::parse).collect::<Result<_, _>>()?;
        if shapes.len() > MAX_BLOCKS {
            return Err(format!("a set has at most {MAX_BLOCKS} blocks, not {}", shapes.len()));
        }
        let named =
            Self::NAMED.into_iter().find(|set| *set != Self::Classic && set.shapes() == shapes);
        Ok(named.unwrap_or(Self::Custom(shapes)))
    }
}

impl fmt::Display for BlockSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match self {
            Self::Custom(shapes) => {
                shapes.iter().map(Shape::to_string).collect::<Vec<_>>().join(";")
            }
            Self::Simple => "simple".into(),
            Self::Flat => "flat".into(),
            Self::Basic => "basic".into(),
            Self::Extended => "extended".into(),
            Self::Tetris => "tetris".into(),
            Self::Classic => "classic".into(),
        })
    }
}
