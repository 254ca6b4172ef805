//! Judges answers, and draws blocks, as the official referee does.

mod java_random;

pub use java_random::JavaRandom;

use crate::game::{Block, Game, Move, Placement, Turn};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;
use std::time::Duration;

/// The number of blocks that wins an official game.
pub const TURNS_TO_WIN: u64 = 200;
/// CodinGame's limits on an answer.
pub const FIRST_TURN_LIMIT: Duration = Duration::from_millis(1000);
pub const TURN_LIMIT: Duration = Duration::from_millis(150);

/// Why a game was lost. All but the last two are the official messages; the official referee
/// would call those a timeout too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Loss {
    #[serde(rename = "The pit is full")]
    Overflow,
    #[serde(rename = "x coordinate out of range")]
    XOutOfRange,
    #[serde(rename = "z coordinate out of range")]
    ZOutOfRange,
    #[serde(rename = "command in wrong format")]
    WrongFormat,
    #[serde(rename = "failed to parse number")]
    NotANumber,
    #[serde(rename = "timeout")]
    Timeout,
    #[serde(rename = "the bot exited")]
    Exited,
    #[serde(rename = "the bot flooded stderr")]
    Flooded,
}

impl Loss {
    /// The official cause that one of CodinGame's messages names.
    pub fn named_in(message: &str) -> Option<Self> {
        let message = message.to_lowercase();
        let official = [
            Self::Overflow,
            Self::XOutOfRange,
            Self::ZOutOfRange,
            Self::WrongFormat,
            Self::NotANumber,
            Self::Timeout,
        ];
        official.into_iter().find(|loss| message.contains(&loss.to_string().to_lowercase()))
    }

    /// Whether it is a crash, a timeout or an illegal answer.
    pub fn is_fault(self) -> bool {
        self != Self::Overflow
    }

    /// Whether a game can be lost this way with no line of text from the bot.
    pub fn needs_no_answer(self) -> bool {
        // An answer that is not UTF-8 is no text, and fails to parse.
        matches!(self, Self::Timeout | Self::Exited | Self::Flooded | Self::NotANumber)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// What a move did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landing {
    /// The layer of the block's lowest cube, before clearing.
    pub y: usize,
    pub cleared: usize,
}

/// Plays an answer's three numbers, or says why they lose.
pub fn play(game: &mut Game, block: &Block, numbers: [i32; 3]) -> Result<Landing, Loss> {
    let placement = placement(Turn { pit: game.pit(), block }, numbers)?;
    let y = game.pit().landing(&placement);
    let cleared = game.place(&placement).ok_or(Loss::Overflow)?;
    Ok(Landing { y, cleared })
}

/// The three numbers of an answer. The first fault decides, in the official referee's order.
pub fn parse_answer(block: &Block, line: &str) -> Result<[i32; 3], Loss> {
    let mut words: SmallVec<[&str; 4]> = line.split(' ').collect();
    // Java drops the empty words at the end, unless the line has no space at all.
    while !line.is_empty() && words.last() == Some(&"") {
        words.pop();
    }
    let number = |place: usize| {
        let word = words.get(place).ok_or(Loss::WrongFormat)?;
        word.parse::<i32>().map_err(|_| Loss::NotANumber)
    };
    let index = number(0)?;
    if !(0..block.rotations().len() as i32).contains(&index) {
        return Err(Loss::WrongFormat);
    }
    Ok([index, number(1)?, number(2)?])
}

/// Checks that an answer names a rotation and keeps its box within the floor.
pub fn placement(Turn { pit, block }: Turn, [index, x, z]: [i32; 3]) -> Result<Placement, Loss> {
    let rotation = usize::try_from(index).map_err(|_| Loss::WrongFormat)?;
    let shape = block.rotations().get(rotation).ok_or(Loss::WrongFormat)?;
    let [width, _, depth] = shape.sides;
    let floor = pit.size().floor;
    if !(0..=floor.width as i32 - width as i32).contains(&x) {
        return Err(Loss::XOutOfRange);
    }
    if !(0..=floor.depth as i32 - depth as i32).contains(&z) {
        return Err(Loss::ZOutOfRange);
    }
    Ok(Placement::new(floor, shape, Move { rotation: index as u8, x: x as u8, z: z as u8 }))
}

#[cfg(test)]
mod tests;
