//! How safe one player is.

use crate::bot::evaluator::network::NEGLIGIBLE;
use crate::lab::cli::shared::layout::{paragraph, row, table};
use crate::lab::common::stats::Method;
use crate::lab::common::text::{counted, figure, one_in};
use crate::lab::measure::compare::{Answer, CaseAnswer};
use crate::lab::measure::grade::Grades;
use crate::lab::measure::risk::{CostliestCase, Reliability, Risk, Submission};

/// A chance whose interval reaches further up than this factor is given only as a bound.
const VAGUE: f64 = 4.0;
/// From this chance of failing on, percentages are plainer than "1 in".
const COMMON: f64 = 0.02;

/// `turns` is the number of blocks that wins a game.
pub(super) fn report(answer: &Answer, turns: u64) -> String {
    let mut rows = vec![row!["case", "chance to lose (95%)", "blocks per loss (95%)", "method"]];
    let mut legend = vec![format!("A game has {}.", counted(turns, "block"))];
    for case in &answer.cases {
        let risk = case.risk(0);
        let is_counted = case.method_for(0) == Method::Count;
        let length = if is_counted { risk.blocks_per_loss } else { risk.reliable_length() };
        rows.push(row![
            case.case().label(),
            loss_chance(&risk),
            if length.low > 0.0 { length.to_string() } else { "-".into() },
            if is_counted { "count" } else { "split" }
        ]);
        for remark in remarks(case) {
            if !legend.contains(&remark) {
                legend.push(remark);
            }
        }
    }
    let headline = match answer.submission(0) {
        Some(submission) => verdict(&submission),
        None => riskiest_case(answer),
    };
    format!("{}\n{}{}", paragraph(headline), table(rows), paragraph(legend.join(" ")))
}

pub(super) fn indirect_headline(answer: &Answer) -> String {
    let graded: Vec<&Grades> = answer.cases.iter().filter_map(CaseAnswer::grades).collect();
    if graded.is_empty() {
        return "Under a lower rim it lasts as below. That compares versions, and gives no chance \
                    to lose in the real pit."
            .into();
    }
    let error = Grades::pooled(1, graded).error(0);
    let error = if error.value == Some(0.0) { "0".into() } else { error.to_string() };
    format!("By our judge, its mean error is {error}, and lower is better.")
}

fn riskiest_case(answer: &Answer) -> String {
    let bound = |case: &CaseAnswer| case.risk(0).at_most.unwrap_or(2.0);
    let riskiest = answer.cases.iter().max_by(|a, b| bound(a).total_cmp(&bound(b)));
    let riskiest = riskiest.expect("there is a case");
    let risk = riskiest.risk(0);
    let case = riskiest.case();
    match (risk.loss_chance.value, risk.at_most) {
        (Some(value @ 0.5..), _) if risk.reliability == Reliability::Agree => {
            format!("It loses about {} of its games of {case}.", percent(value))
        }
        (Some(value @ NEGLIGIBLE..), _) if risk.reliability == Reliability::Agree => {
            format!("It loses about {} games of {case}.", one_in(value))
        }
        (_, Some(most @ ..1.0)) => {
            format!("It loses fewer than {} games of {case}.", one_in(most.max(NEGLIGIBLE)))
        }
        _ => format!("The time was too short for a whole game of {case}."),
    }
}

/// The chance that a submission passes, and the case that costs the most.
pub(super) fn verdict(Submission { failure, costliest }: &Submission) -> String {
    let most = failure.high.unwrap_or(1.0).max(NEGLIGIBLE);
    let chance = match failure.value {
        Some(value @ COMMON..) => format!(
            "A submission passes with a chance of about {} ({} to {}).",
            percent(1.0 - value),
            percent(1.0 - most),
            percent(1.0 - failure.low)
        ),
        Some(value) if most < VAGUE * value => {
            format!(
                "A submission passes, but for about {}: it fails with a chance of {failure}.",
                one_in(value)
            )
        }
        _ if most < COMMON => format!("A submission passes, but for under {}.", one_in(most)),
        _ if most < 1.0 => {
            format!("A submission passes with a chance of at least {}.", percent(1.0 - most))
        }
        _ => "It lost no game, but the time was too short to say how often a submission passes."
            .into(),
    };
    match costliest {
        Some(CostliestCase { case, share }) => {
            format!("{chance} {case} costs the most, with {} of the losses.", percent(*share))
        }
        None => chance,
    }
}

/// Rounded down, so that 100% is certain.
fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share + 1e-9).floor())
}

fn loss_chance(risk: &Risk) -> String {
    match risk.at_most {
        _ if risk.is_under(NEGLIGIBLE) => format!("under {NEGLIGIBLE:e}"),
        _ if risk.reliability == Reliability::Agree => risk.loss_chance.to_string(),
        Some(most @ ..1.0) => format!("under {}", figure(most)),
        _ => "-".into(),
    }
}

/// What the reader must know of a case's figures.
fn remarks(case: &CaseAnswer) -> Vec<String> {
    if case.method_for(0) == Method::Count {
        return Vec::new();
    }
    let mut remarks = vec!["`split` is an estimate by splitting, not a count.".into()];
    if case.risk(0).reliability != Reliability::Agree {
        remarks.push(
            "Its `under` is a rough bound, from the greatest danger that a game reached.".into(),
        );
    }
    remarks
}
