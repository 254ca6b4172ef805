//! A solution as the keys to press and the fields that follow.

use super::piece::{Piece, Pose, MARGIN};
use super::solver::{bit, free_poses, Solution};
use super::{Puzzle, FIELD, VISIBLE_ROWS, WIDTH};
use crate::game::Pit;
use std::collections::{HashMap, VecDeque};

pub fn explain(puzzle: &Puzzle, solution: Option<Solution>) -> String {
    let Some(solution) = solution else {
        let [first, second] = puzzle.pieces.map(|piece| piece.letter);
        return format!("Wherever {first} locks, {second} collides where it appears.\n");
    };
    let mut field = puzzle.field;
    let mut text = String::new();
    for (piece, at) in puzzle.pieces.iter().zip(solution.poses) {
        let (after, lines) = piece.lock(&field, at);
        text += &format!("{} keys: {}\n", piece.letter, spell(&keys(&field, piece, at)));
        text += &format!(
            "  locked       after clearing {lines}\n{}",
            picture(&field, piece, at, &after)
        );
        field = after;
    }
    text
}

/// The fewest keys from the spawn to a position that can be reached.
fn keys(field: &Pit, piece: &Piece, goal: Pose) -> Vec<&'static str> {
    let mut routes = HashMap::from([(Pose::SPAWN, Vec::new())]);
    let mut queue = VecDeque::from([Pose::SPAWN]);
    while let Some(at) = queue.pop_front().filter(|&at| at != goal) {
        let moves = [
            ("cw", Pose { turns: (at.turns + 1) % 4, ..at }),
            ("ccw", Pose { turns: (at.turns + 3) % 4, ..at }),
            ("left", Pose { left: at.left.saturating_sub(1), ..at }),
            ("right", Pose { left: at.left + 1, ..at }),
            ("down", Pose { top: at.top.saturating_sub(1), ..at }),
        ];
        for (key, next) in moves {
            let is_free = free_poses(field, piece, next.top) & bit(next) != 0;
            if is_free && !routes.contains_key(&next) {
                routes.insert(next, [&routes[&at][..], &[key]].concat());
                queue.push_back(next);
            }
        }
    }
    routes.remove(&goal).expect("the flood fill reached it")
}

/// A run of one key is written once, as in `down*5`.
fn spell(keys: &[&str]) -> String {
    let mut text = String::new();
    for run in keys.chunk_by(|a, b| a == b) {
        text += run[0];
        if run.len() > 1 {
            text += &format!("*{}", run.len());
        }
        text += " ";
    }
    text + "lock"
}

/// Two fields side by side, from the highest row in use. Rows above the visible ones have a `^`.
fn picture(before: &Pit, piece: &Piece, at: Pose, after: &Pit) -> String {
    let is_piece = |x, y| {
        piece.cells[at.turns]
            .iter()
            .any(|&(row, column)| at.left + column == x + MARGIN && at.top == y + row)
    };
    let cell = |field: &Pit, x, y| if field.is_filled([x, y, 0]) { '#' } else { '.' };
    let row = |y| {
        let locked: String = (0..WIDTH)
            .map(|x| if is_piece(x, y) { piece.letter } else { cell(before, x, y) })
            .collect();
        let cleared: String = (0..WIDTH).map(|x| cell(after, x, y)).collect();
        format!("{} {locked}   {cleared}\n", if y < VISIBLE_ROWS { ' ' } else { '^' })
    };
    let height = before.layers().len().max(at.top + 1).min(FIELD.height);
    (0..height).rev().map(row).collect()
}
