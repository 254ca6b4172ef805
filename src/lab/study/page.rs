//! One HTML file with the viewer, some games and their reviews, which works offline.
//!
//! A long game has to stay small. So the page gets a few numbers for each turn and only some of the
//! pits, and works out the others. `viewer/game.js` describes the fields.

use super::commentary;
use super::parting::Parting;
use super::replay::{Replay, Step};
use super::review::{Conclusion, Mark, Review, TurnReview, THOROUGH_TURNS};
use crate::game::Placement;
use crate::lab::common::text::{without_escapes, without_folders};
use percent_encoding::{utf8_percent_encode, NON_ALPHANUMERIC};
use serde::Serialize;
use serde_json::{json, Map, Value};
use std::collections::{BTreeMap, HashMap};

macro_rules! modules {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../web/", $name)))),*] };
}
type Modules = &'static [(&'static str, &'static str)];

const MODULES: Modules = modules!(
    "camera.js",
    "dom.js",
    "game.js",
    "list.js",
    "main.js",
    "panel.js",
    "playback.js",
    "renderer.js",
    "scene.js",
    "timeline.js"
);
const BOARD_MODULES: Modules = modules!(
    "board/hand.js",
    "board/main.js",
    "board/players.js",
    "board/server.js",
    "board/setup.js",
    "board/sliders.js",
    "board/state.js"
);
const TURNS_PER_PIT: usize = 100;

#[derive(Default, Serialize)]
pub struct PageGame<'a> {
    title: String,
    player: Option<String>,
    summary: String,
    is_lost: bool,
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
    luck: Option<f64>,
    error: f64,
    alternatives: Vec<(usize, Option<i32>)>,
}

/// Each game is an element of its own, which the page reads only when it is shown.
#[derive(Default)]
pub struct Page {
    list: Vec<Value>,
    parting: Option<Value>,
    games: String,
}

impl Page {
    pub fn new(parting: Option<&Parting>) -> Self {
        let parting = parting.map(|it| json!({"index": it.turn - 1, "sentences": it.sentences()}));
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
        self.with_modules(MODULES, "main.js")
    }

    /// The same page with the board's controls, which need its server.
    pub fn board_html(mut self, board: Value) -> String {
        self.games += &data_element("board-contents", &board);
        self.games += &format!("<style>\n{}</style>", include_str!("../../web/board/style.css"));
        let page = self.with_modules(&[MODULES, BOARD_MODULES].concat(), "board/main.js");
        page.replace("<!-- the board -->", include_str!("../../web/board/panel.html"))
    }

    fn with_modules(self, modules: &[(&str, &str)], main: &str) -> String {
        // Modules cannot be loaded from a file's neighbours, but they can from data URLs.
        let mut imports = Map::new();
        for (name, code) in modules {
            let url = format!(
                "data:text/javascript;charset=utf-8,{}",
                utf8_percent_encode(code, NON_ALPHANUMERIC)
            );
            imports.insert(format!("viewer/{name}"), Value::from(url));
        }
        let head = format!(
            "<style>\n{}</style>\n<script type=\"importmap\">{}</script>\n<script type=\"module\">import \"viewer/{main}\";</script>\n{}{}",
            include_str!("../../web/style.css"),
            json!({ "imports": imports }),
            data_element("contents", &json!({"list": self.list, "parting": self.parting})),
            self.games,
        );
        include_str!("../../web/index.html").replace("<!-- style, modules and games -->", &head)
    }
}

fn data_element(id: &str, data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("every key is a string or a number");
    // No text of a game may end the element.
    format!(
        "<script id=\"{id}\" type=\"application/json\">{}</script>\n",
        json.replace('<', "\\u003c")
    )
}

impl<'a> PageGame<'a> {
    pub fn new(replay: &'a Replay, review: &Review) -> Self {
        let conclusion = Conclusion::new(replay, review);
        let mut remarks = commentary::remarks(replay, review, &conclusion);
        remarks.push(format!("In all it had {}.", commentary::of_totals(&conclusion.totals)));
        let mut game = Self {
            title: replay.title(),
            player: replay.player.clone(),
            summary: replay.summary(),
            is_lost: conclusion.blame().is_some(),
            remarks,
            collapse: conclusion.collapse(),
            decisive: conclusion.decisive,
            size: replay.steps[0].pit.size().sides(),
            verdict_names: Mark::ALL.into(),
            ..Self::default()
        };
        // The earlier turns of a long game get details only for their last mistakes.
        let mistakes = (0..review.turns.len())
            .rev()
            .filter(|&index| review.turns[index].mark >= Mark::Mistake);
        for index in
            mistakes.take(THOROUGH_TURNS).chain((0..review.turns.len()).rev().take(THOROUGH_TURNS))
        {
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
        self.heights.push(step.result().map_or(step.top(), |(after, _)| after.layers().len()));
        self.risks.push(turn.risk.map(risk_code));
        self.verdicts.push(turn.mark as u8);
    }

    fn details(&mut self, step: &'a Step, turn: &TurnReview) -> Details<'a> {
        let alternatives = turn
            .assessment
            .grades
            .iter()
            .map(|it| (self.placement_index(&it.placement), it.risk.map(risk_code)));
        Details {
            answer: step.answer.as_deref(),
            ms: step.ms,
            stderr: without_folders(&without_escapes(&step.stderr)),
            loss: step.loss.map(|loss| loss.to_string()),
            comment: commentary::of_turn(turn),
            luck: turn.luck.map(tenths),
            error: tenths(turn.error),
            alternatives: alternatives.collect(),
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

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0 + 0.0
}

pub fn hex(layers: &[u64]) -> String {
    layers.iter().map(|layer| format!("{layer:x}")).collect::<Vec<_>>().join(" ")
}
