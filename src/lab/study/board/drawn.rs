//! Moves as the page draws and plays them. It knows no rule, so each comes with its result.

use crate::game::{Pit, Placement, Shape, Turn};
use crate::lab::measure::arena::record::Outcome;
use crate::lab::measure::arena::referee::{Landing, Loss};
use crate::lab::study::page::{hex, risk_code};
use crate::lab::study::replay::full_layers;
use serde::Serialize;

#[derive(Serialize)]
pub struct DrawnMove {
    answer: String,
    rotation: u8,
    /// Its cubes where they come to rest, from the floor up.
    layers: String,
    /// `None` if it overflows.
    landing: Option<Landing>,
    clears: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    risk: Option<i32>,
}

impl DrawnMove {
    pub fn new(pit: &Pit, placement: &Placement) -> Self {
        let y = pit.landing(placement);
        let clears = full_layers(pit, placement);
        let landing = Landing { y, cleared: clears.len() };
        Self {
            answer: placement.mv.to_string(),
            rotation: placement.mv.rotation,
            layers: hex(&[&vec![0; y], placement.layers()].concat()),
            landing: if pit.fits(placement) { Some(landing) } else { None },
            clears,
            risk: None,
        }
    }

    pub fn with_risk(self, risk: Option<f64>) -> Self {
        Self { risk: risk.map(risk_code), ..self }
    }
}

/// The block that waits for a move.
#[derive(Serialize)]
pub struct DrawnBlock {
    /// Its index among the case's blocks.
    index: usize,
    /// Every legal one.
    moves: Vec<DrawnMove>,
    /// For each rotation and axis, where a turn leads: with the right hand, and against it.
    turns: Vec<[[Option<Turning>; 2]; 3]>,
    /// The game's outcome after a move that fits, and after one that does not.
    if_it_fits: Outcome,
    if_it_overflows: Outcome,
    /// The turn as a bot reads it.
    input: String,
}

#[derive(Serialize)]
struct Turning {
    rotation: usize,
    quarters: usize,
}

impl DrawnBlock {
    pub fn new(turn: Turn, index: usize, is_last: bool) -> Self {
        let placements = Placement::all(turn.pit.size().floor, turn.block);
        let legal_rotation = |shape: &Shape| {
            let rotation = turn.block.rotations().iter().position(|other| other == shape)?;
            let fits =
                placements.iter().any(|placement| usize::from(placement.mv.rotation) == rotation);
            fits.then_some(rotation)
        };
        // It turns on past what the referee does not offer, or the floor cannot hold.
        let turning = |mut shape: Shape, axis: usize, step: usize| {
            for quarters in 1..=3 {
                for _ in 0..step {
                    shape = shape.turned(axis);
                }
                if let Some(rotation) = legal_rotation(&shape) {
                    return Some(Turning { rotation, quarters });
                }
            }
            None
        };
        let mut turns = Vec::new();
        for &shape in turn.block.rotations() {
            turns.push([0, 1, 2].map(|axis| [turning(shape, axis, 1), turning(shape, axis, 3)]));
        }
        Self {
            index,
            moves: placements.iter().map(|placement| DrawnMove::new(turn.pit, placement)).collect(),
            turns,
            if_it_fits: if is_last { Outcome::Win } else { Outcome::Stopped },
            if_it_overflows: Outcome::Loss { cause: Loss::Overflow, detail: String::new() },
            input: turn.to_string(),
        }
    }
}
