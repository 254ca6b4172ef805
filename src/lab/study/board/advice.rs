//! What a player would do in a position, and why the heuristic ranks its moves as it does.

use super::coach::drawn_move;
use super::setup::Board;
use super::sliders::Values;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::bot::evaluator::Evaluator;
use crate::bot::settings::Settings;
use crate::game::{Placement, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::{without_escapes, without_folders};
use crate::lab::measure::arena::Entrant;
use crate::lab::study::explain::counts;
use crate::lab::study::page::risk_code;
use crate::lab::study::replay::opinion::Opinion;
use crate::lab::study::replay::{placement_of, Replay};
use crate::lab::study::review::Reviewer;
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{json, Value};

const RANKED: usize = 5;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    Ours,
    Heuristic,
    Bot,
}

/// A turn of a game, with the judge for it.
pub struct Advisor<'a> {
    board: &'a Board,
    replay: &'a Replay,
    index: usize,
    turn: Turn<'a>,
    reviewer: Reviewer<'a>,
}

impl<'a> Advisor<'a> {
    pub fn new(board: &'a Board, replay: &'a Replay, index: usize) -> Result<Self> {
        let turn = replay.turn(index).context("this turn has no block")?;
        Ok(Self { board, replay, index, turn, reviewer: Reviewer::new(replay, &board.judge) })
    }

    pub fn ask(&self, who: Who, values: &Values, monitor: &dyn Monitor) -> Result<Value> {
        let entrant = match who {
            Who::Ours => Entrant::ours(self.board.ours.clone()),
            Who::Heuristic => Entrant::ours(self.heuristic(values)?),
            Who::Bot => {
                let bot = self.board.bot()?;
                bot.entrant(&values.parameters(&bot.parameters)?)?
            }
        };
        let Opinion { reply, placement, stderr } =
            self.replay.ask(self.index, &entrant, monitor)?.context("the board is closing")?;
        let mut advice = match placement {
            Ok(placement) => self.graded(&[placement]).remove(0),
            Err(cause) => json!({"failure": format!("{cause} ({})", reply.detail())}),
        };
        advice["stderr"] = without_folders(&without_escapes(&stderr)).into();
        Ok(advice)
    }

    /// The heuristic's best moves, and what each feature takes from the `picked` one beside the first.
    pub fn rank(&self, values: &Values, picked: Option<&str>) -> Result<Value> {
        let pit = self.turn.pit;
        let moves = self.reviewer.moves(self.index).context("this turn has no block")?;
        let mut heuristic = self.heuristic(values)?.heuristic(pit.size(), None);
        let mut ranked = Vec::new();
        heuristic.rank(pit, moves, RANKED, &mut ranked);
        let best: Vec<Placement> = ranked.iter().map(|it| moves.placements[it.placement]).collect();
        let picked = picked
            .and_then(|answer| placement_of(self.turn, answer).ok())
            .filter(|it| pit.fits(it));
        let weights = values.weights(self.start_weights())?;
        let gaps = best.first().zip(picked).map(|(first, picked)| {
            let [ahead, behind] = [first, &picked].map(|it| counts(pit, it));
            let mut gaps = Vec::new();
            for (feature, name) in FEATURE_NAMES.iter().enumerate() {
                let gap = weights[feature] * f64::from(behind[feature] - ahead[feature]);
                gaps.extend((gap != 0.0).then_some((gap, name, behind[feature], ahead[feature])));
            }
            gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
            gaps
        });
        Ok(json!({"moves": self.graded(&best), "gaps": gaps}))
    }

    fn start_weights(&self) -> &Weights {
        self.board.ours.weights.weights(self.replay.size(), self.reviewer.set())
    }

    /// The heuristic alone, with the sliders' weights and no look-ahead.
    fn heuristic(&self, values: &Values) -> Result<Settings> {
        let weights = self.board.ours.weights.with_only(values.weights(self.start_weights())?);
        Ok(Settings {
            weights,
            network: Default::default(),
            limit: Limit::Depth(0),
            ..self.board.ours
        })
    }

    /// Each with the judge's risk, where a network applies.
    fn graded(&self, placements: &[Placement]) -> Vec<Value> {
        let Some(moves) = self.reviewer.moves(self.index) else { return Vec::new() };
        let mut judge = self.reviewer.judge();
        let ranking = judge.assess(self.turn.pit, moves, placements);
        let graded = |placement: &Placement| {
            let mut drawn = drawn_move(self.turn.pit, placement);
            let risk = ranking.of(placement.mv).map_or(Some(1.0), |grade| grade.risk);
            drawn["risk"] = json!(risk.map(risk_code));
            drawn
        };
        placements.iter().map(graded).collect()
    }
}
