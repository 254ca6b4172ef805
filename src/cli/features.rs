use super::console::{finish, note, row, table};
use super::players::{BotFlags, Eval, GREEDY};
use super::risk_report::hedged;
use super::values::{self, Threads};
use crate::arena::Case;
use crate::bot::evaluator::heuristic::FEATURE_NAMES;
use crate::learn::worth;
use anyhow::Result;
use clap::Args;
use serde_json::{json, Value};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// Show what each of the heuristic's features is worth: its strength and its time
#[derive(Args)]
#[command(after_help = "\
Each feature's weight is set to 0 in turn, and the others are not tuned again.

Examples:
  blockout features
  blockout features 4x4x6-extended --time 30s")]
pub struct Arguments {
    /// One case, named as for `arena`
    #[arg(default_value = "6x6x6-extended")]
    case: Case,
    /// The player: the heuristic alone, or the network with the heuristic's candidates
    #[arg(long, ignore_case = true, default_value = "heuristic")]
    eval: Eval,
    /// The heuristic's weights, instead of the shipped ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// A budget of time, such as 90s or 5m
    #[arg(long, default_value = "2m", value_parser = values::duration)]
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
        let player =
            BotFlags { eval: Some(self.eval), weights: self.weights, ..BotFlags::default() }
                .settings(GREEDY)?;
        let console = self.threads.start()?;
        let mut worths = worth::measure(&self.case, &player, self.time, self.seed, &console)?;
        if console.close() {
            note("Interrupted: these are the results so far.");
        }
        worths.sort_by(|a, b| {
            a.strength_without
                .value
                .unwrap_or(1.0)
                .total_cmp(&b.strength_without.value.unwrap_or(1.0))
        });
        let mut rows =
            vec![row!["feature", "weight", "strength without it (95%)", "share of the time", ""]];
        let mut features = Vec::<Value>::new();
        for worth::Worth { feature, weight, strength_without, time_share } in worths {
            let name = FEATURE_NAMES[feature];
            let is_dead =
                strength_without.low > 0.0 && strength_without.high.is_some_and(|high| high >= 1.0);
            let remark = if is_dead { "not shown to pay" } else { "" };
            rows.push(row![
                name,
                weight,
                hedged(strength_without),
                format!("{:.1}%", 100.0 * time_share),
                remark
            ]);
            features.push(json!({"feature": name, "weight": weight, "strength_without": strength_without, "time_share": time_share}));
        }
        if self.json {
            return finish(&format!(
                "{:#}\n",
                json!({"case": self.case.to_string(), "features": features})
            ));
        }
        finish(&(table(rows) + "Strength is blocks per loss at depth 0, over those with every feature. Time is that of scoring.\n"))
    }
}
