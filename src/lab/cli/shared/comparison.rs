//! The one table and the one wording for two players side by side.

use super::layout::{next_step, paragraph, remove_columns, row};
use super::typed::Typed;
use crate::lab::common::stats::{Comparison, Estimate, Method, Verdict};
use crate::lab::common::text::{figure, listed, printable, rough_time, times};
use crate::lab::measure::arena::Case;
use serde_json::{json, Value};
use std::time::Duration;

/// No longer run is advised.
const LONGEST_ADVICE: Duration = Duration::from_secs(6 * 3600);

/// A row of the table.
pub struct Compared {
    pub label: String,
    pub comparison: Comparison,
}

impl Compared {
    /// Its label, without the number of an official case.
    fn name(&self) -> String {
        match self.label.trim().split_once(' ') {
            Some((number, name)) if number.parse::<u8>().is_ok() && name.contains('-') => {
                name.into()
            }
            _ => self.label.trim().into(),
        }
    }
}

/// The answer in a sentence.
pub fn sentence([first, second]: [&str; 2], comparison: &Comparison) -> String {
    match comparison.verdict() {
        Verdict::Better => {
            format!("{first} is better than {second}: it lasts {}.", as_long(comparison.ratio))
        }
        Verdict::Worse => format!(
            "{first} is worse than {second}, which lasts {}.",
            as_long(comparison.ratio.reciprocal())
        ),
        Verdict::Level if comparison.are_safe => {
            format!("{first} is level with {second}: both are too safe to matter.")
        }
        Verdict::Level => format!("{first} is level with {second}."),
        Verdict::NotShown => format!(
            "A difference between {first} and {second} is not shown: {}.",
            doubt([first, second], comparison)
        ),
    }
}

/// The same for a whole of several cases. It names those that go the other way, as a submission
/// must win each.
pub fn sentence_over(names: [&str; 2], overall: &Comparison, cases: &[Compared]) -> String {
    let opposite =
        if overall.verdict() == Verdict::Worse { Verdict::Better } else { Verdict::Worse };
    let mut labels = Vec::new();
    for case in cases.iter().filter(|case| case.comparison.verdict() == opposite) {
        labels.push(case.name());
    }
    let sentence = sentence(names, overall);
    if labels.is_empty() {
        return sentence;
    }
    format!("{sentence} But {} is {opposite} in {}.", names[0], listed(&labels))
}

/// `ratio` is surely above 1.
fn as_long(ratio: Estimate) -> String {
    let (hedge, factor) = match ratio.value {
        Some(value) if ratio.is_bounded() => ("about", value),
        _ => ("at least", ratio.low),
    };
    if factor < 1.5 {
        format!("{hedge} {:.0}% longer", (100.0 * (factor - 1.0)).max(1.0))
    } else {
        format!("{hedge} {} times as long", times(factor))
    }
}

fn doubt(names: [&str; 2], comparison: &Comparison) -> String {
    let mut without_figure = Vec::new();
    for (name, figure) in names.into_iter().zip(comparison.figures.iter().flatten()) {
        if !figure.is_bounded() {
            without_figure.push(name);
        }
    }
    let who = if let [name] = without_figure[..] { name } else { "both" };
    match comparison.method {
        _ if comparison.ratio.is_bounded() && without_figure.is_empty() => {
            "either may last longer".into()
        }
        Method::Count | Method::LowerRim => format!("{who} lost too seldom to compare"),
        Method::Splitting => format!("there is no reliable figure for {who}"),
        Method::Grades => "too few moves were graded".into(),
    }
}

/// `heading` stands above the labels.
pub fn rows(heading: &str, [first, second]: [&str; 2], compared: &[Compared]) -> Vec<Vec<String>> {
    let mut rows =
        vec![row![heading, printable(first), printable(second), "times as long (95%)", "verdict"]];
    for Compared { label, comparison } in compared {
        let mark = if comparison.method == Method::Count { "" } else { "~" };
        let [own, other] = match comparison.figures {
            Some(figures) => figures.map(|figure| length_cell(figure, mark)),
            None => Default::default(),
        };
        let ratio = match comparison.ratio {
            Estimate::ONE => "1".into(),
            ratio if ratio.is_bounded() => format!("{mark}{ratio}"),
            ratio if ratio.is_informative() => ratio.to_string(),
            _ => "-".into(),
        };
        rows.push(row![printable(label), own, other, ratio, comparison.verdict()]);
    }
    if compared.iter().all(|row| row.comparison.figures.is_none()) {
        remove_columns(&mut rows, 1..3);
    }
    rows
}

/// The same, for rows that are cases.
pub fn case_rows(names: [&str; 2], compared: &[Compared]) -> Vec<Vec<String>> {
    let has_figures = compared.iter().any(|row| row.comparison.figures.is_some());
    rows(if has_figures { "blocks per loss" } else { "case" }, names, compared)
}

fn length_cell(length: Estimate, mark: &str) -> String {
    match length.value {
        Some(value) => format!("{mark}{}", figure(value)),
        None if length.low > 0.0 => format!("> {}", figure(length.low)),
        None => "-".into(),
    }
}

/// Which method gave the figures of which rows, and whether they are counts or estimates.
pub fn methods(compared: &[Compared]) -> String {
    let mut text = String::new();
    for (method, words) in [
        (Method::Count, "Counted"),
        (Method::Splitting, "Estimated (~) by splitting"),
        (Method::LowerRim, "Estimated (~) from a count under a lower rim"),
        (Method::Grades, "Estimated (~) from our judge's grades"),
    ] {
        let mut labels = Vec::new();
        for row in compared.iter().filter(|row| row.comparison.method == method) {
            labels.push(row.name());
        }
        if labels.len() == compared.len() {
            return paragraph(format!("{words}."));
        }
        if !labels.is_empty() {
            text += &paragraph(format!("{words}: {}.", listed(&labels)));
        }
    }
    text
}

/// What "level" means, if it is among the verdicts.
pub fn legend<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> String {
    let mut sentences = Vec::new();
    for comparison in comparisons {
        let sentence = if comparison.are_safe {
            "Two players that are both too safe to matter are level.".into()
        } else {
            format!("Level is within {:.0}% of a tie.", 100.0 * (comparison.margin() - 1.0))
        };
        if comparison.verdict() == Verdict::Level && !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    if sentences.is_empty() {
        return String::new();
    }
    paragraph(sentences.join(" "))
}

/// The run again, with the time that would settle what it left open.
pub fn settle(typed: Typed, time: Duration) -> String {
    if time > LONGEST_ADVICE {
        let advice = "No run of a few hours would settle it. A lower pit shows more.";
        return format!("\n{}", paragraph(advice));
    }
    let time = rough_time(time);
    next_step(format!("To settle it, in about {time}"), typed.with("time", &time))
}

pub fn json(case: &Case, comparison: &Comparison) -> Value {
    let mut json = json!(comparison);
    json["case"] = case.to_string().into();
    json
}
