//! A turn as lines of text: the pit with the block where it landed.

use super::commentary;
use super::replay::{Replay, Step};
use super::review::{Mark, Review, TurnReview};
use crate::game::{quote, Block};
use crate::lab::common::text::{printable, without_escapes, BARS};
use crossterm::style::{Color, Stylize};

const LAYER_COLOURS: [Color; 6] =
    [Color::Blue, Color::Cyan, Color::DarkBlue, Color::Yellow, Color::Magenta, Color::DarkCyan];
pub const LEGEND: &str =
    "# cube   @ this turn's block   o hole   + the better move (* where both lie)";

#[derive(Clone, Copy)]
pub struct Canvas {
    pub columns: usize,
    /// A screen gets colours, and lines cut to its width.
    pub is_screen: bool,
}

impl Canvas {
    pub const PLAIN: Self = Self { columns: 80, is_screen: false };

    pub fn turn(self, replay: &Replay, index: usize, review: &TurnReview) -> Vec<String> {
        let step = &replay.steps[index];
        let mut lines = Vec::new();
        if index == 0 && replay.lacks_start() {
            lines.push("(earlier turns are missing)".into());
        }
        let heading = format!("Turn {} of {}{}", index + 1, replay.steps.len(), facts(step));
        lines.push(self.clip(&heading));
        lines.extend(self.verdict(review));
        let block = replay.turn(index).map_or(Vec::new(), |turn| block_views(turn.block, step));
        let better = Step {
            placement: review.better().map(|better| better.placement),
            stderr: String::new(),
            answer: None,
            ..*step
        };
        if step.pit.size().floor.depth == 1 {
            // A tall pit leaves room for the block only beside it.
            let mut rows = self.front_view(step, &better);
            for (row, block_row) in rows.iter_mut().zip(block) {
                *row += &format!("  {block_row}");
            }
            lines.extend(rows);
        } else {
            lines.extend(block);
            lines.extend(self.layer_views(step, &better));
        }
        if step.is_before_gap {
            lines.push("(a gap: turns are missing after this one)".into());
        }
        if index + 1 == replay.steps.len() {
            lines.push(self.clip(&replay.summary()));
        }
        for line in without_escapes(&step.stderr).lines() {
            lines.push(self.clip(&format!("stderr | {line}")));
        }
        lines
    }

    /// The stack and the risk over the whole game, its marks, and a cursor. A column has the worst
    /// of its turns.
    pub fn timeline(self, replay: &Replay, review: &Review, cursor: usize) -> Vec<String> {
        let bar = |share: f64| BARS[((share * 8.0) as usize).min(7)];
        let turns_per_column = review.turns.len().div_ceil(self.columns.saturating_sub(7).max(1));
        let least = review.turns.iter().map(|turn| turn.log_odds).fold(review.calm, f64::min);
        let most = review.turns.iter().map(|turn| turn.log_odds).fold(least + 10.0, f64::max);
        let mut stack = String::from("stack ");
        let mut risk = String::from("risk  ");
        let mut marks = String::from("marks ");
        let mut pointer = String::from("      ");
        let columns =
            replay.steps.chunks(turns_per_column).zip(review.turns.chunks(turns_per_column));
        for (column, (steps, reviews)) in columns.enumerate() {
            let top = steps.iter().map(Step::top).max().unwrap_or(0);
            let log_odds = reviews.iter().map(|turn| turn.log_odds).fold(least, f64::max);
            stack.push(bar(top as f64 / replay.size().height as f64));
            risk.push(bar((log_odds - least) / (most - least)));
            marks.push(match reviews.iter().map(|turn| turn.mark).max() {
                Some(Mark::Blunder) => '!',
                Some(Mark::Mistake) => '?',
                _ if reviews.iter().any(TurnReview::is_unlucky) => '~',
                _ => ' ',
            });
            pointer.push(if column == cursor / turns_per_column { '^' } else { ' ' });
        }
        vec![stack, risk, marks, pointer]
    }

    fn verdict(self, review: &TurnReview) -> Vec<String> {
        let comment = printable(&commentary::of_turn(review));
        let coloured = |line: &str| match review.mark {
            Mark::Blunder if self.is_screen => line.red().to_string(),
            Mark::Mistake if self.is_screen => line.yellow().to_string(),
            _ => line.into(),
        };
        textwrap::wrap(&comment, self.columns).iter().map(|line| coloured(line)).collect()
    }

