//! The one table and the one wording for two players side by side.

use super::layout::{next_step, paragraph, row, table};
use super::typed::Typed;
use crate::lab::common::stats::{Comparison, Estimate, Measure, Verdict};
use crate::lab::common::text::{counted, figure, printable, rough_time};
use crate::lab::measure::arena::Case;
use serde_json::Value;
use std::time::Duration;

/// No longer run is advised.
const LONGEST_ADVICE: Duration = Duration::from_secs(6 * 3600);

/// The answer in a sentence.
pub fn sentence([first, second]: [&str; 2], comparison: &Comparison) -> String {
    match comparison.verdict() {
        Verdict::Level if comparison.are_safe => {
            format!("{first} is level with {second}: both are too safe to matter.")
        }
        Verdict::Level => format!("{first} is level with {second}."),
        Verdict::NotShown => format!(
            "A difference between {first} and {second} is not shown: {}.",
            doubt([first, second], comparison)
        ),
        verdict => format!("{first} is {verdict} than {second}."),
    }
}

fn doubt(names: [&str; 2], comparison: &Comparison) -> String {
    let open: Vec<&str> = names
        .into_iter()
        .zip(comparison.figures.iter().flatten())
        .filter(|(_, it)| !it.is_bounded())
        .map(|it| it.0)
        .collect();
    let who = if let [name] = open[..] { name } else { "both" };
    match comparison.measure {
        _ if comparison.ratio.is_bounded() && open.is_empty() => "chance could explain it".into(),
        Measure::Counted => format!("{who} lost too seldom to compare"),
        Measure::Estimated => format!("there is no reliable figure for {who}"),
        Measure::Graded => "too few moves were graded".into(),
    }
}

/// A row for each comparison. `heading` stands above their labels.
pub fn rows(
    heading: &str,
    [first, second]: [&str; 2],
    comparisons: &[(String, Comparison)],
) -> String {
    let has_figures = comparisons.iter().any(|(_, it)| it.figures.is_some());
    let mut rows =
        vec![row![heading, printable(first), printable(second), "times as good (95%)", "verdict"]];
    for (label, comparison) in comparisons {
        let [own, other] = comparison
            .figures
            .map_or(Default::default(), |it| it.map(|it| cell(it, comparison.measure)));
        let ratio = match comparison.ratio {
            ratio if ratio == Estimate::ONE => "1".into(),
            ratio if ratio.low == 0.0 && ratio.high.is_none() => "-".into(),
            ratio => ratio.to_string(),
        };
        rows.push(row![printable(label), own, other, ratio, comparison.verdict()]);
    }
    for row in rows.iter_mut().filter(|_| !has_figures) {
        row.drain(1..3);
    }
    table(rows)
}

fn cell(estimate: Estimate, measure: Measure) -> String {
    match (estimate.value, measure) {
        (Some(value), Measure::Estimated) => format!("~{}", figure(value)),
        (Some(value), _) => figure(value),
        (None, _) if estimate.low > 0.0 => format!("> {}", figure(estimate.low)),
        (None, _) => "-".into(),
    }
}

/// What the figures of a measure are.
pub fn unit(measure: Measure) -> &'static str {
    if measure == Measure::Graded {
        "mean error"
    } else {
        "blocks per loss"
    }
}

/// What a reader needs to know about the words and signs in these rows.
pub fn legend<'a>(comparisons: impl IntoIterator<Item = &'a Comparison>) -> String {
    let mut sentences = Vec::new();
    for comparison in comparisons {
        let level = match comparison.are_safe {
            true => "Two players that are both too safe to matter are level.".into(),
            false => {
                format!("Level is within {:.0}% of a tie.", 100.0 * (comparison.margin() - 1.0))
            }
        };
        let measure = match comparison.measure {
            Measure::Counted => None,
            Measure::Estimated => Some("~ marks an estimate.".into()),
            Measure::Graded => Some(
                "The mean error is our judge's opinion of the moves, and lower is better.".into(),
            ),
        };
        for sentence in
            measure.into_iter().chain((comparison.verdict() == Verdict::Level).then_some(level))
        {
            if !sentences.contains(&sentence) {
                sentences.push(sentence);
            }
        }
    }
    if sentences.is_empty() {
        String::new()
    } else {
        paragraph(sentences.join(" "))
    }
}

/// The run again, with the time that would settle what it left open.
pub fn settle(typed: Typed, time: Duration) -> String {
    if time > LONGEST_ADVICE {
        return format!(
            "\n{}",
            paragraph("No run of a few hours would settle it. A lower pit shows more.")
        );
    }
    next_step(
        format!("To settle it, in about {}", rough_time(time)),
        typed.with("time", rough_time(time)),
    )
}

/// The answer for several cases that have no total.
pub fn tally([first, second]: [&str; 2], comparisons: &[(String, Comparison)]) -> String {
    let mut parts = Vec::new();
    for verdict in [Verdict::Better, Verdict::Worse, Verdict::Level, Verdict::NotShown] {
        let cases = comparisons.iter().filter(|(_, it)| it.verdict() == verdict).count() as u64;
        parts.extend((cases > 0).then(|| format!("{verdict} in {}", counted(cases, "case"))));
    }
    format!("{first} against {second}: {}.", parts.join(", "))
}

pub fn json(case: &Case, comparison: &Comparison) -> Value {
    let mut json = serde_json::json!(comparison);
    json["case"] = case.to_string().into();
    json
}
