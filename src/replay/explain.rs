//! Why the bot would move as it does in one turn of a game.

use super::Replay;
use crate::bot::evaluator::heuristic::{Heuristic, FEATURE_NAMES};
use crate::bot::evaluator::Evaluator;
use crate::bot::settings::Settings;
use crate::game::{BlockSet, Move};
use std::time::Instant;

const SHOWN: usize = 6;

pub struct Explanation {
    /// The set that the bot plans for, and how many blocks that gives it to expect.
    pub set: Option<BlockSet>,
    pub blocks: usize,
    pub has_network: bool,
    pub answer: Move,
    /// How many moves there are, and how many of them do not overflow.
    pub legal: usize,
    pub fitting: usize,
    /// The best moves and the one played, with no look-ahead.
    pub moves: Vec<RankedMove>,
}

pub struct RankedMove {
    pub rank: usize,
    pub mv: Move,
    pub risk: Option<f64>,
    pub score: i32,
    /// For each feature that has a weight: its name, its count, and its share of the score.
    pub features: Vec<(&'static str, i32, i32)>,
}

/// `None` if the turn's block is unknown.
pub fn explain(replay: &Replay, index: usize, settings: &Settings) -> Option<Explanation> {
    let turn = replay.turn(index)?;
    let mut agent = settings.clone().into_agent();
    for earlier in (0..index).filter_map(|earlier| replay.turn(earlier)) {
        agent.observe(earlier);
    }
    let (answer, _) = agent.decide(turn, &Instant::now());
    let set = agent.believed_set().cloned();
    let blocks = agent.next_blocks().len();
    let moves = agent.observe(turn);

    let size = turn.pit.size();
    let mut heuristic = settings.heuristic(size, set.as_ref());
    let mut network = settings.network(size, set.as_ref());
    let mut ranked = Vec::new();
    for (placement, &score) in moves.placements.iter().zip(heuristic.score_all(turn.pit, &moves)) {
        if turn.pit.fits(placement) {
            ranked.push((
                network.as_mut().map(|network| network.cost(turn.pit, placement)),
                score,
                placement,
            ));
        }
    }
    ranked.sort_by(|a, b| a.0.unwrap_or(0.0).total_cmp(&b.0.unwrap_or(0.0)).then(b.1.cmp(&a.1)));

    let played = replay.steps[index].placement.map(|placement| placement.mv);
    let mut shown = Vec::new();
    for (rank, &(risk, score, placement)) in (1..).zip(&ranked) {
        if rank > SHOWN && Some(placement.mv) != played {
            continue;
        }
        let mut features = Vec::new();
        for (feature, &weight) in
            heuristic.weights.iter().enumerate().filter(|(_, &weight)| weight != 0)
        {
            let count = -Heuristic::only(feature).cost(turn.pit, placement) as i32;
            features.push((FEATURE_NAMES[feature], count, count * i32::from(weight)));
        }
        shown.push(RankedMove { rank, mv: placement.mv, risk, score, features });
    }
    let has_network = network.is_some();
    Some(Explanation {
        set,
        blocks,
        has_network,
        answer,
        legal: moves.placements.len(),
        fitting: ranked.len(),
        moves: shown,
    })
}
