//! `tune --bot`.

use super::grade::opinion_text;
use super::learning::Run;
use super::players::{spell, Timeouts};
use super::terminal::{fault_text, row, table};
use super::tune::{upload, Arguments};
use super::values;
use crate::game::quote;
use crate::learn::parameters::{with_values, BotTuning, Failure, Parameter, TunedBot};
use crate::text::{printable, shell_word};
use anyhow::{anyhow, ensure, Result};
use clap::Args;
use std::process::ExitCode;

const MAX_PARAMETERS: usize = 100;

#[derive(Args)]
#[command(next_help_heading = "Your own bot")]
pub struct BotArguments {
    /// Tune this shell command's parameters instead of our weights
    #[arg(long, value_name = "COMMAND", requires = "param", conflicts_with = "Ours")]
    bot: Option<String>,
    /// A number to tune, with its start, perhaps a range, and perhaps `whole`. The bot gets it as an
    /// environment variable, and in place of {NAME} in its command
    #[arg(long, value_name = "NAME=START[:LOW..HIGH][:whole]", requires = "bot", value_parser = parameter)]
    param: Vec<Parameter>,
    #[command(flatten)]
    timeouts: Timeouts,
}

fn parameter(text: &str) -> Result<Parameter, String> {
    let (name, rest) =
        text.split_once('=').ok_or("expected a name and a start, such as holes=4")?;
    let name = name.trim().to_owned();
    let is_word = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_word || !name.starts_with(|it: char| !it.is_ascii_digit()) {
        return Err(format!(
            "{} cannot be an environment variable; use letters, digits and _",
            quote(&name)
        ));
    }
    let mut parts = rest.split(':');
    let start = values::number(parts.next().unwrap_or_default())?;
    let mut parameter =
        Parameter { name, start, bounds: [f64::NEG_INFINITY, f64::INFINITY], is_whole: false };
    for part in parts {
        match part.trim().eq_ignore_ascii_case("whole") {
            true => parameter.is_whole = true,
            false => parameter.bounds = values::range(part)?,
        }
    }
    match parameter.bounds {
        [low, high] if !(low..=high).contains(&start) => {
            Err(format!("the start {start} is outside its range"))
        }
        [low, high] if low == high => Err("its range has only one value".into()),
        _ if parameter.is_whole && start.fract() != 0.0 => {
            Err(format!("the start {start} is not whole"))
        }
        _ => Ok(parameter),
    }
}

impl BotArguments {
    pub fn is_given(&self) -> bool {
        self.bot.is_some()
    }

    pub fn tune(&self, arguments: &Arguments, run: Run) -> Result<ExitCode> {
        ensure!(
            self.param.len() <= MAX_PARAMETERS,
            "--param may be given up to {MAX_PARAMETERS} times"
        );
        for (index, Parameter { name, .. }) in self.param.iter().enumerate() {
            ensure!(
                self.param[..index].iter().all(|it| it.name != *name),
                "--param {name} is there twice"
            );
        }
        let tuning = BotTuning {
            command: self.bot.clone().unwrap_or_default(),
            parameters: self.param.clone(),
            cases: values::kinds(&arguments.cases)?,
            limits: self.timeouts.limits(),
            teacher: &upload()?,
            generations: arguments.generations,
            seed: arguments.seed,
        };
        run.drive(&tuning, |tuned| Ok(self.conclude(arguments, &tuning, tuned))).map_err(|error| {
            match error.downcast_ref::<Failure>() {
                Some(Failure { command, fault }) => {
                    anyhow!("{error}: {}", fault_text(fault, Some(command)).trim_end())
                }
                None => error,
            }
        })
    }

    fn conclude(&self, arguments: &Arguments, tuning: &BotTuning, tuned: TunedBot) -> String {
        let mut rows = vec![row!["parameter", "old", "new", ""]];
        for (parameter, new) in self.param.iter().zip(&tuned.new) {
            let remark =
                if parameter.bounds.contains(new) { "at the end of its range" } else { "" };
            rows.push(row![parameter.name, parameter.start, new, remark]);
        }
        let [new, old] = [&tuned.new, &tuning.starts()]
            .map(|values| with_values(&tuning.command, &self.param, values));
        let text = table(rows)
            + "\n"
            + &opinion_text(
                &tuning.cases,
                &tuned.opinion,
                &["new".into(), "old".into()],
                &[Some(&new), Some(&old)],
            );
        if !tuned.is_taken {
            return text
                + &format!(
                    "The new values are no better, so the old ones stay:\n{}\n",
                    printable(&old)
                );
        }
        let cases: String =
            arguments.cases.iter().map(|case| format!(" {}", shell_word(case))).collect();
        format!(
            "{text}\nCount their losses:  blockout arena{}{}{} --turns 0 --time 2m --{cases}\n\nThe tuned bot:\n{}\n",
            spell("--bot", &new),
            spell("--against", spell("--bot", &old).trim_start()),
            self.timeouts.spelled(),
            printable(&new),
        )
    }
}
