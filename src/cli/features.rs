use super::learning::{upload_file, UPLOAD_WEIGHTS};
use super::players::{BotFlags, Eval, GREEDY};
use super::terminal::{finish, note, row, table};
use super::tune::upload;
use super::values::{self, Threads};
use crate::arena::Case;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::learn::worth::{Refit, Study, Worth};
use anyhow::Result;
use clap::Args;
use serde_json::{json, Value};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// A feature pays if the fit's loss surely rises by more than so many percent without it.
const PAYS: f64 = 0.02;

/// Show what each of the heuristic's features is worth: its strength and its time
#[derive(Args)]
#[command(after_help = "\
The features in use are fitted to the network's ranking of moves. Then each feature is taken out in
turn, or put in if it weighs 0, and the others adapt. Where no network covers the case, they stay as they are, which takes minutes to measure.

Examples:
  blockout features
  blockout features 4x4x6-extended --only wells")]
pub struct Arguments {
    /// One case, named as for `arena`
    #[arg(default_value = "6x6x6-extended")]
    case: Case,
    /// Judge only these features, and spend the rest of the time on their blocks per loss
    #[arg(long, value_name = "FEATURE,...", value_delimiter = ',', value_parser = values::feature)]
    only: Vec<usize>,
    /// The player: the heuristic alone, or the network with the heuristic's candidates
    #[arg(long, ignore_case = true, default_value = "heuristic")]
    eval: Eval,
    /// The heuristic's weights [default: weights/heuristic.txt, or else the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// A budget of time, such as 90s or 5m
    #[arg(long, default_value = "9s", value_parser = values::duration)]
    time: Duration,
    /// Decides the blocks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let weights = self.weights.or(upload_file(UPLOAD_WEIGHTS).map(Into::into));
        let player =
            &BotFlags { eval: Some(self.eval), weights, ..BotFlags::default() }.settings(GREEDY)?;
        let study = Study {
            case: &self.case,
            player,
            teacher: &upload()?,
            features: self.only,
            time: self.time,
            seed: self.seed,
        };
        let terminal = self.threads.start()?;
        let mut worths = study.measure(&terminal)?;
        if terminal.close() {
            note("Interrupted: these are the results so far.");
        }
        worths.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
        if self.json {
            let features: Value = worths.iter().map(to_json).collect();
            return finish(&format!(
                "{:#}\n",
                json!({"case": self.case.to_string(), "features": features})
            ));
        }
        finish(&text(&worths))
    }
}

fn importance(worth: &Worth) -> f64 {
    match &worth.refit {
        Some(refit) => refit.rise.value.unwrap_or(0.0),
        None => -worth.strength_without.value.unwrap_or(1.0),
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
    let when = |is_shown: bool, cells: Vec<String>| if is_shown { cells } else { Vec::new() };
    let mut rows = vec![[
        row!["feature", "weight"],
        when(has_fit, row!["fitted", "misfit without it (95%)"]),
        when(has_strength, row!["strength without it (95%)"]),
        row!["time", ""],
    ]
    .concat()];
    for worth in worths {
        let strength = Some(worth.strength_without).filter(|it| it.is_bounded());
        let cells = [
            row![FEATURE_NAMES[worth.feature], worth.weight],
            worth.refit.as_ref().map_or(Vec::new(), refit_cells),
            when(has_strength, row![strength.map_or("-".into(), |it| it.to_string())]),
            row![format!("{:.0}%", 100.0 * worth.time_share), remark(worth)],
        ];
        rows.push(cells.concat());
    }
    let mut text = table(rows);
    text += match has_fit {
        true => "Misfit is how much worse the network's ranking of moves is matched once the other features have adapted.\n",
        false => "No network was fitted to, so the other weights stay as they are. A `-` needs more --time.\n",
    };
    if has_strength {
        text += "Strength is the estimated blocks per loss at depth 0, over those with it.\n";
    }
    text + "Time is the feature's share of scoring, to within a few percent.\n"
}

fn refit_cells(Refit { weight, rise }: &Refit) -> Vec<String> {
    let [value, low, high] = [rise.value.unwrap_or(0.0), rise.low, rise.high.unwrap_or(0.0)];
    row![format!("{weight:.2}"), format!("{value:+.2}% ({low:.2} to {high:.2})")]
}

fn remark(worth: &Worth) -> &'static str {
    let rise = worth.refit.as_ref().map(|refit| refit.rise);
    if rise.is_some_and(|rise| rise.low > PAYS)
        || worth.strength_without.high.is_some_and(|high| high < 1.0)
    {
        "pays"
    } else if rise.is_some_and(|rise| rise.high.is_some_and(|high| high < 5.0 * PAYS)) {
        "the others make up for it"
    } else {
        ""
    }
}
