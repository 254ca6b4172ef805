//! A turn as the referee sends it.

use super::{number, Block, InputError, LineReader, Pit, Shape};
use std::fmt;
use std::io::BufRead;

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
        let mut rotations = self.block.rotations().iter().enumerate();
        rotations.try_for_each(|(index, shape)| writeln!(f, "{index} {shape}"))
    }
}

/// Reads the turn that begins with `first_line`. The caller waits for that line, because its
/// arrival starts the clock.
pub fn read_turn(
    first_line: &str,
    lines: &mut LineReader<impl BufRead>,
) -> Result<(Pit, Block), InputError> {
    let pit = first_line.parse().map_err(|cause: String| lines.error(cause))?;
    let total = lines.parse_line("the count of rotations", |line| {
        match number(line, "count of rotations")? {
            count @ 1..=MAX_ROTATIONS => Ok(count),
            other => Err(format!("a turn lists 1 to {MAX_ROTATIONS} rotations, not {other}")),
        }
    })?;
    let rotations = (0..total).map(|index| {
        lines.parse_line(&format!("rotation {index} of the {total} announced"), |line| {
            parse_rotation(line, index)
        })
    });
    Ok((pit, Block::new(rotations.collect::<Result<_, _>>()?)))
}

fn parse_rotation(line: &str, expected: usize) -> Result<Shape, String> {
    let (index, shape) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    match number(index, "rotation's index")? {
        index if index == expected => shape.parse(),
        index => {
            Err(format!("expected rotation {expected}, found a line that starts with {index}"))
        }
    }
}
