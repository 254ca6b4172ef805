//! What a player would do in a position, and why the heuristic ranks its moves as it does.

use super::coach::drawn_move;
use super::setup::Board;
use super::sliders::Values;
use crate::arena::{referee, Entrant};
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::{Heuristic, Weights};
use crate::bot::evaluator::Evaluator;
use crate::bot::settings::Settings;
use crate::game::{Placement, Turn};
use crate::monitor::Monitor;
use crate::replay::explain::terms;
use crate::replay::page::risk_code;
use crate::replay::review::Reviewer;
use crate::replay::{placement_of, Replay, RECALLED_TURNS};
use crate::text::{without_escapes, without_folders};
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

    /// A command gets a new process, as it has not played the turns before.
    pub fn ask(&self, who: Who, values: &Values, monitor: &dyn Monitor) -> Result<Value> {
        let entrant = match who {
            Who::Ours => Entrant::ours(self.board.ours.clone()),
            Who::Heuristic => Entrant::ours(self.heuristic(values)?),
            Who::Bot => {
                self.board.bot()?.entrant(&values.parameters(&self.board.bot()?.parameters)?)?
            }
        };
        let mut contestant = entrant.contestant();
        contestant.start_game()?;
        for earlier in self.index.saturating_sub(RECALLED_TURNS)..self.index {
            self.replay.turn(earlier).into_iter().for_each(|turn| contestant.recall(turn));
        }
        let reply = contestant.answer(self.turn, monitor)?.context("the board is closing")?;
        let placement =
            reply.numbers(self.turn.block).and_then(|it| referee::placement(self.turn, it));
        let (mut advice, stderr) = match placement {
            Ok(placement) => (self.graded(&[placement]).remove(0), contestant.turn_stderr()),
            Err(cause) => (
                json!({"failure": format!("{cause} ({})", reply.detail())}),
                contestant.last_words(),
            ),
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
            let every = Heuristic::new(&weights.map(|_| 1.0));
            let [ahead, behind] = [first, &picked].map(|it| terms(&every, pit, it));
            let mut gaps = Vec::new();
            for ((ahead, behind), weight) in ahead.iter().zip(&behind).zip(weights) {
                let gap = weight * f64::from(behind.count - ahead.count);
                gaps.extend((gap != 0.0).then_some((
                    gap,
                    ahead.feature,
                    behind.count,
                    ahead.count,
                )));
            }
            gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
            gaps
        });
        Ok(json!({"moves": self.graded(&best), "gaps": gaps}))
    }

    fn start_weights(&self) -> &Weights {
        self.board.ours.weights.weights(self.replay.size(), self.reviewer.set.as_ref())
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
        let asked = placements
            .iter()
            .filter_map(|asked| moves.placements.iter().position(|it| it == asked));
        let ranking = judge.rank(self.turn.pit, moves, asked);
        let graded = |placement: &Placement| {
            let mut drawn = drawn_move(self.turn.pit, placement);
            let risk = ranking.of(placement.mv).map_or(Some(1.0), |grade| grade.risk);
            drawn["risk"] = json!(risk.map(risk_code));
            drawn
        };
        placements.iter().map(graded).collect()
    }
}
