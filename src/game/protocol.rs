//! A turn as the referee sends it.

use super::words::{first_word, number};
use super::{Block, LineReader, Pit};
use std::fmt;

pub const MAX_ROTATIONS: usize = 64;

/// All that a bot is told.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// The pit before the move.
    pub pit: &'a Pit,
    /// The block to place.
    pub block: &'a Block,
}

/// The turn's exact input, each line with its line end.
impl fmt::Display for Turn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}\n{}", self.pit, self.block.rotations().len())?;
        for (index, shape) in self.block.rotations().iter().enumerate() {
            writeln!(f, "{index} {shape}")?;
        }
        Ok(())
    }
}

/// Reads the turn that begins with `first_line`. The caller waits for that line, because its
/// arrival starts the clock.
pub fn read_turn(first_line: &str, lines: &mut LineReader) -> Result<(Pit, Block), String> {
    let pit = first_line.parse()?;
    let total = number(&lines.expect_line("the count of rotations")?, "count of rotations")?;
    if !(1..=MAX_ROTATIONS).contains(&total) {
        return Err(format!("a turn lists 1 to {MAX_ROTATIONS} rotations, not {total}"));
    }
    let mut rotations = Vec::new();
    for expected in 0..total {
        let line = lines.expect_line(&format!("rotation {expected} of {total}"))?;
        let (index, shape) = first_word(&line);
        let index = number(index, "rotation's index")?;
        if index != expected {
            return Err(format!("expected rotation {expected}, found {index}"));
        }
        rotations.push(shape.parse()?);
    }
    Ok((pit, Block::new(rotations)))
}
