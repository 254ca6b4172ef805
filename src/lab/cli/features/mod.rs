//! `features`.

use super::shared::players::{BotFlags, Eval, GREEDY};
use super::shared::values::{self, Cases, Seed, Threads};
use super::shared::{finish, finish_json, paragraph, row, table, Notes};
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::lab::common::files::upload;
use crate::lab::learn::worth::{Refit, Study, Worth};
use anyhow::Result;
use clap::Args;
use serde_json::{json, Value};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Show what each feature of our heuristic is worth, and what time it takes
#[derive(Args)]
#[command(after_help = "\
Each feature is taken out in turn, or put in if it weighs 0, and the others adapt. Where no network covers \
the case they cannot, and it takes minutes. The default case is 6x6x6-extended.

Examples:
  blockout features
  blockout features 4x4x6-extended --only wells")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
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
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    /// Print the results as JSON
    #[arg(long, hide_short_help = true)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let case = &self.cases.one_or("6x6x6-extended")?;
        let player =
            &BotFlags { eval: Some(self.eval), weights: self.weights, ..BotFlags::default() }
                .settings(GREEDY)?;
        let judge = &upload::judge(None, &Notes)?;
        let study = Study {
            case,
            player,
            judge,
            features: self.only,
            time: self.time,
            seed: self.seed.seed,
        };
        let terminal = self.threads.start()?;
        let worths = study.measure(&terminal)?;
        terminal.close();
        if self.json {
            return finish_json(
                json!({"case": case.to_string(), "features": worths.iter().map(to_json).collect::<Value>()}),
            );
        }
        finish(&text(&worths))
    }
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

fn text(worths: &[Worth]) -> String {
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
    for worth in worths {
        let strength = Some(worth.strength_without).filter(|it| it.is_bounded());
        let cells = [
            row![FEATURE_NAMES[worth.feature], worth.weight],
            worth.refit.as_ref().map_or(row!["", ""], refit_cells),
            row![
                strength.map_or("-".into(), |it| it.to_string()),
                format!("{:.1}%", 100.0 * worth.time_share)
            ],
            row![worth.pays().map_or("?", |pays| if pays { "yes" } else { "no" })],
        ];
        rows.push(cells.concat());
    }
    for row in &mut rows {
        row.drain(if has_fit { 4 } else { 2 }..if has_strength { 4 } else { 5 });
    }
    let paying = worths.iter().filter(|worth| worth.pays() == Some(true)).count();
    let mut legend = String::from(match has_fit {
        true => "Misfit is how much worse the heuristic ranks moves without the feature, once the others have adapted. ",
        false => "No network covers this case, so the other weights stay as they are. A `-` needs more --time. ",
    });
    if has_strength {
        legend +=
            "Strength is how many times as long it lasts without the feature, as an estimate. ";
    }
    let answer = format!("Features that are shown to pay: {paying} of {}.", worths.len());
    format!(
        "{answer}\n\n{}{}",
        table(rows),
        paragraph(legend + "Time is its rough share of scoring with all of these.")
    )
}

fn refit_cells(Refit { weight, rise }: &Refit) -> Vec<String> {
    let [value, low, high] = [rise.value.unwrap_or(0.0), rise.low, rise.high.unwrap_or(0.0)];
    row![format!("{weight:.2}"), format!("{value:+.2}% ({low:.2} to {high:.2})")]
}
