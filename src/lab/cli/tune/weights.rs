//! `tune` for our heuristic's weights.

use super::flags::Arguments;
use crate::bot::evaluator::heuristic::{Weights, WeightsFile, FEATURE_COUNT, FEATURE_NAMES};
use crate::lab::cli::shared::learning::{LearningRun, Parts};
use crate::lab::cli::shared::player_flags::Eval;
use crate::lab::cli::shared::{row, table, values, Notes};
use crate::lab::common::files::upload;
use crate::lab::common::text::number;
use crate::lab::learn::tune::{Constraints, Tuning};
use crate::lab::measure::arena::Case;
use crate::lab::measure::judge::JudgeSource;
use anyhow::{anyhow, bail, Result};
use std::process::ExitCode;

const DEFAULT_LOSSES: u64 = 60;
/// How many of a case's changed weights are listed.
const LISTED: usize = 8;
const BUNDLE: &str = "cargo run --release -p bundler";

pub fn tune(arguments: &Arguments, run: LearningRun) -> Result<ExitCode> {
    let Arguments { cases, ours, learning, .. } = arguments;
    arguments.own.parameters()?;
    let tuning = Tuning {
        cases: cases.kinds()?,
        is_submission: cases.typed().is_empty() || cases.has("official"),
        file: upload::weights(learning.start_file(), &Notes)?,
        is_from_zero: learning.is_from_zero(),
        has_network: ours.eval == Some(Eval::Network),
        depth: ours.depth.unwrap_or(0).into(),
        is_tested_as_uploaded: ours.as_uploaded,
        judge: JudgeSource::load(None, &Notes)?,
        constraints: constraints(arguments).map_err(|cause| anyhow!(cause))?,
        generations: arguments.generations,
        losses: ours.losses.unwrap_or(DEFAULT_LOSSES),
        seed: learning.run.seed,
    };
    if let Some(feature) = tuning.constraints.contradiction() {
        bail!("{} has more than one --hold or --bound; give one", FEATURE_NAMES[feature]);
    }
    let bundle = if tuning.has_network {
        BUNDLE.into()
    } else {
        format!("{BUNDLE} -- --bin blockout-heuristic -o heuristic.rs")
    };
    run.drive(&tuning, &tuning.subject()?, |outcome| {
        let mut details = String::new();
        if let Some(candidate) = &outcome.candidate {
            details = all_changes(&tuning, &candidate.text.parse()?);
        }
        Ok(Parts {
            details,
            next_step: run.upload_step(&upload::WEIGHTS, &bundle),
            ..Parts::default()
        })
    })
}

fn constraints(
    Arguments { hold, bound, only, ours, .. }: &Arguments,
) -> Result<Constraints, String> {
    let mut constraints = Constraints { keeps_zeros: ours.keep_zeros, ..Constraints::default() };
    constraints.only = only.iter().map(|name| values::feature(name)).collect::<Result<_, _>>()?;
    for text in hold {
        constraints.held.push(match text.split_once('=') {
            Some((name, value)) => (values::feature(name)?, Some(number(value)?)),
            None => (values::feature(text)?, None),
        });
    }
    for text in bound {
        let (name, ends) = text
            .split_once('=')
            .ok_or("--bound takes a feature and a range, such as holes=-5..-1")?;
        constraints.bounds.push((values::feature(name)?, ends.parse()?));
    }
    Ok(constraints)
}

fn all_changes(tuning: &Tuning, file: &WeightsFile) -> String {
    let mut text = String::new();
    for case in &tuning.cases {
        let new = file.weights(case.size, Some(&case.set));
        if *new != tuning.weights_of(case) {
            text += &changes(case, &tuning.start_of(case), new);
        }
    }
    text
}

/// Old and new side by side, the largest changes first.
fn changes(case: &Case, old: &Weights, new: &Weights) -> String {
    let change = |feature: usize| (new[feature] - old[feature]).abs();
    let mut features: Vec<usize> =
        (0..FEATURE_COUNT).filter(|&feature| new[feature] != old[feature]).collect();
    features.sort_by(|&a, &b| change(b).total_cmp(&change(a)));
    let mut rows = vec![row![case, "old", "new", ""]];
    for &feature in features.iter().take(LISTED) {
        let remark = if old[feature] == 0.0 {
            "added"
        } else if new[feature] == 0.0 {
            "dropped"
        } else {
            ""
        };
        rows.push(row![
            format!("  {}", FEATURE_NAMES[feature]),
            old[feature],
            new[feature],
            remark
        ]);
    }
    let rest = if features.len() > LISTED {
        format!("  {} more changed less.\n", features.len() - LISTED)
    } else {
        String::new()
    };
    table(rows) + &rest + "\n"
}
