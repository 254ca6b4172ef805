//! Two games on the same blocks: the turn where they part, and which move was right.

use super::explain::counts;
use super::replay::Replay;
use super::review::Reviewer;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::bot::settings::Settings;
use crate::game::{Pit, Placement};
use crate::lab::common::text::{figure, rarity};
use serde::Serialize;

/// How many features are named.
const SWINGS: usize = 4;

#[derive(Serialize)]
pub struct Parting {
    /// From 1.
    pub turn: usize,
    pub moves: [Side; 2],
    /// The first move's odds of a loss over the second's, as the judge sees them.
    pub odds_ratio: Option<f64>,
    /// If our heuristic played both games, the features whose weights swung the choice.
    pub swings: Vec<Swing>,
}

#[derive(Serialize)]
pub struct Side {
    pub answer: Option<String>,
    /// `None` with no network. A move that loses has 1.
    pub risk: Option<f64>,
    pub result: String,
}

#[derive(Serialize)]
pub struct Swing {
    pub feature: &'static str,
    /// After each move, and each player's weight, as a share of its largest.
    pub counts: [i32; 2],
    pub weights: [f64; 2],
}

impl Swing {
    /// How much more this feature speaks for the first move to the first player than to the second.
    fn size(&self) -> f64 {
        f64::from(self.counts[0] - self.counts[1]) * (self.weights[0] - self.weights[1])
    }
}

/// The index of the first turn with different moves, if the games have the same start and blocks.
fn first_difference([first, second]: [&Replay; 2]) -> Option<usize> {
    let mut shared = 0..first.steps.len().min(second.steps.len());
    let is_same_block =
        |index| first.turn(index).zip(second.turn(index)).is_none_or(|(a, b)| a.block == b.block);
    if first.steps[0].pit != second.steps[0].pit || !shared.clone().all(is_same_block) {
        return None;
    }
    shared.find(|&index| first.steps[index].placement != second.steps[index].placement)
}

impl Parting {
    pub fn of(games: [&Replay; 2], settings: &Settings) -> Option<Self> {
        let index = first_difference(games)?;
        let reviewer = Reviewer::new(games[usize::from(games[0].turn(index).is_none())], settings);
        let moves = reviewer.moves(index)?;
        let pit = &games[0].steps[index].pit;
        let placements = games.map(|game| game.steps[index].placement);
        let asked = placements.iter().flatten().filter_map(|played| moves.index_of(played));
        let mut judge = reviewer.judge();
        let ranking = judge.rank(pit, moves, asked);
        let grades = placements.map(|placement| ranking.of(placement?.mv));
        let side = |side: usize| Side {
            answer: placements[side]
                .map(|it| it.mv.to_string())
                .or(games[side].steps[index].answer.clone()),
            risk: grades[side].map_or(judge.has_network().then_some(1.0), |grade| grade.risk),
            result: games[side].summary(),
        };
        let swings = match (games.map(|game| game.weights), placements) {
            ([Some(first), Some(second)], [Some(a), Some(b)]) if pit.fits(&a) && pit.fits(&b) => {
                swings([first, second], pit, [a, b])
            }
            _ => Vec::new(),
        };
        let odds_ratio = grades[0].zip(grades[1]).map(|(a, b)| (a.log_odds - b.log_odds).exp2());
        Some(Self { turn: index + 1, moves: [0, 1].map(side), odds_ratio, swings })
    }

    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (name, Side { answer, risk, .. }) in ["A", "B"].iter().zip(&self.moves) {
            let risk = match *risk {
                Some(1.0) => ", which loses".into(),
                Some(risk) => format!(", for a risk of {}", rarity(risk)),
                None => String::new(),
            };
            sentences
                .push(format!("{name} plays {}{risk}.", answer.as_deref().unwrap_or("no move")));
        }
        sentences.extend(self.odds_ratio.map(|ratio| match ratio {
            0.95..1.05 => "The judge finds them about equal.".into(),
            ..1.0 => format!(
                "The judge prefers A: B's odds of a loss are {} times as high.",
                figure(ratio.recip())
            ),
            _ => format!(
                "The judge prefers B: A's odds of a loss are {} times as high.",
                figure(ratio)
            ),
        }));
        for Swing { feature, counts: [a, b], weights: [first, second] } in &self.swings {
            sentences.push(format!("{feature} swung it: {a} after A's move and {b} after B's, which A weighs {first:.2} and B {second:.2}."));
        }
        sentences
    }
}

fn swings(weights: [Weights; 2], pit: &Pit, placements: [Placement; 2]) -> Vec<Swing> {
    let largest = weights
        .map(|weights| weights.iter().fold(f64::MIN_POSITIVE, |most, it| most.max(it.abs())));
    let counts = placements.map(|placement| counts(pit, &placement));
    let mut swings = Vec::new();
    for (feature, name) in FEATURE_NAMES.iter().enumerate() {
        let weights = [0, 1].map(|side| weights[side][feature] / largest[side]);
        swings.push(Swing { feature: name, counts: counts.map(|it| it[feature]), weights });
    }
    swings.retain(|swing| swing.size() > 0.0);
    swings.sort_by(|a, b| b.size().total_cmp(&a.size()));
    swings.truncate(SWINGS);
    swings
}
