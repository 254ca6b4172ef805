//! Why the judge ranks one turn's moves as it does.

use super::replay::Replay;
use super::review::Reviewer;
use crate::bot::evaluator::heuristic::{Heuristic, FEATURE_COUNT, FEATURE_NAMES};
use crate::bot::evaluator::Evaluator;
use crate::bot::settings::Settings;
use crate::game::{BlockSet, Move, Pit, Placement};
use crate::lab::measure::judge::{Grade, JudgeSource};
use std::time::Instant;

pub struct Explanation {
    /// The set that the judge expects, and how many blocks it has.
    pub set: Option<BlockSet>,
    pub blocks: usize,
    pub has_network: bool,
    /// Our bot's answer, and the set that it plans for after the turns so far.
    pub answer: Move,
    pub belief: Option<BlockSet>,
    /// How many moves there are, and how many of them do not overflow.
    pub legal: usize,
    pub fitting: usize,
    /// The best moves and the one played.
    pub moves: Vec<RankedMove>,
}

pub struct RankedMove {
    /// Among the moves that are shown, from 1.
    pub rank: usize,
    pub grade: Grade,
    pub terms: Vec<Term>,
}

/// A feature's part in the heuristic's score of a move.
#[derive(serde::Serialize)]
pub struct Term {
    pub feature: &'static str,
    pub count: i32,
    pub score: i32,
}

/// Each feature's count after a placement that fits.
pub fn counts(pit: &Pit, placement: &Placement) -> [i32; FEATURE_COUNT] {
    std::array::from_fn(|feature| -Heuristic::only(feature).cost(pit, placement) as i32)
}

/// One for each feature that has a weight.
fn terms(heuristic: &Heuristic, pit: &Pit, placement: &Placement) -> Vec<Term> {
    let mut terms = Vec::new();
    for (index, count) in counts(pit, placement).into_iter().enumerate() {
        let weight = i32::from(heuristic.weights[index]);
        if weight != 0 {
            terms.push(Term { feature: FEATURE_NAMES[index], count, score: count * weight });
        }
    }
    terms
}

/// The judge ranks the moves. `player` gives its own answer, and the weights of the features.
/// `None` if the turn's block is unknown.
pub fn explain(
    replay: &Replay,
    index: usize,
    source: &JudgeSource,
    player: &Settings,
) -> Option<Explanation> {
    let turn = replay.turn(index)?;
    let mut agent = player.clone().into_agent();
    for earlier in (0..index).filter_map(|earlier| replay.turn(earlier)) {
        agent.observe(earlier);
    }
    let (answer, _) = agent.decide(turn, &Instant::now());
    let planned = agent.next_blocks().len();
    let belief = agent.believed_set().filter(|set| set.blocks(replay.size()).len() == planned);

    let reviewer = Reviewer::new(replay, source);
    let moves = reviewer.moves(index)?;
    let mut judge = reviewer.judge();
    let assessment = judge.assess(turn.pit, moves, replay.steps[index].placement.as_slice());
    let heuristic = player.heuristic(replay.size(), reviewer.set());
    let mut ranked = Vec::new();
    for (rank, grade) in (1..).zip(assessment.grades) {
        ranked.push(RankedMove {
            rank,
            grade,
            terms: terms(&heuristic, turn.pit, &grade.placement),
        });
    }
    Some(Explanation {
        set: reviewer.whole_set(),
        blocks: judge.blocks.len(),
        has_network: judge.has_network(),
        answer,
        belief: belief.cloned(),
        legal: moves.placements.len(),
        fitting: moves.placements.iter().filter(|placement| turn.pit.fits(placement)).count(),
        moves: ranked,
    })
}
