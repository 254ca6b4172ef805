//! Which set a game's blocks came from, where its file does not say.

use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::game::BlockSet;
use crate::lab::measure::arena::Case;
use crate::lab::study::replay::Replay;
use std::sync::Arc;

/// A set is in doubt while it makes the blocks seen at least this likely, beside the likeliest set.
const PLAUSIBLE: f64 = 1e-3;
/// Before any block is seen, an official case's set is this many times as likely as another.
const OFFICIAL_ODDS: f64 = 20.0;

pub struct SetGuess {
    /// `None` if no known set has all the blocks.
    pub set: Option<BlockSet>,
    /// The moves of each block that may come. They are fewer than the set's if only some come.
    pub blocks: Vec<Arc<Moves>>,
    /// The other sets that may have given the same blocks.
    pub rivals: Vec<BlockSet>,
}

impl SetGuess {
    /// `player` may know sets of the user's own.
    pub fn of(replay: &Replay, player: &Settings) -> Self {
        let mut sets = match &replay.set {
            Some(set) => vec![set.clone()],
            None => plausible_sets(replay),
        };
        if replay.set.is_none() && sets.len() < 2 {
            return Self::as_our_bot_believes(replay, player);
        }
        let set = sets.remove(0);
        let size = replay.size();
        let moves_of = |block| Arc::new(Moves::new(player.isa, size.floor, block));
        Self {
            blocks: set.blocks(size).iter().map(moves_of).collect(),
            set: Some(set),
            rivals: sets,
        }
    }

    /// Our bot also notices when only some of a set's blocks come.
    fn as_our_bot_believes(replay: &Replay, player: &Settings) -> Self {
        let mut agent = player.clone().into_agent();
        for turn in (0..replay.steps.len()).filter_map(|index| replay.turn(index)) {
            agent.observe(turn);
        }
        Self { set: agent.believed_set().cloned(), blocks: agent.next_blocks(), rivals: Vec::new() }
    }
}

/// A named set that has all of a game's blocks.
struct Fitting {
    set: BlockSet,
    /// The logarithms of the chance that it gives just these blocks, and of its prior odds.
    likelihood: f64,
    prior: f64,
}

/// By Bayes's rule, the likeliest first.
fn plausible_sets(replay: &Replay) -> Vec<BlockSet> {
    let size = replay.size();
    let mut fitting = Vec::new();
    for (_, set) in BlockSet::NAMED {
        if replay.block_outside(set).is_some() {
            continue;
        }
        let is_official =
            Case::official_kinds().iter().any(|kind| kind.size == size && kind.set == *set);
        fitting.push(Fitting {
            set: set.clone(),
            likelihood: -(set.blocks(size).len() as f64).ln() * replay.steps.len() as f64,
            prior: if is_official { OFFICIAL_ODDS.ln() } else { 0.0 },
        });
    }
    let most = fitting.iter().map(|fit| fit.likelihood).fold(f64::MIN, f64::max);
    fitting.retain(|fit| fit.likelihood - most >= PLAUSIBLE.ln());
    fitting.sort_by(|a, b| (b.likelihood + b.prior).total_cmp(&(a.likelihood + a.prior)));
    let mut sets: Vec<BlockSet> = Vec::new();
    for Fitting { set, .. } in fitting {
        // In a narrow pit two sets may have the same blocks left, and then no risk depends on which.
        if sets.iter().all(|other| other.blocks(size) != set.blocks(size)) {
            sets.push(set);
        }
    }
    sets
}
