//! `grade`.

use super::shared::players::{letters, Players};
use super::shared::run_flags::MeasureFlags;
use super::shared::values::{self, Cases};
use super::shared::{
    comparison, finish, finish_json, loss_text, next_step, paragraph, row, table, Notes, Typed,
};
use crate::lab::common::monitor::Trial;
use crate::lab::common::stats::{time_to_settle, Estimate};
use crate::lab::common::text::counted;
use crate::lab::measure::arena::{letter, Case, Entrant};
use crate::lab::measure::grade::{Grades, Grading, NoNetwork};
use crate::lab::measure::judge::JudgeSource;
use anyhow::{anyhow, Result};
use clap::Args;
use serde_json::{json, Value};
use std::process::ExitCode;
use std::time::Duration;

/// Compare slow bots in half a minute, by how our judge grades their moves
#[derive(Args)]
#[command(after_help = "\
All players start from the same positions, calm and dangerous ones. The result is an opinion, not a count \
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
        let (cases, entrants) = (&self.cases.kinds()?, &self.players.entrants()?);
        let grading = Grading {
            judge: &JudgeSource::load(None, &Notes)?,
            cases,
            entrants,
            is_side_effect: false,
        };
        let terminal = self.measure.run.threads.start()?;
        self.players.check(cases)?;
        let grades = grading
            .run(Trial { time: Some(self.time), seed: self.measure.run.seed, monitor: &terminal })
            .map_err(|error| {
                let count = typed.clone().for_command("arena").with("turns", 0).with("time", "2m");
                if error.is::<NoNetwork>() {
                    anyhow!("{error}{}", next_step("To count losses instead", count).trim_end())
                } else {
                    error
                }
            })?;
        terminal.close();
        if self.measure.json {
            let players: Value = (0..entrants.len())
                .map(|bot| player_json(cases, &grades, bot, &entrants[bot]))
                .collect();
            return finish_json(json!({"moves": grades.moves, "players": players}));
        }
        let mut text = if entrants.len() == 1 {
            alone(cases, &grades)
        } else {
            side_by_side(cases, &grades, entrants)
        };
        text += &paragraph(format!(
            "From {} of each. An error of 1 doubles the odds of a loss that the best move leaves.",
            counted(grades.moves, "move")
        ));
        for (bot, fault) in grades.faults.iter().enumerate() {
            text.extend(fault.as_ref().map(|it| {
                loss_text(format!("\n{} failed", letter(bot)), it, entrants[bot].command.as_deref())
            }));
        }
        let overall: Vec<_> =
            (1..entrants.len()).map(|other| grades.compare(None, 0, other)).collect();
        text.extend(
            time_to_settle(&overall, self.time).map(|time| comparison::settle(typed, time)),
        );
        finish(&text)
    }
}

/// Each case with its label, and all of them together if they are several.
fn lines(cases: &[Case]) -> impl Iterator<Item = (String, Option<usize>)> + '_ {
    let each = cases.iter().enumerate().map(|(index, case)| (case.label(), Some(index)));
    each.chain((cases.len() > 1).then(|| ("overall".into(), None)))
}

fn alone(cases: &[Case], grades: &Grades) -> String {
    let mut rows = vec![row!["case", "mean error (95%)", ""]];
    rows.extend(
        lines(cases).map(|(label, case)| row![label, error_text(grades.error(case, 0)), ""]),
    );
    let answer = format!(
        "By our judge, its mean error is {}, and lower is better.",
        error_text(grades.error(None, 0))
    );
    format!("{}\n{}", paragraph(answer), table(rows))
}

fn error_text(error: Estimate) -> String {
    match error {
        Estimate { value: Some(0.0), high: Some(0.0), .. } => "0".into(),
        Estimate { high: None, .. } => "unknown".into(),
        _ => error.to_string(),
    }
}

fn side_by_side(cases: &[Case], grades: &Grades, entrants: &[Entrant]) -> String {
    let mut answers = Vec::new();
    let mut tables = String::new();
    let mut all = Vec::new();
    for other in 1..entrants.len() {
        let names = ["A", &letter(other).to_string()];
        let rows: Vec<_> =
            lines(cases).map(|(label, case)| (label, grades.compare(case, 0, other))).collect();
        answers.push(comparison::sentence(names, &grades.compare(None, 0, other)));
        tables += &format!("\n{}", comparison::rows("mean error", names, &rows));
        all.extend(rows.into_iter().map(|(_, it)| it));
    }
    paragraph(answers.join(" ")) + &letters(entrants) + &tables + &comparison::legend(&all)
}

fn player_json(cases: &[Case], grades: &Grades, bot: usize, entrant: &Entrant) -> Value {
    let by_case = cases
        .iter()
        .enumerate()
        .map(|(index, case)| (case.to_string(), figures_json(grades, Some(index), bot)));
    json!({"player": entrant.flags, "overall": figures_json(grades, None, bot), "cases": by_case.collect::<Value>(), "fault": grades.faults[bot]})
}

fn figures_json(grades: &Grades, case: Option<usize>, bot: usize) -> Value {
    let mut json = json!(grades.compare(case, 0, bot));
    json["error"] = json!(grades.error(case, bot));
    json["first_less_this"] = json!(grades.difference(case, 0, bot));
    json
}
