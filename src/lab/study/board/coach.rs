//! What the page shows of its own game: the reviewed turns, and the block in hand.

use super::line::Line;
use crate::bot::settings::Settings;
use crate::game::{Move, Pit, Placement, Shape, Turn};
use crate::lab::common::monitor::Monitor;
use crate::lab::common::text::counted;
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::{Arena, Entrant};
use crate::lab::measure::judge::JudgeSource;
use crate::lab::study::page::{self, PageGame};
use crate::lab::study::replay::Ending;
use crate::lab::study::review::{Reviewer, TurnReview};
use anyhow::Result;
use serde_json::{json, Value};
use std::collections::HashMap;
use std::sync::Mutex;

/// With more reviews than this, the coach forgets them all.
const REMEMBERED: usize = 20_000;

/// It remembers its reviews, so that a move costs one review however long the game is.
#[derive(Default)]
pub struct Coach(Mutex<HashMap<String, TurnReview>>);

impl Coach {
    pub fn show(&self, line: &Line, judge: &JudgeSource) -> Result<Value> {
        let case = line.case()?;
        let (kind, (replay, record)) = (case.kind_hash(), line.open(&case)?);
        let reviewer = Reviewer::new(&replay, judge);
        let mut turns = Vec::new();
        for (index, step) in replay.steps.iter().enumerate() {
            let (Some(answer), Some(turn)) = (&step.answer, replay.turn(index)) else {
                // A review of the open turn would give its best move away.
                turns.push(TurnReview {
                    risk: turns.last().and_then(|it: &TurnReview| it.risk),
                    ..TurnReview::default()
                });
                continue;
            };
            let key = format!("{kind} {:?} {} {answer}", turn.pit.layers(), turn.block.id());
            turns.push(self.remembered(key, || reviewer.turn(index)));
        }
        let is_open = matches!(replay.ending, Ending::Known(Outcome::Stopped));
        let hand = replay.turn(replay.steps.len() - 1).filter(|_| is_open).map(hand);
        let blocks: Vec<_> =
            case.blocks.iter().map(|it| Vec::from_iter(it.rotations()[0].cubes())).collect();
        let game = PageGame::new(&replay, &reviewer.review_of(turns));
        Ok(json!({"line": line, "game": game, "hand": hand, "blocks": blocks, "record": record}))
    }

    fn remembered(&self, key: String, review: impl Fn() -> TurnReview) -> TurnReview {
        let memory = || self.0.lock().expect("no thread panics");
        let known = memory().get(&key).cloned();
        let review = known.unwrap_or_else(review);
        let mut memory = memory();
        if memory.len() >= REMEMBERED {
            memory.clear();
        }
        memory.insert(key, review.clone());
        review
    }
}

/// Every legal move, and for each rotation where a quarter turn about each axis leads, either way.
fn hand(Turn { pit, block }: Turn) -> Value {
    let all = Placement::all(pit.size().floor, block);
    let legal = |shape: &Shape| {
        let index = block.rotations().iter().position(|it| it == shape)?;
        all.iter().any(|it| usize::from(it.mv.rotation) == index).then_some(index)
    };
    let mut turns = Vec::new();
    for shape in block.rotations() {
        turns.push([0, 1, 2].map(|axis| {
            // It turns on past what the referee does not offer, or the floor cannot hold.
            let around =
                std::iter::successors(Some(shape.turned(axis)), |it| Some(it.turned(axis)));
            let reached: Vec<usize> = around.take(3).filter_map(|it| legal(&it)).collect();
            [reached.first().copied(), reached.last().copied()]
        }));
    }
    json!({"moves": all.iter().map(|it| drawn_move(pit, it)).collect::<Value>(), "turns": turns})
}

/// A move, and its cubes where they come to rest.
pub fn drawn_move(pit: &Pit, placement: &Placement) -> Value {
    let Move { rotation, x, z } = placement.mv;
    let layers = [&vec![0; pit.landing(placement)][..], placement.layers()].concat();
    json!({"answer": placement.mv.to_string(), "rotation": rotation, "x": x, "z": z, "layers": page::hex(&layers), "fits": pit.fits(placement)})
}

/// How our bot does from the same start, on the same blocks.
pub fn rival(line: &Line, ours: &Settings, monitor: &dyn Monitor) -> Result<String> {
    let case = line.case()?;
    let arena = Arena {
        start: line.start(&case)?,
        cases: vec![case],
        entrants: vec![Entrant::ours(ours.clone())],
        games: Some(1),
        turns: Some(line.length()),
        ..Arena::default()
    };
    let tally = &arena.run(monitor)?[0][0];
    Ok(match tally.losses() {
        0 => format!("On the same blocks, our bot places all {} and wins.", tally.blocks),
        _ => format!("On the same blocks, our bot loses after {}.", counted(tally.blocks, "block")),
    })
}
