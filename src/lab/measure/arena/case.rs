//! A kind of game, and the ways to name one on the command line.

use crate::bot::evaluator::network::model::{Coverage, Header};
use crate::game::{number, quote, Block, BlockSet, Floor, Placement, Size};
use std::fmt;
use std::sync::LazyLock;

/// The puzzle's tests have seed 0. Its validators, 9 to 15, are tests 2 to 8 with seed 1.
const OFFICIAL_TESTS: [&str; 8] = [
    "3x3x8-simple",
    "10x1x20-tetris",
    "5x5x12-flat",
    "5x5x12-basic",
    "5x5x12-extended",
    "3x3x8-flat",
    "4x4x10-basic",
    "6x6x6-extended",
];
pub const OFFICIAL_COUNT: usize = 15;
const HARD: [&str; 5] =
    ["3x3x6-basic", "3x3x12-extended", "4x4x6-extended", "5x5x6-extended", "10x1x10-classic"];

static OFFICIAL_KINDS: LazyLock<Vec<Case>> = LazyLock::new(|| {
    (1..=OFFICIAL_TESTS.len()).map(|number| Case::official(number).expect("it is valid")).collect()
});

/// A pit and a set of blocks. It is parsed from a name such as `4x4x6-extended`, an official case's
/// number, or the referee's string.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub(crate) size: Size,
    pub(crate) set: BlockSet,
    /// What the referee draws from, in its order.
    pub(crate) blocks: Vec<Block>,
    /// The seed of the first game, if the case brings one.
    pub(crate) seed: Option<i32>,
    pub(crate) official: Option<usize>,
}

impl Case {
    pub(crate) fn new(size: Size, set: BlockSet, seed: Option<i32>) -> Result<Self, String> {
        let blocks = set.blocks(size);
        for block in &blocks {
            if Placement::all(size.floor, block).is_empty() {
                let shape = block.rotations()[0];
                let floor = size.floor;
                return Err(format!("no rotation of the block `{shape}` fits a {floor} floor"));
            }
        }
        Ok(Self { size, set, blocks, seed, official: None })
    }

    /// The cases that one CASE argument stands for.
    pub(crate) fn parse(text: &str) -> Result<Vec<Self>, String> {
        let text = crate::game::words::trim(text).to_lowercase();
        match text.as_str() {
            "official" => (1..=OFFICIAL_COUNT).map(Self::official).collect(),
            "hard" => Ok(Self::hard()),
            text if text.contains(';') => Ok(vec![Self::from_referee_string(text)?]),
            text => match text.parse() {
                Ok(number) => Ok(vec![Self::official(number)?]),
                Err(_) => Ok(vec![Self::named(text)?]),
            },
        }
    }

    /// The 8 different pits and sets of the official cases.
    pub(crate) fn official_kinds() -> Vec<Self> {
        OFFICIAL_KINDS.clone()
    }

    /// Pits in which even our bot loses often enough to count.
    pub(crate) fn hard() -> Vec<Self> {
        HARD.map(|name| Self::named(name).expect("it is valid")).into()
    }

    /// What stands for all that a model plays: each head's lowest pit, which is its hardest, and
    /// the official and the hard cases of its set.
    pub(crate) fn covered_by(header: &Header) -> Vec<Self> {
        let mut covered = Vec::new();
        for Coverage { heights, set } in &header.coverage {
            let lowest = Size::new(header.floor, *heights.start());
            if let Ok(case) = lowest.and_then(|size| Self::new(size, set.clone(), None)) {
                covered.push(case);
            }
            for case in [Self::official_kinds(), Self::hard()].concat() {
                let Size { floor, height } = case.size;
                if floor == header.floor && case.set == *set && heights.contains(&height) {
                    covered.push(case);
                }
            }
        }
        Self::kinds(covered)
    }

    /// The same blocks in a lower pit. The referee would leave out those that are longer than it is
    /// high, and that would make another game.
    pub(crate) fn under_rim(&self, height: usize) -> Self {
        Self { size: Size { height, ..self.size }, official: None, ..self.clone() }
    }

