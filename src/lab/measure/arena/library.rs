//! The arena for other programs.

use super::{Arena, Case, Entrant};
use crate::bot::player::Player;
use crate::lab::common::monitor::Silent;
use crate::lab::common::stats::Estimate;

/// What a player made of some games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measurement {
    /// The games that reached the turn limit.
    pub wins: u64,
    /// The games that ended in an overflow or an illegal move.
    pub losses: u64,
    /// The blocks placed in all games.
    pub blocks: u64,
    /// All blocks over all losses. With no loss it has only a lower bound.
    pub blocks_per_loss: Estimate,
}

/// Plays games against the local referee, on all cores. A game is won after `turns` blocks, if that
/// is given. `new_player` is called a few times, and each player plays game after game.
///
/// ```
/// use blockout::{measure, Agent, Limit};
///
/// let weights = "blockout-weights 1\n[3x3]\nholes = -3\nlanding_height = -1";
/// let new_player = || Agent::with_weights(weights.parse().unwrap(), Limit::Depth(0));
/// let result = measure(&"3x3x6-extended".parse()?, 50, None, 1, new_player);
/// assert_eq!(result.losses, 50);
/// println!("{} blocks per loss", result.blocks_per_loss);
/// # Ok::<(), String>(())
/// ```
pub fn measure<P: Player + 'static>(
    case: &Case,
    games: u64,
    turns: Option<u64>,
    seed: i64,
    new_player: impl Fn() -> P + Sync,
) -> Measurement {
    let arena = Arena {
        cases: vec![case.clone()],
        entrants: vec![Entrant::in_process(&new_player)],
        games: Some(games),
        turns,
        seed,
        ..Arena::default()
    };
    let tallies = arena.run(&Silent).expect("only files and commands can fail");
    let tally = &tallies[0][0];
    Measurement {
        wins: tally.wins,
        losses: tally.losses(),
        blocks: tally.blocks,
        blocks_per_loss: tally.blocks_per_loss(),
    }
}
