//! A game in progress.

use super::{Pit, Placement, Size};

/// A pit and its score. It is cheap to copy, and knows nothing of where blocks come from.
///
/// ```
/// use blockout::{BlockSet, Floor, Game, Placement, Size};
///
/// let size = Size::new(Floor::new(3, 3)?, 8)?;
/// let cube = &BlockSet::Simple.blocks(size)[0];
/// let mut game = Game::new(size);
/// for placement in Placement::all(size.floor, cube) {
///     game.place(&placement).ok_or("the pit is full")?;
/// }
/// assert_eq!((game.blocks(), game.layers()), (9, 1));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Game {
    pit: Pit,
    blocks: u64,
    layers: u64,
}

impl Game {
    /// A game with an empty pit.
    pub fn new(size: Size) -> Self {
        Self::from_pit(Pit::empty(size))
    }

    /// A game that starts from any pit.
    pub fn from_pit(pit: Pit) -> Self {
        Self { pit, blocks: 0, layers: 0 }
    }

    /// The pit as it is now.
    pub fn pit(&self) -> &Pit {
        &self.pit
    }

    /// How many blocks were placed.
    pub fn blocks(&self) -> u64 {
        self.blocks
    }

    /// How many layers were cleared.
    pub fn layers(&self) -> u64 {
        self.layers
    }

    /// Drops a block, and returns how many layers it cleared. `None` is an overflow, which loses
    /// the game and leaves it as it was.
    pub fn place(&mut self, placement: &Placement) -> Option<usize> {
        let cleared = self.pit.place(placement)?;
        self.blocks += 1;
        self.layers += cleared as u64;
        Some(cleared)
    }
}
