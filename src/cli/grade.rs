use super::players::Players;
use super::terminal::{fault_text, finish, note, row, table};
use super::tune::upload;
use super::values::{self, Threads, CASE_HELP};
use crate::arena::{letter, Case};
use crate::learn::critic::{Critic, Opinion};
use crate::learn::driver::Trial;
use crate::stats::{Estimate, Verdict};
use crate::text::{counted, printable};
use anyhow::Result;
use clap::Args;
use serde_json::{json, Value};
use std::process::ExitCode;
use std::time::Duration;

/// Compare slow bots in half a minute, by how our judge grades their moves
#[derive(Args)]
#[command(after_help = "\
All players start from the same positions, calm and dangerous ones. This is the critic's opinion, not a count
of losses: it cannot see the merit of a bot that is stronger than our judge.

Examples:
  blockout grade 6x6x6-extended --bot \"python3 new.py\" --against \"python3 old.py\"")]
pub struct Arguments {
    #[arg(value_name = "CASE", help = CASE_HELP)]
    cases: Vec<String>,
    /// A budget of time, such as 90s or 5m
    #[arg(long, default_value = "25s", value_parser = values::duration)]
    time: Duration,
    /// Decides the positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: Players,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let cases = values::kinds(&self.cases)?;
        let entrants = self.players.entrants()?;
        let teacher = upload()?;
        let terminal = self.threads.start()?;
        self.players.warn_of_crowding()?;
        let trial = Trial { time: Some(self.time), seed: self.seed, monitor: &terminal };
        let opinion = Opinion::new(
            &Critic::for_entrants(&teacher, &cases, &entrants, trial)?,
            &entrants,
            trial,
        )?;
        if terminal.close() {
            note("Interrupted: these are the results so far.");
        }
        if self.json {
            let players = entrants
                .iter()
                .enumerate()
                .map(|(bot, it)| player_json(&cases, &opinion, bot, &it.flags));
            return finish(&format!(
                "{:#}\n",
                json!({"moves": opinion.moves, "players": players.collect::<Value>()})
            ));
        }
        let names: Vec<String> = (0..entrants.len()).map(|bot| letter(bot).to_string()).collect();
        let legend: String = names
            .iter()
            .zip(&entrants)
            .map(|(name, it)| format!("{name}: {}\n", printable(&it.flags)))
            .collect();
        let commands: Vec<_> = entrants.iter().map(|entrant| entrant.command.as_deref()).collect();
        finish(&(legend + &opinion_text(&cases, &opinion, &names, &commands)))
    }
}

fn player_json(cases: &[Case], opinion: &Opinion, bot: usize, flags: &str) -> Value {
    let figures = |case| {
        let difference = opinion.difference(case, 0, bot);
        json!({"error": opinion.error(case, bot), "first_less_this": difference, "verdict": verdict(difference)})
    };
    let by_case =
        cases.iter().enumerate().map(|(index, case)| (case.to_string(), figures(Some(index))));
    json!({"player": flags, "overall": figures(None), "cases": by_case.collect::<Value>(), "fault": opinion.faults[bot]})
}

/// Of the first player, whose error is less the other's by this difference.
fn verdict(difference: Estimate) -> Verdict {
    match difference.high {
        Some(..0.0) => Verdict::Better,
        Some(_) if difference.low > 0.0 => Verdict::Worse,
        _ => Verdict::Unclear,
    }
}

/// The first player against each other one.
pub fn opinion_text(
    cases: &[Case],
    opinion: &Opinion,
    names: &[String],
    commands: &[Option<&str>],
) -> String {
    let mut lines: Vec<_> =
        cases.iter().enumerate().map(|(index, case)| (case.label(), Some(index))).collect();
    if cases.len() > 1 {
        lines.push(("overall".into(), None));
    }
    let mut text = format!(
        "The critic's opinion, from {} of each. It is no count of losses.\n",
        counted(opinion.moves, "move")
    );
    for other in names.len().min(2) - 1..names.len() {
        let mut rows = vec![row!["mean error of a move", names[0], ""]];
        if other > 0 {
            rows[0].splice(2.., row![names[other], "difference (95%)", "verdict"]);
        }
        for (label, case) in &lines {
            let [own, others] = [0, other].map(|bot| opinion.error(*case, bot));
            let difference = opinion.difference(*case, 0, other);
            let [first, second] =
                [own, others].map(|it| it.value.map_or("-".into(), |value| format!("{value:.3}")));
            rows.push(match other {
                0 => row![label, with_margin(own), ""],
                _ => row![
                    label,
                    first,
                    second,
                    with_margin(difference),
                    format!("{} is {}", names[0], verdict(difference))
                ],
            });
        }
        text += &table(rows);
    }
    text += "An error of 1 doubles the odds of a loss that the best move leaves.\n";
    for ((name, fault), command) in names.iter().zip(&opinion.faults).zip(commands) {
        text.extend(
            fault.as_ref().map(|fault| format!("\n{name} failed: {}", fault_text(fault, *command))),
        );
    }
    text
}

fn with_margin(estimate: Estimate) -> String {
    match estimate.value.zip(estimate.high) {
        Some((value, high)) => format!("{value:.3} ± {:.3}", high - value),
        None => "-".into(),
    }
}
