//! `tune` for our heuristic's weights.

use super::flags::Arguments;
use crate::bot::evaluator::heuristic::{Weights, WeightsFile, FEATURE_COUNT, FEATURE_NAMES};
use crate::lab::cli::shared::learning::{Parts, Run};
use crate::lab::cli::shared::players::Eval;
use crate::lab::cli::shared::{row, table, values, Notes};
use crate::lab::common::files::upload;
use crate::lab::common::text::{number, range};
use crate::lab::learn::tune::{Steering, Tuning};
use crate::lab::measure::arena::Case;
use anyhow::{anyhow, bail, Result};
use std::process::ExitCode;

const DEFAULT_LOSSES: u64 = 60;
/// How many of a case's changed weights are listed.
const LISTED: usize = 8;
const BUNDLE: &str = "cargo run --release -p bundler";

pub fn tune(arguments: &Arguments, run: Run) -> Result<ExitCode> {
    let Arguments { cases, ours, learning, .. } = arguments;
    arguments.own.parameters()?;
    let tuning = Tuning {
        cases: cases.kinds()?,
        is_submission: cases.typed().is_empty() || cases.has("official"),
        file: upload::weights(learning.start_file(), &Notes)?,
        is_from_zero: learning.is_from_zero(),
        has_network: ours.eval == Some(Eval::Network),
        depth: ours.depth.unwrap_or(0).into(),
        judge: upload::judge(None, &Notes)?,
        steering: steering(arguments).map_err(|cause| anyhow!(cause))?,
        generations: arguments.generations,
        losses: ours.losses.unwrap_or(DEFAULT_LOSSES),
        seed: learning.seed.seed,
    };
    if let Some(feature) = tuning.steering.contradiction() {
        bail!("{} has more than one --hold or --bound; give one", FEATURE_NAMES[feature]);
    }
    let bundle = if tuning.has_network {
        BUNDLE.into()
    } else {
        format!("{BUNDLE} -- --bin blockout-heuristic -o heuristic.rs")
    };
    run.drive(&tuning, &tuning.subject()?, |outcome| {
        let new: WeightsFile =
            outcome.candidate.as_ref().map_or(&tuning.file.text, |new| &new.text).parse()?;
        let cases = tuning.cases.iter().map(|case| (case, new.weights(case.size, Some(&case.set))));
        let changed = cases.filter(|(case, new)| **new != tuning.weights_of(case));
        let details =
            changed.map(|(case, new)| changes(case, &tuning.start_of(case), new)).collect();
        Ok(Parts {
            details,
            next_step: run.upload_step(&upload::WEIGHTS, &bundle),
            ..Parts::default()
        })
    })
}

fn steering(Arguments { hold, bound, only, ours, .. }: &Arguments) -> Result<Steering, String> {
    let mut steering = Steering { keeps_zeros: ours.keep_zeros, ..Steering::default() };
    steering.only = only.iter().map(|name| values::feature(name)).collect::<Result<_, _>>()?;
    for text in hold {
        let (name, value) =
            text.split_once('=').map_or((&text[..], None), |(name, value)| (name, Some(value)));
        steering.held.push((values::feature(name)?, value.map(number).transpose()?));
    }
    for text in bound {
        let (name, ends) = text
            .split_once('=')
            .ok_or("--bound takes a feature and a range, such as holes=-5..-1")?;
        steering.bounds.push((values::feature(name)?, range(ends)?));
    }
    Ok(steering)
}

/// Old and new side by side, the largest changes first.
fn changes(case: &Case, old: &Weights, new: &Weights) -> String {
    let mut features: Vec<usize> = (0..FEATURE_COUNT).filter(|&it| new[it] != old[it]).collect();
    features.sort_by(|&a, &b| (new[b] - old[b]).abs().total_cmp(&(new[a] - old[a]).abs()));
    let mut rows = vec![row![case, "old", "new", ""]];
    for &feature in features.iter().take(LISTED) {
        let remark = match [old[feature], new[feature]] {
            [0.0, _] => "added",
            [_, 0.0] => "dropped",
            _ => "",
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
