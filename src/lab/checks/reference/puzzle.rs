//! The two-piece puzzle by a plain search over cells.

use crate::game::Pit;
use crate::lab::common::random::random_stream;
use crate::lab::puzzle::{Piece, Puzzle, FIELD, VISIBLE_ROWS, WIDTH};
use rand::Rng;
use std::collections::HashSet;

/// Top row first, starting with the two above the field.
pub type PlainField = Vec<[bool; WIDTH]>;
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlainPose {
    /// Quarter turns clockwise.
    turns: usize,
    /// The row and the column of the box's top left.
    top: i32,
    left: i32,
}

pub const SPAWN: PlainPose = PlainPose { turns: 0, top: 0, left: 3 };

pub fn grid(field: &Pit) -> PlainField {
    (0..FIELD.height).rev().map(|y| std::array::from_fn(|x| field.is_filled([x, y, 0]))).collect()
}

fn cells(piece: &Piece, PlainPose { turns, top, left }: PlainPose) -> [(usize, usize); 4] {
    piece.cells[turns]
        .map(|(row, column)| ((top + row as i32) as usize, (left + column as i32) as usize))
}

pub fn fits(grid: &PlainField, piece: &Piece, pose: PlainPose) -> bool {
    cells(piece, pose)
        .iter()
        .all(|&(row, column)| grid.get(row).and_then(|row| row.get(column)) == Some(&false))
}

pub fn press(mut pose: PlainPose, key: &str) -> PlainPose {
    match key {
        "cw" => pose.turns = (pose.turns + 1) % 4,
        "ccw" => pose.turns = (pose.turns + 3) % 4,
        "left" => pose.left -= 1,
        "right" => pose.left += 1,
        "down" => pose.top += 1,
        _ => panic!("there is no key {key}"),
    }
    pose
}

pub fn lock(grid: &PlainField, piece: &Piece, pose: PlainPose) -> (PlainField, usize) {
    let mut after = grid.clone();
    for (row, column) in cells(piece, pose) {
        after[row][column] = true;
    }
    after.retain(|row| row.contains(&false));
    let lines = grid.len() - after.len();
    ([vec![[false; WIDTH]; lines], after].concat(), lines)
}

fn outcomes(grid: &PlainField, piece: &Piece) -> Vec<(PlainField, usize)> {
    let mut seen = HashSet::new();
    let mut pending = vec![SPAWN];
    let mut outcomes = Vec::new();
    while let Some(pose) = pending.pop() {
        if fits(grid, piece, pose) && seen.insert(pose) {
            pending.extend(["cw", "ccw", "left", "right", "down"].map(|key| press(pose, key)));
            if !fits(grid, piece, press(pose, "down")) {
                outcomes.push(lock(grid, piece, pose));
            }
        }
    }
    outcomes
}

pub fn solve(puzzle: &Puzzle) -> Option<usize> {
    let [first, second] = &puzzle.pieces;
    let mut most_lines = None;
    for (after_first, first_lines) in outcomes(&grid(&puzzle.field), first) {
        for (_, second_lines) in outcomes(&after_first, second) {
            most_lines = most_lines.max(Some(first_lines + second_lines));
        }
    }
    most_lines
}

/// A stack of any height, with a winding shaft through it and some more gaps.
pub fn random_case(seed: u64) -> Puzzle {
    let random = &mut random_stream(seed, 0);
    let mut field = Pit::empty(FIELD);
    let mut shaft = random.random_range(0..WIDTH);
    let gaps = random.random_range(0.0..0.4);
    let height = random.random_range(0..VISIBLE_ROWS + 5).min(VISIBLE_ROWS);
    for y in 0..height {
        let bend = random.random_range(-3..=3_i8) as isize / 3;
        shaft = shaft.saturating_add_signed(bend).min(WIDTH - 1);
        let mut row = 0;
        for x in 0..WIDTH {
            let gap_chance = gaps / (1 + x.abs_diff(shaft) / 2) as f64;
            if x != shaft && !random.random_bool(gap_chance) {
                row |= 1 << x;
            }
        }
        field.lock(y, &[row]);
    }
    let pieces = [(); 2].map(|()| {
        Piece::from_letter(b"IOTSZJL"[random.random_range(0..7)].into()).expect("it is a piece")
    });
    Puzzle { field, pieces }
}
