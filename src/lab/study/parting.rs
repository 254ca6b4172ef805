//! Two games on the same blocks: the turn where they part, and which move was right.

use super::explain::counts;
use super::replay::Replay;
use super::review::Reviewer;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::game::{Pit, Placement};
use crate::lab::common::text::{rarity, times};
use crate::lab::measure::judge::JudgeSource;
use serde::Serialize;

/// How many features are named.
const SWINGS: usize = 4;

#[derive(Serialize)]
pub struct Parting {
    /// From 1.
    pub turn: usize,
    pub moves: [Side; 2],
    /// The first move's odds of a loss over the second's, where a network judges.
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
    /// After each move.
    pub counts: [i32; 2],
    /// Each player's weight, as a share of its largest.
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
    let is_same_block = |index| match (first.turn(index), second.turn(index)) {
        (Some(own), Some(other)) => own.block == other.block,
        _ => true,
    };
    if first.steps[0].pit != second.steps[0].pit || !shared.clone().all(is_same_block) {
        return None;
    }
    shared.find(|&index| first.steps[index].placement != second.steps[index].placement)
}

impl Parting {
    pub fn of(games: [&Replay; 2], source: &JudgeSource) -> Option<Self> {
        let index = first_difference(games)?;
        let with_block = games.into_iter().find(|game| game.turn(index).is_some())?;
        let reviewer = Reviewer::new(with_block, source);
        let pit = &with_block.steps[index].pit;
        let placements = games.map(|game| game.steps[index].placement);
        let asked: Vec<Placement> = placements.into_iter().flatten().collect();
        let mut judge = reviewer.judge();
        let assessment = judge.assess(pit, reviewer.moves(index)?, &asked);
        let grades = placements.map(|placement| assessment.of(placement?.mv));
        let risk_of_loss = if judge.has_network() { Some(1.0) } else { None };
        let side = |side: usize| {
            let step = &games[side].steps[index];
            Side {
                answer: step.placement.map(|played| played.mv.to_string()).or(step.answer.clone()),
                risk: grades[side].map_or(risk_of_loss, |grade| grade.risk),
                result: games[side].summary(),
            }
        };
        let mut parting =
            Self { turn: index + 1, moves: [0, 1].map(side), odds_ratio: None, swings: Vec::new() };
        if let [Some(first), Some(second)] = grades {
            if judge.has_network() {
                parting.odds_ratio = Some((first.log_odds - second.log_odds).exp2());
            }
            if let [Some(own), Some(others)] = games.map(|game| game.weights) {
                parting.swings = swings([own, others], pit, [first.placement, second.placement]);
            }
        }
        Some(parting)
    }

    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (name, Side { answer, risk, .. }) in ["A", "B"].iter().zip(&self.moves) {
            let outcome = match *risk {
                Some(1.0) => ", which loses".into(),
                Some(risk) => format!(", for a risk of {}", rarity(risk)),
                None => String::new(),
            };
            let answer = answer.as_deref().unwrap_or("no move");
            sentences.push(format!("{name} plays {answer}{outcome}."));
        }
        let preference = |better: &str, worse: &str, ratio: f64| {
            let ratio = times(ratio);
            format!(
                "The judge prefers {better}: {worse}'s odds of a loss are {ratio} times as high."
            )
        };
        match self.odds_ratio {
            Some(0.95..1.05) => sentences.push("The judge finds them about equal.".into()),
            Some(ratio @ ..1.0) => sentences.push(preference("A", "B", ratio.recip())),
            Some(ratio) => sentences.push(preference("B", "A", ratio)),
            None => {}
        }
        for Swing { feature, counts: [after_a, after_b], weights: [of_a, of_b] } in &self.swings {
            sentences.push(format!(
                "{feature} swung it: {after_a} after A's move and {after_b} after B's, which A \
                 weighs {of_a:.2} and B {of_b:.2}."
            ));
        }
        sentences
    }
}

fn swings(weights: [Weights; 2], pit: &Pit, placements: [Placement; 2]) -> Vec<Swing> {
    let [own, others] = weights.map(|weights| {
        let largest = weights.iter().fold(f64::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
        weights.map(|weight| weight / largest)
    });
    let [after_own, after_other] = placements.map(|placement| counts(pit, &placement));
    let mut swings = Vec::new();
    for (index, feature) in FEATURE_NAMES.into_iter().enumerate() {
        let counts = [after_own[index], after_other[index]];
        swings.push(Swing { feature, counts, weights: [own[index], others[index]] });
    }
    swings.retain(|swing| swing.size() > 0.0);
    swings.sort_by(|a, b| b.size().total_cmp(&a.size()));
    swings.truncate(SWINGS);
    swings
}
