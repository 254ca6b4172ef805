//! The two ways to move walkers: by an evaluator alone, and by any of the arena's contestants.

use super::probe;
use super::splitting::{Policy, Replica, Splitting, Walker};
use crate::bot::belief::Memory;
use crate::bot::clock::Limit;
use crate::bot::evaluator::network::Network;
use crate::bot::evaluator::{Candidate, Evaluator};
use crate::bot::ranking::best_move;
use crate::bot::search::{Buffers, Search};
use crate::game::{Block, Game, Pit, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::random::Random;
use crate::lab::measure::arena::record::{Outcome, Record, RecordedTurn};
use crate::lab::measure::arena::referee::Loss;
use crate::lab::measure::arena::{Case, Contestant, Entrant, Fault, Reply, Simulator};
use anyhow::Result;
use rand::Rng;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Instant;

/// How many lost games of a case are kept.
const KEPT_GAMES: usize = 10;

/// Plays by an evaluator, with no referee and a known set. It is the fast way, for learning.
pub struct Direct<'a> {
    simulator: &'a Simulator,
    evaluator: &'a mut dyn Evaluator,
    depth: usize,
    buffers: Buffers,
    candidates: Vec<Candidate>,
}

impl<'a> Direct<'a> {
    pub fn new(simulator: &'a Simulator, evaluator: &'a mut dyn Evaluator, depth: usize) -> Self {
        Self { simulator, evaluator, depth, buffers: Buffers::default(), candidates: Vec::new() }
    }

    /// As [`Splitting::replica`].
    pub fn replica(
        &mut self,
        splitting: Splitting,
        network: Option<&mut Network>,
        random: &mut Random,
        monitor: &dyn Monitor,
        visit: &mut dyn FnMut(&Pit),
    ) -> Option<Replica> {
        let replica =
            splitting.replica(&self.simulator.case, self, network, random, monitor, visit);
        replica.expect("an evaluator cannot fail")
    }
}

impl Policy for Direct<'_> {
    type Baggage = ();

    fn play(&mut self, walker: &mut Walker<()>, block: usize) -> Result<bool> {
        let Self { simulator, evaluator, depth, buffers, candidates } = self;
        let (pit, moves) = (walker.game.pit(), &simulator.blocks[block]);
        let best = match *depth {
            0 => best_move(*evaluator, pit, moves, candidates),
            depth => {
                let clock = Instant::now();
                Search::new(*evaluator, &simulator.blocks, Limit::Depth(depth), &clock, buffers)
                    .run(pit, moves)
                    .best
            }
        };
        Ok(best.and_then(|best| walker.game.place(&moves.placements[best.placement])).is_some())
    }
}

/// Asks a contestant, and judges its answers as the arena does.
pub struct Refereed<'a> {
    pub case: &'a Case,
    pub entrant: &'a Entrant<'a>,
    pub contestant: &'a mut dyn Contestant,
    pub monitor: &'a dyn Monitor,
    /// Losses after so many turns are not part of a game.
    pub turns: u64,
    pub keeps_games: bool,
    pub random: Random,
    pub losses: Losses,
}

#[derive(Clone, Default)]
pub struct History {
    memory: Memory,
    last: Option<Rc<PastTurn>>,
}

/// The copies of a walker share their past.
struct PastTurn {
    block: usize,
    reply: Reply,
    before: Option<Rc<PastTurn>>,
}

impl Policy for Refereed<'_> {
    type Baggage = History;

    fn play(&mut self, walker: &mut Walker<History>, drawn: usize) -> Result<bool> {
        let block = &self.case.blocks[drawn];
        let history = &mut walker.baggage;
        // The player sees the walkers in any order, so each brings the memory of its own game.
        if let Some(memory) = self.contestant.memory() {
            *memory = history.memory;
        }
        let turn = Turn { pit: walker.game.pit(), block };
        let Some(reply) = self.contestant.answer(turn, self.monitor)? else { return Ok(false) };
        if let Some(memory) = self.contestant.memory() {
            history.memory = *memory;
        }
        if matches!(reply, Reply::Failed(Loss::Exited, _)) {
            probe::check_exit(self.entrant, turn, self.monitor)?;
        }
        self.losses.latest_turn = walker.game.blocks() + 1;
        if self.keeps_games {
            let turn = PastTurn { block: drawn, reply: reply.clone(), before: history.last.take() };
            history.last = Some(Rc::new(turn));
        }
        let Err(cause) = reply.play(&mut walker.game, block) else { return Ok(true) };
        self.note_loss(walker, block, cause, &reply)?;
        Ok(false)
    }
}

impl Refereed<'_> {
    fn note_loss(
        &mut self,
        walker: &Walker<History>,
        block: &Block,
        cause: Loss,
        reply: &Reply,
    ) -> Result<()> {
        let turn = walker.game.blocks() + 1;
        let mut stderr = String::new();
        if cause != Loss::Overflow {
            let is_first = !self.losses.faults.contains_key(&cause);
            stderr =
                if is_first { self.contestant.last_words() } else { self.contestant.turn_stderr() };
            // It may be dead, or still owe this answer.
            self.contestant.start_game()?;
            let fault = Fault::new(
                turn,
                cause,
                reply,
                Turn { pit: walker.game.pit(), block },
                stderr.clone(),
            );
            self.losses.faults.entry(cause).or_insert(fault);
        }
        if turn > self.turns {
            return Ok(());
        }
        *self.losses.weights.entry(cause).or_default() += walker.weight;
        // The Gumbel-max trick: the largest keys are a sample in proportion to the weights.
        let key = walker.weight.ln() - (-self.random.random::<f64>().ln()).ln();
        let is_kept = self.losses.games.get(KEPT_GAMES - 1).is_none_or(|(least, _)| key > *least);
        if self.keeps_games && is_kept {
            let outcome = Outcome::Loss { cause, detail: reply.detail() };
            self.losses.keep(vec![(
                key,
                record(self.case, self.entrant, &walker.baggage, outcome, stderr),
            )]);
        }
        Ok(())
    }
}

fn record(
    case: &Case,
    entrant: &Entrant,
    history: &History,
    outcome: Outcome,
    last_stderr: String,
) -> Record {
    let turns: Vec<&PastTurn> =
        std::iter::successors(history.last.as_deref(), |turn| turn.before.as_deref()).collect();
    let mut record = Record::new(case, None, entrant);
    let mut game = Game::new(case.size);
    for &PastTurn { block, ref reply, .. } in turns.into_iter().rev() {
        let landing = reply.play(&mut game, &case.blocks[block]).ok();
        let stderr = if landing.is_none() { last_stderr.clone() } else { String::new() };
        record.push(RecordedTurn { block, answer: reply.line(), landing, ms: None, stderr });
    }
    record.outcome = outcome;
    record
}

/// How a contestant's walkers were lost.
#[derive(Default)]
pub struct Losses {
    pub weights: BTreeMap<Loss, f64>,
    /// The first loss of each cause other than an overflow.
    pub faults: BTreeMap<Loss, Fault>,
    /// How far a replica got.
    pub latest_turn: u64,
    /// By falling key.
    pub games: Vec<(f64, Record)>,
}

impl Losses {
    fn keep(&mut self, games: Vec<(f64, Record)>) {
        self.games.extend(games);
        self.games.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.games.truncate(KEPT_GAMES);
    }

    pub fn merge(&mut self, other: Self) {
        for (cause, weight) in other.weights {
            *self.weights.entry(cause).or_default() += weight;
        }
        for (cause, fault) in other.faults {
            self.faults.entry(cause).or_insert(fault);
        }
        self.keep(other.games);
    }
}
