//! A solution as the keys to press and the fields that follow.

use super::piece::{Piece, Position, MARGIN};
use super::solver::{bit, free_positions, Solution};
use super::{Case, FIELD, VISIBLE_ROWS, WIDTH};
use crate::game::Pit;
use std::collections::{HashMap, VecDeque};

pub fn explain(case: &Case, solution: Option<Solution>) -> String {
    let Some(solution) = solution else {
        let [first, second] = case.pieces.map(|piece| piece.letter);
        return format!("Wherever {first} locks, {second} collides where it appears.\n");
    };
    let mut field = case.field;
    let mut text = String::new();
    for (piece, at) in case.pieces.iter().zip(solution.positions) {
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
fn keys(field: &Pit, piece: &Piece, goal: Position) -> Vec<&'static str> {
    let mut routes = HashMap::from([(Position::SPAWN, Vec::new())]);
    let mut queue = VecDeque::from([Position::SPAWN]);
    while let Some(at) = queue.pop_front().filter(|&at| at != goal) {
        let moves = [
            ("cw", Position { turns: (at.turns + 1) % 4, ..at }),
            ("ccw", Position { turns: (at.turns + 3) % 4, ..at }),
            ("left", Position { left: at.left.saturating_sub(1), ..at }),
            ("right", Position { left: at.left + 1, ..at }),
            ("down", Position { top: at.top.saturating_sub(1), ..at }),
        ];
        for (key, next) in moves {
            if free_positions(field, piece, next.top) & bit(next) != 0
                && !routes.contains_key(&next)
            {
                routes.insert(next, [&routes[&at][..], &[key]].concat());
                queue.push_back(next);
            }
        }
    }
    routes.remove(&goal).expect("the flood fill reached it")
}

fn spell(keys: &[&str]) -> String {
    let runs = keys.chunk_by(|a, b| a == b).map(|run| {
        if run.len() > 1 {
            format!("{}*{}", run[0], run.len())
        } else {
            run[0].into()
        }
    });
    runs.chain(["lock".into()]).collect::<Vec<_>>().join(" ")
}

/// Two fields side by side, from the highest row in use. Rows above the visible ones have a `^`.
fn picture(before: &Pit, piece: &Piece, at: Position, after: &Pit) -> String {
    let is_piece = |x, y| {
        piece.cells[at.turns]
            .iter()
            .any(|&(row, column)| (at.left + column, at.top) == (x + MARGIN, y + row))
    };
    let cell = |field: &Pit, x, y| if field.is_filled([x, y, 0]) { '#' } else { '.' };
    let row = |y| {
        let locked: String = (0..WIDTH)
            .map(|x| if is_piece(x, y) { piece.letter } else { cell(before, x, y) })
            .collect();
        let cleared: String = (0..WIDTH).map(|x| cell(after, x, y)).collect();
        format!("{} {locked}   {cleared}\n", if y < VISIBLE_ROWS { ' ' } else { '^' })
    };
    (0..before.layers().len().max(at.top + 1).min(FIELD.height)).rev().map(row).collect()
}
