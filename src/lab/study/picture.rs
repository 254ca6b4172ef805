//! A turn as lines of text: the pit with the block where it landed.

use super::replay::{Replay, Step};
use super::review::{Mark, Review, TurnReview};
use crate::game::{quote, Block};
use crate::lab::common::text::{printable, without_escapes};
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
        lines.push(self.clip(&format!(
            "Turn {} of {}{}",
            index + 1,
            replay.steps.len(),
            facts(step)
        )));
        lines.extend(self.verdict(review));
        let block = replay.turn(index).map_or(Vec::new(), |turn| block_views(turn.block, step));
        let better = Step {
            placement: review.better().map(|it| it.placement),
            stderr: String::new(),
            answer: None,
            ..*step
        };
        if step.pit.size().floor.depth == 1 {
            // A tall pit leaves room only beside it.
            let beside =
                block.iter().map(|row| format!("  {row}")).chain(std::iter::repeat(String::new()));
            lines.extend(
                self.front_view(step, &better)
                    .into_iter()
                    .zip(beside)
                    .map(|(pit, block)| pit + &block),
            );
        } else {
            lines.extend(block.into_iter().chain(self.layer_views(step, &better)));
        }
        if step.is_before_gap {
            lines.push("(a gap: turns are missing after this one)".into());
        }
        if index + 1 == replay.steps.len() {
            lines.push(self.clip(&replay.summary()));
        }
        lines.extend(
            without_escapes(&step.stderr)
                .lines()
                .map(|line| self.clip(&format!("stderr | {line}"))),
        );
        lines
    }

    /// The stack and the risk over the whole game, its marks, and a cursor. A column has the worst of
    /// its turns.
    pub fn timeline(self, replay: &Replay, review: &Review, cursor: usize) -> Vec<String> {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let bar = |share: f64| BARS[((share * 8.0) as usize).min(7)];
        let turns = review.turns.len().div_ceil(self.columns.saturating_sub(7).max(1));
        let least = review.turns.iter().map(|turn| turn.log_odds).fold(review.calm, f64::min);
        let most = review.turns.iter().map(|turn| turn.log_odds).fold(least + 10.0, f64::max);
        let mut lines = ["stack ", "risk  ", "marks ", "      "].map(String::from);
        for (column, (steps, reviews)) in
            replay.steps.chunks(turns).zip(review.turns.chunks(turns)).enumerate()
        {
            let top = steps.iter().map(Step::top).max().unwrap_or(0);
            let log_odds = reviews.iter().map(|turn| turn.log_odds).fold(least, f64::max);
            lines[0].push(bar(top as f64 / replay.size().height as f64));
            lines[1].push(bar((log_odds - least) / (most - least)));
            lines[2].push(match reviews.iter().map(|turn| turn.mark).max() {
                Some(Mark::Blunder) => '!',
                Some(Mark::Mistake) => '?',
                _ if reviews.iter().any(TurnReview::is_unlucky) => '~',
                _ => ' ',
            });
            lines[3].push(if column == cursor / turns { '^' } else { ' ' });
        }
        lines.into()
    }

    fn verdict(self, review: &TurnReview) -> Vec<String> {
        let comment = printable(&review.comment());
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
            let label = |&y: &usize| {
                format!("{:width$}", format!("y={y}{}", if y < size.height { "" } else { "!" }))
            };
            lines.push(band.iter().map(label).collect());
            lines.extend(
                (0..size.floor.depth)
                    .map(|z| band.iter().map(|&y| self.row(step, better, y, z) + &gap).collect()),
            );
        }
        lines.into_iter().map(|line: String| line.trim_end().into()).collect()
    }

    fn row(self, step: &Step, better: &Step, y: usize, z: usize) -> String {
        let size = step.pit.size();
        let block = step.block_layer(y);
        let covered = (y + 1..step.top())
            .fold(0, |covered, y| covered | step.pit.layer(y) | step.block_layer(y));
        let cell = |x| {
            let (text, colour) = match size.floor.bit(x, z) {
                bit if better.block_layer(y) & bit != 0 => {
                    (if block & bit != 0 { "* " } else { "+ " }, Color::Green)
                }
                bit if block & bit != 0 => {
                    ("@ ", if y < size.height { Color::White } else { Color::Red })
                }
                bit if step.pit.layer(y) & bit != 0 => {
                    ("# ", LAYER_COLOURS[y % LAYER_COLOURS.len()])
                }
                bit if covered & bit != 0 => ("o ", Color::Red),
                _ => (". ", Color::DarkGrey),
            };
            match text {
                _ if !self.is_screen => text.into(),
                "@ " | "# " | "+ " | "* " => text.with(Color::Black).on(colour).to_string(),
                _ => text.with(colour).to_string(),
            }
        };
        (0..size.floor.width).map(cell).collect()
    }
}

/// The block that fell, in the rotation that was played or else in its first, as the pit is drawn.
fn block_views(block: &Block, step: &Step) -> Vec<String> {
    let shape = block.rotations()[step.placement.map_or(0, |it| it.mv.rotation.into())];
    let [width, height, depth] = shape.sides;
    let row = |y, z| {
        String::from_iter((0..width).map(|x| {
            if shape.cubes().any(|it| it == [x, y, z]) {
                "@ "
            } else {
                ". "
            }
        }))
    };
    let rows: Vec<String> = match step.pit.size().floor.depth {
        1 if depth == 1 => (0..height).rev().map(|y| row(y, 0)).collect(),
        _ => {
            (0..depth).map(|z| Vec::from_iter((0..height).map(|y| row(y, z))).join("  ")).collect()
        }
    };
    let labels = ["block"].into_iter().chain(std::iter::repeat(""));
    labels.zip(rows).map(|(label, row)| format!("{label:7}{}", row.trim_end())).collect()
}

/// What follows a turn's number in its heading.
fn facts(step: &Step) -> String {
    let mut facts = match (&step.answer, step.placement) {
        (Some(answer), _) => format!(", answer {}", quote(answer)),
        (None, Some(placement)) => format!(", move {} (from the next pit)", placement.mv),
        (None, None) => String::new(),
    };
    facts.extend(step.ms.map(|ms| format!(" after {ms:.1} ms")));
    if let Some((_, cleared @ 1..)) = step.result() {
        facts += &format!(", clears {cleared}");
    }
    facts.extend(step.loss.map(|loss| format!(", lost: {loss}")));
    facts
}
