//! Decides a turn: updates the belief, picks the evaluator for it, and searches.

use super::belief::{Belief, Memory};
use super::clock::{Clock, Limit};
use super::evaluator::Evaluator;
use super::moves::Moves;
use super::player::Player;
use super::search::{Buffers, Search, SearchResult};
use super::simd::Isa;
use crate::game::{BlockSet, Floor, Move, Size, Turn};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Makes the evaluator for a pit and a set, or for blocks of no known set.
pub type EvaluatorSource = Box<dyn Fn(Size, Option<&BlockSet>) -> Box<dyn Evaluator>>;

/// A [`Player`] that infers which blocks may come, and looks ahead over them by expectimax.
pub struct Agent {
    source: EvaluatorSource,
    /// Sets to consider beside the named ones: those that the user tuned or trained for.
    own_sets: Vec<(Floor, BlockSet)>,
    limit: Limit,
    isa: Isa,
    belief: Option<Belief>,
    memory: Memory,
    /// The evaluator for each of the belief's guesses so far, and which one is in use.
    evaluators: Vec<(Option<usize>, Box<dyn Evaluator>)>,
    current: usize,
    buffers: Buffers,
    last: (SearchResult, Duration),
}

impl Agent {
    /// Our search around an evaluator of your own. [`Evaluator`] has an example.
    pub fn with_evaluator(evaluator: impl Evaluator + Clone + 'static, limit: Limit) -> Self {
        Self::new(
            Box::new(move |_, _| Box::new(evaluator.clone())),
            Vec::new(),
            limit,
            Isa::detect(),
        )
    }

    pub(super) fn new(
        source: EvaluatorSource,
        own_sets: Vec<(Floor, BlockSet)>,
        limit: Limit,
        isa: Isa,
    ) -> Self {
        Self {
            source,
            own_sets,
            limit,
            isa,
            belief: None,
            memory: Memory::default(),
            evaluators: Vec::new(),
            current: 0,
            buffers: Buffers::default(),
            last: Default::default(),
        }
    }

    /// Takes in a turn's block, and returns its moves.
    pub(crate) fn observe(&mut self, Turn { pit, block }: Turn) -> Arc<Moves> {
        let size = pit.size();
        if self.belief.as_ref().is_some_and(|belief| belief.size != size) {
            self.belief = None;
            self.memory = Memory::default();
            self.evaluators.clear();
        }
        let belief = self.belief.get_or_insert_with(|| Belief::new(size, self.isa, &self.own_sets));
        let moves = belief.observe(block, &mut self.memory);
        let guess = belief.cautious_guess(self.memory);
        let known = self.evaluators.iter().position(|(made_for, _)| *made_for == guess);
        self.current = known.unwrap_or(self.evaluators.len());
        if known.is_none() {
            self.evaluators.push((guess, (self.source)(size, belief.set(guess))));
        }
        moves
    }

    pub(crate) fn decide(&mut self, turn: Turn, clock: &dyn Clock) -> (Move, SearchResult) {
        let moves = self.observe(turn);
        // Until the set is known, the danger is that of harder blocks than are likely to come. It
        // would draw a whole budget of work to the empty pit.
        let limit = match self.limit {
            Limit::Work(_) if !self.is_settled() => Limit::Depth(0),
            limit => limit,
        };
        let blocks = if limit == Limit::Depth(0) { Vec::new() } else { self.next_blocks() };
        let evaluator = &mut *self.evaluators[self.current].1;
        let search = Search::new(evaluator, &blocks, limit, clock, &mut self.buffers);
        let result = search.run(turn.pit, &moves);
        // With no way out, any legal move will do.
        let placement = moves.placements.get(result.best.map_or(0, |best| best.placement));
        (placement.map_or(Move::default(), |placement| placement.mv), result)
    }

    fn is_settled(&self) -> bool {
        self.belief.as_ref().is_some_and(|belief| belief.is_settled(self.memory))
    }

    /// The moves of each block that may come after the last one observed.
    pub(crate) fn next_blocks(&mut self) -> Vec<Arc<Moves>> {
        self.belief.as_mut().map_or(Vec::new(), |belief| belief.next_blocks(self.memory))
    }

    /// The set that the last turn was planned for.
    #[cfg(feature = "lab")]
    pub(crate) fn believed_set(&self) -> Option<&BlockSet> {
        self.belief.as_ref().and_then(|belief| belief.set(belief.cautious_guess(self.memory)))
    }
}

impl Player for Agent {
    fn choose(&mut self, turn: Turn, start: Instant) -> Move {
        let (mv, result) = self.decide(turn, &start);
        self.last = (result, start.elapsed());
        mv
    }

    fn comment(&self) -> Option<String> {
        let (SearchResult { best, depth, placements }, time) = self.last;
        let (_, evaluator) = self.evaluators.get(self.current)?;
        let value = match best {
            None => "no way out".into(),
            Some(best) if self.is_settled() => evaluator.describe(best.cost),
            // The cost is that of harder blocks than are likely to come.
            Some(_) => "still learning which blocks come".into(),
        };
        let mut line = format!(
            "depth {depth}, {placements} placements, {:.1} ms, {value}",
            time.as_secs_f64() * 1e3
        );
        if self.memory.is_first_turn() {
            let path = if self.isa == Isa::Portable { "off" } else { "on" };
            line += &format!("; vector path {path}");
        }
        Some(line)
    }

    fn depth(&self) -> Option<usize> {
        Some(self.last.0.depth)
    }

    #[cfg(feature = "lab")]
    fn memory(&mut self) -> Option<&mut Memory> {
        Some(&mut self.memory)
    }
}
