//! The two-piece puzzle by a plain search over cells.

use crate::game::Pit;
use crate::lab::common::random::random_stream;
use crate::lab::puzzle::{Case, Piece, FIELD, VISIBLE_ROWS, WIDTH};
use rand::Rng;
use std::collections::HashSet;

/// Top row first, starting with the two above the field.
pub type Grid = Vec<[bool; WIDTH]>;
/// Quarter turns, and the row and column of the box's top left.
pub type State = (usize, i32, i32);

pub const SPAWN: State = (0, 0, 3);

pub fn grid(field: &Pit) -> Grid {
    (0..FIELD.height).rev().map(|y| std::array::from_fn(|x| field.is_filled([x, y, 0]))).collect()
}

fn cells(piece: &Piece, (turns, top, left): State) -> [(usize, usize); 4] {
    piece.cells[turns]
        .map(|(row, column)| ((top + row as i32) as usize, (left + column as i32) as usize))
}

pub fn fits(grid: &Grid, piece: &Piece, state: State) -> bool {
    cells(piece, state)
        .iter()
        .all(|&(row, column)| grid.get(row).and_then(|row| row.get(column)) == Some(&false))
}

pub fn press((turns, top, left): State, key: &str) -> State {
    match key {
        "cw" => ((turns + 1) % 4, top, left),
        "ccw" => ((turns + 3) % 4, top, left),
        "left" => (turns, top, left - 1),
        "right" => (turns, top, left + 1),
        "down" => (turns, top + 1, left),
        _ => panic!("there is no key {key}"),
    }
}

pub fn lock(grid: &Grid, piece: &Piece, state: State) -> (Grid, usize) {
    let mut after = grid.clone();
    cells(piece, state).iter().for_each(|&(row, column)| after[row][column] = true);
    after.retain(|row| row.contains(&false));
    let lines = grid.len() - after.len();
    ([vec![[false; WIDTH]; lines], after].concat(), lines)
}

fn outcomes(grid: &Grid, piece: &Piece) -> Vec<(Grid, usize)> {
    let mut seen = HashSet::new();
    let mut pending = vec![SPAWN];
    let mut outcomes = Vec::new();
    while let Some(state) = pending.pop() {
        if fits(grid, piece, state) && seen.insert(state) {
            pending.extend(["cw", "ccw", "left", "right", "down"].map(|key| press(state, key)));
            outcomes.extend(
                (!fits(grid, piece, press(state, "down"))).then(|| lock(grid, piece, state)),
            );
        }
    }
    outcomes
}

pub fn solve(Case { field, pieces: [first, second] }: &Case) -> Option<usize> {
    let with_second = |(grid, lines): (Grid, usize)| {
        outcomes(&grid, second).into_iter().map(move |(_, more)| lines + more)
    };
    outcomes(&grid(field), first).into_iter().flat_map(with_second).max()
}

/// A stack of any height, with a winding shaft through it and some more gaps.
pub fn random_case(seed: u64) -> Case {
    let random = &mut random_stream(seed, 0);
    let (mut field, mut shaft, gaps) =
        (Pit::empty(FIELD), random.random_range(0..WIDTH), random.random_range(0.0..0.4));
    for y in 0..random.random_range(0..VISIBLE_ROWS + 5).min(VISIBLE_ROWS) {
        shaft =
            shaft.saturating_add_signed(random.random_range(-3..=3_i8) as isize / 3).min(WIDTH - 1);
        let row = (0..WIDTH).filter(|&x| {
            x != shaft && !random.random_bool(gaps / (1 + x.abs_diff(shaft) / 2) as f64)
        });
        field.lock(y, &[row.map(|x| 1 << x).sum()]);
    }
    let pieces = [(); 2].map(|()| {
        Piece::from_letter(b"IOTSZJL"[random.random_range(0..7)].into()).expect("it is a piece")
    });
    Case { field, pieces }
}
