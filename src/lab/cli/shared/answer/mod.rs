//! An inquiry's answer in words, as `risk` and `grade` print it.

mod alone;

use super::comparison::{self, Compared};
use super::layout::{next_step, paragraph, row, table};
use super::loss::loss_text;
use super::players::letters;
use super::typed::Typed;
use crate::lab::common::stats::{time_to_settle, Comparison, Estimate, Verdict};
use crate::lab::common::text::{counted, figure, rough_time};
use crate::lab::measure::arena::{letter, Entrant};
use crate::lab::measure::compare::{Answer, Evidence};
use std::time::Duration;

pub struct AnswerReport<'a> {
    pub answer: &'a Answer,
    pub entrants: &'a [Entrant<'a>],
    /// The number of blocks that wins a game.
    pub turns: u64,
}

impl AnswerReport<'_> {
    pub fn text(&self, typed: Typed, took: Duration) -> String {
        let mut text = if self.entrants.len() == 1 { self.alone() } else { self.side_by_side() };
        text += &self.faults();
        text + &self.longer_run(typed.without(&["replicas"]), took)
    }

    /// Empty if the first line is an answer as it stands.
    fn longer_run(&self, typed: Typed, took: Duration) -> String {
        let mut needed = self.answer.time_for_estimates();
        if self.entrants.len() == 1 {
            if needed.is_none() || self.answer.submission(0).is_some() {
                return String::new();
            }
        } else {
            let mut open: Vec<Comparison> =
                (1..self.entrants.len()).map(|other| self.answer.overall(0, other)).collect();
            open.retain(|comparison| comparison.verdict() == Verdict::NotShown);
            if open.is_empty() {
                return String::new();
            }
            needed = needed.max(time_to_settle(&open, took));
        }
        match needed {
            Some(time) => comparison::settle(typed, time.max(2 * took)),
            None => next_step(
                "Too few games were lost to say how long it needs. To try for longer",
                typed.with("time", rough_time(4 * took)),
            ),
        }
    }

    fn alone(&self) -> String {
        match self.indirect_figures() {
            Some(figures) => paragraph(alone::indirect_headline(self.answer)) + "\n" + &figures,
            None => alone::report(self.answer, self.turns),
        }
    }

    fn side_by_side(&self) -> String {
        let mut answers = Vec::new();
        let mut tables = String::new();
        let mut all = Vec::new();
        for other in 1..self.entrants.len() {
            let names = ["A", &letter(other).to_string()];
            let overall = self.answer.overall(0, other);
            let mut rows = Vec::new();
            for case in &self.answer.cases {
                rows.push(Compared {
                    label: case.case().label(),
                    comparison: case.compare(0, other),
                });
            }
            answers.push(comparison::sentence_over(names, &overall, &rows));
            let methods = comparison::methods(&rows);
            if rows.len() > 1 {
                rows.push(Compared { label: "overall, by risk".into(), comparison: overall });
            }
            tables += &format!("\n{}{methods}", table(comparison::case_rows(names, &rows)));
            all.extend(rows.iter().map(|row| row.comparison));
        }
        let mut text = paragraph(answers.join(" ")) + &letters(self.entrants) + &tables;
        text += &comparison::legend(&all);
        if let Some(figures) = self.indirect_figures() {
            return text + "\n" + &figures;
        }
        for entrant in 0..self.entrants.len() {
            if let Some(submission) = self.answer.submission(entrant) {
                text += &paragraph(format!("{}: {}", letter(entrant), alone::verdict(&submission)));
            }
        }
        text
    }

    /// What the indirect methods measured, if any was used.
    fn indirect_figures(&self) -> Option<String> {
        let mut heading = row!["case", "measure"];
        heading.extend((0..self.entrants.len()).map(|entrant| letter(entrant).to_string()));
        let mut rows = vec![heading];
        let mut legend = "";
        for case in &self.answer.cases {
            let (measure, figures): (String, Vec<Estimate>) = match &case.evidence {
                Evidence::LowerRim { rim, tallies } => (
                    format!("blocks per loss at height {rim}"),
                    tallies.iter().map(|tally| tally.blocks_per_loss()).collect(),
                ),
                Evidence::Grades(grades) => {
                    legend =
                        "A move with an error of 1 makes a loss twice as likely as the best move does.\n";
                    let errors = (0..self.entrants.len()).map(|bot| grades.error(bot));
                    (format!("mean error of {}", counted(grades.moves, "move")), errors.collect())
                }
                Evidence::Count | Evidence::Splitting(_) => continue,
            };
            let mut row = row![case.case().label(), measure];
            row.extend(figures.into_iter().map(|figure| self.indirect_cell(figure)));
            rows.push(row);
        }
        if rows.len() == 1 {
            return None;
        }
        Some(table(rows) + legend)
    }

    /// Beside other players an interval would mislead, as the comparison's is narrower.
    fn indirect_cell(&self, estimate: Estimate) -> String {
        match estimate.value {
            Some(0.0) => "0".into(),
            Some(value) if self.entrants.len() > 1 => figure(value),
            _ => estimate.to_string(),
        }
    }

    fn faults(&self) -> String {
        let mut text = String::new();
        for (index, entrant) in self.entrants.iter().enumerate() {
            let who = if self.entrants.len() > 1 {
                format!("{} in ", letter(index))
            } else {
                String::new()
            };
            let mut causes = Vec::new();
            for case in &self.answer.cases {
                for fault in case.faults(index) {
                    if causes.contains(&fault.cause) {
                        continue;
                    }
                    causes.push(fault.cause);
                    let heading = format!("\n{who}{}, turn {}", case.case(), fault.turn);
                    text += &loss_text(heading, fault, entrant.command.as_deref());
                }
            }
        }
        text
    }
}
