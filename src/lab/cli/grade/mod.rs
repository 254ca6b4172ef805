//! `grade`, which is `risk --method grades` with a JSON of its own.

use super::risk::offer_another_method;
use super::shared::answer::AnswerReport;
use super::shared::players::Players;
use super::shared::run_flags::MeasureFlags;
use super::shared::values::{self, Cases};
use super::shared::{finish, finish_json, Notes, Typed};
use crate::lab::common::monitor::Trial;
use crate::lab::common::stats::{Comparison, Method};
use crate::lab::measure::arena::Entrant;
use crate::lab::measure::compare::{Answer, Inquiry};
use crate::lab::measure::grade::Grades;
use crate::lab::measure::judge::JudgeSource;
use anyhow::Result;
use clap::Args;
use serde_json::{json, Map, Value};
use std::process::ExitCode;
use std::time::Duration;

/// Compare bots by how our judge grades their moves, as `risk --method grades` does
#[derive(Args)]
#[command(after_help = "\
All players answer the same positions, calm and dangerous ones. The result is an opinion, not a count \
of losses: it cannot see the merit of a bot that is stronger than our judge.

Examples:
  blockout grade 8 --bot \"python3 new.py\" --against \"python3 old.py\"")]
pub struct Arguments {
    #[command(flatten)]
    cases: Cases,
    /// How long to run, such as 90s or 5m
    #[arg(long, default_value = "25s", value_parser = values::duration)]
    time: Duration,
    #[command(flatten)]
    measure: MeasureFlags,
    #[command(flatten)]
    players: Players,
}

impl Arguments {
    pub fn run(self, typed: Typed) -> Result<ExitCode> {
        let cases = self.cases.kinds()?;
        let entrants = self.players.entrants()?;
        let judge = JudgeSource::load(None, &Notes)?;
        let inquiry =
            Inquiry { method: Some(Method::Grades), ..Inquiry::new(&cases, &entrants, &judge) };
        let terminal = self.measure.run.threads.start()?;
        self.players.check(&entrants, &cases)?;
        let trial =
            Trial { time: Some(self.time), seed: self.measure.run.seed, monitor: &terminal };
        let answer = inquiry.run(trial).map_err(|error| offer_another_method(error, &typed))?;
        terminal.close();
        if self.measure.json {
            return finish_json(report(&answer, &entrants));
        }
        let report = AnswerReport { answer: &answer, entrants: &entrants, turns: inquiry.turns };
        finish(&report.text(typed, self.time))
    }
}

fn report(answer: &Answer, entrants: &[Entrant]) -> Value {
    let all = Grades::pooled(entrants.len(), answer.cases.iter().filter_map(|case| case.grades()));
    let mut players = Vec::new();
    for (bot, entrant) in entrants.iter().enumerate() {
        let mut cases = Map::new();
        for case in &answer.cases {
            if let Some(grades) = case.grades() {
                cases.insert(case.case().to_string(), figures(case.compare(0, bot), grades, bot));
            }
        }
        players.push(json!({
            "player": entrant.flags,
            "overall": figures(answer.overall(0, bot), &all, bot),
            "cases": cases,
            "fault": answer.cases.iter().flat_map(|case| case.faults(bot)).next(),
        }));
    }
    json!({"moves": all.moves, "players": players})
}

fn figures(comparison: Comparison, grades: &Grades, bot: usize) -> Value {
    let mut json = json!(comparison);
    json["error"] = json!(grades.error(bot));
    json["first_less_this"] = json!(grades.difference(0, bot));
    json
}
