//! What a player would do in a position, and why the heuristic ranks its moves as it does.

use super::drawn::DrawnMove;
use super::setup::Board;
use super::sliders::Values;
use crate::bot::clock::Limit;
use crate::bot::evaluator::heuristic::{Weights, FEATURE_NAMES};
use crate::bot::evaluator::Evaluator;
use crate::bot::moves::Moves;
use crate::bot::settings::Settings;
use crate::game::{Placement, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::{without_escapes, without_folders};
use crate::lab::measure::arena::Entrant;
use crate::lab::study::explain::counts;
use crate::lab::study::replay::opinion::Opinion;
use crate::lab::study::replay::{placement_of, Replay};
use crate::lab::study::review::Reviewer;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

const RANKED: usize = 5;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    Ours,
    Heuristic,
    Bot,
}

/// A player's move, or else why it has none.
#[derive(Serialize)]
pub struct Advice {
    #[serde(rename = "move")]
    mv: Option<DrawnMove>,
    failure: Option<String>,
    stderr: String,
}

#[derive(Serialize)]
pub struct HeuristicRanking {
    moves: Vec<DrawnMove>,
    /// What puts the move in hand behind the first, the costliest first.
    gaps: Vec<FeatureGap>,
}

#[derive(Serialize)]
struct FeatureGap {
    feature: &'static str,
    /// Its count for the move in hand, and for the first.
    own: i32,
    best: i32,
    cost: f64,
}

/// The open turn of a game, with the judge for it.
pub struct Advisor<'a> {
    board: &'a Board,
    replay: &'a Replay,
    index: usize,
    turn: Turn<'a>,
    reviewer: Reviewer<'a>,
}

impl<'a> Advisor<'a> {
    /// The replay's last step is the open turn.
    pub fn new(board: &'a Board, replay: &'a Replay) -> Self {
        let index = replay.steps.len() - 1;
        let turn = replay.turn(index).expect("an open turn has a block");
        Self { board, replay, index, turn, reviewer: Reviewer::new(replay, &board.judge) }
    }

    pub fn ask(&self, who: Who, values: &Values, monitor: &dyn Monitor) -> Result<Advice> {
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
        Ok(Advice {
            mv: placement.ok().map(|placement| self.graded(&[placement]).remove(0)),
            failure: placement.err().map(|cause| format!("{cause} ({})", reply.detail())),
            stderr: without_folders(&without_escapes(&stderr)),
        })
    }

    /// The heuristic's best moves, and how the `picked` one compares with the first.
    pub fn rank(&self, values: &Values, picked: Option<&str>) -> Result<HeuristicRanking> {
        let pit = self.turn.pit;
        let mut heuristic = self.heuristic(values)?.heuristic(pit.size(), None);
        let mut ranked = Vec::new();
        heuristic.rank(pit, self.moves(), RANKED, &mut ranked);
        let placements = &self.moves().placements;
        let best: Vec<Placement> =
            ranked.iter().map(|candidate| placements[candidate.placement]).collect();
        let picked = picked.and_then(|answer| placement_of(self.turn, answer).ok());
        let gaps = match (best.first(), picked) {
            (Some(first), Some(picked)) if pit.fits(&picked) => {
                self.gaps(&picked, first, &values.weights(self.start_weights())?)
            }
            _ => Vec::new(),
        };
        Ok(HeuristicRanking { moves: self.graded(&best), gaps })
    }

    fn gaps(&self, picked: &Placement, first: &Placement, weights: &Weights) -> Vec<FeatureGap> {
        let own = counts(self.turn.pit, picked);
        let best = counts(self.turn.pit, first);
        let mut gaps = Vec::new();
        for (index, feature) in FEATURE_NAMES.into_iter().enumerate() {
            let cost = weights[index] * f64::from(best[index] - own[index]);
            if cost > 0.0 {
                gaps.push(FeatureGap { feature, own: own[index], best: best[index], cost });
            }
        }
        gaps.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        gaps
    }

    fn moves(&self) -> &Moves {
        self.reviewer.moves(self.index).expect("an open turn has a block")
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
    fn graded(&self, placements: &[Placement]) -> Vec<DrawnMove> {
        let assessment = self.reviewer.judge().assess(self.turn.pit, self.moves(), placements);
        let graded = |placement: &Placement| {
            let risk = assessment.of(placement.mv).map_or(Some(1.0), |grade| grade.risk);
            DrawnMove::new(self.turn.pit, placement).with_risk(risk)
        };
        placements.iter().map(graded).collect()
    }
}
