//! `features`.

use super::shared::player_flags::{BotFlags, Eval, GREEDY};
use super::shared::run_flags::MeasureFlags;
use super::shared::values::{self, Cases};
use super::shared::{finish, finish_json, paragraph, remove_columns, row, table, Notes};
use crate::bot::evaluator::heuristic::{feature_meaning, FEATURE_NAMES};
use crate::lab::learn::worth::{FeatureStudy, Refit, Worth};
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use clap::Args;
use serde_json::{json, Value};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Show what each feature of our heuristic is worth, and what time it takes
#[derive(Args)]
#[command(after_help = "\
Each feature is taken out in turn, or put in if it weighs 0, and the others adapt. Where no \
network covers the case they cannot, and it takes minutes. The default case is 6x6x6-extended.

Examples:
  blockout features
  blockout features 4x4x6-extended --only wells")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// Only list the features, each with its meaning
    #[arg(long, exclusive = true)]
    list: bool,
    /// Judge only these features, and spend the rest of the time on their blocks per loss
    #[arg(long, value_name = "FEATURE,...", value_delimiter = ',', value_parser = values::feature)]
    only: Vec<usize>,
    /// The heuristic's weights, or `shipped` [default: weights/heuristic.txt if it is there]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// How long to run, such as 90s or 5m
    #[arg(long, default_value = "9s", value_parser = values::duration)]
    time: Duration,
    /// The player: the heuristic alone, or the network that it picks moves for
    #[arg(long, ignore_case = true, default_value = "heuristic", hide_short_help = true)]
    eval: Eval,
    #[command(flatten)]
    measure: MeasureFlags,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        if self.list {
            return finish(&list());
        }
        let case = &self.cases.one_or("6x6x6-extended")?;
        let flags =
            BotFlags { eval: Some(self.eval), weights: self.weights, ..BotFlags::default() };
        let player = &flags.settings(GREEDY)?;
        let judge = &JudgeSource::load(None, &Notes)?;
        let study = FeatureStudy {
            case,
            player,
            judge,
            features: self.only,
            time: self.time,
            seed: self.measure.run.seed,
        };
        let terminal = self.measure.run.threads.start()?;
        let worths = study.measure(&terminal)?;
        terminal.close();
        if self.measure.json {
            let features: Value = worths.iter().map(to_json).collect();
            return finish_json(json!({"case": case.to_string(), "features": features}));
        }
        finish(&text(&worths, judge.covers(case.size, &case.set)))
    }
}

/// As a Markdown table, which `docs/features.md` holds.
fn list() -> String {
    let mut text = String::from("| feature | counts |\n| --- | --- |\n");
    for (feature, name) in FEATURE_NAMES.iter().enumerate() {
        text += &format!("| `{name}` | {} |\n", feature_meaning(feature));
    }
    text
}

fn to_json(worth: &Worth) -> Value {
    json!({
        "feature": FEATURE_NAMES[worth.feature],
        "weight": worth.weight,
        "fitted_weight": worth.refit.as_ref().map(|refit| refit.weight),
        "misfit_percent": worth.refit.as_ref().map(|refit| refit.rise),
        "strength_without": worth.strength_without,
        "time_share": worth.time_share,
    })
}

fn text(worths: &[Worth], is_covered: bool) -> String {
    let has_fit = worths.iter().any(|worth| worth.refit.is_some());
    let has_strength = !has_fit || worths.iter().any(|worth| worth.strength_without.is_bounded());
    let mut rows = vec![row![
        "feature",
        "weight",
        "fitted",
        "misfit (95%)",
        "strength without (95%)",
        "time",
        "pays"
    ]];
    rows.extend(worths.iter().map(cells));
    // The later column goes first, so that the others keep their places.
    if !has_strength {
        remove_columns(&mut rows, 4..5);
    }
    if !has_fit {
        remove_columns(&mut rows, 2..4);
    }
    let mut legend = String::new();
    if has_fit {
        legend += "Misfit is how much worse the heuristic ranks moves without the feature, once \
                   the others have adapted. ";
    } else if is_covered {
        legend += "The time was too short for a fit, so the other weights stay as they are. ";
    } else {
        legend += "No network covers this case, so the other weights stay as they are. A `-` \
                   needs more --time. ";
    }
    if has_strength {
        legend +=
            "Strength is how many times as long it lasts without the feature, as an estimate. ";
    }
    legend += "Time is its rough share of scoring with all of these.";
    let paying = worths.iter().filter(|worth| worth.pays() == Some(true)).count();
    let answer = format!("Features that are shown to pay: {paying} of {}.", worths.len());
    format!("{answer}\n\n{}{}", table(rows), paragraph(legend))
}

fn cells(worth: &Worth) -> Vec<String> {
    let mut cells = row![FEATURE_NAMES[worth.feature], worth.weight];
    cells.extend(worth.refit.as_ref().map_or(row!["", ""], refit_cells));
    let strength = worth.strength_without;
    cells.push(if strength.is_bounded() { strength.to_string() } else { "-".into() });
    let pays = match worth.pays() {
        Some(true) => "yes",
        Some(false) => "no",
        None => "?",
    };
    cells.extend(row![format!("{:.1}%", 100.0 * worth.time_share), pays]);
    cells
}

fn refit_cells(Refit { weight, rise }: &Refit) -> Vec<String> {
    let value = rise.value.unwrap_or(0.0);
    let low = rise.low;
    let high = rise.high.unwrap_or(0.0);
    row![format!("{weight:.2}"), format!("{value:+.2}% ({low:.2} to {high:.2})")]
}
