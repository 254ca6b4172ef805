//! One HTML file with the viewer, some games and their reviews, which works offline.
//!
//! A long game has to stay small. So the page gets a few numbers for each turn and only some of the
//! pits, and works out the others. `web/replay/game.js` describes the fields.

use super::commentary;
use super::html::{self, data_element};
use super::parting::Parting;
use super::replay::{Ending, Replay, Step};
use super::review::{Conclusion, Mark, Review, TurnReview, THOROUGH_TURNS};
use crate::game::Placement;
use crate::lab::common::text::{times, without_escapes, without_folders};
use crate::lab::measure::arena::record::Outcome;
use serde::Serialize;
use serde_json::{json, Value};
use std::collections::{BTreeMap, HashMap};

const TURNS_PER_PIT: usize = 100;

#[derive(Default, Serialize)]
struct PageGame<'a> {
    title: String,
    player: Option<String>,
    summary: String,
    is_lost: bool,
    is_won: bool,
    remarks: Vec<String>,
    decisive: Vec<usize>,
    collapse: Option<usize>,
    size: [usize; 3],
    verdict_names: Vec<Mark>,
    placements: Vec<[String; 2]>,
    #[serde(skip)]
    placement_indices: HashMap<[String; 2], usize>,
    pits: BTreeMap<usize, String>,
    gaps: Vec<usize>,
    unlucky: Vec<usize>,
    moves: Vec<Option<usize>>,
    bases: Vec<usize>,
    clears: Vec<u8>,
    heights: Vec<usize>,
    risks: Vec<Option<i32>>,
    verdicts: Vec<u8>,
    details: BTreeMap<usize, Details<'a>>,
}

#[derive(Serialize)]
struct Details<'a> {
    answer: Option<&'a str>,
    ms: Option<f64>,
    stderr: String,
    loss: Option<String>,
    comment: String,
    /// The factors by which the block and the move changed the odds of a loss.
    luck: Option<String>,
    error: Option<String>,
    alternatives: Vec<Alternative>,
}

/// A move that the judge looked at: its placement, the layer where it lands, and its risk. It has
/// no keys, as a page has very many.
#[derive(Serialize)]
struct Alternative(usize, usize, Option<i32>);

/// Each game is an element of its own, which the page reads only when it is shown.
#[derive(Default)]
pub struct Page {
    list: Vec<Value>,
    parting: Option<Value>,
    games: String,
}

impl Page {
    pub fn new(parting: Option<&Parting>) -> Self {
        let parting = parting
            .map(|parting| json!({"index": parting.turn - 1, "sentences": parting.sentences()}));
        Self { parting, ..Self::default() }
    }

    pub fn add(&mut self, replay: &Replay, review: &Review) {
        let conclusion = Conclusion::new(replay, review);
        let id = format!("game-{}", self.list.len());
        self.list.push(json!({
            "case": replay.origin,
            "player": replay.player,
            "result": replay.summary(),
            "lost": conclusion.blame().is_some(),
            "decisive": conclusion.decisive.first(),
        }));
        self.games += &data_element(&id, &PageGame::new(replay, review));
    }

    pub fn html(self) -> String {
        let contents = json!({"list": self.list, "parting": self.parting});
        html::REPLAY.with_data(&(data_element("contents", &contents) + &self.games))
    }
}

impl<'a> PageGame<'a> {
    fn new(replay: &'a Replay, review: &Review) -> Self {
        let conclusion = Conclusion::new(replay, review);
        let mut remarks = commentary::remarks(replay, review, &conclusion);
        remarks.push(format!("In all it had {}.", commentary::of_totals(&conclusion.totals)));
        let mut game = Self {
            title: replay.title(),
            player: replay.player.clone(),
            summary: replay.summary(),
            is_lost: conclusion.blame().is_some(),
            is_won: matches!(replay.ending, Ending::Known(Outcome::Win)),
            remarks,
            collapse: conclusion.collapse(),
            decisive: conclusion.decisive,
            size: replay.steps[0].pit.size().sides(),
            verdict_names: Mark::ALL.into(),
            ..Self::default()
        };
        // The earlier turns of a long game get details only for their last mistakes.
        let newest_first = (0..review.turns.len()).rev();
        let mistakes =
            newest_first.clone().filter(|&index| review.turns[index].mark >= Mark::Mistake);
        for index in mistakes.take(THOROUGH_TURNS).chain(newest_first.take(THOROUGH_TURNS)) {
            let details = game.details(&replay.steps[index], &review.turns[index]);
            game.details.insert(index, details);
        }
        for (index, (step, turn)) in replay.steps.iter().zip(&review.turns).enumerate() {
            game.add_turn(index, step, turn);
        }
        game
    }

    fn add_turn(&mut self, index: usize, step: &Step, turn: &TurnReview) {
        let follows_gap = self.gaps.last().is_some_and(|gap| gap + 1 == index);
        if index.is_multiple_of(TURNS_PER_PIT) || follows_gap || self.moves.last() == Some(&None) {
            self.pits.insert(index, hex(step.pit.layers()));
        }
        if step.is_before_gap {
            self.gaps.push(index);
        }
        if turn.is_unlucky() {
            self.unlucky.push(index);
        }
        let played = step.placement.map(|placement| self.placement_index(&placement));
        self.moves.push(played);
        let base = step.placement.map_or(0, |placement| step.pit.landing(&placement));
        self.bases.push(base);
        self.clears.push(step.full_layers().iter().map(|y| 1 << (y - base)).sum());
        self.heights.push(step.result().map_or(step.top(), |(after, _)| after.layers().len()));
        self.risks.push(turn.risk.map(risk_code));
        self.verdicts.push(turn.mark as u8);
    }

    fn details(&mut self, step: &'a Step, turn: &TurnReview) -> Details<'a> {
        let mut alternatives = Vec::new();
        for grade in &turn.assessment.grades {
            let placement = self.placement_index(&grade.placement);
            let base = step.pit.landing(&grade.placement);
            alternatives.push(Alternative(placement, base, grade.risk.map(risk_code)));
        }
        Details {
            answer: step.answer.as_deref(),
            ms: step.ms,
            stderr: without_folders(&without_escapes(&step.stderr)),
            loss: step.loss.map(|loss| loss.to_string()),
            comment: commentary::of_turn(turn),
            luck: turn.luck.map(|luck| times((-luck).exp2())),
            error: turn.risk.map(|_| times(turn.error.exp2())),
            alternatives,
        }
    }

    fn placement_index(&mut self, placement: &Placement) -> usize {
        let key = [placement.mv.to_string(), hex(placement.layers())];
        *self.placement_indices.entry(key).or_insert_with_key(|key| {
            self.placements.push(key.clone());
            self.placements.len() - 1
        })
    }
}

/// Hundredths of a power of ten below 1. Only a lost game has 0.
pub fn risk_code(risk: f64) -> i32 {
    ((-100.0 * risk.log10()).round() as i32).max((risk < 1.0).into())
}

pub fn hex(layers: &[u64]) -> String {
    layers.iter().map(|layer| format!("{layer:x}")).collect::<Vec<_>>().join(" ")
}
