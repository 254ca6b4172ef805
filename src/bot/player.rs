//! What the turn loop and the arena ask of a bot.

use crate::game::{Move, Turn};
use std::time::Instant;

/// A bot. Only [`choose`](Self::choose) is required.
///
/// ```
/// use blockout::{Move, Placement, Player, Turn};
/// use std::time::Instant;
///
/// /// Drops each block where it lands lowest.
/// struct Lowest;
///
/// impl Player for Lowest {
///     fn choose(&mut self, turn: Turn, _start: Instant) -> Move {
///         let placements = Placement::all(turn.pit.size().floor, turn.block);
///         let lowest = placements.iter().min_by_key(|placement| turn.pit.landing(placement));
///         lowest.map_or(Move::default(), |placement| placement.mv)
///     }
/// }
/// ```
pub trait Player {
    /// Answers a turn whose clock began at `start`.
    fn choose(&mut self, turn: Turn, start: Instant) -> Move;

    /// A line about the last answer, for stderr and for replays.
    fn comment(&self) -> Option<String> {
        None
    }

    /// How many unknown blocks the last answer looked ahead, for the arena's report.
    fn depth(&self) -> Option<usize> {
        None
    }

    /// What our own agent remembers of this game, so that a tool can reset it, or switch between
    /// games. It means nothing to another agent.
    #[cfg(feature = "lab")]
    #[doc(hidden)]
    fn memory(&mut self) -> Option<&mut super::belief::Memory> {
        None
    }
}
