//! Time management.

use std::time::{Duration, Instant};

/// How long the bot may think, from the arrival of a turn's first line. CodinGame allows 150 ms;
/// the rest is for its stalls of up to 20 ms, and for the last step of the search in a slow build.
#[cfg(feature = "lab")]
pub const TURN_BUDGET: Duration = Duration::from_millis(100);

/// In a safe pit the bot takes only a tenth of its budget, because there a stall of the machine is
/// a greater danger than any block.
const SAFE_DIVISOR: u32 = 10;

/// The time since the turn began. Tests replace it.
pub trait Clock {
    /// Not `elapsed`: shortening that name turns the call below into a recursion, which the bundler
    /// finds only by a slow bisection.
    fn spent(&self) -> Duration;
}

impl Clock for Instant {
    fn spent(&self) -> Duration {
        self.elapsed()
    }
}

/// What ends the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The time for a turn in danger. A turn in a safe pit gets a tenth of it.
    Time(Duration),
    /// The number of unknown blocks to look ahead, whatever the clock says. 0 is greedy.
    Depth(usize),
    /// A budget of placements, which grows with the pit's danger and with how close the best moves
    /// are. The uploads play so. The time is a backstop, which only a slow build or a stalled
    /// machine reaches, so the same blocks give the same game anywhere else.
    Work(Duration),
}

impl Limit {
    /// The uploads' rule with no backstop, so that a busy machine cannot change a game.
    #[cfg(feature = "lab")]
    pub(crate) const AS_UPLOADED: Self = Self::Work(Duration::MAX);

    pub(super) fn is_up(self, clock: &dyn Clock, is_safe: bool) -> bool {
        match self {
            Self::Time(time) if is_safe => clock.spent() >= time / SAFE_DIVISOR,
            Self::Time(time) | Self::Work(time) => clock.spent() >= time,
            Self::Depth(_) => false,
        }
    }
}
