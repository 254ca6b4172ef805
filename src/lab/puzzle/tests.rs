use super::*;
use crate::game::Pit;
use crate::lab::checks::reference::puzzle::{self as plain, random_case};

/// `rows` are the top of a stack of this height. The rows under them cannot be reached.
fn lines(height: usize, rows: &[&str], pieces: &str) -> Option<usize> {
    let empty = ".......... ".repeat(VISIBLE_ROWS - height);
    let buried = ".########. ".repeat(height - rows.len());
    let text = format!("{empty}{} {buried}{pieces}", rows.join(" "));
    let case = PuzzleReader::new(text.as_bytes()).next_case().unwrap().unwrap();
    let lines = solve(&case).map(|best| best.lines);
    assert_eq!(lines, plain::solve(&case));
    lines
}

#[test]
fn orientations_are_those_of_the_super_rotation_system() {
    let draw = |letter| {
        let cells = Piece::from_letter(letter).unwrap().cells;
        cells.map(|cells| {
            (0..16)
                .map(|i| if cells.contains(&(i / 4, i % 4)) { '#' } else { '.' })
                .collect::<String>()
        })
    };
    assert_eq!(
        draw('I'),
        ["....####........", "..#...#...#...#.", "........####....", ".#...#...#...#.."]
    );
    assert_eq!(
        draw('J'),
        ["#...###.........", ".##..#...#......", "....###...#.....", ".#...#..##......"]
    );
    assert_eq!(draw('O'), [".##..##........."; 4]);
}

#[test]
fn a_t_spins_into_its_slot() {
    assert_eq!(lines(3, &["####......", "###...####", "####.#####"], "OT"), Some(2));
}

#[test]
fn a_piece_slides_under_an_overhang() {
    assert_eq!(lines(3, &["##........", "....######", "....######"], "OO"), Some(2));
}

#[test]
fn cells_above_the_field_stay_and_fall() {
    // The J clears the top row with its stem; its other cells fall into that row.
    let field = random_case(0).field;
    let j = Piece::from_letter('J').unwrap();
    let mut field = Pit::empty(field.size());
    field.lock(0, &[0b01_1111_1111; VISIBLE_ROWS]);
    let (after, cleared) =
        j.lock(&field, piece::Pose { turns: 2, left: 7 + piece::MARGIN, top: 21 });
    assert_eq!((cleared, after.layer(19), after.layer(20)), (1, 0b11_1000_0000, 0));
    // Two rows stick out after the first O. Only the second one completes the line under both.
    assert_eq!(lines(20, &["....######", "####.#####"], "OO"), Some(1));
}

#[test]
fn a_clear_frees_the_spawn() {
    // The O is stuck above the field unless it sinks into the gap, where only the clear saves it.
    let mut field = Pit::empty(FIELD);
    field.lock(0, &[0b01_1111_1111; VISIBLE_ROWS - 1]);
    field.lock(VISIBLE_ROWS - 1, &[0b11_1100_1111, 0b00_0100_1000]);
    let pieces = ['O', 'O'].map(|letter| Piece::from_letter(letter).unwrap());
    assert_eq!(solve(&Puzzle { field, pieces }).map(|best| best.lines), Some(1));
}

#[test]
fn the_game_may_be_over() {
    // The I cannot turn, and wherever it lies on the stack it is in the way of the next one.
    assert_eq!(lines(20, &["#########."], "II"), None);
}

#[test]
fn agrees_with_the_plain_solver_and_its_keys_lead_there() {
    let mut answers = std::collections::BTreeSet::new();
    for case in (0..300).map(random_case) {
        let best = solve(&case);
        let lines = best.map(|best| best.lines);
        assert_eq!(lines, plain::solve(&case), "{case:?}");
        assert_eq!(lines, replay_keys(&case, &explain(&case, best)), "{case:?}");
        answers.insert(lines);
    }
    assert!(answers.len() >= 5, "the cases are too much alike: {answers:?}");
}

fn replay_keys(case: &Puzzle, explanation: &str) -> Option<usize> {
    let mut key_lines = explanation.lines().filter_map(|line| line.split(" keys: ").nth(1));
    let mut grid = plain::grid(&case.field);
    let mut total = 0;
    for piece in &case.pieces {
        let mut state = plain::SPAWN;
        assert!(plain::fits(&grid, piece, state));
        for word in key_lines.next()?.strip_suffix("lock").unwrap().split_whitespace() {
            let (key, times) = word.split_once('*').unwrap_or((word, "1"));
            for _ in 0..times.parse().unwrap() {
                state = plain::press(state, key);
                assert!(plain::fits(&grid, piece, state));
            }
        }
        assert!(!plain::fits(&grid, piece, plain::press(state, "down")));
        let (after, lines) = plain::lock(&grid, piece, state);
        grid = after;
        total += lines;
    }
    Some(total)
}