    /// A user's text as one line.
    pub fn clip(self, text: &str) -> String {
        let line = printable(text).replace('\n', " ");
        line.chars().take(if self.is_screen { self.columns } else { usize::MAX }).collect()
    }

    fn front_view(self, step: &Step, better: &Step) -> Vec<String> {
        let height = step.pit.size().height;
        let row = |y| {
            if y < height {
                format!("|{}|", self.row(step, better, y, 0))
            } else {
                format!(" {}", self.row(step, better, y, 0))
            }
        };
        (0..height.max(step.top())).rev().map(row).collect()
    }

    /// Each layer from above, with x to the right and z downwards.
    fn layer_views(self, step: &Step, better: &Step) -> Vec<String> {
        let size = step.pit.size();
        let width = (2 * size.floor.width).max(4) + 2;
        let gap = " ".repeat(width - 2 * size.floor.width);
        let layers: Vec<usize> = (0..step.top().max(better.top()).max(1)).collect();
        let mut lines = Vec::new();
        for band in layers.chunks((self.columns / width).max(1)) {
            let mut labels = String::new();
            for &y in band {
                let overflow = if y < size.height { "" } else { "!" };
                labels += &format!("{:width$}", format!("y={y}{overflow}"));
            }
            lines.push(labels.trim_end().into());
            for z in 0..size.floor.depth {
                let rows: String =
                    band.iter().map(|&y| self.row(step, better, y, z) + &gap).collect();
                lines.push(rows.trim_end().into());
            }
        }
        lines
    }

    fn row(self, step: &Step, better: &Step, y: usize, z: usize) -> String {
        let size = step.pit.size();
        let block = step.block_layer(y);
        let better_block = better.block_layer(y);
        let mut covered = 0;
        for above in y + 1..step.top() {
            covered |= step.pit.layer(above) | step.block_layer(above);
        }
        let mut row = String::new();
        for x in 0..size.floor.width {
            let is_in = |layer: u64| layer & size.floor.bit(x, z) != 0;
            row += &if is_in(better_block) {
                self.cube(if is_in(block) { "* " } else { "+ " }, Color::Green)
            } else if is_in(block) {
                self.cube("@ ", if y < size.height { Color::White } else { Color::Red })
            } else if is_in(step.pit.layer(y)) {
                self.cube("# ", LAYER_COLOURS[y % LAYER_COLOURS.len()])
            } else if is_in(covered) {
                self.empty_cell("o ", Color::Red)
            } else {
                self.empty_cell(". ", Color::DarkGrey)
            };
        }
        row
    }

    fn cube(self, text: &str, colour: Color) -> String {
        if !self.is_screen {
            return text.into();
        }
        text.with(Color::Black).on(colour).to_string()
    }

    fn empty_cell(self, text: &str, colour: Color) -> String {
        if !self.is_screen {
            return text.into();
        }
        text.with(colour).to_string()
    }
}

/// The block that fell, in the rotation that was played or else in its first, as the pit is drawn.
fn block_views(block: &Block, step: &Step) -> Vec<String> {
    let rotation = step.placement.map_or(0, |placement| placement.mv.rotation);
    let shape = block.rotations()[usize::from(rotation)];
    let [width, height, depth] = shape.sides;
    let cell = |place| if shape.cubes().any(|cube| cube == place) { "@ " } else { ". " };
    let row = |y, z| (0..width).map(|x| cell([x, y, z])).collect::<String>();
    let mut rows = Vec::new();
    if step.pit.size().floor.depth == 1 && depth == 1 {
        rows.extend((0..height).rev().map(|y| row(y, 0)));
    } else {
        for z in 0..depth {
            let layers: Vec<String> = (0..height).map(|y| row(y, z)).collect();
            rows.push(layers.join("  "));
        }
    }
    for (index, row) in rows.iter_mut().enumerate() {
        let label = if index == 0 { "block" } else { "" };
        *row = format!("{label:7}{}", row.trim_end());
    }
    rows
}

/// What follows a turn's number in its heading.
fn facts(step: &Step) -> String {
    let mut facts = match (&step.answer, step.placement) {
        (Some(answer), _) => format!(", answer {}", quote(answer)),
        (None, Some(placement)) => format!(", move {} (from the next pit)", placement.mv),
        (None, None) => String::new(),
    };
    if let Some(ms) = step.ms {
        facts += &format!(" after {ms:.1} ms");
    }
    if let Some((_, cleared @ 1..)) = step.result() {
        facts += &format!(", clears {cleared}");
    }
    if let Some(loss) = step.loss {
        facts += &format!(", lost: {loss}");
    }
    facts
}