    /// How many of the official cases are of this one's kind.
    pub(crate) fn official_count(&self) -> usize {
        match OFFICIAL_KINDS.iter().position(|kind| kind.is_same_kind(self)) {
            Some(0) => 1,
            Some(_) => 2,
            None => 0,
        }
    }

    /// A block's index among those that the referee draws from.
    pub(crate) fn number_of(&self, block: &Block) -> Option<usize> {
        self.blocks.iter().position(|known| known.id() == block.id())
    }

    pub(crate) fn is_same_kind(&self, other: &Self) -> bool {
        self.size == other.size && self.set == other.set
    }

    /// The first case of each kind.
    pub(crate) fn kinds(cases: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut kinds = Vec::<Self>::new();
        for case in cases {
            if !kinds.iter().any(|kind| kind.is_same_kind(&case)) {
                kinds.push(case);
            }
        }
        kinds
    }

    /// A number that tells kinds apart, and is the same in every build.
    pub(crate) fn kind_hash(&self) -> u64 {
        crate::lab::common::random::checksum(self.with_seed(0).as_bytes())
    }

    /// The name with the official number, if there is one.
    pub(crate) fn label(&self) -> String {
        self.official.map_or(self.to_string(), |number| format!("{number:>2} {self}"))
    }

    fn official(number: usize) -> Result<Self, String> {
        let (test, seed) = match number {
            1..=8 => (number - 1, 0),
            9..=OFFICIAL_COUNT => (number - 8, 1),
            _ => return Err(format!("the official cases are 1 to {OFFICIAL_COUNT}")),
        };
        Ok(Self { seed: Some(seed), official: Some(number), ..Self::named(OFFICIAL_TESTS[test])? })
    }

    /// Reads `4x4x6-extended`, or `4x4x6-extended@7` with a seed.
    pub(crate) fn named(text: &str) -> Result<Self, String> {
        const EXPECTED: &str =
            "expected 1 to 15, `official`, `hard`, a name such as 4x4x6-extended, \
                                or `seed;W H D;block;...`";
        let (name, seed) = match text.split_once('@') {
            Some((name, seed)) => (name, Some(parse_seed(seed)?)),
            None => (text, None),
        };
        let (size, set) = name.split_once(['-', ' ']).ok_or(EXPECTED)?;
        let (floor, height) = size.rsplit_once('x').ok_or(EXPECTED)?;
        let size = Size::new(floor.parse::<Floor>()?, number(height, "height")?)?;
        Self::new(size, set.parse()?, seed)
    }

    fn from_referee_string(text: &str) -> Result<Self, String> {
        let [seed, size, set] = text.splitn(3, ';').collect::<Vec<_>>()[..] else {
            return Err("expected `seed;W H D;block;...`, with at least one block".into());
        };
        let [width, height, depth] = size.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!("expected the pit's `W H D`, found {}", quote(size)));
        };
        Self::new(Size::parse(width, height, depth)?, set.parse()?, Some(parse_seed(seed)?))
    }

    /// A CASE argument whose first game has this seed.
    pub(crate) fn with_seed(&self, seed: i32) -> String {
        let [width, height, depth] = self.size.sides();
        match &self.set {
            BlockSet::Custom(_) => format!("{seed};{width} {height} {depth};{}", self.set),
            _ => format!("{self}@{seed}"),
        }
    }
}

impl std::str::FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match &Self::parse(text)?[..] {
            [case] => Ok(case.clone()),
            _ => Err(format!("{} is more than one case", quote(text))),
        }
    }
}

fn parse_seed(text: &str) -> Result<i32, String> {
    text.trim()
        .parse()
        .map_err(|_| format!("a seed is a signed 32-bit number, not {}", quote(text)))
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.set {
            BlockSet::Custom(_) => write!(f, "{}-custom", self.size),
            set => write!(f, "{}-{set}", self.size),
        }
    }
}
