//! One game, judged as the official referee judges it.

mod java_random;

use super::case::Case;
use crate::game::{Move, Pit, Placement, Turn};
use java_random::JavaRandom;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

/// The official game is won after so many blocks.
pub const TURNS_TO_WIN: u64 = 200;

/// Why a game was lost. All but the last two are the official messages; the official referee
/// would call those a timeout too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

pub struct Referee<'a> {
    case: &'a Case,
    random: JavaRandom,
    pit: Pit,
    block: usize,
}

impl<'a> Referee<'a> {
    pub fn new(case: &'a Case, seed: i32) -> Self {
        let mut random = JavaRandom::new(seed);
        let block = random.below(case.blocks.len());
        Self { case, random, pit: Pit::empty(case.size), block }
    }

    pub fn turn(&self) -> Turn<'_> {
        Turn { pit: &self.pit, block: &self.case.blocks[self.block] }
    }

    /// Which of the case's blocks is falling.
    pub fn block_index(&self) -> usize {
        self.block
    }

    /// Plays a move, and draws the next block unless it loses.
    pub fn play(&mut self, [index, x, z]: [i32; 3]) -> Result<Landing, Loss> {
        let placement = placement(self.turn(), [index, x, z])?;
        let y = self.pit.landing(&placement);
        let cleared = self.pit.place(&placement).ok_or(Loss::Overflow)?;
        self.block = self.random.below(self.case.blocks.len());
        Ok(Landing { y, cleared })
    }
}

/// The three numbers of an answer. The first fault decides, in the official referee's order.
pub fn parse_answer(turn: Turn, line: &str) -> Result<[i32; 3], Loss> {
    let mut words: SmallVec<[&str; 4]> = line.split(' ').collect();
    // Java drops the empty words at the end, unless the line has no space at all.
    while !line.is_empty() && words.last() == Some(&"") {
        words.pop();
    }
    let number = |i: usize| {
        words.get(i).ok_or(Loss::WrongFormat)?.parse::<i32>().map_err(|_| Loss::NotANumber)
    };
    let index = number(0)?;
    if !(0..turn.block.rotations().len() as i32).contains(&index) {
        return Err(Loss::WrongFormat);
    }
    Ok([index, number(1)?, number(2)?])
}

/// Checks that an answer names a rotation and keeps its box within the floor.
pub fn placement(Turn { pit, block }: Turn, [index, x, z]: [i32; 3]) -> Result<Placement, Loss> {
    let shape = usize::try_from(index)
        .ok()
        .and_then(|index| block.rotations().get(index))
        .ok_or(Loss::WrongFormat)?;
    let floor = pit.size().floor;
    if !(0..=floor.width as i32 - shape.sides[0] as i32).contains(&x) {
        return Err(Loss::XOutOfRange);
    }
    if !(0..=floor.depth as i32 - shape.sides[2] as i32).contains(&z) {
        return Err(Loss::ZOutOfRange);
    }
    Ok(Placement::new(floor, shape, Move { rotation: index as u8, x: x as u8, z: z as u8 }))
}

#[cfg(test)]
mod tests;
