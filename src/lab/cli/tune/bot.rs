//! `tune --bot`.

use super::flags::Arguments;
use crate::lab::cli::paste::command_after_tuning;
use crate::lab::cli::shared::learning::{Parts, Run};
use crate::lab::cli::shared::{fault_text, next_step, paragraph, row, table, train_command, Notes};
use crate::lab::common::files::upload;
use crate::lab::common::text::{counted, printable, rough_time};
use crate::lab::learn::gate::ParametersSubject;
use crate::lab::learn::tune_bot::{BotTuning, Failure, Failures, Profile, TooShort};
use crate::lab::measure::grade::NoNetwork;
use crate::lab::parameters::{Change, Parameters, UserBot, Value};
use anyhow::{anyhow, ensure, Context, Error, Result};
use std::path::Path;
use std::process::ExitCode;

pub fn tune(arguments: &Arguments, command: &str, run: Run) -> Result<ExitCode> {
    let (parameters, held) = start(arguments)?;
    let subject = ParametersSubject {
        bot: UserBot { command: command.into(), parameters, limits: arguments.timeouts.limits() },
        cases: &arguments.cases.kinds()?,
        judge: &upload::judge(None, &Notes)?,
    };
    let seed = arguments.learning.seed.seed;
    let tuning = BotTuning { subject, held, generations: arguments.generations, seed };
    let start = &tuning.bot().parameters;
    let ending = run.drive(&tuning, &tuning.subject, |result| {
        let mut new = start.clone();
        if let Some(candidate) = &result.candidate {
            new = candidate.text.parse()?;
        }
        let details = match &result.state {
            Some(state) => learned(start, &new, &state.profiles) + &failures(&state.failures),
            None => learned(start, &new, &[]),
        };
        let paste = command_after_tuning(command, &new, run.output);
        let best = if result.is_taken() { new } else { held_or_start(run.output, start) };
        Ok(Parts {
            details,
            next_step: next_step("To write them into a copy of your bot's source file", paste),
            last_lines: format!(
                "\nThe best bot so far:\n{}\n",
                printable(&best.in_command(command))
            ),
        })
    });
    ending.map_err(|error| explain(error, &run))
}

/// What the output holds, or else the start.
fn held_or_start(output: &Path, start: &Parameters) -> Parameters {
    if !output.is_file() {
        return start.clone();
    }
    let held = Parameters::read(output).unwrap_or_default();
    start.overlaid(&held).unwrap_or(start.clone())
}

/// The file's parameters as the flags change them, and the names of those that are held.
fn start(
    Arguments { learning, own, param, hold, bound, only, .. }: &Arguments,
) -> Result<(Parameters, Vec<String>)> {
    ensure!(!learning.is_from_zero(), "a bot cannot start from zero; give each start with --param");
    ensure!(
        learning.start_file().is_none() || own.params.is_none(),
        "--from and --params both name the start; give one"
    );
    let file = learning.start_file().or(own.params.as_deref());
    let mut start = file.map_or(Ok(Parameters::default()), Parameters::read)?;
    for (index, change) in param.iter().enumerate() {
        ensure!(
            param[..index].iter().all(|it| it.name != change.name),
            "--param {} is there twice",
            change.name
        );
        start
            .check_spelling(&change.name)
            .and_then(|()| start.apply(change.clone()))
            .map_err(|cause| anyhow!("--param {}: {cause}", change.name))?;
    }
    ensure!(
        !start.0.is_empty(),
        "name what to tune, as in --param holes=4, or give --from params.txt"
    );
    let [held, bounded, only] = [hold, bound, only].map(|texts| {
        Vec::from_iter(texts.iter().map(|it| it.split('=').next().unwrap_or_default().trim()))
    });
    for name in held.iter().chain(&bounded).chain(&only) {
        start.find(name).with_context(|| format!("the bot has no parameter {name:?}"))?;
        ensure!(
            !held.contains(name) || !bounded.contains(name),
            "{name} has both a --hold and a --bound; give one"
        );
    }
    for text in bound.iter().chain(hold).filter(|text| text.contains('=')) {
        text.parse::<Change>()
            .and_then(|change| start.apply(change))
            .map_err(|cause| anyhow!("{text}: {cause}"))?;
    }
    let names = start.0.iter().map(|it| &it.name[..]);
    let kept = names.filter(|name| {
        held.contains(name) || !only.is_empty() && !only.contains(name) && !bounded.contains(name)
    });
    let kept = kept.map(String::from).collect();
    Ok((start, kept))
}

fn explain(error: Error, run: &Run) -> Error {
    if let Some(Failure { command, fault }) = error.downcast_ref() {
        anyhow!("{}", fault_text(&error, fault, Some(command)).trim_end())
    } else if let Some(TooShort { needed, .. }) = error.downcast_ref() {
        anyhow!(
            "{error}{}",
            next_step("This can", run.typed.clone().with("time", rough_time(*needed))).trim_end()
        )
    } else if let Some(NoNetwork(case)) = error.downcast_ref() {
        anyhow!("{error}{}", next_step("To train one first", train_command(case)).trim_end())
    } else {
        error
    }
}

fn learned(old: &Parameters, new: &Parameters, profiles: &[Profile]) -> String {
    let mut rows = vec![row!["parameter", "old", "new", "about as good", "matters", "error", ""]];
    for parameter in &new.0 {
        let old = old.find(&parameter.name).map_or("-".into(), |it| it.value.to_string());
        let profile = profiles.iter().find(|it| it.name == parameter.name);
        let remark = if parameter.is_on_bound() { "on its bound" } else { "" };
        rows.push(
            [
                row![parameter.name, old, parameter.value],
                profile.map_or(row!["", "", ""], profile_cells),
                row![remark],
            ]
            .concat(),
        );
    }
    if profiles.is_empty() {
        rows.iter_mut().for_each(|row| drop(row.drain(3..6)));
        return table(rows) + "A longer run of the search also shows how much each matters.\n\n";
    }
    table(rows) + &paragraph(
        "Each was moved alone, from low to high, which gives rough figures. `matters` is the most by which \
         the error grew, and the bars plot it; x is a value at which the bot failed.",
    ) + "\n"
}

fn profile_cells(profile: &Profile) -> Vec<String> {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let good = match &profile.good_values()[..] {
        [low @ Value::Number(_), .., high] => format!("{low} to {high}"),
        values => Vec::from_iter(values.iter().map(ToString::to_string)).join(","),
    };
    // A doubling of the error fills the bar.
    let bars = profile.points.iter().map(|(_, error)| {
        error.map_or('x', |it| BARS[((it.log2() * 7.0).round() as usize).min(7)])
    });
    row![good, format!("+{:.0}%", 100.0 * (profile.worst() - 1.0)), String::from_iter(bars)]
}

fn failures(failures: &Failures) -> String {
    let mut text = String::new();
    for (cause, failed) in &failures.0 {
        text += &paragraph(format!(
            "The bot failed ({cause}) with {} of values, such as:",
            counted(failed.count, "set")
        ));
        for example in &failed.examples {
            let values =
                Vec::from_iter(example.iter().map(|(name, value)| format!("{name}={value}")));
            text += &format!("  {}\n", printable(&values.join(" ")));
        }
        text += "\n";
    }
    text
}
