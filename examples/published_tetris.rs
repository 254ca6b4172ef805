//! The published Tetris controllers, as a bot that speaks the protocol:
//! `published_tetris bcts|dt10|dt20`. They are our outside yardstick.
//!
//! The features and weights are those of Scherrer et al., "Approximate Modified Policy Iteration
//! and its Application to the Game of Tetris", JMLR 2015, table 1. Each controller plays the move
//! with the best weighted sum of nine features.

use blockout::{answer_turns, Agent, Evaluator, Limit, Pit, Placement};
use std::process::ExitCode;

const BCTS: Controller =
    Controller([-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04, 0.0]);
const DT_10: Controller = Controller([-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27]);
const DT_20: Controller = Controller([-2.68, 1.38, -2.41, -6.32, 2.03, -2.71, -0.43, -9.48, 0.89]);

/// The weights, in the order of the features in `cost`.
#[derive(Clone)]
struct Controller([f64; 9]);

impl Evaluator for Controller {
    fn cost(&mut self, pit: &Pit, placement: &Placement) -> f64 {
        let mut after = *pit;
        after.place(placement);
        let holes = Holes::of(&after);
        let features = [
            landing_height(pit, placement),
            eroded_cells(pit, placement).into(),
            row_transitions(&after).into(),
            column_transitions(&after).into(),
            holes.count.into(),
            wells(&after).into(),
            holes.cells_above.into(),
            holes.rows.into(),
            pattern_diversity(&after).into(),
        ];
        -features.iter().zip(self.0).map(|(feature, weight)| feature * weight).sum::<f64>()
    }
}

fn full_row(pit: &Pit) -> u64 {
    pit.size().floor.full_layer()
}

/// The height of the piece's middle.
fn landing_height(pit: &Pit, placement: &Placement) -> f64 {
    pit.landing(placement) as f64 + (placement.layers().len() - 1) as f64 / 2.0
}

/// The lines cleared, times the piece's cells in them.
fn eroded_cells(pit: &Pit, placement: &Placement) -> u32 {
    let mut lines = 0;
    let mut cells = 0;
    for (y, row) in (pit.landing(placement)..).zip(placement.layers()) {
        if pit.layer(y) | row == full_row(pit) {
            lines += 1;
            cells += row.count_ones();
        }
    }
    lines * cells
}

/// The cells of a row whose left neighbour is full. The wall is full.
fn full_on_left(pit: &Pit, row: u64) -> u64 {
    row << 1 & full_row(pit) | 1
}

/// The cells of a row whose right neighbour is full. The wall is full.
fn full_on_right(pit: &Pit, row: u64) -> u64 {
    row >> 1 | 1 << (pit.size().floor.cells() - 1)
}

/// Each run of empty cells has two ends.
fn row_transitions(pit: &Pit) -> u32 {
    let empty_rows = pit.size().height - pit.layers().len();
    let runs: u32 =
        pit.layers().iter().map(|&row| (!row & full_on_left(pit, row)).count_ones()).sum();
    2 * (runs + empty_rows as u32)
}

/// The floor is full.
fn column_transitions(pit: &Pit) -> u32 {
    let mut below = full_row(pit);
    let mut transitions = 0;
    for y in 0..=pit.layers().len() {
        transitions += (pit.layer(y) ^ below).count_ones();
        below = pit.layer(y);
    }
    transitions
}

/// Each empty cell between two full ones counts its depth, so a well of n gives 1 + 2 + … + n.
fn wells(pit: &Pit) -> u32 {
    let mut sum = 0;
    for (y, &row) in pit.layers().iter().enumerate() {
        let mut open = full_on_left(pit, row) & full_on_right(pit, row);
        for below in pit.layers()[..=y].iter().rev() {
            open &= !below;
            sum += open.count_ones();
        }
    }
    sum
}

#[derive(Default)]
struct Holes {
    count: u32,
    rows: u32,
    cells_above: u32,
}

impl Holes {
    fn of(pit: &Pit) -> Self {
        let mut holes = Self::default();
        let mut covered = 0;
        for row in pit.layers().iter().rev() {
            holes.count += (covered & !row).count_ones();
            holes.rows += u32::from(covered & !row != 0);
            covered |= row;
        }
        let mut empty_below = 0;
        for row in pit.layers() {
            holes.cells_above += (row & empty_below).count_ones();
            empty_below |= !row;
        }
        holes
    }
}

/// How many of the steps -2 to 2 occur between neighbouring columns.
fn pattern_diversity(pit: &Pit) -> u32 {
    let height =
        |x: usize| pit.layers().iter().rposition(|row| row >> x & 1 == 1).map_or(0, |y| y + 1);
    let mut seen = 0_u8;
    let mut left = height(0);
    for right in (1..pit.size().floor.cells()).map(height) {
        if left.abs_diff(right) <= 2 {
            seen |= 1 << (2 + right - left);
        }
        left = right;
    }
    seen.count_ones()
}

fn main() -> ExitCode {
    let controller = match std::env::args().nth(1).unwrap_or_default().to_lowercase().as_str() {
        "bcts" => BCTS,
        "dt10" => DT_10,
        "dt20" => DT_20,
        _ => {
            eprintln!("usage: published_tetris bcts|dt10|dt20");
            return ExitCode::from(2);
        }
    };
    answer_turns(&mut Agent::with_evaluator(controller, Limit::Depth(0)), false)
}
