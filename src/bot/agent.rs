//! Decides a turn: updates the belief, picks the judge for it, and searches.

use super::belief::Belief;
use super::clock::{Clock, Limit, TURN_BUDGET};
use super::heuristic::{Heuristic, Moves, WeightsFile};
use super::judge::Judge;
use super::network::model::Network;
use super::network::NetworkFile;
use super::search::{Found, Memory, Search};
use super::vector::Isa;
use crate::game::{BlockSet, Move, Pit, Size, Turn};
use std::sync::Arc;

/// All that decides how the bot plays.
#[derive(Clone)]
pub struct Settings {
    pub weights: WeightsFile,
    /// The heuristic judges wherever this has no head.
    pub network: NetworkFile,
    pub limit: Limit,
    pub isa: Isa,
}

impl Settings {
    pub fn shipped() -> Self {
        Self {
            weights: WeightsFile::shipped(),
            network: NetworkFile::shipped(),
            limit: Limit::Time(TURN_BUDGET),
            isa: Isa::detect(),
        }
    }

    /// The judge for a set, or for blocks of no known set. Its head is that of the smallest set
    /// that has all these blocks and was trained at this height.
    pub fn judge(&self, size: Size, set: Option<&BlockSet>) -> Judge<'_> {
        let network = self.network.model(size.floor).zip(set).and_then(|(model, set)| {
            let blocks = set.blocks(size);
            let heads = model
                .coverage
                .iter()
                .enumerate()
                .filter(|(_, head)| head.heights.contains(&size.height));
            let fitting = heads.filter_map(|(head, coverage)| {
                let trained = coverage.set.blocks(size);
                let has_all =
                    blocks.iter().all(|block| trained.iter().any(|known| known.id() == block.id()));
                has_all.then_some((coverage.set != *set, trained.len(), head))
            });
            fitting.min().map(|(_, _, head)| Network { model, head, isa: self.isa })
        });
        Judge { heuristic: Heuristic::new(self.weights.weights(size.floor, set)), network }
    }

    /// The named sets, and those that the user tuned or trained for.
    fn known_sets(&self, size: Size) -> Vec<BlockSet> {
        let heads = self.network.model(size.floor).into_iter().flat_map(|model| &model.coverage);
        let mut sets = BlockSet::NAMED.to_vec();
        for set in self.weights.sets(size.floor).chain(heads.map(|head| &head.set)) {
            if !sets.contains(set) {
                sets.push(set.clone());
            }
        }
        sets
    }
}

/// What the bot knows before it searches a turn.
pub struct Plan<'a, 'agent> {
    pub moves: Arc<Moves>,
    pub judge: Judge<'a>,
    /// The moves of each block that may come next.
    pub blocks: &'agent [Arc<Moves>],
    limit: Limit,
    memory: &'agent mut Memory,
}

impl<'a> Plan<'a, '_> {
    pub fn search(&mut self, pit: &Pit, clock: &dyn Clock) -> Decision<'a> {
        let Self { judge, blocks, limit, .. } = *self;
        let found = Search { judge, blocks, limit, clock }.run(pit, &self.moves, self.memory);
        // With no way out, any legal move will do.
        let placement = self.moves.placements.get(found.best.map_or(0, |best| best.placement));
        Decision { mv: placement.map_or(Move::default(), |placement| placement.mv), found, judge }
    }
}

pub struct Decision<'a> {
    pub mv: Move,
    pub found: Found,
    pub judge: Judge<'a>,
}

pub struct Agent<'a> {
    settings: &'a Settings,
    belief: Option<Belief>,
    /// The judge for each of the belief's guesses so far.
    judges: Vec<(Option<usize>, Judge<'a>)>,
    memory: Memory,
}

impl<'a> Agent<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, belief: None, judges: Vec::new(), memory: Memory::default() }
    }

    #[cfg(feature = "lab")]
    pub fn new_game(&mut self) {
        self.belief.iter_mut().for_each(Belief::forget);
    }

    /// Takes in a turn's block, and returns its moves and what the bot now plans with.
    pub fn observe(&mut self, Turn { pit, block }: Turn) -> Plan<'a, '_> {
        let (settings, size) = (self.settings, pit.size());
        if self.belief.as_ref().is_some_and(|belief| belief.size != size) {
            (self.belief, self.judges) = (None, Vec::new());
        }
        let belief = self
            .belief
            .get_or_insert_with(|| Belief::new(size, settings.isa, settings.known_sets(size)));
        let moves = belief.observe(block);
        let guess = belief.cautious_guess();
        let judge = self.judges.iter().find(|(known, _)| *known == guess).map(|&(_, judge)| judge);
        let judge = judge.unwrap_or_else(|| {
            let judge = settings.judge(size, belief.set(guess));
            self.judges.push((guess, judge));
            judge
        });
        let blocks = belief.next_blocks(guess);
        Plan { moves, judge, blocks, limit: settings.limit, memory: &mut self.memory }
    }

    /// The set that the last turn was planned for.
    #[cfg(feature = "lab")]
    pub fn believed_set(&self) -> Option<&BlockSet> {
        self.belief.as_ref().and_then(|belief| belief.set(belief.cautious_guess()))
    }

    pub fn decide(&mut self, turn: Turn, clock: &dyn Clock) -> Decision<'a> {
        self.observe(turn).search(turn.pit, clock)
    }
}
