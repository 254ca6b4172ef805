//! Why the bot would move as it does in one turn of a game.

use super::Replay;
use crate::bot::agent::{Agent, Plan, Settings};
use crate::bot::evaluator::heuristic::{Heuristic, Moves, FEATURE_NAMES, OVERFLOW};
use crate::bot::judge::{Candidate, Judge};
use crate::game::{Move, Pit};
use crate::text::{row, table};
use std::time::Instant;

const SHOWN: usize = 6;

pub fn explain(replay: &Replay, index: usize, settings: &Settings) -> String {
    let (turn, played) =
        (replay.turn(index), replay.steps[index].placement.map(|placement| placement.mv));
    let mut agent = Agent::new(settings);
    (0..index).for_each(|earlier| drop(agent.observe(replay.turn(earlier))));
    let mut plan = agent.observe(turn);
    let answer = plan.search(turn.pit, &Instant::now()).mv;
    let (Plan { moves, judge, .. }, block_count) = (&plan, plan.blocks.len());
    let ranking = ranking(*judge, turn.pit, moves, played);
    let evaluation = if judge.network.is_some() { "network" } else { "heuristic" };
    let belief = agent
        .believed_set()
        .map_or("no known set, so the blocks seen".into(), |set| format!("the set {set}"));
    format!(
        "Belief after {} blocks: {belief} ({block_count} blocks), judged by the {evaluation}.\n\
         Our bot answers {answer}.\n\n{ranking}",
        index + 1,
    )
}

/// A column for each of the best moves and for the one played, with no look-ahead.
fn ranking(judge: Judge, pit: &Pit, moves: &Moves, played: Option<Move>) -> String {
    let mv = |placement: usize| moves.placements[placement].mv;
    let totals = judge.heuristic.scores(pit, moves);
    let mut ranked: Vec<Candidate> = (0..totals.len())
        .filter(|&placement| totals[placement] != OVERFLOW)
        .map(|placement| judge.candidate(pit, moves, placement, totals[placement]))
        .collect();
    ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    if ranked.is_empty() {
        return "Every move overflows: the game was lost before this turn.\n".into();
    }
    let shown: Vec<_> = (1..)
        .zip(&ranked)
        .filter(|(rank, it)| *rank <= SHOWN || Some(mv(it.placement)) == played)
        .collect();
    let mut rows = Vec::new();
    let mut add_row = |name: &str, cell: &dyn Fn(usize, usize, f64) -> String| {
        let cells = shown.iter().map(|(rank, it)| cell(*rank, it.placement, it.cost));
        rows.push([row![name], cells.collect(), row![""]].concat());
    };
    add_row("rank", &|rank, placement, _| {
        format!("{}{rank}", if Some(mv(placement)) == played { "played: " } else { "" })
    });
    add_row("move", &|_, placement, _| mv(placement).to_string());
    add_row("risk", &|_, _, cost| {
        if judge.network.is_some() {
            format!("{cost:.2e}")
        } else {
            "-".into()
        }
    });
    add_row("heuristic score", &|_, placement, _| totals[placement].to_string());
    for (feature, name) in FEATURE_NAMES.iter().enumerate() {
        let counts = Heuristic::only(feature).scores(pit, moves);
        let weight = i32::from(judge.heuristic.weights[feature]);
        add_row(&format!("  {name}"), &|_, placement, _| match counts[placement] {
            0 => ".".into(),
            count => format!("{} ({count})", count * weight),
        });
    }
    let overflowed =
        played.is_some() && !shown.iter().any(|(_, it)| Some(mv(it.placement)) == played);
    format!(
        "{}\nOf {} moves, {} do not overflow. A feature shows its share of the score, and (its count).\n{}",
        table(&rows),
        moves.placements.len(),
        ranked.len(),
        if overflowed { "The move that was played overflows.\n" } else { "" },
    )
}
